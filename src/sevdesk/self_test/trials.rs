//! The checks that cost a request or two each: filters, balances, discounts, and the totals of single documents.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Probe;
use crate::books::reports::DocumentKey;
use crate::books::self_test::{BalanceChange, Evidence, FilterTrial, ReadResult, UnreadReason};
use crate::books::{BankAccountId, Day, Document, DocumentKind, DocumentType, Money, Period};
use crate::sevdesk::listing::{Dates, PAGE};
use crate::sevdesk::read::documents::dates_of;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::DocumentRow;

/// The span of this many documents is asked for, so that both of its ends are days with a document.
const DOCUMENTS_IN_A_SPAN: usize = 20;
const MAX_BALANCES: usize = 3;
const MAX_DISCOUNTS: usize = 3;
const MAX_SINGLE_DOCUMENTS_OF_A_KIND: usize = 4;

impl Probe {
    /// One case of each first, and then more while requests last.
    pub(super) async fn try_small_checks(&self, evidence: &mut Evidence) {
        let discounted = newest(evidence, Document::has_discount_on_the_whole, MAX_DISCOUNTS);
        let accounts = busiest_accounts(evidence);
        for (name, kind) in
            [("the dates on Invoice", DocumentKind::Invoice), ("the dates on Voucher", DocumentKind::Voucher)]
        {
            self.try_dates(name, kind, evidence).await;
        }
        for round in 0..MAX_BALANCES.max(MAX_DISCOUNTS) {
            // A further case that found no requests left would undo the first.
            let may_try = || round == 0 || self.sevdesk.requests_left() >= 2;
            if let (Some(account), true) = (accounts.get(round), may_try()) {
                let balance = self.balance(*account, evidence).await;
                evidence.balances.push(balance);
            }
            if let (Some(document), true) = (discounted.get(round), may_try()) {
                self.read_discounts(*document, evidence).await;
            }
            if round == 0 {
                self.read_single_documents(evidence).await;
                self.try_further_filters(evidence).await;
            }
        }
    }

    /// Those that the list of all positions left out or did not add up for.
    async fn read_single_documents(&self, evidence: &mut Evidence) {
        for (kinds_left, kind) in [(2, DocumentKind::Invoice), (1, DocumentKind::Voucher)] {
            let count = self.sevdesk.requests_left().div_ceil(kinds_left).clamp(1, MAX_SINGLE_DOCUMENTS_OF_A_KIND);
            let is_unread = |own: &Document| {
                own.kind == kind && !own.has_discount_on_the_whole() && !evidence.positions.contains_key(&own.key())
            };
            let unread = newest(evidence, is_unread, count);
            self.read_positions_of(&unread, evidence).await;
        }
    }

    async fn try_further_filters(&self, evidence: &mut Evidence) {
        const OPEN: &str = "200";
        if self.sevdesk.requests_left() > 0 {
            let is_open =
                |own: &Document| evidence.codes.get(&own.reference()).is_some_and(|codes| codes.status.is(OPEN));
            let request = Request::get("/Invoice").param("status", OPEN);
            let has_other_status = |own: &Document| !own.status.is_unpaid();
            let trial =
                self.trial(DocumentKind::Invoice, request, Dates::None, evidence, is_open, has_other_status).await;
            evidence.filters.extend(trial.map(|trial| ("the status on Invoice", trial)));
        }
        if self.sevdesk.requests_left() > 0 {
            self.try_dates("the dates on Order", DocumentKind::Order, evidence).await;
        }
    }

    async fn try_dates(&self, name: &'static str, kind: DocumentKind, evidence: &mut Evidence) {
        let mut days: Vec<Day> = of_kind(evidence, kind).filter_map(|document| document.day).collect();
        days.sort_by_key(|day| Reverse(*day));
        days.truncate(DOCUMENTS_IN_A_SPAN);
        let period = Period { from: days.last().copied(), to: days.first().copied() };
        let is_inside = |document: &Document| document.day.is_some() && period.contains(document.day);
        let request = Request::get(format!("/{}", kind.object_name()));
        let trial = self.trial(kind, request, dates_of(kind, period), evidence, is_inside, |own| !is_inside(own)).await;
        evidence.filters.extend(trial.map(|trial| (name, trial)));
    }

    /// `None` if no known document matches, as the answer could then show nothing.
    async fn trial(
        &self,
        kind: DocumentKind,
        request: Request,
        dates: Dates,
        evidence: &Evidence,
        must_come: impl Fn(&Document) -> bool,
        is_stray: impl Fn(&Document) -> bool,
    ) -> Option<ReadResult<FilterTrial>> {
        // sevDesk lists these only when it is asked for their type.
        let is_hidden = |own: &Document| matches!(own.r#type, DocumentType::Reminder | DocumentType::Template);
        let expected: Vec<DocumentKey> =
            of_kind(evidence, kind).filter(|own| !is_hidden(own) && must_come(own)).map(Document::key).collect();
        if expected.is_empty() {
            return None;
        }
        let page = self.in_time(self.sevdesk.one_page::<DocumentRow>(&request, dates, 0)).await;
        Some(page.and_then(|page| {
            if page.size >= PAGE {
                return Err(UnreadReason::TooLong);
            }
            let returned = page.rows.iter().map(Document::key).collect();
            Ok(FilterTrial { expected, returned, has_rows_that_do_not_match: page.rows.iter().any(is_stray) })
        }))
    }

    /// Since the oldest day of the transactions that were read, unless those are all.
    async fn balance(&self, account: BankAccountId, evidence: &Evidence) -> ReadResult<BalanceChange> {
        let transactions = &evidence.transactions;
        let after = match transactions.completeness {
            Ok(()) => None,
            Err(UnreadReason::TooLong) if transactions.rows.is_sorted_by_key(|own| Reverse(own.date)) => {
                transactions.rows.last().map(|oldest| oldest.date)
            }
            Err(unread) => return Err(unread),
        };
        let before = match after {
            Some(day) => self.in_time(self.sevdesk.balance(account, day)).await?,
            None => Money::ZERO,
        };
        let now = self.in_time(self.sevdesk.balance(account, evidence.today)).await?;
        Ok(BalanceChange { account, after, change: now - before })
    }

    async fn read_discounts(&self, key: DocumentKey, evidence: &mut Evidence) {
        self.read_positions_of(&[key], evidence).await;
        let Some(document) = evidence.ledger.get(key) else { return };
        let discounts = self.in_time(async { self.sevdesk.discounts(document).await?.require_complete() }).await;
        evidence.discounts.insert(key, discounts);
    }
}

fn of_kind(evidence: &Evidence, kind: DocumentKind) -> impl Iterator<Item = &Document> {
    evidence.ledger.documents().iter().chain(&evidence.orders).filter(move |document| document.kind == kind)
}

/// Of the finished documents whose totals we can work out.
fn newest(evidence: &Evidence, fits: impl Fn(&Document) -> bool, count: usize) -> Vec<DocumentKey> {
    let documents = evidence.newest_finished().into_iter().filter(|own| own.follows_from_its_positions() && fits(own));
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
