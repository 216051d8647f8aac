//! Runs the three passes over all transactions, and decides who gets a document that several of them fit.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::amounts::AmountFit;
use super::index::CandidateIndex;
use super::matcher::Matcher;
use super::{Candidate, MatchOutcome, MatchReason, OwnCompany, TransactionCategory, UnassignedTransaction};

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Number,
    Party,
    Amount,
}

/// Returns one outcome for each transaction, in the same order. No document is allocated twice.
pub fn reconcile(
    transactions: &[UnassignedTransaction],
    candidates: &[Candidate],
    own_company: &OwnCompany,
) -> Vec<MatchOutcome> {
    let lookup = CandidateIndex::of(candidates);
    let clues: Vec<_> = transactions.iter().map(|unassigned| lookup.clues(unassigned)).collect();
    let categories: Vec<_> =
        transactions.iter().map(|unassigned| own_company.category_of(&unassigned.transaction)).collect();
    let own_transfer = |unassigned: &UnassignedTransaction| {
        let is_own_transfer = own_company.is_other_side_of(&unassigned.transaction);
        is_own_transfer.then_some(MatchOutcome::Undocumented(TransactionCategory::OwnTransfer))
    };
    let mut outcomes: Vec<Option<MatchOutcome>> = transactions.iter().map(own_transfer).collect();
    let mut is_matched = vec![false; candidates.len()];

    for pass in [Pass::Number, Pass::Party, Pass::Amount] {
        let propose = |index: usize| {
            let matcher = Matcher {
                fit: AmountFit { unassigned: &transactions[index], candidates },
                clues: &clues[index],
                is_matched: &is_matched,
            };
            let outcome = match pass {
                Pass::Number => matcher.by_number(),
                Pass::Party => matcher.by_party(),
                Pass::Amount if categories[index].may_match_by_amount() => matcher.by_amount(),
                Pass::Amount => None,
            };
            Some((index, outcome?))
        };
        let mut proposals: Vec<_> =
            (0..transactions.len()).filter(|index| outcomes[*index].is_none()).filter_map(propose).collect();
        // Of two payments that cite one invoice, the earlier paid it.
        proposals.sort_by_cached_key(|(index, outcome)| {
            let transaction = &transactions[*index].transaction;
            (Reverse(outcome.matched_candidates().map(|(confidence, _)| confidence)), transaction.date, transaction.id)
        });
        // Without a number, nothing says which of two equally good transactions paid a document, so neither gets it.
        let mut match_counts = HashMap::<_, usize>::new();
        for (confidence, candidate_indexes) in proposals.iter().filter_map(|(_, outcome)| outcome.matched_candidates())
        {
            for candidate in candidate_indexes {
                *match_counts.entry((confidence, candidate)).or_default() += 1;
            }
        }
        for (index, outcome) in proposals {
            outcomes[index] = Some(match outcome.matched_candidates() {
                Some((_, candidate_indexes)) if candidate_indexes.iter().any(|candidate| is_matched[*candidate]) => {
                    MatchOutcome::Undecided { reason: MatchReason::AlreadyMatched, candidate_indexes }
                }
                Some((confidence, candidate_indexes))
                    if pass != Pass::Number
                        && candidate_indexes.iter().any(|candidate| match_counts[&(confidence, *candidate)] > 1) =>
                {
                    MatchOutcome::Undecided { reason: MatchReason::FitsSeveralTransactions, candidate_indexes }
                }
                Some((_, candidate_indexes)) => {
                    for candidate in candidate_indexes {
                        is_matched[candidate] = true;
                    }
                    outcome
                }
                None => outcome,
            });
        }
    }
    let undocumented = |index: usize| {
        let is_remainder = transactions[index].unassigned_amount != transactions[index].transaction.amount;
        let is_surplus =
            is_remainder || (categories[index] == TransactionCategory::Income && clues[index].cites_a_number);
        MatchOutcome::Undocumented(if is_surplus { TransactionCategory::Surplus } else { categories[index] })
    };
    outcomes.into_iter().enumerate().map(|(index, outcome)| outcome.unwrap_or_else(|| undocumented(index))).collect()
}
