//! Gathers the documents, payments and positions that a report is made from.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use futures_util::future::try_join_all;

use super::CopyReader;
use crate::books::reports::journal::JournalView;
use crate::books::reports::relevance::{self, Relevance, RelevantDocuments};
use crate::books::reports::{DocumentKey, Ledger, PaymentLog, SharesByDocument};
use crate::books::{Day, Document, DocumentKind, DocumentType, Money, Payment, Period, TransactionId};
use crate::copy::positions::Wanted;
use crate::copy::records::Need;
use crate::error::Result;
use crate::sevdesk::{Listing, note_unknown_codes};

/// Most credit notes and cancellations are for an invoice of the last few months, so those are tried before all time.
const DAYS_TO_USUAL_ORIGIN: i32 = 120;

#[derive(Default)]
pub struct JournalRecords {
    pub ledger: Ledger,
    pub payments: PaymentLog,
    pub gaps: Vec<String>,
}

const ALL_ORDERS: Need = Need::Documents(DocumentKind::Order, None);

/// The orders of the final invoices, which show whether their advances are deducted.
fn order_ids(documents: &[Document]) -> Vec<u64> {
    let finals = documents.iter().filter(|document| document.r#type == DocumentType::Final);
    finals.filter_map(|invoice| Some(invoice.origin?.1.0)).collect()
}

fn all_documents() -> Vec<Need> {
    DocumentKind::WITH_PAYMENTS.map(|kind| Need::Documents(kind, None)).into()
}

impl CopyReader {
    /// The invoices, credit notes and vouchers of all time.
    pub async fn whole_ledger(&self) -> Result<JournalRecords> {
        self.dated_records(Relevance::of_documents(Period::ALL_TIME)).await
    }

    /// What can count in this view of a period.
    pub async fn journal_records(&self, view: JournalView, period: Period) -> Result<JournalRecords> {
        let relevance = Relevance::of(view, period);
        if matches!(view, JournalView::Documents(..)) {
            return self.dated_records(relevance).await;
        }
        // A transaction of the period may have been booked for any day, and only the whole log can rule that out.
        let bank_period = (view == JournalView::Payments).then_some(period);
        let ((mut listing, log), (private, gaps)) =
            tokio::try_join!(self.documents_with_payments(relevance, bank_period), self.private_transactions())?;
        listing.gaps.extend(gaps);
        let (mut payments, records) = (PaymentLog::new(log, &private), self.with_ledger(listing).await?);
        self.confirm_euro_payments(&records.ledger, &mut payments).await?;
        Ok(JournalRecords { payments, ..records })
    }

    async fn dated_records(&self, relevance: Relevance) -> Result<JournalRecords> {
        let from = relevance.period().from;
        let mut invoices_from = vec![None, from.map(|day| day.plus_days(-DAYS_TO_USUAL_ORIGIN)), from];
        let listing = loop {
            let invoices = Need::Documents(DocumentKind::Invoice, invoices_from.pop().flatten());
            let others = [DocumentKind::CreditNote, DocumentKind::Voucher].map(|kind| Need::Documents(kind, from));
            let _hold = self.hold(&[&others[..], &[invoices]].concat()).await?;
            let relevant = self.relevant_documents(relevance, &HashSet::new());
            if !relevant.may_lack_older_invoices || self.records().has(Need::Documents(DocumentKind::Invoice, None)) {
                break Listing { rows: relevant.documents, gaps: self.document_gaps(relevance.period()) };
            }
        };
        self.with_ledger(listing).await
    }

    /// Every document is read, because its service may end any time after its date, and sevDesk has no filter for that.
    /// The payment log is read back until it explains those that count.
    async fn documents_with_payments(
        &self,
        relevance: Relevance,
        bank_period: Option<Period>,
    ) -> Result<(Listing<Document>, Vec<Payment>)> {
        let mut log_from = if bank_period.is_some() { None } else { relevance.period().from };
        let mut needs = all_documents();
        needs.extend(bank_period.map(|period| Need::Transactions(period.from)));
        loop {
            let _hold = self.hold(&[&needs[..], &[Need::Payments(log_from)]].concat()).await?;

            let transactions = self.transactions_within(bank_period);
            let counts_by_itself = |payment: &Payment| {
                relevance.is_relevant_payment(payment)
                    || payment.transaction_id.is_some_and(|id| transactions.contains(&id))
            };
            let paid = self.payments_where(counts_by_itself).iter().filter_map(|payment| payment.document).collect();
            let relevant = self.relevant_documents(relevance, &paid);
            let log = self.payments_where(|payment| {
                counts_by_itself(payment) || payment.document.is_some_and(|key| relevant.with_payments.contains(&key))
            });

            let table = self.records().payments.table();
            let held_from = table.reach.period().and_then(|period| period.from);
            match held_from.and_then(|held_from| earlier_payments_from(&relevant, &log, held_from)) {
                Some(earlier) => {
                    log_from = earlier;
                    // The orders are needed next, and reading them now saves a wait.
                    needs.extend((!order_ids(&relevant.documents).is_empty()).then_some(ALL_ORDERS));
                }
                None => {
                    let mut gaps = table.gaps_among(Period { from: log_from, to: None }, &[]);
                    drop(table);
                    gaps.extend(self.document_gaps(Period::ALL_TIME));
                    return Ok((Listing { rows: relevant.documents, gaps }, log));
                }
            }
        }
    }

    fn transactions_within(&self, period: Option<Period>) -> HashSet<TransactionId> {
        let Some(period) = period else { return HashSet::new() };
        let table = self.records().transactions.table();
        table.rows().filter(|(_, row)| period.contains(row.day)).map(|(id, _)| TransactionId(id)).collect()
    }

    /// Cancelling leaves entries with an amount of zero, which are not payments and are left out.
    fn payments_where(&self, is_wanted: impl Fn(&Payment) -> bool) -> Vec<Payment> {
        let table = self.records().payments.table();
        table.records().filter(|payment| !payment.amount.is_zero() && is_wanted(payment)).cloned().collect()
    }

    fn relevant_documents(&self, relevance: Relevance, paid: &HashSet<DocumentKey>) -> RelevantDocuments {
        let tables = DocumentKind::WITH_PAYMENTS.map(|kind| (kind, self.records().documents(kind).table()));
        let all = || tables.iter().flat_map(|(_, table)| table.records()).map(|listed| listed.document.expand());
        let get = |(kind, id): DocumentKey| {
            let (_, table) = tables.iter().find(|(of_table, _)| *of_table == kind)?;
            Some(table.record(id.0)?.document.expand())
        };
        relevance.select(all, get, paid)
    }

    fn document_gaps(&self, period: Period) -> Vec<String> {
        DocumentKind::WITH_PAYMENTS
            .iter()
            .flat_map(|kind| self.records().documents(*kind).table().gaps_among(period, &[]))
            .collect()
    }

    async fn with_ledger(&self, mut listing: Listing<Document>) -> Result<JournalRecords> {
        note_unknown_codes(&mut listing);
        let Listing { rows: mut documents, mut gaps } = listing;
        self.recent.translate_system_one(&mut documents, &self.copy.positions.accounts, &mut gaps).await?;
        let (order_ids, mut orders) = (order_ids(&documents), Vec::new());
        // Nothing is said about orders that cannot be read, because each shows up as a doubt on its final invoice.
        if !order_ids.is_empty() {
            let _hold = self.hold(&[ALL_ORDERS]).await?;
            let table = self.records().documents(DocumentKind::Order).table();
            orders.extend(order_ids.into_iter().filter_map(|id| Some(table.record(id)?.document.expand())));
        }
        Ok(JournalRecords { ledger: Ledger::new(documents, &orders), payments: PaymentLog::default(), gaps })
    }

    pub async fn positions(&self, keys: Vec<DocumentKey>) -> Result<SharesByDocument> {
        let read = |kind| {
            let wanted = Arc::new(Wanted::among(&keys, kind, self.records()));
            async move {
                let (positions, for_list) = (Arc::clone(&self.copy.positions), Arc::clone(&wanted));
                self.in_background(|records, sevdesk| async move {
                    positions.read_list(&sevdesk, &records, &for_list).await
                })
                .await?;
                // There may be thousands of these requests, so they end with the call.
                self.wait_for(self.copy.positions.read_singly(&self.uncached, &wanted)).await.map(|()| wanted)
            }
        };
        let mut shares = SharesByDocument::new();
        for wanted in try_join_all(DocumentKind::WITH_PAYMENTS.map(read)).await? {
            self.copy.positions.add_to(&mut shares, &wanted);
        }
        (self.make_room)().map(|()| shares)
    }
}

/// If the log since `held_from` lacks payments, returns the day from which it must be read, or `None` for all time.
fn earlier_payments_from(relevant: &RelevantDocuments, log: &[Payment], held_from: Day) -> Option<Option<Day>> {
    let mut logged = HashMap::<DocumentKey, Money>::new();
    for payment in log {
        if let Some(key) = payment.document {
            *logged.entry(key).or_default() += payment.amount;
        }
    }
    let start_for = |document: &Document| {
        let logged = logged.get(&document.key()).copied().unwrap_or_default();
        relevance::earlier_payments_from(document, logged, held_from)
    };
    let documents = relevant.documents.iter().filter(|document| relevant.with_payments.contains(&document.key()));
    documents.filter_map(start_for).min()
}
