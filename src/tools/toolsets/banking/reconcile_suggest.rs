//! `sevdesk_reconcile_suggest`: suggests documents for the transactions that are not assigned yet.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::matches::Matches;
use super::suggestion::{Suggestion, obstacle_to_fee_vouchers};
use crate::books::BankAccountId;
use crate::books::matching::UnassignedTransaction;
use crate::error::Result;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::values::PeriodArgs;

/// How the size of a result is shared out when it shows all three lists.
const MAX_MATCHES_BYTES: usize = 20_000;

const MAX_OTHER_LIST_BYTES: usize = 7_500;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    check_account_id: Option<BankAccountId>,
    /// Pages through that list alone
    only: Option<OnlyList>,
    #[serde(flatten, deserialize_with = "group")]
    period: PeriodArgs,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum OnlyList {
    Undecided,
    WithoutDocument,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Suggestions {
    #[serde(flatten)]
    page: Page<Suggestion>,
    currency: &'static str,
    undecided_total: usize,
    undecided: Option<Vec<Suggestion>>,
    without_document_total: usize,
    without_document: Option<Vec<Suggestion>>,
}

pub async fn run(context: Context, args: Args) -> Result<Suggestions> {
    let (period, books) = (args.period.resolve()?, context.books(None).await?);
    let sevdesk = books.sevdesk();
    if let Some(id) = args.check_account_id {
        sevdesk.bank_account(id).await?;
    }
    let mut gaps = Vec::new();
    let matches = Matches::read(&books, &mut gaps).await?;
    let fee_obstacle = obstacle_to_fee_vouchers(&context, sevdesk, &matches).await?;
    let wanted = matches.each().filter(|(UnassignedTransaction { transaction, .. }, _)| {
        period.contains(Some(transaction.date))
            && args.check_account_id.is_none_or(|id| id == transaction.check_account_id)
    });
    let item =
        |(unassigned, outcome)| Suggestion::of(unassigned, outcome, &matches.candidates, fee_obstacle.as_deref());
    let mut items: Vec<Suggestion> = wanted.map(item).collect();
    items.sort_by_key(|item| (Reverse(item.confidence), item.date, item.transaction_id));
    let (matches, others): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| item.allocations.is_some());
    let (without_document, undecided): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|item| item.looks_like.is_some());

    let (undecided_total, without_document_total) = (undecided.len(), without_document.len());
    let on_first_page_only = |items| {
        if args.paging.is_first() { Some(args.paging.items_within(MAX_OTHER_LIST_BYTES, items).items) } else { None }
    };
    let (page, undecided, without_document) = match args.only {
        Some(OnlyList::Undecided) => (args.paging.page(undecided, gaps), None, None),
        Some(OnlyList::WithoutDocument) => (args.paging.page(without_document, gaps), None, None),
        None => (
            args.paging.page_within(MAX_MATCHES_BYTES, matches, gaps),
            on_first_page_only(undecided),
            on_first_page_only(without_document),
        ),
    };
    Ok(Suggestions { page, currency: "EUR", undecided_total, undecided, without_document_total, without_document })
}
