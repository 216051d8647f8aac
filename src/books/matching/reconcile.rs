//! Runs the three passes over all transactions, and decides who gets a document that several of them fit.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::amounts::AmountFit;
use super::index::CandidateIndex;
use super::matcher::{Matcher, matched};
use super::{
    Candidate, Confidence, MatchOutcome, MatchReason, OwnCompany, TransactionCategory, UnassignedTransaction, returns,
};
use crate::books::Transaction;
use crate::books::voucher::own_number;

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Number,
    Party,
    Amount,
}

/// Returns one outcome for each transaction, in the same order. No document is allocated twice. `settled` holds booked
/// transactions, among which are the other halves of returned debits.
pub fn reconcile(
    transactions: &[UnassignedTransaction],
    settled: &[Transaction],
    candidates: &[Candidate],
    own_company: &OwnCompany,
) -> Vec<MatchOutcome> {
    let lookup = CandidateIndex::of(candidates);
    let clues: Vec<_> = transactions.iter().map(|unassigned| lookup.clues(unassigned)).collect();
    let categories: Vec<_> =
        transactions.iter().map(|unassigned| own_company.category_of(&unassigned.transaction)).collect();
    let returns = returns::find(transactions.iter().map(|unassigned| &unassigned.transaction).chain(settled).collect());
    let (mut own_vouchers, mut is_matched) = (HashMap::<_, Vec<usize>>::new(), vec![false; candidates.len()]);
    for (index, candidate) in candidates.iter().enumerate() {
        // A voucher that was made for one transaction is paid by no other.
        if let Some(transaction) = own_number::transaction_of(&candidate.document) {
            own_vouchers.entry(transaction).or_default().push(index);
            is_matched[index] = true;
        }
    }
    let before_any_pass = |unassigned: &UnassignedTransaction| {
        let transaction = &unassigned.transaction;
        let made_for_it = own_vouchers.get(&transaction.id);
        if let Some(allocations) = made_for_it.and_then(|own| AmountFit { unassigned, candidates }.in_full(own)) {
            return Some(matched(Confidence::High, &[MatchReason::MadeForIt], allocations));
        }
        if own_company.is_other_side_of(transaction) {
            return Some(MatchOutcome::Undocumented(TransactionCategory::OwnTransfer));
        }
        returns.pairs.get(&transaction.id).map(|pair| MatchOutcome::Returned(Box::new(pair.clone())))
    };
    let mut outcomes: Vec<Option<MatchOutcome>> = transactions.iter().map(before_any_pass).collect();

    for pass in [Pass::Number, Pass::Party, Pass::Amount] {
        let propose = |index: usize| {
            let matcher = Matcher {
                fit: AmountFit { unassigned: &transactions[index], candidates },
                clues: &clues[index],
                is_matched: &is_matched,
            };
            let is_payout = categories[index] == TransactionCategory::Payout;
            let outcome = match pass {
                Pass::Number if is_payout => matcher.as_payout_by_number().or_else(|| matcher.by_number()),
                Pass::Amount if is_payout => matcher.as_payout_by_amount().or_else(|| matcher.by_amount()),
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
    let finished = |(index, outcome): (usize, Option<MatchOutcome>)| {
        let unassigned = &transactions[index];
        let outcome = outcome.unwrap_or_else(|| {
            MatchOutcome::Undocumented(categories[index].without_a_match(unassigned, clues[index].cites_a_number))
        });
        with_doubts(outcome, &unassigned.transaction, returns.doubtful.contains(&unassigned.transaction.id))
    };
    outcomes.into_iter().enumerate().map(finished).collect()
}

/// Nothing is sure about a transaction that may be one half of a returned debit.
fn with_doubts(outcome: MatchOutcome, transaction: &Transaction, may_be_returned: bool) -> MatchOutcome {
    match outcome {
        MatchOutcome::Matched { ref reasons, .. } if reasons.contains(&MatchReason::MadeForIt) => outcome,
        MatchOutcome::Returned(_) => outcome,
        _ if may_be_returned => MatchOutcome::Undecided {
            reason: MatchReason::MayBeReturned,
            candidate_indexes: outcome.candidate_indexes(),
        },
        MatchOutcome::Matched { confidence, reasons, allocations } if returns::is_worded_as_return(transaction) => {
            let reasons = [&reasons[..], &[MatchReason::MentionsAReturn]].concat();
            matched(confidence.min(Confidence::Medium), &reasons, allocations)
        }
        _ => outcome,
    }
}
