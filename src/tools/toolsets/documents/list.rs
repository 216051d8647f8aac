//! The `…_list` tools, which list and filter the documents of one kind.

use schemars::JsonSchema;
use serde::Deserialize;

use super::labels::LabelArgs;
use super::view::DocumentSummary;
use crate::books::{ContactId, Day, Document, DocumentKind, DocumentType, Money, Status};
use crate::copy::Ranked;
use crate::error::Result;
use crate::settings::Toolset;
use crate::sevdesk::DocumentQuery;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::query::Query;
use crate::tools::framework::tool::{About, Tool};
use crate::tools::framework::values::{AmountRange, PeriodArgs, SingleLine};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    query: Option<SingleLine>,
    contact_id: Option<ContactId>,
    // Each kind of document lists its own values for these two, with `Tool::with_choices`.
    #[schemars(with = "Option<String>")]
    status: Option<StatusFilter>,
    #[schemars(with = "Option<String>")]
    r#type: Option<DocumentType>,
    #[serde(flatten, deserialize_with = "group")]
    period: PeriodArgs,
    #[serde(flatten, deserialize_with = "group")]
    amounts: AmountRange,
    #[serde(flatten, deserialize_with = "group")]
    labels: LabelArgs,
    refresh: Option<bool>,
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

pub fn document_matches(query: &Query, document: &Document) -> bool {
    query.matches(
        &[&document.number, &document.party.name, &document.header, &document.reference_text].map(Option::as_deref),
    )
}

pub fn has_amount(document: &Document, amount: Money) -> bool {
    let foreign = document.foreign.as_ref().map(|foreign| foreign.sums.gross);
    [Some(document.sums.gross), Some(document.sums.net), foreign]
        .into_iter()
        .flatten()
        .any(|total| total.abs().decimal() == amount.decimal())
}

pub async fn run(kind: DocumentKind, context: Context, args: Args) -> Result<Page<DocumentSummary>> {
    let (period, amount_fits, today) = (args.period.resolve()?, args.amounts.resolve()?, Day::today());
    let statuses = match args.status {
        None => Vec::new(),
        Some(StatusFilter::Overdue | StatusFilter::Is(Status::Open)) => DocumentQuery::unpaid().statuses,
        Some(StatusFilter::Is(status)) => vec![status],
    };
    let books = context.books(args.refresh).await?;
    // A wrong id would otherwise read as "this customer has no invoices".
    if let Some(id) = args.contact_id {
        books.sevdesk().contact(id).await?;
    }
    let mut label_gaps = Vec::new();
    let labels = args.labels.resolve(books.sevdesk(), &mut label_gaps).await?;
    let query =
        DocumentQuery { period, contact: args.contact_id, statuses, r#type: args.r#type, origin: None, number: None };
    let (words, wanted) = (context.optional_query(&args.query), args.paging.range().end);
    let rank = |document: &Document| {
        let matches = labels.is_carried_by(document)
            && amount_fits(document.sums.gross)
            && words.as_ref().is_none_or(|words| document_matches(words, document));
        matches.then(|| document.newest_first())
    };
    let mut found = if args.status == Some(StatusFilter::Overdue) {
        // Whether something is still owed shows only once advances are deducted, so no row can be left out earlier.
        let mut unpaid = books.ranked_documents(kind, &query, rank, usize::MAX).await?;
        unpaid.rows.retain(|document| document.days_overdue(today).is_some());
        Ranked { total: unpaid.rows.len(), ..unpaid }
    } else if words.is_none() && !args.amounts.is_given() && !labels.is_set() {
        books.newest_documents(kind, &query, wanted).await?
    } else {
        books.ranked_documents(kind, &query, rank, wanted).await?
    };
    found.gaps.extend(label_gaps);
    Ok(args.paging.page_of_ranked(found, |document| DocumentSummary::in_list(&document)))
}

/// Declares the tool for one kind of document, with the statuses and types that it can be filtered by.
pub fn tool(
    toolset: Toolset,
    kind: DocumentKind,
    statuses: &'static [&'static str],
    types: &'static [&'static str],
    about: About,
) -> Tool {
    Tool::read(toolset, about, move |context, args| run(kind, context, args))
        .with_choices("status", statuses)
        .with_choices("type", types)
        .without(if kind == DocumentKind::Order { &["costCentre"] } else { &[] })
}
