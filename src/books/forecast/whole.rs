//! Puts the parts of the forecast together.

use super::habits::PayHabits;
use super::inputs::last_day;
use super::open_items::OpenItems;
use super::usual_business::UsualBusiness;
use super::{
    Assumption, CashFlow, ForecastInputs, LeftOut, LowestPoint, Week, assumptions, balances, recurring_costs,
    recurring_invoices, vat,
};
use crate::books::Day;

#[derive(Debug)]
pub struct Forecast {
    pub to: Day,
    pub lowest: LowestPoint,
    pub first_day_below_zero: Option<Day>,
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
        flows.extend(recurring_costs::flows(&series, &bills, today));

        let to = last_day(today);
        flows.retain(|flow| flow.day <= to);
        flows.sort_by_key(|flow| (flow.day, flow.source));
        let (lowest, first_day_below_zero) = balances::low_points(today, balance, &flows);
        let weeks = balances::weeks(today, balance, &flows, usual.as_ref());
        Self { to, lowest, first_day_below_zero, weeks, flows, left_out, assumptions: assumptions::of(inputs) }
    }
}
