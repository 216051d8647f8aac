//! Listing and reading documents.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Deserialize;

use super::view::{DocumentDetail, DocumentSummary, FullDocument};
use crate::books::{ContactId, Day, Document, DocumentId, DocumentKind, DocumentType, Money, Status, text};
use crate::error::Result;
use crate::sevdesk::DocumentQuery;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::values::{AmountRange, PeriodArgs, SingleLine};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListArgs {
    query: Option<SingleLine>,
    contact_id: Option<ContactId>,
    // The catalogue names the choices of these two for each kind.
    #[schemars(with = "Option<String>")]
    status: Option<StatusFilter>,
    #[schemars(with = "Option<String>")]
    r#type: Option<DocumentType>,
    #[serde(flatten, deserialize_with = "group")]
    period: PeriodArgs,
    #[serde(flatten, deserialize_with = "group")]
    amounts: AmountRange,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StatusFilter {
    Overdue,
    #[serde(untagged)]
    Is(Status),
}

#[derive(Hash, Deserialize, JsonSchema)]
pub struct DocumentIdArgs {
    pub id: DocumentId,
}

pub fn matches(query: &str, document: &Document) -> bool {
    text::matches(
        query,
        [&document.number, &document.party.name, &document.header, &document.reference_text].map(Option::as_deref),
    )
}

pub fn has_amount(document: &Document, amount: Money) -> bool {
    let foreign = document.foreign.as_ref().map(|foreign| foreign.sums.gross);
    [Some(document.sums.gross), Some(document.sums.net), foreign].into_iter().flatten().any(|own| own.abs() == amount)
}

pub async fn list(kind: DocumentKind, context: Context, args: ListArgs) -> Result<Page<DocumentSummary>> {
    let (period, amount_fits, today) = (args.period.resolve()?, args.amounts.resolve()?, Day::today());
    let statuses = match args.status {
        None => Vec::new(),
        Some(StatusFilter::Overdue | StatusFilter::Is(Status::Open)) => DocumentQuery::unpaid().statuses,
        Some(StatusFilter::Is(status)) => vec![status],
    };
    let sevdesk = context.sevdesk().await?;
    // A wrong id would otherwise read as "this customer has no invoices".
    if let Some(id) = args.contact_id {
        sevdesk.contact(id).await?;
    }
    let query =
        DocumentQuery { period, contact: args.contact_id, statuses, r#type: args.r#type, origin: None, number: None };
    let mut found = sevdesk.documents(kind, &query).await?.retain(|document| {
        amount_fits(document.sums.gross)
            && args.query.as_ref().is_none_or(|query| matches(&query.0, document))
            && (args.status != Some(StatusFilter::Overdue) || document.days_overdue(today).is_some())
    });
    found.rows.sort_by_key(|document| Reverse((document.day, document.id)));
    Ok(args.paging.page(found.rows.iter().map(DocumentSummary::of), found.gaps))
}

pub async fn get(
    kind: DocumentKind,
    context: Context,
    DocumentIdArgs { id }: DocumentIdArgs,
) -> Result<DocumentDetail> {
    let sevdesk = context.sevdesk().await?;
    Ok(FullDocument::load(&sevdesk, sevdesk.document(kind, id).await?).await?.detail())
}
