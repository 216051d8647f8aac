//! Taking a document back a step: from paid to open, and from open to draft.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::bank::{AccountType, Assignment, BOOKED, Movement, PARTLY_ASSIGNED, UNASSIGNED};
use super::document::Document;
use super::kind::Kind;
use super::{Database, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;

impl Document {
    pub(super) fn check_uncancelled(&self) -> Result<()> {
        if self.is_cancelled || self.head.document_type == "SR" {
            return Err(Refusal::with_code(422, 421, "The invoice has already been cancelled"));
        }
        Ok(())
    }
}

impl Database {
    /// Removes all payments, even from an enshrined document.
    pub fn reset_to_open(&mut self, kind: Kind, id: Id) -> Result<()> {
        let document = self.document(kind, id)?;
        if document.status <= kind.spec().open {
            return Err(Refusal::invalid("Only a paid or partly paid document can be reset to open"));
        }
        document.check_uncancelled()?;
        self.check_uncredited(document)?;
        self.check_payments_unlocked(kind, id)?;
        self.check_not_netted(kind, id)?;
        let payments: Vec<_> = self.assignments.extract_if(.., |_, entry| entry.document == (kind, id)).collect();
        for (_, payment) in payments {
            self.undo_payment(&payment)?;
        }
        let document = self.change_document(kind, id)?;
        document.status = kind.spec().open;
        document.paid = Decimal::ZERO;
        document.pay_date = None;
        if kind == Kind::Voucher {
            document.convert_at_todays_rate();
        }
        Ok(())
    }

    fn check_payments_unlocked(&self, kind: Kind, id: Id) -> Result<()> {
        let payments = self.assignments.values().filter(|entry| entry.document == (kind, id));
        if payments.filter_map(|entry| self.transactions.get(&entry.transaction)).all(|row| row.enshrined.is_none()) {
            return Ok(());
        }
        let status = if kind == Kind::Voucher { 400 } else { 422 };
        Err(Refusal::with_code(status, 322, "A payment of the document is enshrined"))
    }

    /// A withheld fee cannot be reset first, because the payout would then have paid more than its amount.
    fn check_not_netted(&self, kind: Kind, id: Id) -> Result<()> {
        let mut left = BTreeMap::new();
        for entry in self.assignments.values().filter(|entry| entry.document == (kind, id)) {
            let transaction = find(&self.transactions, "CheckAccountTransaction", entry.transaction)?;
            *left.entry(entry.transaction).or_insert(transaction.unassigned) += entry.taken;
        }
        if left.values().any(|amount| *amount < Decimal::ZERO) {
            return Err(Refusal::invalid("The other documents of the transaction must be reset first"));
        }
        Ok(())
    }

    fn undo_payment(&mut self, payment: &Assignment) -> Result<()> {
        let (id, amount) = (payment.transaction, payment.amount);
        let movement = find(&self.transactions, "CheckAccountTransaction", id)?.movement.clone();
        match find(&self.check_accounts, "CheckAccount", movement.account)?.account_type {
            AccountType::Online => {
                let untouched = self.assignments.values().all(|entry| entry.transaction != id);
                let transaction = self.change_transaction(id)?;
                transaction.unassigned += payment.taken;
                transaction.status = if untouched { UNASSIGNED } else { PARTLY_ASSIGNED };
            }
            AccountType::Offline => drop(self.transactions.remove(&id)),
            // An entry in a cash register cannot be deleted, so it is reversed instead.
            AccountType::Register => {
                let now = self.now();
                let reversal =
                    self.store_transaction(Movement { amount: -amount, value_date: now, entry_date: now, ..movement });
                let reversal = self.change_transaction(reversal)?;
                reversal.status = BOOKED;
                reversal.unassigned = Decimal::ZERO;
            }
        }
        Ok(())
    }

    /// The draft keeps its number.
    pub fn reset_to_draft(&mut self, kind: Kind, id: Id) -> Result<()> {
        let document = self.document(kind, id)?;
        if document.enshrined.is_some() {
            return Err(Refusal::enshrined());
        }
        if document.status != kind.spec().open || document.head.is_template() {
            return Err(Refusal::invalid("Only an open document that is not a template can be reset to draft"));
        }
        self.check_uncredited(document)?;
        let document = self.change_document(kind, id)?;
        document.status = kind.spec().draft;
        document.sent = None;
        document.send_type = None;
        self.unregister_purchases(id);
        Ok(())
    }
}
