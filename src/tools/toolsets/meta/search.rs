//! One search over every kind of record whose toolset is on.

use std::cmp::Reverse;

use futures_util::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::books::{Day, DocumentKind, DocumentType, Money, Period, number, text};
use crate::error::{Error, Result};
use crate::settings::Toolset;
use crate::sevdesk::{DocumentQuery, Listing, Reader};
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::values::{PeriodArgs, SingleLine};
use crate::tools::toolsets::{banking, contacts, documents, parts};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    query: SingleLine,
    kind: Option<RecordKind>,
    #[serde(flatten, deserialize_with = "group")]
    period: PeriodArgs,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum RecordKind {
    Contact,
    Part,
    Invoice,
    CreditNote,
    Order,
    Voucher,
    Transaction,
}

const KINDS: [(RecordKind, Toolset); 7] = [
    (RecordKind::Contact, Toolset::Contacts),
    (RecordKind::Part, Toolset::Parts),
    (RecordKind::Invoice, Toolset::Invoices),
    (RecordKind::CreditNote, Toolset::CreditNotes),
    (RecordKind::Order, Toolset::Orders),
    (RecordKind::Voucher, Toolset::Vouchers),
    (RecordKind::Transaction, Toolset::Banking),
];

#[derive(Serialize)]
pub struct SearchHit {
    kind: RecordKind,
    #[serde(flatten)]
    record: Value,
    #[serde(skip)]
    is_exact_number: bool,
    #[serde(skip)]
    day: Option<Day>,
}

pub async fn run(context: Context, args: Args) -> Result<Page<SearchHit>> {
    let (sevdesk, period) = (context.sevdesk().await?, args.period.resolve()?);
    let asked = KINDS.into_iter().filter(|(kind, _)| args.kind.is_none_or(|asked| asked == *kind));
    let (on, off): (Vec<_>, Vec<_>) =
        asked.partition(|(_, toolset)| context.services.settings.toolsets.contains(toolset));
    let off: Vec<&str> = off.into_iter().map(|(_, toolset)| toolset.name()).collect();
    let skipped = (!off.is_empty())
        .then(|| format!("Not searched, because the user has these toolsets off: {}.", off.join(", ")));
    if let Some(message) = skipped.clone().filter(|_| on.is_empty()) {
        return Err(Error::forbidden(message));
    }

    let mut gaps = Vec::new();
    let listings = try_join_all(on.into_iter().map(|(kind, _)| hits(&sevdesk, kind, &args.query.0, period))).await?;
    let mut hits: Vec<SearchHit> = listings.into_iter().flat_map(|listing| listing.collect_gaps(&mut gaps)).collect();
    // The record with exactly that number, then contacts and parts, then the newest.
    hits.sort_by_key(|hit| (!hit.is_exact_number, hit.day.map(Reverse)));
    let mut page = args.paging.page(hits, gaps);
    page.notes.extend(skipped);
    Ok(page)
}

async fn hits(sevdesk: &Reader, kind: RecordKind, query: &str, period: Period) -> Result<Listing<SearchHit>> {
    let amount = number::parse(query).ok().map(|amount| Money::round(amount).abs());
    let hit = |record: Value, number: Option<&str>, day| SearchHit {
        kind,
        record,
        day,
        is_exact_number: number.is_some_and(|number| text::folded(number) == text::folded(query)),
    };
    let document_kind = match kind {
        RecordKind::Contact => {
            let found = sevdesk.contacts().await?.retain(|contact| contacts::matches(query, contact));
            return Ok(found.map(|contact| {
                hit(json!(contacts::ContactSummary::of(&contact)), contact.customer_number.as_deref(), None)
            }));
        }
        RecordKind::Part => {
            let found = sevdesk.parts().await?.retain(|part| parts::matches(query, part));
            return Ok(found.map(|part| hit(json!(parts::PartSummary::of(&part)), part.number.as_deref(), None)));
        }
        RecordKind::Transaction => {
            let (all, accounts) = tokio::try_join!(sevdesk.transactions(period, None, None), sevdesk.bank_accounts())?;
            let found = all.retain(|row| banking::matches(query, row) || amount == Some(row.amount.abs()));
            return Ok(found
                .map(|row| hit(json!(banking::TransactionSummary::of(&row, &accounts.rows)), None, Some(row.date))));
        }
        RecordKind::Invoice => DocumentKind::Invoice,
        RecordKind::CreditNote => DocumentKind::CreditNote,
        RecordKind::Order => DocumentKind::Order,
        RecordKind::Voucher => DocumentKind::Voucher,
    };
    let of_type = |r#type| DocumentQuery { period, r#type, ..DocumentQuery::default() };
    let mut all = sevdesk.documents(document_kind, &of_type(None)).await?;
    // Reminders would crowd out their invoices, so only their number finds them.
    if kind == RecordKind::Invoice && query.contains(|c: char| c.is_ascii_digit()) {
        let reminders = sevdesk.documents(document_kind, &of_type(Some(DocumentType::Reminder))).await?;
        all.rows
            .extend(reminders.retain(|row| text::matches(query, [row.number.as_deref()])).collect_gaps(&mut all.gaps));
    }
    let found = all.retain(|row| {
        documents::matches(query, row) || amount.is_some_and(|amount| documents::has_amount(row, amount))
    });
    Ok(found.map(|row| hit(json!(documents::DocumentSummary::of(&row)), row.number.as_deref(), row.day)))
}
