//! What matching says about one transaction, as results show it.

use serde::Serialize;

use super::matches::Matches;
use super::reconcile_texts;
use super::transaction_book::{AllocationArgs, PayableKind};
use crate::books::matching::{self, Candidate, Confidence, MatchOutcome, TransactionCategory, UnassignedTransaction};
use crate::books::paying::{self, PaymentRequest, TransactionFunds};
use crate::books::{Day, Document, DocumentId, DocumentKind, Link, Money, Status, TransactionId, text};
use crate::error::{ErrorKind, Result};
use crate::guard::{tier_off_error, toolset_off_error};
use crate::personal::PersonalText;
use crate::sevdesk::Reader;
use crate::tier::Tier;
use crate::tools::framework::context::Context;
use crate::tools::toolsets::documents::book_payment::fee::fee_account;
use crate::tools::toolsets::documents::book_payment::refusal;
use crate::tools::toolsets::documents::other_tools::FOR_A_PAID_VOUCHER;

const MAX_CANDIDATES: usize = 6;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Suggestion {
    pub transaction_id: TransactionId,
    pub date: Day,
    /// The amount of the transaction that is not assigned to a document yet.
    pub amount: Money,
    pub name: Option<PersonalText>,
    pub purpose: Option<PersonalText>,
    pub confidence: Option<Confidence>,
    pub reasons: Option<Vec<String>>,
    pub allocations: Option<Vec<AllocationArgs>>,
    pub documents: Option<Vec<SuggestedDocument>>,
    pub looks_like: Option<TransactionCategory>,
    /// The other transaction of a returned debit.
    pub paired_with: Option<TransactionId>,
    /// The part of a returned debit that the bank charged for it.
    pub fee: Option<Money>,
    pub next_step: Option<&'static str>,
}

#[derive(Clone, Serialize)]
pub struct SuggestedDocument {
    kind: DocumentKind,
    id: DocumentId,
    number: Option<String>,
    contact: Option<String>,
    open: Money,
    draft: Option<bool>,
    link: Option<Link>,
}

/// Returns why a booking with `difference: "fees"` would be refused although other bookings go through.
pub async fn obstacle_to_fee_vouchers(
    context: &Context,
    sevdesk: &Reader,
    matches: &Matches,
) -> Result<Option<String>> {
    if !matches.outcomes.iter().any(MatchOutcome::needs_a_new_fee_voucher) {
        return Ok(None);
    }
    let (settings, permissions, what) =
        (&context.services.settings, &context.permissions, "Making the voucher for the fee");
    if permissions.includes(Tier::Commit) {
        for tool in FOR_A_PAID_VOUCHER {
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
    pub fn of(
        unassigned: &UnassignedTransaction,
        outcome: &MatchOutcome,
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
            looks_like: outcome.category(),
            paired_with: None,
            fee: None,
            next_step: outcome.category().map(reconcile_texts::next_step),
        };
        let document = |index: usize| &candidates[index].document;
        match outcome.clone() {
            MatchOutcome::Undocumented(_) => {}
            MatchOutcome::Returned(pair) => {
                (item.paired_with, item.fee) = (Some(pair.other_than(transaction.id).id), Some(pair.fee()));
                item.fee.take_if(|fee| fee.is_zero() || pair.original.id == transaction.id);
            }
            MatchOutcome::Undecided { reason, candidate_indexes } => {
                item.reasons = Some(vec![reconcile_texts::reason_text(reason).to_owned()]);
                item.documents = Some(
                    candidate_indexes
                        .into_iter()
                        .take(MAX_CANDIDATES)
                        .map(|index| SuggestedDocument::with_link(document(index)))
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
    /// Whoever has to choose among documents may need to look at them. For a match, a link costs more than it is used.
    fn with_link(document: &Document) -> Self {
        Self { link: Link::to_document(document), ..Self::of(document) }
    }

    fn of(document: &Document) -> Self {
        Self {
            kind: document.kind,
            id: document.id,
            number: document.number.clone(),
            contact: document.party.name.clone(),
            open: document.payable_amount(),
            draft: (document.status == Status::Draft).then_some(true),
            link: None,
        }
    }
}
