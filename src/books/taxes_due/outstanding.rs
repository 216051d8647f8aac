//! The VAT that has arisen and is not paid yet, period by period.

use serde::Serialize;

use super::VatPeriod;
use super::payment::TaxPayment;
use super::schedule::VatSchedule;
use crate::books::reports::journal::Journal;
use crate::books::reports::vat::{self, FiledReturn};
use crate::books::{Day, Money};

/// The tax office debits and refunds some days after the deadline. If the bank still shows nothing after this time, the
/// VAT is taken to have been paid in another way.
const DAYS_TO_SETTLE: i32 = 14;
/// A return that is filed by the deadline is paid no earlier than this before it.
const DAYS_PAID_EARLY: i32 = 12;
/// The books may lack some input VAT, so a payment of this much of the amount settles a period.
const MIN_PERCENT_TO_SETTLE: u8 = 75;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OutstandingVat {
    pub period: VatPeriod,
    /// It is negative for a refund.
    pub amount: Money,
    pub due: Day,
    /// The amount rests on a filed return. Otherwise it rests on what the books show so far.
    pub filed: bool,
    /// On the cash basis, the amount includes this VAT in money that has come in and is not booked yet.
    pub in_unbooked_receipts: Option<Money>,
    /// This part payment is deducted from the amount.
    pub paid_so_far: Option<Money>,
}

/// The periods whose VAT may still have to be paid, up to the one that `last_day` is in.
pub fn periods(schedule: VatSchedule, today: Day, last_day: Day) -> Vec<VatPeriod> {
    schedule.periods(today.plus_days(-DAYS_TO_SETTLE), last_day)
}

/// What is to be paid for each period, whether or not it has been. `journal` is the VAT view of all of them.
pub fn arisen(
    schedule: VatSchedule,
    periods: &[VatPeriod],
    journal: &Journal,
    returns: &[FiledReturn],
) -> Vec<OutstandingVat> {
    let owed_for = |&period: &VatPeriod| {
        let filed = vat::filed_payable(returns, period.days());
        let amount = filed.unwrap_or_else(|| {
            let (tax_owed, input_tax) = vat::totals(&vat::lines(journal, period.days()));
            tax_owed - input_tax
        });
        let due = schedule.due_day(period);
        OutstandingVat { period, amount, due, filed: filed.is_some(), in_unbooked_receipts: None, paid_so_far: None }
    };
    periods.iter().map(owed_for).collect()
}

/// `unbooked_vat` is the VAT that has arisen but is in no report yet, by its day.
pub fn unpaid(
    arisen: &[OutstandingVat],
    unbooked_vat: &[(Day, Money)],
    payments: &[TaxPayment],
) -> Vec<OutstandingVat> {
    let with_unbooked = |owed: &OutstandingVat| {
        let within = unbooked_vat.iter().filter(|(day, _)| !owed.filed && owed.period.days().contains(Some(*day)));
        let more: Money = within.map(|(_, tax)| *tax).sum();
        OutstandingVat { amount: owed.amount + more, in_unbooked_receipts: (!more.is_zero()).then_some(more), ..*owed }
    };
    arisen.iter().map(with_unbooked).filter_map(|owed| owed.less(payments)).collect()
}

/// A refund is not deducted, because it comes only when the tax office has agreed to it.
pub fn to_set_aside(outstanding: &[OutstandingVat]) -> Money {
    outstanding.iter().map(|owed| owed.amount.max(Money::ZERO)).sum()
}

impl OutstandingVat {
    /// The form cuts its bases to whole euros, and receipts come late, so what is paid differs a little.
    pub fn is_about(&self, amount: Money) -> bool {
        !self.amount.is_zero()
            && (amount - self.amount).abs() <= self.amount.abs().percent(2.into()) + Money::cents(100)
    }

    /// The day on which the money is expected to move.
    pub fn settled_on(&self) -> Day {
        if self.amount < Money::ZERO { self.due.plus_days(DAYS_TO_SETTLE) } else { self.due }
    }

    /// Returns `None` if the payments settle it.
    fn less(self, payments: &[TaxPayment]) -> Option<Self> {
        let own = payments.iter().filter(|payment| self.is_meant_by(payment));
        let Some(paid) = own.map(|payment| payment.amount).reduce(|sum, next| sum + next) else { return Some(self) };
        let is_part_payment = paid > Money::ZERO && paid < self.amount.percent(MIN_PERCENT_TO_SETTLE.into());
        is_part_payment.then(|| Self { amount: self.amount - paid, paid_so_far: Some(paid), ..self })
    }

    fn is_meant_by(&self, payment: &TaxPayment) -> bool {
        let is_near_deadline = (-DAYS_PAID_EARLY..=DAYS_TO_SETTLE).contains(&payment.day.days_since(self.due));
        let is_similar = (payment.amount - self.amount).abs() <= self.amount.abs().percent(25.into());
        let is_vat_to_pay = payment.tax.is_some() && payment.amount > Money::ZERO && self.amount > Money::ZERO;
        let fits = || self.is_about(payment.amount) || (is_near_deadline && (is_similar || is_vat_to_pay));
        payment.day > self.period.last_day() && payment.period.map_or_else(fits, |named| named == self.period)
    }
}

#[cfg(test)]
mod tests {
    use super::super::schedule::tests::{MONTHLY, filed};
    use super::*;
    use crate::books::paying::examples::{day, euros};

    #[test]
    fn a_filed_return_is_owed_until_its_payment_shows() {
        let returns = [filed("2026-12-01", false, "2027-01-05", "1000")];
        let december = VatPeriod::around(day("2026-12-01"), false);
        let paid = |on, amount, period| {
            vec![TaxPayment { day: day(on), amount: euros(amount), tax: None, period, is_special: false }]
        };
        for (today, payments, owed) in [
            ("2027-01-06", Vec::new(), "1000"),
            ("2027-01-13", Vec::new(), "1000"),
            ("2027-01-26", Vec::new(), "0"),
            ("2027-01-13", paid("2027-01-12", "1210.40", Some(december)), "0"),
            ("2027-01-13", paid("2027-01-12", "930", None), "0"),
            ("2027-01-13", paid("2027-01-12", "-930", None), "1000"),
            ("2027-01-06", paid("2027-01-05", "1000", Some(december.plus(-1))), "1000"),
            ("2027-01-06", paid("2027-01-04", "212", None), "1000"),
            ("2027-01-06", paid("2027-01-04", "300", Some(december)), "700"),
            ("2027-01-06", paid("2026-12-10", "1000", None), "1000"),
        ] {
            let periods = periods(MONTHLY, day(today), day(today));
            let outstanding = unpaid(&arisen(MONTHLY, &periods, &Journal::default(), &returns), &[], &payments);
            assert_eq!(to_set_aside(&outstanding), euros(owed), "{today} {payments:?}");
        }
    }
}
