//! `sevdesk_changed_since`: the records that anybody made or changed since a given time.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::report::Report;
use crate::books::reports::Remarks;
use crate::books::{Day, Money};
use crate::copy::{Changes, CopyReader};
use crate::error::{Error, Result};
use crate::personal::PersonalText;
use crate::sevdesk::Timestamped;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{PageItems, Paging};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    since: String,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangesReport {
    since: String,
    /// What to pass as `since` in the next call.
    next_since: String,
    counts: BTreeMap<String, usize>,
    currency: &'static str,
    #[serde(flatten)]
    page: PageItems<ChangeItem>,
}

#[derive(Serialize)]
struct ChangeItem {
    #[serde(skip)]
    updated: Timestamp,
    at: String,
    change: &'static str,
    #[serde(flatten)]
    record: ChangedRecord,
}

#[derive(Default, Serialize)]
struct ChangedRecord {
    kind: String,
    id: String,
    number: Option<String>,
    name: Option<PersonalText>,
    date: Option<Day>,
    status: Option<Value>,
    amount: Option<Money>,
}

pub async fn run(context: Context, args: Args) -> Result<Report<ChangesReport>> {
    let since = parse_time(&args.since)?;
    let work = |books: Arc<CopyReader>| async move {
        let mut remarks = Remarks::default();
        let changes = books.changes_since(since).await?;
        remarks.gaps.extend_from_slice(&changes.gaps);
        let items = items_of(&changes, since);
        remarks.add_general_note(
            "sevDesk does not list deleted records, and does not say what changed in a record or who changed it.",
        );
        let mut counts = BTreeMap::new();
        for item in &items {
            *counts.entry(item.record.kind.clone()).or_default() += 1;
        }
        let page = args.paging.items(items);
        let (since, next_since) = (Day::format_berlin_time(since), Day::format_berlin_time(changes.as_of));
        let changes = ChangesReport { since, next_since, counts, currency: "EUR", page };
        Ok((changes, remarks))
    };
    context.report(None, work).await
}

/// Parses a day or a time. A time without an offset is Berlin time.
fn parse_time(typed: &str) -> Result<Timestamp> {
    let typed = typed.trim();
    if let Ok(instant) = typed.parse()
        && Day::of(instant).is_some()
    {
        return Ok(instant);
    }
    parse_berlin_time(typed).ok_or_else(|| {
        Error::validation("`since` is not a day or time. Write it like 2026-06-30, 30.06.2026 or 2026-06-30T14:30.")
    })
}

fn parse_berlin_time(typed: &str) -> Option<Timestamp> {
    let (day, time) = match Day::from_typed(typed) {
        Ok(day) => (day, "00:00"),
        Err(_) => {
            let (day, time) = typed.rsplit_once(['T', ' '])?;
            (Day::from_typed(day.trim_end_matches(',')).ok()?, time)
        }
    };
    Some(day.at(format!("{time:0>5}").parse().ok()?))
}

fn items_of(changes: &Changes, since: Timestamp) -> Vec<ChangeItem> {
    let mut items = Vec::new();
    for row in &changes.documents {
        items.push(ChangeItem::of(row, since, |document| ChangedRecord {
            kind: document.kind.noun().replace(' ', "_"),
            id: document.id.to_string(),
            number: document.number.clone(),
            name: document.party.name.clone().map(Into::into),
            date: document.day,
            status: Some(json!(document.status)),
            amount: Some(document.sums.gross),
        }));
    }
    for row in &changes.contacts {
        items.push(ChangeItem::of(row, since, |contact| ChangedRecord {
            kind: "contact".to_owned(),
            id: contact.id.to_string(),
            number: contact.customer_number.clone(),
            name: Some(contact.name.clone().into()),
            ..ChangedRecord::default()
        }));
    }
    for row in &changes.transactions {
        items.push(ChangeItem::of(row, since, |transaction| ChangedRecord {
            kind: "transaction".to_owned(),
            id: transaction.id.to_string(),
            number: None,
            name: transaction.name.clone(),
            date: Some(transaction.date),
            status: Some(json!(transaction.status)),
            amount: Some(transaction.amount),
        }));
    }
    items.sort_by_key(|item| Reverse(item.updated));
    items
}

impl ChangeItem {
    fn of<T>(row: &Timestamped<T>, since: Timestamp, describe: impl FnOnce(&T) -> ChangedRecord) -> Self {
        let change = if row.created.is_some_and(|created| created >= since) { "created" } else { "updated" };
        Self { updated: row.updated, at: Day::format_berlin_time(row.updated), change, record: describe(&row.record) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moment_is_read_in_berlin_unless_it_names_its_offset() {
        let stamp = |typed| parse_time(typed).map(Day::format_berlin_time).ok();
        for typed in ["2026-06-30T09:30", "30.06.2026 9:30", "30.06.2026, 09:30:00", "2026-06-30T07:30:00Z"] {
            assert_eq!(stamp(typed).as_deref(), Some("2026-06-30T09:30:00+02:00"), "{typed}");
        }
        assert_eq!(stamp(" 1.1.2026").as_deref(), Some("2026-01-01T00:00:00+01:00"));
        assert_eq!(stamp("yesterday"), None);
    }
}
