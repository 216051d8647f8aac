//! Runs the three passes over all transactions, and decides who gets a document that several of them fit.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::amounts::Payment;
use super::index::Index;
use super::matcher::Judge;
use super::{Candidate, MatchOutcome, MatchReason, OwnCompany, TransactionCategory, UnassignedTransaction};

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
