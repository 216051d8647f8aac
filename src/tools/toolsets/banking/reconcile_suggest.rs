//! `sevdesk_reconcile_suggest`: suggests documents for the transactions that are not assigned yet.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::transaction_book::{AllocationArgs, PayableKind};
use super::{matching_inputs, reconcile_texts};
use crate::books::matching::{self, Candidate, Confidence, MatchOutcome, TransactionCategory, UnassignedTransaction};
use crate::books::paying::{self, PaymentRequest, TransactionFunds, fee};
use crate::books::{BankAccountId, Day, Document, DocumentId, DocumentKind, Money, Status, TransactionId, text};
use crate::error::{ErrorKind, Result};
use crate::guard::{tier_off_error, toolset_off_error};
use crate::personal::PersonalText;
use crate::sevdesk::Reader;
use crate::tier::Tier;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::values::PeriodArgs;
use crate::tools::toolsets::documents::book_payment::fee::{TOOLS_FOR_A_FEE_VOUCHER, fee_account};
use crate::tools::toolsets::documents::book_payment::refusal;

const MAX_CANDIDATES: usize = 6;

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

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Suggestion {
    transaction_id: TransactionId,
    date: Day,
    /// The amount of the transaction that is not assigned to a document yet.
    amount: Money,
    name: Option<PersonalText>,
    purpose: Option<PersonalText>,
    confidence: Option<Confidence>,
    reasons: Option<Vec<String>>,
    allocations: Option<Vec<AllocationArgs>>,
    documents: Option<Vec<SuggestedDocument>>,
    looks_like: Option<TransactionCategory>,
    next_step: Option<&'static str>,
}

#[derive(Serialize)]
struct SuggestedDocument {
    kind: DocumentKind,
    id: DocumentId,
    number: Option<String>,
    contact: Option<String>,
    open: Money,
    draft: Option<bool>,
}

pub async fn run(context: Context, args: Args) -> Result<Suggestions> {
    let (period, books) = (args.period.resolve()?, context.books(None).await?);
    let sevdesk = books.sevdesk();
    if let Some(id) = args.check_account_id {
        sevdesk.bank_account(id).await?;
    }
    let mut gaps = Vec::new();
    let (transactions, candidates, owner) = tokio::try_join!(
        books.unassigned_transactions(),
        matching_inputs::open_documents(&books, &mut gaps),
        matching_inputs::own_company(sevdesk)
    )?;
    let transactions = transactions.retain(|unassigned| !unassigned.transaction.enshrined).collect_gaps(&mut gaps);
    // All transactions are matched before the filters apply, because one outside the period can fit a document better.
    let mut outcomes = matching::reconcile(&transactions, &candidates, &owner);
    let possible_fees = matching::possible_fee_vouchers(&transactions, &candidates, &outcomes);
    let on_bank_charges = vouchers_on_bank_charges(sevdesk, &candidates, possible_fees).await?;
    matching::add_fee_vouchers(&transactions, &candidates, &mut outcomes, &on_bank_charges);
    let mut fee_obstacle = None;
    if outcomes.iter().any(MatchOutcome::needs_a_new_fee_voucher) {
        fee_obstacle = obstacle_to_fee_vouchers(&context, sevdesk).await?;
    }
    let mut matched: Vec<_> = transactions.iter().zip(outcomes).collect();
    matched.retain(|(UnassignedTransaction { transaction, .. }, _)| {
        period.contains(Some(transaction.date))
            && args.check_account_id.is_none_or(|id| id == transaction.check_account_id)
    });
    let item = |(unassigned, outcome)| Suggestion::of(unassigned, outcome, &candidates, fee_obstacle.as_deref());
    let mut items: Vec<Suggestion> = matched.into_iter().map(item).collect();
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

async fn vouchers_on_bank_charges(
    sevdesk: &Reader,
    candidates: &[Candidate],
    indexes: BTreeSet<usize>,
) -> Result<BTreeSet<usize>> {
    let mut found = BTreeSet::new();
    for index in indexes {
        let positions =
            sevdesk.positions(DocumentKind::Voucher, candidates[index].document.id).await?.require_complete()?;
        if fee::is_on_bank_charges(&positions) {
            found.insert(index);
        }
    }
    Ok(found)
}

/// Returns why a booking with `difference: "fees"` would be refused although other bookings go through.
async fn obstacle_to_fee_vouchers(context: &Context, sevdesk: &Reader) -> Result<Option<String>> {
    let (settings, permissions, what) =
        (&context.services.settings, &context.permissions, "Making the voucher for the fee");
    if permissions.includes(Tier::Commit) {
        for tool in TOOLS_FOR_A_FEE_VOUCHER {
            if !settings.toolsets.contains(&tool.toolset) {
                return Ok(Some(toolset_off_error(settings, tool.toolset, what).message));
            }
            if !permissions.includes(tool.tier) {
                return Ok(Some(tier_off_error(settings, tool.tier, what).message));
            }
        }
    }
    match fee_account(sevdesk).await {
        Ok(_) => Ok(None),
        Err(error) if error.kind == ErrorKind::Validation => Ok(Some(error.message)),
        Err(error) => Err(error),
    }
}

impl Suggestion {
    fn of(
        unassigned: &UnassignedTransaction,
        outcome: MatchOutcome,
        candidates: &[Candidate],
        fee_obstacle: Option<&str>,
    ) -> Self {
        let UnassignedTransaction { transaction, unassigned_amount } = unassigned;
        let fee_obstacle = if outcome.needs_a_new_fee_voucher() { fee_obstacle.map(str::to_owned) } else { None };
        let mut item = Self {
            transaction_id: transaction.id,
            date: transaction.date,
            amount: *unassigned_amount,
            name: transaction.name.clone(),
            purpose: transaction.purpose.as_ref().map(|purpose| purpose.map(|piece| text::truncate(piece, 200))),
            confidence: None,
            reasons: None,
            allocations: None,
            documents: None,
            looks_like: None,
            next_step: None,
        };
        let document = |index: usize| &candidates[index].document;
        match outcome {
            MatchOutcome::Undocumented(category) => {
                (item.looks_like, item.next_step) = (Some(category), Some(reconcile_texts::next_step(category)))
            }
            MatchOutcome::Undecided { reason, candidate_indexes } => {
                item.reasons = Some(vec![reconcile_texts::reason_text(reason).to_owned()]);
                item.documents = Some(
                    candidate_indexes
                        .into_iter()
                        .take(MAX_CANDIDATES)
                        .map(|index| SuggestedDocument::of(document(index)))
                        .collect(),
                );
            }
            MatchOutcome::Matched { confidence, reasons, allocations } => {
                let obstacle = obstacle_to_booking(unassigned, &allocations, candidates).or(fee_obstacle);
                item.documents = Some(
                    allocations
                        .iter()
                        .map(|allocation| SuggestedDocument::of(document(allocation.candidate_index)))
                        .collect(),
                );
                if obstacle.is_none() {
                    let as_argument =
                        |matching::ProposedAllocation { candidate_index: index, amount, difference }| AllocationArgs {
                            kind: PayableKind::of(document(index).kind),
                            id: document(index).id,
                            amount: Some(amount),
                            difference,
                        };
                    (item.confidence, item.allocations) =
                        (Some(confidence), Some(allocations.into_iter().map(as_argument).collect()));
                }
                item.reasons = Some(
                    reasons
                        .into_iter()
                        .map(|reason| reconcile_texts::reason_text(reason).to_owned())
                        .chain(obstacle)
                        .collect(),
                );
            }
        }
        item
    }
}

/// Returns why a match could not be booked. It must not be suggested then, because one refused step stops its whole
/// batch.
fn obstacle_to_booking(
    unassigned: &UnassignedTransaction,
    allocations: &[matching::ProposedAllocation],
    candidates: &[Candidate],
) -> Option<String> {
    let request = |allocation: &matching::ProposedAllocation| PaymentRequest {
        document: candidates[allocation.candidate_index].document.clone(),
        amount: Some(allocation.amount),
        difference: allocation.difference,
        earlier_fee: None,
    };
    let requests: Vec<PaymentRequest> = allocations.iter().map(request).collect();
    let funds = TransactionFunds { amount: unassigned.transaction.amount, left: unassigned.unassigned_amount.abs() };
    if let Err((index, problem)) = paying::allocate(Some(funds), &requests) {
        return Some(refusal::allocation(&requests[index], problem).message);
    }
    let lacks_number =
        |request: &PaymentRequest| request.document.status == Status::Draft && request.document.number.is_none();
    let advice = "The draft needs a `number` first, from sevdesk_voucher_update_draft.";
    requests.iter().any(lacks_number).then(|| advice.to_owned())
}

impl SuggestedDocument {
    fn of(document: &Document) -> Self {
        Self {
            kind: document.kind,
            id: document.id,
            number: document.number.clone(),
            contact: document.party.name.clone(),
            open: document.payable_amount(),
            draft: (document.status == Status::Draft).then_some(true),
        }
    }
}
