//! Reading lists within a few requests, and noting how each of them answered.

use std::collections::BTreeMap;

use super::Probe;
use crate::books::self_test::{ListFacts, ListRows, PaymentLogExcerpt, ReadResult, UnreadReason};
use crate::books::{Day, Document, DocumentKind, Payment, Period, RecordRef};
use crate::sevdesk::listing::{Dates, OnePage, PAGE};
use crate::sevdesk::read::documents::{dates_of, party_field};
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{DocumentRow, PaymentRow, Probed, ProbedRow, Row};
use crate::sync::lock;

/// A list that is read from its end, where sevDesk puts the newest payments and, we expect, positions.
pub(super) struct Tail<T> {
    request: Request,
    first: Vec<Probed<T>>,
    /// In the list's order.
    last: Vec<Probed<T>>,
    /// The rows between the two that are not read yet end here.
    unread_end: usize,
    facts: ListFacts,
}

impl<T> Tail<T> {
    pub fn is_whole(&self) -> bool {
        self.unread_end <= PAGE && (self.facts.has_total || self.first.len() < PAGE)
    }

    pub fn has_more(&self) -> bool {
        self.unread_end > PAGE
    }

    /// Each once.
    pub fn rows(&self) -> impl Iterator<Item = &Probed<T>> {
        let by_id: BTreeMap<u64, &Probed<T>> = self.first.iter().chain(&self.last).map(|row| (row.id, row)).collect();
        by_id.into_values()
    }
}

fn facts_of<T>(page: &OnePage<T>) -> ListFacts {
    let fits = |total: usize| total == page.size || (page.size >= PAGE && total > page.size);
    ListFacts {
        rows: page.size - page.rows.len(),
        has_total: page.total.is_some(),
        is_miscounted: !page.total.is_none_or(fits),
        unreadable: vec![(None, "a row has no id".to_owned()); page.size - page.rows.len()],
    }
}

impl Probe {
    /// Notes how the list answered, and returns its readable rows.
    fn noted<T>(
        &self,
        name: &'static str,
        mut facts: ListFacts,
        probed: Vec<Probed<T>>,
        is_whole: bool,
    ) -> ListRows<T> {
        let mut rows = Vec::with_capacity(probed.len());
        facts.rows += probed.len();
        for Probed { id, read, codes } in probed {
            match read {
                Ok(row) => rows.push(row),
                Err(cause) => facts.unreadable.push((Some(id), cause)),
            }
            lock(&self.codes).insert(RecordRef::new(name, id), codes);
        }
        let whole = if facts.is_miscounted || !facts.unreadable.is_empty() {
            Err(UnreadReason::Defective)
        } else if is_whole {
            Ok(())
        } else {
            Err(UnreadReason::TooLong)
        };
        lock(&self.lists).insert(name, Ok(facts));
        ListRows { rows, completeness: whole }
    }

    /// Of a list that is asked for again and again, for one document each time.
    pub(super) fn noted_page<T>(&self, name: &'static str, page: OnePage<Probed<T>>) -> ListRows<T> {
        let earlier = lock(&self.lists).remove(name).and_then(Result::ok).unwrap_or_default();
        let is_whole = page.is_whole_list();
        let rows = self.noted(name, facts_of(&page), page.rows, is_whole);
        if let Some(Ok(facts)) = lock(&self.lists).get_mut(name) {
            facts.rows += earlier.rows;
            facts.is_miscounted |= earlier.is_miscounted;
            facts.unreadable.extend(earlier.unreadable);
        }
        rows
    }

    fn not_read<T>(&self, name: &'static str, unread: UnreadReason) -> ListRows<T> {
        lock(&self.lists).insert(name, Err(unread));
        ListRows { rows: Vec::new(), completeness: Err(unread) }
    }

    /// Its first page.
    pub(super) async fn short_list<W: Row>(&self, name: &'static str) -> ListRows<W::Read> {
        let request = Request::get(format!("/{name}"));
        match self.in_time(self.sevdesk.one_page::<ProbedRow<W>>(&request, Dates::None, 0)).await {
            Ok(page) => {
                let is_whole = page.is_whole_list();
                self.noted(name, facts_of(&page), page.rows, is_whole)
            }
            Err(unread) => self.not_read(name, unread),
        }
    }

    /// All of them, as every tool lists them, or only the first page if they are more than `max_rows`.
    pub(super) async fn documents(&self, kind: DocumentKind, period: Period, max_rows: usize) -> ListRows<Document> {
        let (name, dates) = (kind.object_name(), dates_of(kind, period));
        let request = Request::get(format!("/{name}")).param("embed", party_field(kind));
        // The whole list starts with the same page, which is then not asked for again.
        let sevdesk = self.sevdesk.with_cache();
        let page = match self.in_time(sevdesk.one_page::<ProbedRow<DocumentRow>>(&request, dates, 0)).await {
            Ok(page) => page,
            Err(unread) => return self.not_read(name, unread),
        };
        let (facts, is_whole) = (facts_of(&page), page.is_whole_list());
        if is_whole || facts.is_miscounted || page.total.is_none_or(|total| total > max_rows) {
            return self.noted(name, facts, page.rows, is_whole);
        }
        match self.in_time(sevdesk.list_dated::<ProbedRow<DocumentRow>>(request, dates)).await {
            Ok(all) => {
                let is_miscounted = !all.gaps.is_empty() && facts.unreadable.is_empty();
                self.noted(name, ListFacts { is_miscounted, ..facts }, all.rows, true)
            }
            Err(unread) => ListRows { completeness: Err(unread), ..self.noted(name, facts, page.rows, false) },
        }
    }

    pub(super) async fn start_tail<W: Row>(&self, request: Request) -> ReadResult<Tail<W::Read>> {
        let sevdesk = self.sevdesk.without_cache();
        let page = self.in_time(sevdesk.one_page::<ProbedRow<W>>(&request, Dates::None, 0)).await?;
        let facts = facts_of(&page);
        let unread_end = if facts.is_miscounted { 0 } else { page.total.unwrap_or_default() };
        Ok(Tail { request, first: page.rows, last: Vec::new(), unread_end, facts })
    }

    pub(super) async fn extend_tail<W: Row>(&self, tail: &mut Tail<W::Read>) -> ReadResult<()> {
        let offset = tail.unread_end.saturating_sub(PAGE);
        let sevdesk = self.sevdesk.without_cache();
        let page = self.in_time(sevdesk.one_page::<ProbedRow<W>>(&tail.request, Dates::None, offset)).await?;
        tail.last.splice(0..0, page.rows);
        tail.unread_end = offset;
        Ok(())
    }

    pub(super) fn close_tail<T>(&self, name: &'static str, tail: Tail<T>) -> ListRows<T> {
        let is_whole = tail.is_whole();
        let by_id: BTreeMap<u64, Probed<T>> =
            tail.first.into_iter().chain(tail.last).map(|row| (row.id, row)).collect();
        self.noted(name, tail.facts, by_id.into_values().collect(), is_whole)
    }

    /// Back to `since`, as far as `max_pages` after the first reach.
    pub(super) async fn log(&self, since: Day, max_pages: usize) -> ReadResult<PaymentLogExcerpt> {
        const NAME: &str = "CheckAccountTransactionLog";
        let tail = self.start_tail::<PaymentRow>(Request::get(format!("/{NAME}"))).await;
        let mut tail = tail.inspect_err(|unread| drop(self.not_read::<Payment>(NAME, *unread)))?;
        let days =
            |tail: &Tail<Payment>| Vec::from_iter(tail.last.iter().filter_map(|row| row.read.as_ref().ok()?.date));
        for _ in 0..max_pages {
            let reaches_back = days(&tail).first().is_some_and(|oldest| *oldest < since);
            if !tail.has_more() || reaches_back || self.extend_tail::<PaymentRow>(&mut tail).await.is_err() {
                break;
            }
        }
        let days = days(&tail);
        let ListRows { rows: mut payments, completeness: whole } = self.close_tail(NAME, tail);
        let since = match (whole, days.first()) {
            (Ok(()), _) => None,
            // The oldest day may go on in the part that was not read.
            (Err(UnreadReason::TooLong), Some(oldest)) if days.is_sorted() => Some(oldest.plus_days(1)),
            (Err(unread), _) => return Err(unread),
        };
        // Cancelling leaves entries of zero, which are no payments.
        payments.retain(|payment| !payment.amount.is_zero());
        Ok(PaymentLogExcerpt { payments, since })
    }
}
