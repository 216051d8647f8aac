//! Adds up the expected payments: the balance of each week, and the lowest point.

use std::collections::HashMap;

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
pub struct DayBalance {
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

/// The balance now, and then at the end of each day. `added_until` gives what has come besides the flows by a day.
pub(super) fn by_day(
    today: Day,
    opening: Money,
    flows: &[CashFlow],
    added_until: impl Fn(Day) -> Money,
) -> Vec<DayBalance> {
    let mut changes = HashMap::<Day, Money>::new();
    flows.iter().for_each(|flow| *changes.entry(flow.day).or_default() += flow.amount);
    let mut balance = opening;
    let at_end_of = |day: Day| {
        balance += changes.get(&day).copied().unwrap_or_default();
        DayBalance { day, balance: balance + added_until(day) }
    };
    let ends = (0..7 * WEEKS).map(|days| today.plus_days(days)).map(at_end_of);
    std::iter::once(DayBalance { day: today, balance: opening }).chain(ends).collect()
}

/// Of equal balances it takes the first.
pub(super) fn lowest(balances: &[DayBalance]) -> DayBalance {
    balances.iter().copied().fold(balances[0], |lowest, next| if next.balance < lowest.balance { next } else { lowest })
}
