//! The records that a journal is made from.

use super::BankActivity;
use crate::books::reports::payment_history::PaymentHistory;
use crate::books::reports::{Ledger, LedgerEntry, Parties, PaymentLog};
use crate::books::{Asset, Company, Day};

/// What the journal is made from. What a `JournalView` does not look at may be left empty.
#[derive(Clone, Copy)]
pub struct JournalInputs<'a> {
    pub company: &'a Company,
    pub ledger: &'a Ledger,
    pub payments: &'a PaymentLog,
    pub parties: &'a Parties,
    pub bank: &'a BankActivity,
    pub assets: &'a [Asset],
    pub today: Day,
}

impl<'a> JournalInputs<'a> {
    pub(super) fn payment_history(self, entry: LedgerEntry<'a>) -> PaymentHistory<'a> {
        PaymentHistory::of(entry, self.ledger, self.payments)
    }
}
