//! The postings by which the Anlage EÜR (the profit statement of the tax return) differs from the money that moved.

mod change;
mod depreciation;
mod not_deductible;
mod ten_days;

use std::sync::Arc;

use self::change::EuerChange;
use super::accounts::Accounts;
use super::posting::Leg;
use super::{Journal, JournalInputs, PostingEvent};
use crate::books::Period;
use crate::books::chart::AccountClass;
use crate::books::reports::Remarks;
use crate::books::reports::portion::Portion;

/// The documents and payments that must be posted beside the period's own payments, because they can cause an
/// adjustment in the period.
pub(super) fn adjustment_sources(inputs: JournalInputs<'_>, period: Period) -> Vec<(PostingEvent, Portion<'_>)> {
    let vouchers = depreciation::possible_vouchers(inputs, period).map(|portion| (PostingEvent::Document, portion));
    let payments =
        ten_days::payments_around(inputs, period).into_iter().map(|portion| (PostingEvent::Payment, portion));
    vouchers.chain(payments).collect()
}

pub(super) fn post<'a>(
    journal: &mut Journal<'a>,
    adjustment_sources: &Journal<'a>,
    inputs: JournalInputs<'a>,
    period: Period,
    accounts: &mut Accounts,
    remarks: &mut Remarks,
) {
    not_deductible::remark_on_input_vat(journal, remarks);
    let mut changes = not_deductible::changes(journal);
    changes.extend(depreciation::changes(journal, adjustment_sources, inputs, period, accounts, remarks));
    changes.extend(ten_days::changes(
        journal.postings_of(PostingEvent::Payment).chain(adjustment_sources.postings_of(PostingEvent::Payment)),
        remarks,
    ));
    let counterpart = accounts.unnumbered(AccountClass::Counterpart, "Adjustments for the Anlage EÜR");
    for EuerChange { reason, flow, day, record, account, amount } in changes {
        if period.contains(Some(day)) {
            let debit = flow.as_debit(amount);
            let legs = vec![Leg::new(account, debit), Leg::new(Arc::clone(&counterpart), -debit)];
            journal.book(PostingEvent::Adjustment(reason, flow), day, record, legs);
        }
    }
}
