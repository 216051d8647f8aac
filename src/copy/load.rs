//! Reads rows that the copy lacks. It goes from the newest back in steps, between which other calls get their turn.

use futures_util::future::try_join_all;
use jiff::Timestamp;

use super::part::{Order, Part, ROWS_PER_STEP, Run};
use super::records::{Need, Records};
use super::table::{Purpose, Reach, Record};
use crate::books::{Day, DocumentKind, Period, Status};
use crate::error::Result;
use crate::sevdesk::{Reader, codes_of_documents, unassigned_code};

/// The first request for a list asks for this many rows, and so does each check of the newest rows.
pub const FIRST_ROWS: usize = 100;
/// This many more documents are not worth a request of their own later.
const MAX_ROWS_READ_UNASKED: usize = 500;
/// The first step of a long list, from which we learn how many documents a day has.
const DAYS_OF_FIRST_STEP: i32 = 31;

impl Records {
    /// Reads some more of what is needed, or nothing if another call has read it meanwhile.
    pub async fn load_step(&self, sevdesk: &Reader, need: Need) -> Result<()> {
        let _no_check = self.checked.read().await;
        let loading = match need {
            Need::Contacts => &self.contacts.loading,
            Need::Documents(kind, _) | Need::DocumentsWithStatus(kind, _) => &self.documents(kind).loading,
            Need::Transactions(_) | Need::TransactionsWithStatus(_) => &self.transactions.loading,
            Need::Payments(_) => &self.payments.loading,
        };
        self.open_for(sevdesk, need).await?;
        let _turn = loading.lock().await;
        match need {
            _ if self.has(need) => Ok(()),
            Need::Documents(kind, from) => self.extend_documents(sevdesk, kind, from).await,
            Need::DocumentsWithStatus(kind, code) => load_status(self.documents(kind), sevdesk, code).await,
            Need::Transactions(from) => extend_run(&self.transactions, sevdesk, Order::NewestFirst, from).await,
            Need::TransactionsWithStatus(code) => load_status(&self.transactions, sevdesk, code).await,
            Need::Payments(from) => extend_run(&self.payments, sevdesk, Order::OldestFirst, from).await,
            Need::Contacts => load_whole(&self.contacts, sevdesk).await,
        }
    }

    /// Starts to follow the lists that a need depends on. A payment shows in the log and a reset on its document, and
    /// each changes the other and a transaction. So none of them can be kept fresh alone.
    async fn open_for(&self, sevdesk: &Reader, need: Need) -> Result<()> {
        let began = Timestamp::now();
        let (kinds, has_transactions) = match need {
            Need::Contacts => return Ok(()),
            Need::Documents(DocumentKind::Order, _) => (&[DocumentKind::Order][..], false),
            Need::Transactions(_) | Need::TransactionsWithStatus(_) => (&DocumentKind::WITH_PAYMENTS[..], true),
            _ => (&DocumentKind::WITH_PAYMENTS[..], false),
        };
        let documents = kinds.iter().map(|kind| open(self.documents(*kind), self.open_documents(sevdesk, *kind)));
        let payments = async {
            if kinds == DocumentKind::WITH_PAYMENTS {
                open(&self.payments, self.open_payments(sevdesk)).await
            } else {
                Ok(false)
            }
        };
        let transactions = async {
            if has_transactions { open(&self.transactions, self.open_transactions(sevdesk)).await } else { Ok(false) }
        };
        let (opened, ..) = tokio::try_join!(try_join_all(documents), payments, transactions)?;
        // The other lists may have shown later time stamps than a list's own first rows.
        for (kind, _) in kinds.iter().zip(opened).filter(|(_, was_opened)| *was_opened) {
            self.documents(*kind).note_first_count(began);
        }
        // Documents bear the names of their contacts, so changes to those are followed from now on.
        if !self.contacts.is_in_use() {
            self.contacts.set_mark(began);
        }
        Ok(())
    }

    async fn open_documents(&self, sevdesk: &Reader, kind: DocumentKind) -> Result<()> {
        let part = self.documents(kind);
        let first = part.observed(sevdesk.page_of(&part.list, 0, FIRST_ROWS).await?);
        if first.is_whole {
            part.table().replace_everything(first, Purpose::Load);
        } else {
            part.table().count_anew(first.total);
        }
        Ok(())
    }

    async fn open_payments(&self, sevdesk: &Reader) -> Result<()> {
        let total = sevdesk.count(&self.payments.list).await?;
        let nothing = Run { total, reach: Reach::Nothing };
        let run = self.payments.read_run(sevdesk, Order::OldestFirst, nothing, FIRST_ROWS, Purpose::Load).await?;
        self.payments.table().count_anew(run.total);
        Ok(())
    }

    async fn open_transactions(&self, sevdesk: &Reader) -> Result<()> {
        let nothing = Run { total: None, reach: Reach::Nothing };
        let run = self.transactions.read_run(sevdesk, Order::NewestFirst, nothing, FIRST_ROWS, Purpose::Load).await?;
        self.transactions.table().count_anew(run.total);
        // Each check looks at the unassigned ones, and would take those that it did not know for changed.
        if run.reach == Reach::Everything {
            Ok(())
        } else {
            load_status(&self.transactions, sevdesk, unassigned_code()).await
        }
    }

    async fn extend_documents(&self, sevdesk: &Reader, kind: DocumentKind, wanted: Option<Day>) -> Result<()> {
        let part = self.documents(kind);
        let (period, rows_left) = {
            let table = part.table();
            let rows_left = table.not_held() + table.count(|row| !table.reach.covers(row.day));
            (next_period(table.reach, table.count(|row| table.reach.covers(row.day)), rows_left, wanted), rows_left)
        };
        if period == Period::ALL_TIME {
            return part.read_everything(sevdesk, Some(rows_left), Purpose::Load).await.map(drop);
        }
        let list = part.list.within(period);
        let expected = if period.from.is_some() { sevdesk.count(&list).await? } else { Some(rows_left) };
        let listed = part.observed(sevdesk.whole_list(&list, expected).await?);
        part.table().replace(listed, Purpose::Load, |row| period.contains(row.day));
        // A document without a date lies in no period. It is nearly always a draft.
        if period.from.is_none() && part.table().not_held() > 0 {
            let draft = codes_of_documents(kind, &[Status::Draft])[0];
            part.read_status(sevdesk, draft, Period::ALL_TIME, Purpose::Load).await?;
            if part.table().not_held() > 0 {
                part.read_everything(sevdesk, None, Purpose::Load).await?;
            }
        }
        part.table().extend_reach(period.from);
        Ok(())
    }
}

/// Runs `first_read` unless the list is in use already, and returns whether it did.
async fn open<T: Record>(part: &Part<T>, first_read: impl Future<Output = Result<()>>) -> Result<bool> {
    if part.is_in_use() {
        return Ok(false);
    }
    let _turn = part.loading.lock().await;
    if part.is_in_use() {
        return Ok(false);
    }
    let began = Timestamp::now();
    first_read.await?;
    part.set_mark(began);
    part.note_first_count(began);
    Ok(true)
}

async fn load_whole<T: Record>(part: &Part<T>, sevdesk: &Reader) -> Result<()> {
    let began = Timestamp::now();
    part.read_everything(sevdesk, None, Purpose::Load).await?;
    // An earlier mark stays, because other tables may not have heard of the changes since then.
    if !part.is_in_use() {
        part.set_mark(began);
    }
    Ok(())
}

async fn load_status<T: Record>(part: &Part<T>, sevdesk: &Reader, code: u16) -> Result<()> {
    part.read_status(sevdesk, code, Period::ALL_TIME, Purpose::Load).await?;
    part.table().statuses.insert(code);
    Ok(())
}

async fn extend_run<T: Record>(part: &Part<T>, sevdesk: &Reader, order: Order, wanted: Option<Day>) -> Result<()> {
    let (seen, in_reach) = {
        let table = part.table();
        (
            Run { total: Some(table.expected_total()), reach: table.reach },
            table.count(|row| table.reach.covers(row.day)),
        )
    };
    let since_wanted = match wanted {
        Some(_) => sevdesk.count(&part.list.within(Period { from: wanted, to: None })).await?,
        None => None,
    };
    // The run must end before the wanted day to show that it has all of it. And sevDesk counts transactions by another
    // date than it sorts them by.
    let size = since_wanted.map_or(usize::MAX, |rows| rows.saturating_sub(in_reach) + FIRST_ROWS + rows / 50);
    part.read_run(sevdesk, order, seen, size.min(ROWS_PER_STEP), Purpose::Load).await.map(drop)
}

/// The days of the next step back from `reach` towards `wanted`.
fn next_period(reach: Reach, rows_in_reach: usize, rows_left: usize, wanted: Option<Day>) -> Period {
    let held_from = reach.period().and_then(|period| period.from);
    let to = held_from.map(|day| day.plus_days(-1));
    if rows_left <= MAX_ROWS_READ_UNASKED {
        return Period { from: None, to };
    }
    if rows_left <= ROWS_PER_STEP {
        return Period { from: wanted, to };
    }
    let today = Day::today();
    let from = match held_from {
        Some(first) => {
            let days_held = i64::from(today.days_since(first).max(DAYS_OF_FIRST_STEP));
            // Quiet recent months say little about the years before them.
            let days = (days_held * ROWS_PER_STEP as i64 / rows_in_reach.max(1) as i64).clamp(1, 30 * days_held);
            first.plus_days(-i32::try_from(days).unwrap_or(i32::MAX))
        }
        None => today.plus_days(-DAYS_OF_FIRST_STEP),
    };
    Period { from: wanted.max(Some(from).filter(|from| *from > Day::EARLIEST)), to }
}
