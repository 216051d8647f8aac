//! How often a company files its VAT returns, and when each is due. sevDesk's API does not say, so the filed returns
//! and the payments to the tax office have to show it.

use std::collections::BTreeMap;

use super::payment::TaxPayment;
use super::{VatPeriod, working_days};
use crate::books::Day;
use crate::books::reports::vat::{self, Basis, FiledReturn};

/// Even a quarterly return with the extension is followed by another within this time.
const DAYS_OF_EVIDENCE: i32 = 240;
/// A quarterly filer pays three times at most in `DAYS_OF_EVIDENCE`, and may settle a year besides.
const MAX_PAYMENTS_IF_QUARTERLY: usize = 4;
/// A return that comes later than this day of the following month is taken to have had the extension.
const LAST_DAY_WITHOUT_EXTENSION: i32 = 20;
const PERIODS_JUDGED: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct VatSchedule {
    pub is_quarterly: bool,
    /// The Dauerfristverlängerung, which gives one more month.
    pub has_extension: bool,
    pub basis: Basis,
    pub is_filed_through_sevdesk: bool,
}

impl VatSchedule {
    /// Returns `None` for a small business that files no returns. Where nothing shows otherwise, VAT is taken to be due
    /// on invoicing and without the extension, since that is the earliest.
    pub fn of(small_business: bool, returns: &[FiledReturn], payments: &[TaxPayment], today: Day) -> Option<Self> {
        let is_recent = |day: Day| today.days_since(day) <= DAYS_OF_EVIDENCE;
        let filed = first_days(returns.iter().filter_map(|filed| VatPeriod::of(filed.period).zip(filed.filed_on())));
        let is_filed_through_sevdesk = filed.first().is_some_and(|(period, _)| is_recent(period.last_day()));
        if small_business && !is_filed_through_sevdesk {
            return None;
        }
        let payments: Vec<_> = payments.iter().filter(|payment| is_recent(payment.day)).collect();
        let paid = first_days(payments.iter().filter_map(|payment| Some((payment.period?, payment.day))));
        let mut evidence = if is_filed_through_sevdesk { filed } else { paid };
        evidence.truncate(PERIODS_JUDGED);
        let late = evidence.iter().filter(|(period, day)| *day > period.day_after(1, LAST_DAY_WITHOUT_EXTENSION));
        let are_few_payments = payments.len() <= MAX_PAYMENTS_IF_QUARTERLY;
        Some(Self {
            is_quarterly: evidence.first().map_or(are_few_payments, |(period, _)| period.is_quarter),
            has_extension: 2 * late.count() > evidence.len(),
            basis: vat::newest_return(returns).map_or(Basis::Accrual, |newest| newest.basis),
            is_filed_through_sevdesk,
        })
    }

    pub fn due_day(self, period: VatPeriod) -> Day {
        working_days::on_or_after(period.day_after(1 + i32::from(self.has_extension), 10))
    }

    /// The periods that are due on `earliest_due` or later, up to the one that `last_day` is in.
    pub fn periods(self, earliest_due: Day, last_day: Day) -> Vec<VatPeriod> {
        let last = VatPeriod::around(last_day, self.is_quarterly);
        let backwards = (0..).map(|back| last.plus(-back));
        let mut periods: Vec<_> = backwards.take_while(|period| self.due_day(*period) >= earliest_due).collect();
        periods.reverse();
        periods
    }
}

/// Returns the newest period first. Only the first day of each is kept, because a correction comes late.
fn first_days(events: impl Iterator<Item = (VatPeriod, Day)>) -> Vec<(VatPeriod, Day)> {
    let mut by_period = BTreeMap::new();
    for (period, day) in events {
        by_period.entry(period).and_modify(|first: &mut Day| *first = day.min(*first)).or_insert(day);
    }
    by_period.into_iter().rev().collect()
}

#[cfg(test)]
pub(in crate::books) mod tests {
    use super::*;
    use crate::books::ReferenceId;
    use crate::books::paying::examples::{day, euros};

    pub const MONTHLY: VatSchedule = VatSchedule {
        is_quarterly: false,
        has_extension: false,
        basis: Basis::Accrual,
        is_filed_through_sevdesk: true,
    };

    pub fn filed(first_day: &str, is_quarter: bool, on: &str, payable: &str) -> FiledReturn {
        FiledReturn {
            id: ReferenceId(1),
            period: VatPeriod::around(day(first_day), is_quarter).days(),
            period_name: String::new(),
            sent_at: Some(day(on).at(jiff::civil::time(12, 0, 0, 0))),
            basis: Basis::Cash,
            values: Some([("83".to_owned(), euros(payable))].into()),
        }
    }

    fn rhythm(returns: &[FiledReturn], payments: &[TaxPayment]) -> (bool, bool, Basis) {
        let schedule = VatSchedule::of(false, returns, payments, day("2027-01-04")).expect("a schedule");
        (schedule.is_quarterly, schedule.has_extension, schedule.basis)
    }

    #[test]
    fn the_returns_show_the_rhythm_and_the_extension() {
        let monthly = |days: [&str; 3]| {
            let months = ["2026-08-01", "2026-09-01", "2026-10-01"];
            months.into_iter().zip(days).map(|(month, on)| filed(month, false, on, "1")).collect::<Vec<_>>()
        };
        let (mut punctual, extended) =
            (monthly(["2026-09-10", "2026-10-28", "2026-11-09"]), monthly(["2026-10-09", "2026-11-10", "2026-12-10"]));
        punctual.push(filed("2026-10-01", false, "2026-12-20", "2"));
        assert_eq!(rhythm(&punctual, &[]), (false, false, Basis::Cash));
        assert_eq!(rhythm(&extended, &[]), (false, true, Basis::Cash));
        assert_eq!(rhythm(&[filed("2026-07-01", true, "2026-11-09", "1")], &[]), (true, true, Basis::Cash));
    }

    #[test]
    fn without_returns_the_payments_show_them() {
        let paid = |on: &str, month: Option<&str>| TaxPayment {
            day: day(on),
            amount: euros("100"),
            tax: None,
            period: month.map(|month| VatPeriod::around(day(month), false)),
            is_special: false,
        };
        assert_eq!(rhythm(&[], &[paid("2026-12-14", Some("2026-10-01"))]), (false, true, Basis::Accrual));
        let unnamed = ["2026-08-10", "2026-09-10", "2026-10-10", "2026-11-10", "2026-12-10"].map(|on| paid(on, None));
        assert_eq!(rhythm(&[], &unnamed), (false, false, Basis::Accrual));
        assert_eq!(rhythm(&[], &unnamed[3..]), (true, false, Basis::Accrual));
        assert_eq!(VatSchedule::of(true, &[], &unnamed, day("2027-01-04")), None);
    }

    #[test]
    fn a_return_is_due_on_the_tenth_or_a_month_later() {
        let due = |schedule: VatSchedule| -> Vec<String> {
            let periods = schedule.periods(day("2027-01-04"), day("2027-01-04"));
            periods.into_iter().map(|period| schedule.due_day(period).to_string()).collect()
        };
        assert_eq!(due(MONTHLY), ["2027-01-11", "2027-02-10"]);
        assert_eq!(due(VatSchedule { has_extension: true, ..MONTHLY }), ["2027-01-11", "2027-02-10", "2027-03-10"]);
        assert_eq!(due(VatSchedule { is_quarterly: true, ..MONTHLY }), ["2027-01-11", "2027-04-12"]);
    }
}
