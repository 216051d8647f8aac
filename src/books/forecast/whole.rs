//! Puts the parts of the forecast together.

use super::habits::PayHabits;
use super::inputs::last_day;
use super::open_items::OpenItems;
use super::usual_business::UsualBusiness;
use super::{
    Assumption, CashFlow, CashSource, DayBalance, ForecastInputs, LeftOut, Week, assumptions, balances,
    recurring_costs, recurring_invoices, vat,
};
use crate::books::{Day, Money};

#[derive(Debug)]
pub struct Forecast {
    pub to: Day,
    pub lowest: DayBalance,
    pub first_day_below_zero: Option<Day>,
    pub lowest_with_usual_business: Option<DayBalance>,
    pub weeks: Vec<Week>,
    /// They are sorted by day.
    pub flows: Vec<CashFlow>,
    pub left_out: Vec<LeftOut>,
    pub assumptions: Vec<Assumption>,
}

impl Forecast {
    pub fn of(inputs: ForecastInputs) -> Self {
        let ForecastInputs { today, balance, .. } = inputs;
        let habits = PayHabits::of(inputs);
        let OpenItems { mut flows, bills, left_out } = OpenItems::of(inputs, &habits);
        flows.extend(recurring_invoices::flows(inputs, &habits));
        let series = recurring_costs::find(inputs);
        let usual = UsualBusiness::of(inputs, &series, &flows);
        flows.extend(vat::flows(inputs, &flows));
        flows.extend(recurring_costs::flows(inputs, &series, &bills));
        flows.extend(inputs.bank.upcoming.iter().map(|line| CashFlow {
            certain: true,
            name: line.name.clone(),
            ..CashFlow::estimate(line.date, CashSource::UpcomingTransaction, line.amount)
        }));

        let to = last_day(today);
        flows.retain(|flow| flow.day <= to);
        flows.sort_by_key(|flow| (flow.day, flow.source));
        let by_day = balances::by_day(today, balance, &flows, |_| Money::ZERO);
        let with_usual = |usual: &UsualBusiness| balances::by_day(today, balance, &flows, |day| usual.until(day));
        let weeks = balances::weeks(today, balance, &flows, usual.as_ref());
        Self {
            to,
            lowest: balances::lowest(&by_day),
            first_day_below_zero: by_day.iter().find(|end| end.balance < Money::ZERO).map(|end| end.day),
            lowest_with_usual_business: usual.as_ref().map(|usual| balances::lowest(&with_usual(usual))),
            weeks,
            flows,
            left_out,
            assumptions: assumptions::of(inputs),
        }
    }
}
