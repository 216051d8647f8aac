//! Follows a change from one list into the others. A payment changes a document, a transaction and the log, and each of
//! them may be the only one to show it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::take;

use futures_util::future::try_join_all;

use super::lists::Counts;
use crate::books::reports::DocumentKey;
use crate::books::{
    CompactTransaction, Document, DocumentId, DocumentKind, Money, Payment, Period, Status, Transaction, TransactionId,
    TransactionStatus,
};
use crate::copy::part::Order;
use crate::copy::records::Records;
use crate::copy::table::{Before, Change, HeldRow, Purpose, Reach};
use crate::error::Result;
use crate::sevdesk::{List, ListedDocument, Reader, codes_of_transactions};
use crate::sync::lock;

/// For more transactions than this, the log is read again and not asked about each.
const MAX_TRANSACTIONS_ASKED_ABOUT: usize = 20;

pub(super) struct Follower<'a> {
    records: &'a Records,
    sevdesk: &'a Reader,
    /// What this check has already found changed, and so need not read again.
    documents: HashSet<DocumentKey>,
    transactions: HashSet<TransactionId>,
    payments: HashSet<u64>,
}

/// Whether a document may have lost a payment. One that was paid anew afterwards can look exactly as it did, and being
/// enshrined does not keep it from a reset. `before` is `None` if we did not hold it.
fn may_have_been_reset(before: Option<&Document>, after: Option<&Document>) -> bool {
    let Some(before) = before else { return true };
    let is_only_enshrined = !before.enshrined && after == Some(&Document { enshrined: true, ..before.clone() });
    matches!(before.status, Status::Paid | Status::PartlyPaid) && !is_only_enshrined
}

fn expanded(row: &HeldRow<ListedDocument>) -> Option<Document> {
    row.record.as_ref().ok().map(|listed| listed.document.expand())
}

impl<'a> Follower<'a> {
    /// Comes before a check's first request. The changes that are waiting were found earlier, by a load or a failed
    /// check, so their rows may have changed again and do not count as read.
    pub fn begin(records: &'a Records, sevdesk: &'a Reader) -> Self {
        let follower = Self {
            records,
            sevdesk,
            documents: HashSet::new(),
            transactions: HashSet::new(),
            payments: HashSet::new(),
        };
        follower.doubt_after_changes();
        follower
    }

    /// Reads what the changes so far call into doubt, and what follows from that in turn.
    pub async fn follow(&mut self) -> Result<()> {
        loop {
            self.note_changed_rows();
            self.doubt_after_changes();
            let (records, sevdesk) = (self.records, self.sevdesk);
            let (documents, transactions, payments, unseen) = tokio::try_join!(
                try_join_all(DocumentKind::ALL.map(|kind| records.documents(kind).read_doubted(sevdesk))),
                records.transactions.read_doubted(sevdesk),
                self.read_doubted_payments(),
                self.read_after_unseen_payments(),
            )?;
            // Without the transactions, nothing would tell us that a balance has changed.
            if records.transactions.table().reach == Reach::Nothing {
                lock(&records.balances).clear();
            }
            if !(documents.contains(&true) || transactions || payments || unseen) {
                return Ok(());
            }
        }
    }

    pub async fn settle_payments(&mut self, counts: Counts) -> Result<()> {
        let (log, doubts) = (&self.records.payments, &self.records.doubts);
        if !log.adds_up(counts) {
            let changed = take(&mut lock(doubts).changed_transactions);
            if changed.len() <= MAX_TRANSACTIONS_ASKED_ABOUT {
                lock(doubts).payments_from.extend(changed);
                self.follow().await?;
            }
        }
        if log.read_until_it_adds_up(self.sevdesk, Order::OldestFirst, counts).await? {
            lock(doubts).has_unseen_payment = true;
        }
        self.follow().await
    }

    pub async fn settle_transactions(&mut self, counts: Counts) -> Result<()> {
        if self.records.transactions.read_until_it_adds_up(self.sevdesk, Order::NewestFirst, counts).await? {
            lock(&self.records.balances).clear();
        }
        Ok(())
    }

    fn note_changed_rows(&mut self) {
        let records = self.records;
        self.payments.extend(records.payments.table().changes.iter().map(|change| change.id));
        self.transactions.extend(records.transactions.table().changes.iter().map(|change| TransactionId(change.id)));
        for kind in DocumentKind::WITH_PAYMENTS {
            let table = records.documents(kind).table();
            self.documents.extend(table.changes.iter().map(|change| (kind, DocumentId(change.id))));
        }
    }

    fn doubt_after_changes(&self) {
        let records = self.records;
        let (transactions, payments) =
            (take(&mut records.transactions.table().changes), take(&mut records.payments.table().changes));
        for change in transactions {
            self.after_transaction(change);
        }
        drop(take(&mut records.documents(DocumentKind::Order).table().changes));
        for kind in DocumentKind::WITH_PAYMENTS {
            let changes = take(&mut records.documents(kind).table().changes);
            self.after_documents(kind, changes);
        }
        for Change { id, before } in payments {
            let payment = match before {
                Before::Absent => records.payments.table().record(id).cloned(),
                Before::Held(row) => row.record.ok(),
                Before::NotHeld => None,
            };
            payment.iter().for_each(|payment| self.after_payment(payment));
        }
    }

    fn after_transaction(&self, Change { id, before }: Change<CompactTransaction>) {
        let after = self.records.transactions.table().record(id).map(CompactTransaction::expand);
        let before = match before {
            Before::Absent => None,
            Before::Held(row) => row.record.as_ref().ok().map(CompactTransaction::expand),
            // It may have been anywhere before.
            Before::NotHeld => return lock(&self.records.balances).clear(),
        };
        lock(&self.records.doubts).changed_transactions.insert(TransactionId(id));
        let movement = |transaction: Transaction| (transaction.check_account_id, transaction.date, transaction.amount);
        let (before, after) = (before.map(movement), after.map(movement));
        for (account, day, _) in [before, after].into_iter().flatten().filter(|_| before != after) {
            lock(&self.records.balances).drop_from(account, day);
        }
    }

    fn after_documents(&self, kind: DocumentKind, changes: Vec<Change<ListedDocument>>) {
        // For each document that may have been reset, what had been paid on it if we know, and what is paid now.
        let mut suspects = HashMap::new();
        for Change { id, before } in changes {
            let before = match before {
                Before::Absent => continue,
                Before::NotHeld => None,
                Before::Held(row) => expanded(&row),
            };
            let after = self.records.documents(kind).table().get(id).and_then(expanded);
            if may_have_been_reset(before.as_ref(), after.as_ref()) {
                let paid = |document: Document| document.paid.abs();
                suspects.insert((kind, DocumentId(id)), (before.map(paid), after.map(paid), Money::ZERO));
            }
        }
        if suspects.is_empty() {
            return;
        }
        let (log, mut doubts) = (self.records.payments.table(), lock(&self.records.doubts));
        for (_, row) in log.rows().filter(|(id, _)| !self.payments.contains(id)) {
            if let Ok(Payment { document: Some(key), transaction_id, amount, .. }) = &row.record
                && let Some((_, _, logged)) = suspects.get_mut(key)
            {
                *logged += *amount;
                doubts.payments_from.extend(*transaction_id);
            }
        }
        let has_unheld_payment = |(before, after, logged): &(Option<Money>, Option<Money>, Money)| {
            let is_paid_further = before.is_some() && after > before;
            *before != Some(logged.abs()) && !is_paid_further
        };
        doubts.has_unseen_reset |= !log.reach.covers(None) && suspects.values().any(has_unheld_payment);
    }

    fn after_payment(&self, payment: &Payment) {
        if let Some(key @ (kind, id)) = payment.document
            && !self.documents.contains(&key)
            && !self.records.documents(kind).is_short()
        {
            self.records.documents(kind).doubt_if_held(id.0);
        }
        let transactions = &self.records.transactions;
        if let Some(id) = payment.transaction_id
            && !self.transactions.contains(&id)
            && transactions.is_in_use()
            && !transactions.is_short()
        {
            transactions.table().doubted.insert(id.0);
        }
    }

    /// Returns whether there was anything to read.
    async fn read_doubted_payments(&self) -> Result<bool> {
        let (log, doubts) = (&self.records.payments, &self.records.doubts);
        let doubted = lock(doubts).payments_from.clone();
        if doubted.len() > MAX_TRANSACTIONS_ASKED_ABOUT {
            lock(doubts).has_unseen_reset = true;
        } else if !log.is_short() {
            let read = |id: TransactionId| async move {
                let listed = self.sevdesk.whole_list(&List::payments_from(id), None).await?;
                let is_from_it =
                    |row: &HeldRow<Payment>| row.record.as_ref().is_ok_and(|entry| entry.transaction_id == Some(id));
                log.table().replace(listed, Purpose::Check, is_from_it);
                Result::<()>::Ok(())
            };
            try_join_all(doubted.iter().copied().map(read)).await?;
        }
        lock(doubts).payments_from.retain(|id| !doubted.contains(id));
        Ok(!doubted.is_empty())
    }

    /// A payment that we cannot see changes no count if it is on a document or from a transaction that was partly
    /// settled, so those are read. Returns whether there was such a payment.
    async fn read_after_unseen_payments(&self) -> Result<bool> {
        let (records, sevdesk) = (self.records, self.sevdesk);
        let (has_payment, has_reset) = {
            let doubts = lock(&records.doubts);
            (doubts.has_unseen_payment, doubts.has_unseen_reset)
        };
        if !has_payment && !has_reset {
            return Ok(false);
        }
        if has_reset {
            self.forget_bank();
        }
        let documents = DocumentKind::WITH_PAYMENTS.into_iter().flat_map(|kind| {
            let part = records.documents(kind);
            let is_partly_paid = |row: &HeldRow<ListedDocument>| {
                row.record.as_ref().is_ok_and(|listed| listed.document.status() == Status::PartlyPaid)
            };
            let codes: BTreeSet<u16> =
                part.table().rows().filter(|(_, row)| is_partly_paid(row)).map(|(_, row)| row.status_code).collect();
            codes.into_iter().map(move |code| part.read_status(sevdesk, code, Period::ALL_TIME, Purpose::Check))
        });
        let statuses = [TransactionStatus::PartlyAssigned, TransactionStatus::Private];
        let codes = statuses.into_iter().flat_map(codes_of_transactions);
        let transactions = codes
            .filter(|code| records.transactions.period_with_status(*code).is_some())
            .map(|code| records.transactions.read_status(sevdesk, code, Period::ALL_TIME, Purpose::Check));
        let (documents, transactions): (Vec<_>, Vec<_>) = (documents.collect(), transactions.collect());
        tokio::try_join!(try_join_all(documents), try_join_all(transactions))?;
        let mut doubts = lock(&records.doubts);
        doubts.has_unseen_payment &= !has_payment;
        doubts.has_unseen_reset &= !has_reset;
        Ok(true)
    }

    /// Taking back a payment on an offline account deletes its transaction, and entering it anew makes another.
    fn forget_bank(&self) {
        let (mut log, mut transactions) = (self.records.payments.table(), self.records.transactions.table());
        let totals = (log.expected_total(), transactions.expected_total());
        log.forget(Some(totals.0));
        transactions.forget(Some(totals.1));
    }
}
