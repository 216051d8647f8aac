//! Reads lists for the self-test within a few requests, and records how sevDesk answered each.

use std::collections::BTreeMap;

use super::evidence_reader::EvidenceReader;
use crate::books::self_test::{ListFacts, ListRows, PaymentLogExcerpt, ReadResult, UnreadReason};
use crate::books::{Day, Document, DocumentKind, Payment, Period, RecordRef};
use crate::sevdesk::listing::{DateFilter, OnePage, PAGE_SIZE};
use crate::sevdesk::read::documents::{date_filter_for, party_field};
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{DocumentRow, Inspected, InspectedRow, PaymentRow, Row};
use crate::sync::lock;

/// A list that is read from its end, where sevDesk puts the newest payments and, we expect, positions.
pub(super) struct Tail<T> {
    request: Request,
    first: Vec<Inspected<T>>,
    /// The rows that were read from the end, in the list's order.
    last: Vec<Inspected<T>>,
    /// The offset at which the unread rows between `first` and `last` end.
    unread_end: usize,
    facts: ListFacts,
}

impl<T> Tail<T> {
    pub fn is_whole(&self) -> bool {
        self.unread_end <= PAGE_SIZE && (self.facts.has_total || self.first.len() < PAGE_SIZE)
    }

    pub fn has_more(&self) -> bool {
        self.unread_end > PAGE_SIZE
    }

    /// Returns the rows read so far, each of them once.
    pub fn rows(&self) -> impl Iterator<Item = &Inspected<T>> {
        let by_id: BTreeMap<u64, &Inspected<T>> =
            self.first.iter().chain(&self.last).map(|row| (row.id, row)).collect();
        by_id.into_values()
    }
}

fn facts_of<T>(page: &OnePage<T>) -> ListFacts {
    let fits = |total: usize| total == page.size || (page.size >= PAGE_SIZE && total > page.size);
    ListFacts {
        rows: page.size - page.rows.len(),
        has_total: page.total.is_some(),
        is_miscounted: !page.total.is_none_or(fits),
        unreadable: vec![(None, "a row has no id".to_owned()); page.size - page.rows.len()],
    }
}

impl EvidenceReader {
    /// Records how sevDesk answered the list, and returns its readable rows.
    fn record_list<T>(
        &self,
        name: &'static str,
        mut facts: ListFacts,
        inspected: Vec<Inspected<T>>,
        is_whole: bool,
    ) -> ListRows<T> {
        let mut rows = Vec::with_capacity(inspected.len());
        facts.rows += inspected.len();
        for Inspected { id, read, codes } in inspected {
            match read {
                Ok(row) => rows.push(row),
                Err(cause) => facts.unreadable.push((Some(id), cause)),
            }
            lock(&self.codes).insert(RecordRef::new(name, id), codes);
        }
        let completeness = if facts.is_miscounted || !facts.unreadable.is_empty() {
            Err(UnreadReason::Defective)
        } else if is_whole {
            Ok(())
        } else {
            Err(UnreadReason::TooLong)
        };
        lock(&self.lists).insert(name, Ok(facts));
        ListRows { rows, completeness }
    }

    /// Like `record_list`, for a list that is requested once for each of several documents. The
    /// facts of all requests add up.
    pub(super) fn record_page<T>(&self, name: &'static str, page: OnePage<Inspected<T>>) -> ListRows<T> {
        let earlier = lock(&self.lists).remove(name).and_then(Result::ok).unwrap_or_default();
        let is_whole = page.is_whole_list();
        let rows = self.record_list(name, facts_of(&page), page.rows, is_whole);
        if let Some(Ok(facts)) = lock(&self.lists).get_mut(name) {
            facts.rows += earlier.rows;
            facts.is_miscounted |= earlier.is_miscounted;
            facts.unreadable.extend(earlier.unreadable);
        }
        rows
    }

    fn record_unread_list<T>(&self, name: &'static str, reason: UnreadReason) -> ListRows<T> {
        lock(&self.lists).insert(name, Err(reason));
        ListRows { rows: Vec::new(), completeness: Err(reason) }
    }

    /// Reads the first page of a list.
    pub(super) async fn first_page<W: Row>(&self, name: &'static str) -> ListRows<W::Read> {
        let request = Request::get(format!("/{name}"));
        match self.within_deadline(self.sevdesk.one_page::<InspectedRow<W>>(&request, DateFilter::None, 0)).await {
            Ok(page) => {
                let is_whole = page.is_whole_list();
                self.record_list(name, facts_of(&page), page.rows, is_whole)
            }
            Err(reason) => self.record_unread_list(name, reason),
        }
    }

    /// Reads all documents in the way that the tools do, or only the first page if there are more than `max_rows`.
    pub(super) async fn documents(&self, kind: DocumentKind, period: Period, max_rows: usize) -> ListRows<Document> {
        let (name, dates) = (kind.object_name(), date_filter_for(kind, period));
        let request = Request::get(format!("/{name}")).param("embed", party_field(kind));
        // Reading the whole list starts with the same page, and the cache saves that second request.
        let sevdesk = self.sevdesk.with_cache();
        let page = match self.within_deadline(sevdesk.one_page::<InspectedRow<DocumentRow>>(&request, dates, 0)).await {
            Ok(page) => page,
            Err(reason) => return self.record_unread_list(name, reason),
        };
        let (facts, is_whole) = (facts_of(&page), page.is_whole_list());
        if is_whole || facts.is_miscounted || page.total.is_none_or(|total| total > max_rows) {
            return self.record_list(name, facts, page.rows, is_whole);
        }
        match self.within_deadline(sevdesk.list_dated::<InspectedRow<DocumentRow>>(request, dates)).await {
            Ok(all) => {
                let is_miscounted = !all.gaps.is_empty() && facts.unreadable.is_empty();
                self.record_list(name, ListFacts { is_miscounted, ..facts }, all.rows, true)
            }
            Err(reason) => ListRows { completeness: Err(reason), ..self.record_list(name, facts, page.rows, false) },
        }
    }

    pub(super) async fn start_tail<W: Row>(&self, request: Request) -> ReadResult<Tail<W::Read>> {
        let sevdesk = self.sevdesk.without_cache();
        let page = self.within_deadline(sevdesk.one_page::<InspectedRow<W>>(&request, DateFilter::None, 0)).await?;
        let facts = facts_of(&page);
        let unread_end = if facts.is_miscounted { 0 } else { page.total.unwrap_or_default() };
        Ok(Tail { request, first: page.rows, last: Vec::new(), unread_end, facts })
    }

    pub(super) async fn extend_tail<W: Row>(&self, tail: &mut Tail<W::Read>) -> ReadResult<()> {
        let offset = tail.unread_end.saturating_sub(PAGE_SIZE);
        let sevdesk = self.sevdesk.without_cache();
        let page =
            self.within_deadline(sevdesk.one_page::<InspectedRow<W>>(&tail.request, DateFilter::None, offset)).await?;
        tail.last.splice(0..0, page.rows);
        tail.unread_end = offset;
        Ok(())
    }

    pub(super) fn close_tail<T>(&self, name: &'static str, tail: Tail<T>) -> ListRows<T> {
        let is_whole = tail.is_whole();
        let by_id: BTreeMap<u64, Inspected<T>> =
            tail.first.into_iter().chain(tail.last).map(|row| (row.id, row)).collect();
        self.record_list(name, tail.facts, by_id.into_values().collect(), is_whole)
    }

    /// Reads the payment log from its end back to `since`, in at most `max_pages` pages after the first.
    pub(super) async fn payment_log(&self, since: Day, max_pages: usize) -> ReadResult<PaymentLogExcerpt> {
        const NAME: &str = "CheckAccountTransactionLog";
        let tail = self.start_tail::<PaymentRow>(Request::get(format!("/{NAME}"))).await;
        let mut tail = tail.inspect_err(|reason| drop(self.record_unread_list::<Payment>(NAME, *reason)))?;
        let days =
            |tail: &Tail<Payment>| Vec::from_iter(tail.last.iter().filter_map(|row| row.read.as_ref().ok()?.date));
        for _ in 0..max_pages {
            let reaches_back = days(&tail).first().is_some_and(|oldest| *oldest < since);
            if !tail.has_more() || reaches_back || self.extend_tail::<PaymentRow>(&mut tail).await.is_err() {
                break;
            }
        }
        let days = days(&tail);
        let ListRows { rows: mut payments, completeness } = self.close_tail(NAME, tail);
        let since = match (completeness, days.first()) {
            (Ok(()), _) => None,
            // The unread pages may hold more payments of the oldest day, so that day does not count as read.
            (Err(UnreadReason::TooLong), Some(oldest)) if days.is_sorted() => Some(oldest.plus_days(1)),
            (Err(reason), _) => return Err(reason),
        };
        // Cancelling leaves entries with an amount of zero, which are not payments.
        payments.retain(|payment| !payment.amount.is_zero());
        Ok(PaymentLogExcerpt { payments, since })
    }
}
