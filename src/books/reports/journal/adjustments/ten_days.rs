//! The ten-day rule of §11 EStG: what recurs regularly, and is both due and paid from 22 December to
//! 10 January, counts in the year that it belongs to.

use std::sync::Arc;

use super::change::EuerChange;
use crate::books::chart::{AccountClass, TaxTreatment};
use crate::books::reports::journal::{EuerAdjustment, JournalInputs, Posting};
use crate::books::reports::portion::Portion;
use crate::books::reports::{Flow, Remarks};
use crate::books::{Day, DocumentKind, Money, Period, TaxRule};

/// The advance payment of VAT is due on the 10th. When a weekend moves that, the rule still applies.
const LATEST_SHIFTED_DUE_DAY: i32 = 12;
/// The tax office collects by direct debit some days after the due day.
const LATEST_DIRECT_DEBIT_DAY: i8 = 20;

/// The days of a voucher that the rule looks at.
#[derive(Debug, Clone, Copy)]
struct VoucherDays {
    paid: Day,
    due: Day,
    service_from: Day,
    service_until: Day,
}

/// The 1 January that `day` is within ten days of.
fn new_year_near(day: Day) -> Option<Day> {
    match (day.date().month(), day.date().day()) {
        (12, 22..) => Some(day.last_of_year().plus_days(1)),
        (1, ..=10) => Some(day.first_of_year()),
        _ => None,
    }
}

/// If the rule moves a payment into the other year, this is the day on which it counts.
fn moved_to(days: VoucherDays, is_vat: bool) -> Option<Day> {
    let new_year = new_year_near(days.paid)?;
    let (old_year, is_paid_in_january) = (new_year.plus_days(-1), days.paid >= new_year);
    if is_vat {
        // VAT that is paid in these days of January is that of the year before.
        let is_due_in_time =
            days.due >= new_year.plus_days(-10) && days.due <= old_year.plus_days(LATEST_SHIFTED_DUE_DAY);
        return (is_paid_in_january && is_due_in_time).then_some(old_year);
    }
    match is_paid_in_january {
        _ if new_year_near(days.due) != Some(new_year) => None,
        true if days.service_until < new_year => Some(old_year),
        false if days.service_from >= new_year => Some(new_year),
        _ => None,
    }
}

/// The payments on vouchers that lie just outside the period, across the turn of a year.
pub fn payments_around(inputs: JournalInputs<'_>, period: Period) -> Vec<Portion<'_>> {
    let may_move_in = |portion: &Portion| {
        let day = portion.day;
        let turn = if may_be_direct_debit(day) { Some(day.first_of_year()) } else { new_year_near(day) };
        !period.contains(Some(day))
            && turn.is_some_and(|turn| period.contains(Some(turn)) || period.contains(Some(turn.plus_days(-1))))
    };
    let mut portions = Vec::new();
    for entry in inputs.ledger.entries().filter(|entry| entry.document.kind == DocumentKind::Voucher) {
        portions.extend(inputs.payment_history(entry).payments().filter(may_move_in));
    }
    portions
}

pub fn changes<'a: 'b, 'b>(
    payments: impl Iterator<Item = &'b Posting<'a>>,
    remarks: &mut Remarks,
) -> Vec<EuerChange<'a>> {
    let mut changes = Vec::new();
    for posting in payments.filter(|posting| posting.account.has_treatment(TaxTreatment::Recurring)) {
        let Some((origin, share)) = posting.share() else { continue };
        let (voucher, class) = (origin.document, posting.account.class);
        let is_vat = class == AccountClass::VatPayments || origin.rule == Some(TaxRule::TAX_PAYMENT);
        let Some(day) = voucher.day else { continue };
        let service_from = voucher.service_from.unwrap_or(day);
        let service_until = voucher.service_until.unwrap_or(service_from);
        let days = VoucherDays { paid: posting.day, due: voucher.due.unwrap_or(day), service_from, service_until };

        let debit = origin.flow.as_debit(share.sums.gross);
        let is_refund = class == AccountClass::VatPayments && debit < Money::ZERO;
        let flow = if class.is_income() || is_refund { Flow::Revenue } else { Flow::Expense };
        if let Some(other_day) = moved_to(days, is_vat) {
            for (day, amount) in [(posting.day, -flow.as_debit(debit)), (other_day, flow.as_debit(debit))] {
                let (record, account) = (posting.record, Arc::clone(&posting.account));
                changes.push(EuerChange { reason: EuerAdjustment::TenDayRule, flow, day, record, account, amount });
            }
        } else if is_vat && !is_refund && may_be_direct_debit(posting.day) {
            let remark = "If the tax office took this VAT by direct debit, it counts as paid on 10 January, and \
                          belongs in the `euer` of the year before. It is counted on the day of its payment.";
            remarks.add_note(voucher, remark);
        }
    }
    changes
}

fn may_be_direct_debit(paid: Day) -> bool {
    paid.date().month() == 1 && (11..=LATEST_DIRECT_DEBIT_DAY).contains(&paid.date().day())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_due_and_paid_around_new_year_moves() {
        // Paid, due, the service from and until, whether it is VAT; and the day that it moves to.
        for (paid, due, from, until, is_vat, moved) in [
            ("29.12.2026", "03.01.2027", "01.01.2027", "31.01.2027", false, Some("01.01.2027")),
            ("22.12.2026", "01.01.2027", "01.01.2027", "31.12.2027", false, Some("01.01.2027")),
            ("21.12.2026", "01.01.2027", "01.01.2027", "31.12.2027", false, None),
            ("10.01.2027", "31.12.2026", "01.12.2026", "31.12.2026", false, Some("31.12.2026")),
            ("11.01.2027", "31.12.2026", "01.12.2026", "31.12.2026", false, None),
            ("05.01.2027", "03.12.2026", "01.12.2026", "31.12.2026", false, None),
            ("05.01.2027", "03.01.2027", "01.01.2027", "31.01.2027", false, None),
            ("29.12.2026", "29.12.2026", "01.12.2026", "30.11.2027", false, None),
            ("08.01.2027", "08.01.2027", "08.01.2027", "08.01.2027", true, Some("31.12.2026")),
            ("08.01.2027", "11.01.2027", "01.12.2026", "31.12.2026", true, Some("31.12.2026")),
            ("08.01.2027", "31.12.2026", "01.12.2026", "31.12.2026", true, Some("31.12.2026")),
            ("11.01.2027", "11.01.2027", "01.12.2026", "31.12.2026", true, None),
            ("08.01.2027", "10.02.2027", "01.12.2026", "31.12.2026", true, None),
            ("08.01.2027", "10.12.2026", "01.11.2026", "30.11.2026", true, None),
            ("08.01.2027", "10.12.2026", "10.12.2026", "10.12.2026", true, None),
            ("28.12.2026", "10.01.2027", "01.12.2026", "31.12.2026", true, None),
        ] {
            let day = |text: &str| text.parse::<Day>().expect("a day");
            let days =
                VoucherDays { paid: day(paid), due: day(due), service_from: day(from), service_until: day(until) };
            assert_eq!(moved_to(days, is_vat), moved.map(day), "{days:?}");
        }
    }
}
