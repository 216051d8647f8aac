//! Matches bank transactions to open documents.
//!
//! There are three passes, each with weaker evidence than the one before: the document's number, its party, and its
//! amount. A document that is matched in one pass is not available to the next.

mod amounts;
mod fee_vouchers;
mod index;
mod judge;
mod numbers;
mod undocumented;

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use super::{Document, Money, ShortfallReason, Transaction};
use amounts::Payment;
pub use fee_vouchers::{add_fee_vouchers, possible_fee_vouchers};
use index::Index;
use judge::Judge;
pub use undocumented::{OwnCompany, TransactionCategory};

/// An open document that a transaction may pay.
pub struct Candidate {
    pub document: Document,
    /// The IBAN of the document's contact.
    pub iban: Option<String>,
}

pub struct UnassignedTransaction {
    pub transaction: Transaction,
    /// It has the sign of the transaction.
    pub unassigned_amount: Money,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    Low,
    Medium,
    High,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MatchReason {
    Number,
    NoNumber,
    OtherNumber,
    Name,
    Iban,
    OtherName,
    Amount,
    Skonto,
    SkontoTooLate,
    ResemblesSkonto,
    Fees,
    FeeVoucher,
    Partial,
    Overpaid,
    EqualCandidates,
    DoesNotAddUp,
    AmountFitsOtherDocument,
    Offset,
    FitsSeveralTransactions,
    AlreadyMatched,
}

#[derive(Debug, Clone)]
pub struct ProposedAllocation {
    /// An index into the list of candidates.
    pub candidate_index: usize,
    pub amount: Money,
    pub difference: Option<ShortfallReason>,
}

#[derive(Debug, Clone)]
pub enum MatchOutcome {
    Matched { confidence: Confidence, reasons: Vec<MatchReason>, allocations: Vec<ProposedAllocation> },
    Undecided { reason: MatchReason, candidate_indexes: Vec<usize> },
    Undocumented(TransactionCategory),
}

impl MatchOutcome {
    pub fn needs_a_new_fee_voucher(&self) -> bool {
        matches!(self, Self::Matched { reasons, .. } if reasons.contains(&MatchReason::Fees))
    }

    /// The confidence of a match, and the candidates that it takes.
    pub(super) fn claim(&self) -> Option<(Confidence, Vec<usize>)> {
        let Self::Matched { confidence, allocations, .. } = self else { return None };
        Some((*confidence, allocations.iter().map(|allocation| allocation.candidate_index).collect()))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Round {
    Number,
    Party,
    Amount,
}

/// Returns one outcome for each transaction, in the same order. No document is allocated twice.
pub fn reconcile(
    movements: &[UnassignedTransaction],
    candidates: &[Candidate],
    owner: &OwnCompany,
) -> Vec<MatchOutcome> {
    let index = Index::of(candidates);
    let clues: Vec<_> = movements.iter().map(|movement| index.clues(movement)).collect();
    let natures: Vec<_> = movements.iter().map(|movement| owner.nature_of(&movement.transaction)).collect();
    let own_transfer = |movement: &UnassignedTransaction| {
        owner
            .is_other_side_of(&movement.transaction)
            .then_some(MatchOutcome::Undocumented(TransactionCategory::OwnTransfer))
    };
    let mut verdicts: Vec<Option<MatchOutcome>> = movements.iter().map(own_transfer).collect();
    let mut taken = vec![false; candidates.len()];

    for round in [Round::Number, Round::Party, Round::Amount] {
        let propose = |place: usize| {
            let judge = Judge {
                payment: Payment { movement: &movements[place], candidates },
                clues: &clues[place],
                taken: &taken,
            };
            let verdict = match round {
                Round::Number => judge.by_number(),
                Round::Party => judge.by_party(),
                Round::Amount if natures[place].may_match_by_amount() => judge.by_amount(),
                Round::Amount => None,
            };
            Some((place, verdict?))
        };
        let mut proposals: Vec<_> =
            (0..movements.len()).filter(|place| verdicts[*place].is_none()).filter_map(propose).collect();
        // Of two payments that cite one invoice, the earlier paid it.
        proposals.sort_by_cached_key(|(place, verdict)| {
            let transaction = &movements[*place].transaction;
            (Reverse(verdict.claim().map(|(confidence, _)| confidence)), transaction.date, transaction.id)
        });
        let mut claimants = HashMap::<_, usize>::new();
        for (confidence, documents) in proposals.iter().filter_map(|(_, verdict)| verdict.claim()) {
            for document in documents {
                *claimants.entry((confidence, document)).or_default() += 1;
            }
        }
        for (place, verdict) in proposals {
            verdicts[place] = Some(match verdict.claim() {
                Some((_, documents)) if documents.iter().any(|document| taken[*document]) => {
                    MatchOutcome::Undecided { reason: MatchReason::AlreadyMatched, candidate_indexes: documents }
                }
                Some((confidence, documents))
                    if round != Round::Number
                        && documents.iter().any(|document| claimants[&(confidence, *document)] > 1) =>
                {
                    MatchOutcome::Undecided {
                        reason: MatchReason::FitsSeveralTransactions,
                        candidate_indexes: documents,
                    }
                }
                Some((_, documents)) => {
                    for document in documents {
                        taken[document] = true;
                    }
                    verdict
                }
                None => verdict,
            });
        }
    }
    let undocumented = |place: usize| {
        let is_remainder = movements[place].unassigned_amount != movements[place].transaction.amount;
        let is_surplus = is_remainder || (natures[place] == TransactionCategory::Income && clues[place].cites_a_number);
        MatchOutcome::Undocumented(if is_surplus { TransactionCategory::Surplus } else { natures[place] })
    };
    verdicts.into_iter().enumerate().map(|(place, verdict)| verdict.unwrap_or_else(|| undocumented(place))).collect()
}
