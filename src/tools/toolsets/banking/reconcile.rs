//! Suggestions for the transactions that belong to no document yet.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::book::{AllocationArgs, PayableKind};
use super::states::owner;
use crate::books::matching::{
    self, Candidate, Confidence, MatchOutcome, MatchReason, TransactionCategory, UnassignedTransaction,
};
use crate::books::paying::{self, PaymentRequest, TransactionFunds, fee};
use crate::books::{BankAccountId, Day, Document, DocumentId, DocumentKind, Money, Status, TransactionId, text};
use crate::error::{ErrorKind, Result};
use crate::guard;
use crate::sevdesk::{DocumentQuery, Reader};
use crate::tier::Tier;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::values::PeriodArgs;
use crate::tools::toolsets::documents::book_payment::{TOOLS_FOR_A_FEE_VOUCHER, fee_account, refusal};

const MOST_CANDIDATES: usize = 6;
/// Of a result that shows all three lists.
const BYTES_FOR_MATCHES: usize = 20_000;
const BYTES_FOR_EACH_OTHER: usize = 7_500;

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
    /// What is unassigned.
    amount: Money,
    name: Option<String>,
    purpose: Option<String>,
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
    let (period, sevdesk) = (args.period.resolve()?, context.sevdesk().await?);
    if let Some(id) = args.check_account_id {
        sevdesk.bank_account(id).await?;
    }
    let mut gaps = Vec::new();
    let (movements, candidates, owner) =
        tokio::try_join!(sevdesk.unassigned_transactions(), candidates(&sevdesk, &mut gaps), owner(&sevdesk))?;
    let movements = movements.retain(|movement| !movement.transaction.enshrined).collect_gaps(&mut gaps);
    // All are matched, since a payment outside the period can be the better claim to a document.
    let mut verdicts = matching::reconcile(&movements, &candidates, &owner);
    let possible_fees = matching::possible_fee_vouchers(&movements, &candidates, &verdicts);
    let on_bank_charges = on_bank_charges(&sevdesk, &candidates, possible_fees).await?;
    matching::add_fee_vouchers(&movements, &candidates, &mut verdicts, &on_bank_charges);
    let mut fee_obstacle = None;
    if verdicts.iter().any(MatchOutcome::needs_a_new_fee_voucher) {
        fee_obstacle = obstacle_to_fee_vouchers(&context, &sevdesk).await?;
    }
    let mut judged: Vec<_> = movements.iter().zip(verdicts).collect();
    judged.retain(|(UnassignedTransaction { transaction, .. }, _)| {
        period.contains(Some(transaction.date))
            && args.check_account_id.is_none_or(|id| id == transaction.check_account_id)
    });
    let item = |(movement, verdict)| Suggestion::of(movement, verdict, &candidates, fee_obstacle.as_deref());
    let mut items: Vec<Suggestion> = judged.into_iter().map(item).collect();
    items.sort_by_key(|item| (Reverse(item.confidence), item.date, item.transaction_id));
    let (matches, others): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| item.allocations.is_some());
    let (without_document, undecided): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|item| item.looks_like.is_some());

    let (undecided_total, without_document_total) = (undecided.len(), without_document.len());
    let beside = |items| {
        Some(args.paging.page_within(BYTES_FOR_EACH_OTHER, items, Vec::new()).items).filter(|_| args.paging.is_first())
    };
    let (page, undecided, without_document) = match args.only {
        Some(OnlyList::Undecided) => (args.paging.page(undecided, gaps), None, None),
        Some(OnlyList::WithoutDocument) => (args.paging.page(without_document, gaps), None, None),
        None => {
            (args.paging.page_within(BYTES_FOR_MATCHES, matches, gaps), beside(undecided), beside(without_document))
        }
    };
    Ok(Suggestions { page, currency: "EUR", undecided_total, undecided, without_document_total, without_document })
}

pub async fn candidates(sevdesk: &Reader, gaps: &mut Vec<String>) -> Result<Vec<Candidate>> {
    let unpaid = DocumentQuery::unpaid();
    let with_drafts =
        DocumentQuery { statuses: [&unpaid.statuses[..], &[Status::Draft]].concat(), ..DocumentQuery::default() };
    let (invoices, credit_notes, vouchers, contacts) = tokio::try_join!(
        sevdesk.documents(DocumentKind::Invoice, &unpaid),
        sevdesk.documents(DocumentKind::CreditNote, &unpaid),
        sevdesk.documents(DocumentKind::Voucher, &with_drafts),
        sevdesk.contacts(),
    )?;
    let ibans: HashMap<_, _> =
        contacts.rows.into_iter().filter_map(|contact| Some((contact.id, contact.iban?))).collect();
    let documents = [invoices, credit_notes, vouchers].into_iter().flat_map(|listing| listing.collect_gaps(gaps));
    let with_iban =
        |document: Document| Candidate { iban: document.party.id.and_then(|id| ibans.get(&id).cloned()), document };
    Ok(documents.filter(|document| document.payable_amount() > Money::ZERO).map(with_iban).collect())
}

async fn on_bank_charges(
    sevdesk: &Reader,
    candidates: &[Candidate],
    places: BTreeSet<usize>,
) -> Result<BTreeSet<usize>> {
    let mut found = BTreeSet::new();
    for place in places {
        let positions =
            sevdesk.positions(DocumentKind::Voucher, candidates[place].document.id).await?.require_complete()?;
        if fee::is_on_bank_charges(&positions) {
            found.insert(place);
        }
    }
    Ok(found)
}

/// Why `difference: "fees"` would be refused where other bookings go through.
async fn obstacle_to_fee_vouchers(context: &Context, sevdesk: &Reader) -> Result<Option<String>> {
    let (settings, offer, what) = (&context.services.settings, &context.offer, "Making the voucher for the fee");
    if offer.includes(Tier::Commit) {
        for tool in TOOLS_FOR_A_FEE_VOUCHER {
            if !settings.toolsets.contains(&tool.toolset) {
                return Ok(Some(guard::toolset_off_error(settings, tool.toolset, what).message));
            }
            if !offer.includes(tool.tier) {
                return Ok(Some(guard::tier_off_error(settings, tool.tier, what).message));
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
        movement: &UnassignedTransaction,
        verdict: MatchOutcome,
        candidates: &[Candidate],
        fee_obstacle: Option<&str>,
    ) -> Self {
        let UnassignedTransaction { transaction, unassigned_amount: rest } = movement;
        let fee_obstacle = if verdict.needs_a_new_fee_voucher() { fee_obstacle.map(str::to_owned) } else { None };
        let mut item = Self {
            transaction_id: transaction.id,
            date: transaction.date,
            amount: *rest,
            name: transaction.name.clone(),
            purpose: transaction.purpose.as_deref().map(|purpose| text::truncate(purpose, 200)),
            confidence: None,
            reasons: None,
            allocations: None,
            documents: None,
            looks_like: None,
            next_step: None,
        };
        let document = |place: usize| &candidates[place].document;
        match verdict {
            MatchOutcome::Undocumented(nature) => {
                (item.looks_like, item.next_step) = (Some(nature), Some(next_step(nature)))
            }
            MatchOutcome::Undecided { reason, candidate_indexes: documents } => {
                item.reasons = Some(vec![wording(reason).to_owned()]);
                item.documents = Some(
                    documents
                        .into_iter()
                        .take(MOST_CANDIDATES)
                        .map(|place| SuggestedDocument::of(document(place)))
                        .collect(),
                );
            }
            MatchOutcome::Matched { confidence, reasons, allocations } => {
                let obstacle = obstacle(movement, &allocations, candidates).or(fee_obstacle);
                item.documents = Some(
                    allocations
                        .iter()
                        .map(|allocation| SuggestedDocument::of(document(allocation.candidate_index)))
                        .collect(),
                );
                if obstacle.is_none() {
                    let as_argument =
                        |matching::ProposedAllocation { candidate_index: place, amount, difference }| AllocationArgs {
                            kind: PayableKind::of(document(place).kind),
                            id: document(place).id,
                            amount: Some(amount),
                            difference,
                        };
                    (item.confidence, item.allocations) =
                        (Some(confidence), Some(allocations.into_iter().map(as_argument).collect()));
                }
                item.reasons =
                    Some(reasons.into_iter().map(|reason| wording(reason).to_owned()).chain(obstacle).collect());
            }
        }
        item
    }
}

/// One step that cannot be booked would stop its whole batch.
fn obstacle(
    movement: &UnassignedTransaction,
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
    let funds = TransactionFunds { amount: movement.transaction.amount, left: movement.unassigned_amount.abs() };
    if let Err((place, problem)) = paying::allocate(Some(funds), &requests) {
        return Some(refusal::allocation(&requests[place], problem).message);
    }
    let lacks_number = |own: &PaymentRequest| own.document.status == Status::Draft && own.document.number.is_none();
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

fn wording(reason: MatchReason) -> &'static str {
    match reason {
        MatchReason::Number => "number in the purpose",
        MatchReason::NoNumber => "no number in the purpose",
        MatchReason::OtherNumber => "the purpose cites another number, which is mistyped or settled already",
        MatchReason::Name => "name fits",
        MatchReason::Iban => "IBAN fits",
        MatchReason::OtherName => "name does not fit",
        MatchReason::Amount => "amount fits",
        MatchReason::Skonto => "amount fits, less Skonto",
        MatchReason::SkontoTooLate => "Skonto was taken after its term, so the rest stays open",
        MatchReason::ResemblesSkonto => {
            "short by about a Skonto that was not agreed or is miscalculated, so the rest stays open; ask the user"
        }
        MatchReason::Fees => {
            "slightly short, taken as a withheld fee: the invoice is paid in full and the fee gets its own voucher; \
             drop `difference` to leave the rest open"
        }
        MatchReason::FeeVoucher => "short by exactly this fee voucher, which is netted",
        MatchReason::Partial => "partial payment",
        MatchReason::Overpaid => "more than is open, so the rest stays unassigned",
        MatchReason::EqualCandidates => "Several documents fit equally well. Ask the user.",
        MatchReason::DoesNotAddUp => "It cites these documents, and they do not add up to it. Ask the user.",
        MatchReason::AmountFitsOtherDocument => {
            "It cites one document and has the amount of another: a partial payment, or a mistyped number. Ask the \
             user."
        }
        MatchReason::Offset => {
            "What it lacks holds this party's open credit note, which is neither Skonto nor a fee. The user must \
             offset them in sevDesk."
        }
        MatchReason::FitsSeveralTransactions => "Another transaction fits this document equally well. Ask the user.",
        MatchReason::AlreadyMatched => {
            "Another transaction is matched to this document. Book that one and look again: this is an instalment, or \
             a second payment."
        }
    }
}

fn next_step(nature: TransactionCategory) -> &'static str {
    match nature {
        TransactionCategory::OwnTransfer => {
            "No voucher. The user links both sides in sevDesk, under Bank, as a transfer (Umbuchung); the API cannot."
        }
        TransactionCategory::Tax => {
            "The API offers no accounts for tax payments, so the user enters the voucher in sevDesk. Then book this on \
             it."
        }
        TransactionCategory::Wages => {
            "Create a voucher from the payroll at 0 % on the wages or social security account, and book this on it."
        }
        TransactionCategory::Fees => {
            "If it is the bank's own fee, create a voucher at 0 % on the account Nebenkosten des Geldverkehrs, and \
             book this on it."
        }
        TransactionCategory::Surplus => {
            "Likely paid twice or too much, or the return of such money, and then no revenue or cost. Look up the \
             document that it cites and ask the user, who pays it back or offsets it in sevDesk."
        }
        TransactionCategory::Expense => {
            "Unless its bill was paid already, ask the user for the receipt and create a voucher from it."
        }
        TransactionCategory::Income => "Ask the user what it is for: it needs an invoice or a revenue voucher.",
    }
}
