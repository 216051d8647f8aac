//! Reads for the small checks, which need one or two requests each: filters, balances, discounts,
//! and the totals of single documents.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::evidence_reader::EvidenceReader;
use crate::books::reports::DocumentKey;
use crate::books::self_test::{BalanceChange, Evidence, FilterTrial, ReadResult, UnreadReason};
use crate::books::{BankAccountId, Day, Document, DocumentKind, DocumentType, Money, Period};
use crate::sevdesk::listing::{DateFilter, PAGE_SIZE};
use crate::sevdesk::read::documents::date_filter_for;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::DocumentRow;

/// A date filter is tried with the period that this many documents span, so that both ends are days with a document.
const DOCUMENTS_IN_TRIAL_PERIOD: usize = 20;
const MAX_BALANCES: usize = 3;
const MAX_DISCOUNTS: usize = 3;
const MAX_SINGLE_DOCUMENTS_OF_A_KIND: usize = 4;

impl EvidenceReader {
    /// Reads one case for each check first, and then further cases while requests remain.
    pub(super) async fn try_small_checks(&self, evidence: &mut Evidence) {
        let discounted = newest(evidence, Document::has_discount_on_the_whole, MAX_DISCOUNTS);
        let accounts = busiest_accounts(evidence);
        for (name, kind) in
            [("the dates on Invoice", DocumentKind::Invoice), ("the dates on Voucher", DocumentKind::Voucher)]
        {
            self.try_dates(name, kind, evidence).await;
        }
        for case in 0..MAX_BALANCES.max(MAX_DISCOUNTS) {
            // A further case that ran out of requests would turn a check that has passed into one that was not made.
            let may_try = || case == 0 || self.sevdesk.requests_left() >= 2;
            if let Some(account) = accounts.get(case)
                && may_try()
            {
                let balance = self.balance(*account, evidence).await;
                evidence.balances.push(balance);
            }
            if let Some(document) = discounted.get(case)
                && may_try()
            {
                self.read_discounts(*document, evidence).await;
            }
            if case == 0 {
                self.read_single_documents(evidence).await;
                self.try_further_filters(evidence).await;
            }
        }
    }

    /// Reads the positions of documents for which the list of all positions had none, or ones that did not add up.
    async fn read_single_documents(&self, evidence: &mut Evidence) {
        for (kinds_left, kind) in [(2, DocumentKind::Invoice), (1, DocumentKind::Voucher)] {
            let count = self.sevdesk.requests_left().div_ceil(kinds_left).clamp(1, MAX_SINGLE_DOCUMENTS_OF_A_KIND);
            let is_unread = |document: &Document| {
                document.kind == kind
                    && !document.has_discount_on_the_whole()
                    && !evidence.positions.contains_key(&document.key())
            };
            let unread = newest(evidence, is_unread, count);
            self.read_positions_of(&unread, evidence).await;
        }
    }

    async fn try_further_filters(&self, evidence: &mut Evidence) {
        const OPEN: &str = "200";
        if self.sevdesk.requests_left() > 0 {
            let is_open = |document: &Document| {
                evidence.codes.get(&document.reference()).is_some_and(|codes| codes.status.is(OPEN))
            };
            let request = Request::get("/Invoice").param("status", OPEN);
            let has_other_status = |document: &Document| !document.status.is_unpaid();
            let trial = self
                .try_filter(DocumentKind::Invoice, request, DateFilter::None, evidence, is_open, has_other_status)
                .await;
            evidence.filters.extend(trial.map(|trial| ("the status on Invoice", trial)));
        }
        if self.sevdesk.requests_left() > 0 {
            self.try_dates("the dates on Order", DocumentKind::Order, evidence).await;
        }
    }

    async fn try_dates(&self, name: &'static str, kind: DocumentKind, evidence: &mut Evidence) {
        let mut days: Vec<Day> = of_kind(evidence, kind).filter_map(|document| document.day).collect();
        days.sort_by_key(|day| Reverse(*day));
        days.truncate(DOCUMENTS_IN_TRIAL_PERIOD);
        let period = Period { from: days.last().copied(), to: days.first().copied() };
        let is_inside = |document: &Document| document.day.is_some() && period.contains(document.day);
        let request = Request::get(format!("/{}", kind.object_name()));
        let trial = self
            .try_filter(kind, request, date_filter_for(kind, period), evidence, is_inside, |document| {
                !is_inside(document)
            })
            .await;
        evidence.filters.extend(trial.map(|trial| (name, trial)));
    }

    /// Tries one filter. Returns `None` if no known document matches it, because the reply could then prove nothing.
    async fn try_filter(
        &self,
        kind: DocumentKind,
        request: Request,
        dates: DateFilter,
        evidence: &Evidence,
        is_expected: impl Fn(&Document) -> bool,
        is_unexpected: impl Fn(&Document) -> bool,
    ) -> Option<ReadResult<FilterTrial>> {
        // sevDesk lists these only when it is asked for their type.
        let is_hidden =
            |document: &Document| matches!(document.r#type, DocumentType::Reminder | DocumentType::Template);
        let expected: Vec<DocumentKey> = of_kind(evidence, kind)
            .filter(|document| !is_hidden(document) && is_expected(document))
            .map(Document::key)
            .collect();
        if expected.is_empty() {
            return None;
        }
        let page = self.within_deadline(self.sevdesk.one_page::<DocumentRow>(&request, dates, 0)).await;
        Some(page.and_then(|page| {
            if page.size >= PAGE_SIZE {
                return Err(UnreadReason::TooLong);
            }
            let returned = page.rows.iter().map(Document::key).collect();
            Ok(FilterTrial { expected, returned, has_rows_that_do_not_match: page.rows.iter().any(is_unexpected) })
        }))
    }

    /// Reads how the balance has changed since the day of the oldest transaction that was read, or since the
    /// beginning if all were read.
    async fn balance(&self, account: BankAccountId, evidence: &Evidence) -> ReadResult<BalanceChange> {
        let transactions = &evidence.transactions;
        let after = match transactions.completeness {
            Ok(()) => None,
            Err(UnreadReason::TooLong)
                if transactions.rows.is_sorted_by_key(|transaction| Reverse(transaction.date)) =>
            {
                transactions.rows.last().map(|oldest| oldest.date)
            }
            Err(unread) => return Err(unread),
        };
        let before = match after {
            Some(day) => self.within_deadline(self.sevdesk.balance(account, day)).await?,
            None => Money::ZERO,
        };
        let now = self.within_deadline(self.sevdesk.balance(account, evidence.today)).await?;
        Ok(BalanceChange { account, after, change: now - before })
    }

    async fn read_discounts(&self, key: DocumentKey, evidence: &mut Evidence) {
        self.read_positions_of(&[key], evidence).await;
        let Some(document) = evidence.ledger.get(key) else { return };
        let discounts =
            self.within_deadline(async { self.sevdesk.discounts(document).await?.require_complete() }).await;
        evidence.discounts.insert(key, discounts);
    }
}

fn of_kind(evidence: &Evidence, kind: DocumentKind) -> impl Iterator<Item = &Document> {
    evidence.ledger.documents().iter().chain(&evidence.orders).filter(move |document| document.kind == kind)
}

/// Returns the newest `count` documents that fit, among the finalized ones whose totals we can compute.
fn newest(evidence: &Evidence, fits: impl Fn(&Document) -> bool, count: usize) -> Vec<DocumentKey> {
    let documents = evidence
        .newest_finished()
        .into_iter()
        .filter(|document| document.follows_from_its_positions() && fits(document));
    documents.map(Document::key).take(count).collect()
}

fn busiest_accounts(evidence: &Evidence) -> Vec<BankAccountId> {
    let mut counts = BTreeMap::<BankAccountId, usize>::new();
    for transaction in &evidence.transactions.rows {
        *counts.entry(transaction.check_account_id).or_default() += 1;
    }
    let mut accounts: Vec<BankAccountId> = counts.keys().copied().collect();
    accounts.sort_by_key(|account| Reverse(counts[account]));
    accounts
}
