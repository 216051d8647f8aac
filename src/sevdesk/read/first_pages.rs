//! Reads the newest rows of a list and how many it has in all, without reading the rest.

use std::cmp::Reverse;

use super::documents::DocumentQuery;
use super::lists::codes_of_transactions;
use crate::books::{BankAccountId, Day, Document, DocumentKind, Period, Transaction, TransactionStatus};
use crate::error::Result;
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::{List, ListedRows};
use crate::sevdesk::wire::ListedDocument;

/// We ask for this many rows more than are wanted, since the last of them usually shares its day with others.
const SPARE_ROWS: usize = 25;
/// Further back than this, a list is being read through, and is better read whole once.
const MAX_WANTED_ROWS: usize = 400;

/// The first rows of a list that is sorted by day and id, the highest first.
pub struct NewestRows<T> {
    pub rows: Vec<T>,
    /// How many rows the whole list has.
    pub total: usize,
}

/// Returns `None` if a row is unreadable or does not pass the filters, because sevDesk's total then counts other rows
/// than we would.
fn all_passing<L, T>(listed: ListedRows<L>, convert: impl Fn(L) -> T, passes: impl Fn(&T) -> bool) -> Option<Vec<T>> {
    let rows = listed.into_listing().map(convert).require_complete().ok()?;
    rows.iter().all(passes).then_some(rows)
}

impl Reader {
    /// Returns the newest `wanted` documents as their own rows describe them, or `None` if the whole list is needed to
    /// tell which they are.
    pub async fn newest_documents(
        &self,
        kind: DocumentKind,
        query: &DocumentQuery,
        wanted: usize,
    ) -> Result<Option<NewestRows<Document>>> {
        let DocumentQuery { period, contact, statuses, r#type: None, origin: None, number: None } = query else {
            return Ok(None);
        };
        if !statuses.is_empty() || wanted > MAX_WANTED_ROWS {
            return Ok(None);
        }
        self.require_euro_books().await?;
        let without_templates = (kind == DocumentKind::Voucher).then_some(true);
        let list = List::documents(kind)
            .with_contact(*contact)
            .filtered(|request| request.optional_param("noRv", without_templates));
        let documents =
            |listed| all_passing(listed, |row: ListedDocument| row.document.expand(), |row| query.matches(row));

        let first = self.page_of(&list.within(*period), 0, wanted + SPARE_ROWS).await?;
        let (is_whole, total) = (first.is_whole, first.total);
        let (Some(mut rows), Some(total)) = (documents(first), total) else { return Ok(None) };
        rows.sort_by_key(Document::newest_first);
        if !is_whole {
            // Most kinds are listed by when they were entered. But we have seen enough documents from this day on, so
            // none before it can be among the newest.
            let Some(from @ Some(_)) = rows.get(wanted - 1).map(|last| last.day) else { return Ok(None) };
            let Some(since) = documents(self.whole_list(&list.within(Period { from, ..*period }), None).await?) else {
                return Ok(None);
            };
            rows = since;
            rows.sort_by_key(Document::newest_first);
        }
        rows.truncate(wanted);
        Ok(Some(NewestRows { rows, total }))
    }

    /// Like `newest_documents`, for the transactions of all time.
    pub async fn newest_transactions(
        &self,
        account: Option<BankAccountId>,
        status: Option<TransactionStatus>,
        wanted: usize,
    ) -> Result<Option<NewestRows<Transaction>>> {
        let list = match status.map(codes_of_transactions).as_deref() {
            _ if wanted > MAX_WANTED_ROWS => return Ok(None),
            None => List::transactions(),
            Some(&[code]) => List::transactions().with_status(code),
            Some(_) => return Ok(None),
        };
        let passes = |row: &Transaction| row.is_listed_under(account, status);
        for limit in [wanted + SPARE_ROWS, 2 * wanted + 10 * SPARE_ROWS, usize::MAX] {
            let page = self.page_of(&list.on_account(account), 0, limit).await?;
            let (is_whole, total) = (page.is_whole, page.total);
            let (Some(mut rows), Some(total)) = (all_passing(page, |row| row.expand(), passes), total) else { break };
            let days: Vec<Day> = rows.iter().map(|row| row.date).collect();
            // Within a day we sort by id, so the page must reach beyond the day of the last wanted row.
            if is_whole || (days.is_sorted_by_key(Reverse) && days.last() < days.get(wanted - 1)) {
                rows.sort_by_key(Transaction::newest_first);
                rows.truncate(wanted);
                return Ok(Some(NewestRows { rows, total }));
            }
        }
        Ok(None)
    }
}
