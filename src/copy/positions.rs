//! Gets the positions of many documents in as few requests as sevDesk allows, and keeps them while their documents stay
//! as they are.
//!
//! sevDesk may list the positions of all documents of a kind at once. Nobody has confirmed that, and paging can lose
//! rows, so any document that the list does not explain is asked for by itself.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::{StreamExt, stream};

use super::part::{ROWS_PER_REQUEST, ROWS_PER_STEP};
use super::records::Records;
use super::table::HeldRow;
use crate::books::reports::{DocumentKey, DocumentShare, SharesByDocument, shares_add_up_to};
use crate::books::{DocumentId, DocumentKind, Money};
use crate::error::{ErrorKind, Result};
use crate::sevdesk::{KnownAccounts, ListedDocument, PositionList, Reader};
use crate::sync::lock;

/// The client sends four requests at once, and this leaves one of them to other calls.
const DOCUMENTS_AT_ONCE: usize = 3;
/// The list takes a request to find its length and one to read it, so it cannot help with fewer documents.
const MIN_DOCUMENTS_FOR_LIST: usize = 3;
/// The list is read in steps, so that a fault loses little. They overlap by this,
/// so that a document at their border is whole in one of them.
const OVERLAP_OF_STEPS: usize = 50;
/// sevDesk blocks tokens that cause many errors.
const MAX_FAILURES: usize = 5;
/// What the positions of one document take, as measured.
const BYTES_PER_DOCUMENT: usize = 350;

#[derive(Default)]
pub struct Positions {
    /// Each comes with the state that its document had before it was read.
    known: Mutex<HashMap<DocumentKey, (DocumentState, Known)>>,
    pub accounts: KnownAccounts,
    lists: [ListOfKind; 4],
}

/// While this stays the same, so do the document's positions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DocumentState {
    updated: i64,
    gross: Money,
}

impl DocumentState {
    fn of(row: &HeldRow<ListedDocument>) -> Self {
        Self { updated: row.updated, gross: row.record.as_ref().map_or(Money::ZERO, |listed| listed.document.gross()) }
    }

    /// For a document that a check has just dropped. It equals no state that is ever known.
    fn unknown() -> Self {
        Self { updated: -fastrand::i64(1..), gross: Money::ZERO }
    }
}

enum Known {
    Shares(Box<[DocumentShare]>),
    Unreadable,
    /// The list did not explain the document, and it has not been asked for by itself yet.
    NotInList,
}

#[derive(Default)]
struct ListOfKind {
    is_refused: AtomicBool,
    /// Calls that want the same positions read them once.
    reading: tokio::sync::Mutex<()>,
    reading_singly: tokio::sync::Mutex<()>,
}

/// Documents of one kind, in the order of their ids.
pub struct Wanted {
    pub kind: DocumentKind,
    documents: Vec<(DocumentId, DocumentState)>,
}

impl Wanted {
    pub fn among(keys: &[DocumentKey], kind: DocumentKind, records: &Records) -> Self {
        let table = records.documents(kind).table();
        let ids = keys.iter().filter(|key| key.0 == kind).map(|key| key.1);
        let mut documents: Vec<_> =
            ids.map(|id| (id, table.get(id.0).map_or_else(DocumentState::unknown, DocumentState::of))).collect();
        documents.sort();
        documents.dedup_by_key(|(id, _)| *id);
        Self { kind, documents }
    }
}

impl Positions {
    pub fn bytes(&self) -> usize {
        lock(&self.known).len() * BYTES_PER_DOCUMENT
    }

    /// The wanted documents of which we know nothing, and those too that the list lacked if `is_for_list` is false.
    fn unread(&self, wanted: &Wanted, is_for_list: bool) -> Vec<(DocumentId, DocumentState)> {
        let known = lock(&self.known);
        let is_read = |(id, state): &(DocumentId, DocumentState)| {
            let valid = known.get(&(wanted.kind, *id)).filter(|(read_for, _)| read_for == state);
            valid.is_some_and(|(_, known)| is_for_list || !matches!(known, Known::NotInList))
        };
        wanted.documents.iter().filter(|document| !is_read(document)).copied().collect()
    }

    /// A document whose positions could not be read has `None`.
    pub fn add_to(&self, shares: &mut SharesByDocument, wanted: &Wanted) {
        let known = lock(&self.known);
        shares.extend(wanted.documents.iter().map(|(id, state)| match known.get(&(wanted.kind, *id)) {
            Some((read_for, Known::Shares(shares))) if read_for == state => ((wanted.kind, *id), Some(shares.to_vec())),
            _ => ((wanted.kind, *id), None),
        }));
    }

    /// Reads as much of the list as is quicker than asking for each document.
    pub async fn read_list(&self, sevdesk: &Reader, records: &Records, wanted: &Wanted) -> Result<()> {
        let (kind, of_kind) = (wanted.kind, &self.lists[wanted.kind as usize]);
        let _turn = of_kind.reading.lock().await;
        let unread = self.unread(wanted, true);
        if unread.len() < MIN_DOCUMENTS_FOR_LIST || of_kind.is_refused.load(Ordering::Relaxed) {
            return Ok(());
        }
        let Some(list) = sevdesk.position_list(kind, unread[0].0).await? else {
            of_kind.is_refused.store(true, Ordering::Relaxed);
            return Ok(());
        };
        let (likely, rest) = rows_worth_reading(list, records, kind, &unread);
        self.read_rows(sevdesk, records, kind, likely).await?;
        // The list may be in another order than its first row suggested.
        if self.unread(wanted, true).len() * ROWS_PER_REQUEST > rest.len() {
            self.read_rows(sevdesk, records, kind, rest).await?;
        }
        let not_in_list =
            self.unread(wanted, true).into_iter().map(|(id, state)| ((kind, id), (state, Known::NotInList)));
        lock(&self.known).extend(not_in_list);
        Ok(())
    }

    /// Takes only those documents whose positions add up to their totals.
    async fn read_rows(
        &self,
        sevdesk: &Reader,
        records: &Records,
        kind: DocumentKind,
        rows: Range<usize>,
    ) -> Result<()> {
        let part = records.documents(kind);
        for start in rows.clone().step_by(ROWS_PER_STEP) {
            let before: Vec<_> = part.table().rows().map(|(id, row)| (id, DocumentState::of(row))).collect();
            let end = (start + ROWS_PER_STEP + OVERLAP_OF_STEPS).min(rows.end);
            let mut listed = sevdesk.shares_in_bulk(kind, start..end, &self.accounts).await?;
            let (table, mut known) = (part.table(), lock(&self.known));
            for (id, state) in before {
                if let Some((shares, held)) = listed.remove(&DocumentId(id)).zip(table.record(id))
                    && shares_add_up_to(&shares, &held.document.expand())
                {
                    known.insert((kind, DocumentId(id)), (state, Known::Shares(shares.into())));
                }
            }
        }
        Ok(())
    }

    pub async fn read_singly(&self, sevdesk: &Reader, wanted: &Wanted) -> Result<()> {
        let kind = wanted.kind;
        let _turn = self.lists[kind as usize].reading_singly.lock().await;
        let read = |(id, state)| async move { (id, state, sevdesk.shares(kind, id, &self.accounts).await) };
        let mut replies =
            stream::iter(self.unread(wanted, false)).map(read).buffer_unordered(DOCUMENTS_AT_ONCE).boxed();
        let mut failures = 0;
        while let Some((id, state, reply)) = replies.next().await {
            failures += usize::from(reply.is_err());
            match reply {
                Ok(shares) => {
                    let known = shares.map_or(Known::Unreadable, |shares| Known::Shares(shares.into()));
                    lock(&self.known).insert((kind, id), (state, known));
                }
                Err(error) if failures >= MAX_FAILURES || error.kind == ErrorKind::Auth => return Err(error),
                // The document stays unknown, so the report names it and the next report asks again.
                Err(_) => {}
            }
        }
        Ok(())
    }
}

/// Returns the rows that probably hold most of the unread documents, and the other rows. The list is taken to run in
/// the order of the documents' ids, up or down, and is read from its newest end.
fn rows_worth_reading(
    PositionList { rows, first }: PositionList,
    records: &Records,
    kind: DocumentKind,
    unread: &[(DocumentId, DocumentState)],
) -> (Range<usize>, Range<usize>) {
    let table = records.documents(kind).table();
    let newest_first: Vec<u64> = table.rows().rev().map(|(id, _)| id).collect();
    let rows_down_to = |id: &DocumentId| {
        let documents = newest_first.partition_point(|other| *other >= id.0);
        // Documents differ in how many positions they have, so a tenth is added.
        (documents * rows / table.expected_total().max(1) * 11 / 10 + OVERLAP_OF_STEPS).min(rows)
    };
    // With the older ones asked for singly, this is the length that takes the least time.
    let lengths = unread.iter().enumerate().map(|(older, (id, _))| (rows_down_to(id), older));
    let quickest = lengths.chain([(0, unread.len())]).min_by_key(|(length, singly)| length + singly * ROWS_PER_REQUEST);
    let length = quickest.map_or(0, |(length, _)| length);
    let starts_with_newest = first.is_some_and(|first| Some(&first.0) > newest_first.get(newest_first.len() / 2));
    if starts_with_newest { (0..length, length..rows) } else { (rows - length..rows, 0..rows - length) }
}
