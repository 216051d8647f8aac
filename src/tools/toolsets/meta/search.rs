//! `sevdesk_search`: one search over every kind of record whose toolset is on.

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
use crate::tools::framework::query::Query;
use crate::tools::framework::values::{PeriodArgs, SingleLine};
use crate::tools::toolsets::banking::transactions_list::transaction_matches;
use crate::tools::toolsets::banking::view::TransactionSummary;
use crate::tools::toolsets::contacts::search::{ContactSummary, contact_matches};
use crate::tools::toolsets::documents::list::{document_matches, has_amount};
use crate::tools::toolsets::documents::view::DocumentSummary;
use crate::tools::toolsets::parts::list::part_matches;
use crate::tools::toolsets::parts::view::PartSummary;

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
    if on.is_empty()
        && let Some(message) = skipped
    {
        return Err(Error::forbidden(message));
    }

    let (mut gaps, query) = (Vec::new(), context.query(&args.query));
    let listings = try_join_all(on.into_iter().map(|(kind, _)| search_kind(&sevdesk, kind, &query, period))).await?;
    let mut hits: Vec<SearchHit> = listings.into_iter().flat_map(|listing| listing.collect_gaps(&mut gaps)).collect();
    // The record with exactly that number comes first, then contacts and parts, and then the rest from the newest.
    hits.sort_by_key(|hit| (!hit.is_exact_number, hit.day.map(Reverse)));
    let mut page = args.paging.page(hits, gaps);
    page.notes.extend(skipped);
    Ok(page)
}

async fn search_kind(sevdesk: &Reader, kind: RecordKind, query: &Query, period: Period) -> Result<Listing<SearchHit>> {
    let amount = number::parse(query.words()).ok().map(|amount| Money::round(amount).abs());
    let hit = |record: Value, number: Option<&str>, day| SearchHit {
        kind,
        record,
        day,
        is_exact_number: number.is_some_and(|number| text::folded(number) == text::folded(query.words())),
    };
    let document_kind = match kind {
        RecordKind::Contact => {
            let found = sevdesk.contacts().await?.retain(|contact| contact_matches(query, contact));
            return Ok(
                found.map(|contact| hit(json!(ContactSummary::of(&contact)), contact.customer_number.as_deref(), None))
            );
        }
        RecordKind::Part => {
            let found = sevdesk.parts().await?.retain(|part| part_matches(query, part));
            return Ok(found.map(|part| hit(json!(PartSummary::of(&part)), part.number.as_deref(), None)));
        }
        RecordKind::Transaction => {
            let (all, accounts) = tokio::try_join!(sevdesk.transactions(period, None, None), sevdesk.bank_accounts())?;
            let found = all.retain(|row| transaction_matches(query, row) || amount == Some(row.amount.abs()));
            return Ok(found.map(|row| hit(json!(TransactionSummary::of(&row, &accounts.rows)), None, Some(row.date))));
        }
        RecordKind::Invoice => DocumentKind::Invoice,
        RecordKind::CreditNote => DocumentKind::CreditNote,
        RecordKind::Order => DocumentKind::Order,
        RecordKind::Voucher => DocumentKind::Voucher,
    };
    let of_type = |r#type| DocumentQuery { period, r#type, ..DocumentQuery::default() };
    let mut all = sevdesk.documents(document_kind, &of_type(None)).await?;
    // A reminder is found only by its number, or every search for a customer would list the reminders too.
    if kind == RecordKind::Invoice && query.words().contains(|c: char| c.is_ascii_digit()) {
        let reminders = sevdesk.documents(document_kind, &of_type(Some(DocumentType::Reminder))).await?;
        all.rows.extend(reminders.retain(|row| query.matches([row.number.as_deref()])).collect_gaps(&mut all.gaps));
    }
    let found = all.retain(|row| document_matches(query, row) || amount.is_some_and(|amount| has_amount(row, amount)));
    Ok(found.map(|row| hit(json!(DocumentSummary::of(&row)), row.number.as_deref(), row.day)))
}
