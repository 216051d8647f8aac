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
use crate::tools::framework::values::{Line, PeriodArgs};
use crate::tools::toolsets::{banking, contacts, documents, parts};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    query: Line,
    kind: Option<Kind>,
    #[serde(flatten, deserialize_with = "group")]
    period: PeriodArgs,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Contact,
    Part,
    Invoice,
    CreditNote,
    Order,
    Voucher,
    Transaction,
}

const KINDS: [(Kind, Toolset); 7] = [
    (Kind::Contact, Toolset::Contacts),
    (Kind::Part, Toolset::Parts),
    (Kind::Invoice, Toolset::Invoices),
    (Kind::CreditNote, Toolset::CreditNotes),
    (Kind::Order, Toolset::Orders),
    (Kind::Voucher, Toolset::Vouchers),
    (Kind::Transaction, Toolset::Banking),
];

#[derive(Serialize)]
pub struct Hit {
    kind: Kind,
    #[serde(flatten)]
    record: Value,
    #[serde(skip)]
    is_exact_number: bool,
    #[serde(skip)]
    day: Option<Day>,
}

pub async fn run(context: Context, args: Args) -> Result<Page<Hit>> {
    let (books, period) = (context.sevdesk().await?, args.period.resolve()?);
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
    let listings = try_join_all(on.into_iter().map(|(kind, _)| hits(&books, kind, &args.query.0, period))).await?;
    let mut hits: Vec<Hit> = listings.into_iter().flat_map(|listing| listing.noting(&mut gaps)).collect();
    // The record with exactly that number, then contacts and parts, then the newest.
    hits.sort_by_key(|hit| (!hit.is_exact_number, hit.day.map(Reverse)));
    let mut page = args.paging.page(hits, gaps);
    page.notes.extend(skipped);
    Ok(page)
}

async fn hits(books: &Reader, kind: Kind, query: &str, period: Period) -> Result<Listing<Hit>> {
    let amount = number::parse(query).ok().map(|amount| Money::round(amount).abs());
    let hit = |record: Value, number: Option<&str>, day| Hit {
        kind,
        record,
        day,
        is_exact_number: number.is_some_and(|number| text::folded(number) == text::folded(query)),
    };
    let document_kind = match kind {
        Kind::Contact => {
            let found = books.contacts().await?.retain(|contact| contacts::matches(query, contact));
            return Ok(found
                .map(|contact| hit(json!(contacts::Summary::of(&contact)), contact.customer_number.as_deref(), None)));
        }
        Kind::Part => {
            let found = books.parts().await?.retain(|part| parts::matches(query, part));
            return Ok(found.map(|part| hit(json!(parts::Summary::of(&part)), part.number.as_deref(), None)));
        }
        Kind::Transaction => {
            let (all, accounts) = tokio::try_join!(books.transactions(period, None, None), books.bank_accounts())?;
            let found = all.retain(|row| banking::matches(query, row) || amount == Some(row.amount.abs()));
            return Ok(found.map(|row| hit(json!(banking::Summary::of(&row, &accounts.rows)), None, Some(row.date))));
        }
        Kind::Invoice => DocumentKind::Invoice,
        Kind::CreditNote => DocumentKind::CreditNote,
        Kind::Order => DocumentKind::Order,
        Kind::Voucher => DocumentKind::Voucher,
    };
    let of_type = |r#type| DocumentQuery { period, r#type, ..DocumentQuery::default() };
    let mut all = books.documents(document_kind, &of_type(None)).await?;
    // Reminders would crowd out their invoices, so only their number finds them.
    if kind == Kind::Invoice && query.contains(|c: char| c.is_ascii_digit()) {
        let reminders = books.documents(document_kind, &of_type(Some(DocumentType::Reminder))).await?;
        all.rows.extend(reminders.retain(|row| text::matches(query, [row.number.as_deref()])).noting(&mut all.gaps));
    }
    let found = all.retain(|row| {
        documents::matches(query, row) || amount.is_some_and(|amount| documents::has_amount(row, amount))
    });
    Ok(found.map(|row| hit(json!(documents::Summary::of(&row)), row.number.as_deref(), row.day)))
}
