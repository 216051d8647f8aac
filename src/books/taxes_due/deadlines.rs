//! The days by which an owner has to file or pay something.

use serde::Serialize;

use super::outstanding::OutstandingVat;
use super::{VatPeriod, working_days};
use crate::books::reports::journal::Journal;
use crate::books::reports::vat;
use crate::books::{Day, Money};

/// The prepayments of §37 EStG and §19 GewStG: the month of the year's first, and the day of the month. Each is
/// quarterly.
const PREPAYMENTS: [(DeadlineKind, i32, i32); 2] = [(DeadlineKind::IncomeTax, 3, 10), (DeadlineKind::TradeTax, 2, 15)];
/// From then on, every business but a small one must send e-invoices to German businesses (§27(38) UStG).
const E_INVOICES_FOR_ALL: Day = Day::fixed(2028, 1, 1);
/// With more goods than this in a quarter, the EU sales list is monthly (§18a(1) UStG).
const MAX_CENTS_FOR_QUARTERLY_LIST: i64 = 5_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DeadlineKind {
    VatReturn,
    EuSalesList,
    OneStopShop,
    IncomeTax,
    TradeTax,
    Skonto,
    EInvoices,
}

#[derive(Debug, Serialize)]
pub struct Deadline {
    pub day: Day,
    pub what: DeadlineKind,
    pub period: Option<VatPeriod>,
    pub amount: Option<Money>,
    pub name: Option<String>,
}

impl Deadline {
    pub fn on(day: Day, what: DeadlineKind) -> Self {
        Self { day, what, period: None, amount: None, name: None }
    }

    fn for_period(day: Day, what: DeadlineKind, period: VatPeriod) -> Self {
        Self { period: Some(period), ..Self::on(day, what) }
    }
}

/// The sales since this day decide on the EU sales list and the One Stop Shop.
pub fn first_day_of_sales(today: Day) -> Day {
    VatPeriod::around(today, true).plus(-1).first_day
}

/// A return whose day has passed is among them, as long as it is taken to be unpaid.
pub fn of_vat_returns(outstanding: &[OutstandingVat], today: Day, last_day: Day) -> impl Iterator<Item = Deadline> {
    let is_to_do =
        move |owed: &&OutstandingVat| owed.due <= last_day && (owed.due >= today || owed.amount > Money::ZERO);
    outstanding.iter().filter(is_to_do).map(move |owed| Deadline {
        amount: (owed.period.last_day() < today).then_some(owed.amount),
        ..Deadline::for_period(owed.due, DeadlineKind::VatReturn, owed.period)
    })
}

/// The other deadlines up to `last_day`, the earliest first. `journal` is the VAT view since `first_day_of_sales`.
pub fn of_other_duties(today: Day, last_day: Day, small_business: bool, journal: &Journal) -> Vec<Deadline> {
    let mut deadlines = for_sales_abroad(today, journal);
    deadlines.extend(prepayments(today));
    deadlines.extend((!small_business).then(|| Deadline::on(E_INVOICES_FOR_ALL, DeadlineKind::EInvoices)));
    deadlines.retain(|deadline| (today..=last_day).contains(&deadline.day));
    deadlines.sort_by_key(|deadline| (deadline.day, deadline.what));
    deadlines
}

fn prepayments(today: Day) -> impl Iterator<Item = Deadline> {
    PREPAYMENTS.into_iter().flat_map(move |(what, month, day)| {
        let first = today.first_of_year().plus_months(month - 1).plus_days(day - 1);
        (0..6).map(move |quarter| Deadline::on(working_days::on_or_after(first.plus_months(3 * quarter)), what))
    })
}

fn for_sales_abroad(today: Day, journal: &Journal) -> Vec<Deadline> {
    let sales = |lines: &[&str], period: VatPeriod| -> Vec<Money> {
        let items = vat::items(journal).filter(|item| lines.contains(&item.line));
        items.filter(|item| period.days().contains(Some(item.day))).filter_map(|item| item.figures.base).collect()
    };
    let first_day = first_day_of_sales(today);
    let periods = |is_quarter, count| (0..count).map(move |step| VatPeriod::around(first_day, is_quarter).plus(step));
    let goods_in = |quarter| sales(&["41"], quarter).into_iter().sum::<Money>();
    let is_list_monthly =
        periods(true, 2).any(|quarter| goods_in(quarter) > Money::cents(MAX_CENTS_FOR_QUARTERLY_LIST));
    let lists = if is_list_monthly { periods(false, 6) } else { periods(true, 2) };
    let list = |period: VatPeriod| {
        Deadline::for_period(working_days::on_or_after(period.day_after(1, 25)), DeadlineKind::EuSalesList, period)
    };
    let mut deadlines: Vec<_> = lists.filter(|period| !sales(&["41", "21"], *period).is_empty()).map(list).collect();

    // Whoever has joined must file for a quarter without sales too. A weekend does not move this deadline.
    let joined = periods(true, 2).skip_while(|quarter| sales(&[vat::ONE_STOP_SHOP], *quarter).is_empty());
    let shop_return = |quarter: VatPeriod| {
        Deadline::for_period(quarter.day_after(1, 1).month().last_day(), DeadlineKind::OneStopShop, quarter)
    };
    deadlines.extend(joined.map(shop_return));
    deadlines
}

#[cfg(test)]
mod tests {
    use super::DeadlineKind::*;
    use super::*;
    use crate::books::paying::examples::{day, euros};

    #[test]
    fn vat_that_is_overdue_stays_a_deadline() {
        let period = VatPeriod::around(day("2026-12-01"), false);
        let listed = |amount| {
            let (due, amount) = (day("2027-01-11"), euros(amount));
            let owed =
                OutstandingVat { period, amount, due, filed: true, in_unbooked_receipts: None, paid_so_far: None };
            of_vat_returns(&[owed], day("2027-01-13"), day("2027-04-13")).count()
        };
        assert_eq!([listed("500"), listed("-500")], [1, 0]);
    }

    #[test]
    fn the_fixed_deadlines_follow_the_calendar() {
        let within = |today: &str, small_business| -> Vec<_> {
            let deadlines = of_other_duties(day(today), day(today).plus_days(90), small_business, &Journal::default());
            deadlines.into_iter().map(|deadline| (deadline.day, deadline.what)).collect()
        };
        assert_eq!(within("2027-03-11", false), [(day("2027-05-18"), TradeTax)]);
        let new_year = [(day("2027-12-10"), IncomeTax), (day("2028-01-01"), EInvoices), (day("2028-02-15"), TradeTax)];
        assert_eq!(within("2027-12-01", false), new_year);
        assert_eq!(within("2027-12-01", true), [new_year[0], new_year[2]]);
    }
}
