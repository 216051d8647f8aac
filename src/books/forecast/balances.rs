//! Adds up the expected payments: the balance of each week, and the lowest point.

use std::collections::BTreeMap;

use serde::Serialize;

use super::inputs::WEEKS;
use super::usual_business::UsualBusiness;
use super::{CashFlow, InAndOut};
use crate::books::{Day, Money, Period};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Week {
    pub from: Day,
    #[serde(flatten)]
    pub sums: InAndOut,
    /// The balance at the end of the week.
    pub balance: Money,
    pub certain: CertainPart,
    pub estimated: InAndOut,
    pub balance_with_usual_business: Option<Money>,
}

#[derive(Debug, Serialize)]
pub struct CertainPart {
    #[serde(flatten)]
    pub sums: InAndOut,
    pub balance: Money,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct LowestPoint {
    pub day: Day,
    pub balance: Money,
}

pub(super) fn weeks(today: Day, opening: Money, flows: &[CashFlow], usual: Option<&UsualBusiness>) -> Vec<Week> {
    let (mut balance, mut certain_balance) = (opening, opening);
    let week = |number: i32| {
        let (from, to) = (today.plus_days(7 * number), today.plus_days(7 * number + 6));
        let in_week = flows.iter().filter(|flow| Period::between(from, to).contains(Some(flow.day)));
        let (sums, certain) =
            (InAndOut::of(in_week.clone()), InAndOut::of(in_week.clone().filter(|flow| flow.certain)));
        balance += sums.net();
        certain_balance += certain.net();
        Week {
            from,
            sums,
            balance,
            certain: CertainPart { sums: certain, balance: certain_balance },
            estimated: InAndOut::of(in_week.filter(|flow| !flow.certain)),
            balance_with_usual_business: usual.map(|usual| balance + usual.until(to)),
        }
    };
    (0..WEEKS).map(week).collect()
}

/// Returns the lowest balance and the first day below zero. Both look at the balance now and at the end of each day.
pub(super) fn low_points(today: Day, opening: Money, flows: &[CashFlow]) -> (LowestPoint, Option<Day>) {
    let mut by_day = BTreeMap::<Day, Money>::new();
    flows.iter().for_each(|flow| *by_day.entry(flow.day).or_default() += flow.amount);
    let mut point = LowestPoint { day: today, balance: opening };
    let (mut lowest, mut below_zero) = (point, (opening < Money::ZERO).then_some(today));
    for (day, change) in by_day {
        point = LowestPoint { day, balance: point.balance + change };
        if point.balance < lowest.balance {
            lowest = point;
        }
        below_zero = below_zero.or((point.balance < Money::ZERO).then_some(day));
    }
    (lowest, below_zero)
}
