//! Completes a payment that falls short with the voucher that exists for its fee.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::amounts::AmountFit;
use super::{Candidate, MatchOutcome, MatchReason, ProposedAllocation, UnassignedTransaction};
use crate::books::names::are_same;
use crate::books::paying::fee::{could_be_entered_for, is_made_for};
use crate::books::{Document, Money};

/// Money received that pays less than is open on its one document.
struct ShortPayment {
    transaction_index: usize,
    candidate_index: usize,
    /// The unmatched expense vouchers over the missing amount, the likeliest first.
    vouchers: Vec<usize>,
}

/// The indexes of the vouchers whose booking accounts `add_fee_vouchers` needs to know.
pub fn possible_fee_vouchers(
    transactions: &[UnassignedTransaction],
    candidates: &[Candidate],
    outcomes: &[MatchOutcome],
) -> BTreeSet<usize> {
    short_payments(transactions, candidates, outcomes).into_iter().flat_map(|short| short.vouchers).collect()
}

/// An equal amount alone proves nothing. The voucher must also be on the account for bank charges, be from the
/// service that paid out, or have been made for this very document.
pub fn add_fee_vouchers(
    transactions: &[UnassignedTransaction],
    candidates: &[Candidate],
    outcomes: &mut [MatchOutcome],
    on_bank_charges: &BTreeSet<usize>,
) {
    let mut used = HashSet::new();
    for ShortPayment { transaction_index, candidate_index, vouchers } in
        short_payments(transactions, candidates, outcomes)
    {
        let (sale, payer) =
            (&candidates[candidate_index].document, transactions[transaction_index].transaction.name_for_matching());
        let is_from_payer = |document: &Document| are_same(payer, document.party.name.as_deref());
        let is_fee = |index: &usize| {
            let voucher = &candidates[*index].document;
            on_bank_charges.contains(index)
                || is_made_for(voucher, sale)
                || (is_from_payer(voucher) && !is_from_payer(sale))
        };
        let Some(voucher) = vouchers.into_iter().filter(is_fee).find(|index| used.insert(*index)) else { continue };
        if let MatchOutcome::Matched { reasons, allocations, .. } = &mut outcomes[transaction_index] {
            let in_full = |index: usize| ProposedAllocation {
                candidate_index: index,
                amount: candidates[index].document.payable_amount(),
                difference: None,
            };
            *allocations = vec![in_full(voucher), in_full(candidate_index)];
            reasons.retain(|reason| !is_about_a_shortfall(*reason));
            reasons.push(MatchReason::FeeVoucher);
        }
    }
}

fn is_about_a_shortfall(reason: MatchReason) -> bool {
    matches!(
        reason,
        MatchReason::Fees | MatchReason::Partial | MatchReason::ResemblesSkonto | MatchReason::SkontoTooLate
    )
}

fn short_payments(
    transactions: &[UnassignedTransaction],
    candidates: &[Candidate],
    outcomes: &[MatchOutcome],
) -> Vec<ShortPayment> {
    let matched: HashSet<usize> =
        outcomes.iter().filter_map(MatchOutcome::matched_candidates).flat_map(|(_, indexes)| indexes).collect();
    let mut unmatched_by_amount = HashMap::<Money, Vec<usize>>::new();
    for (index, candidate) in candidates.iter().enumerate().filter(|(index, _)| !matched.contains(index)) {
        unmatched_by_amount.entry(candidate.document.payable_amount()).or_default().push(index);
    }

    let mut found = Vec::new();
    for (index, (unassigned, outcome)) in transactions.iter().zip(outcomes).enumerate() {
        let MatchOutcome::Matched { reasons, allocations, .. } = outcome else { continue };
        let [ProposedAllocation { candidate_index, amount, .. }] = allocations[..] else { continue };
        let is_short = unassigned.unassigned_amount > Money::ZERO && reasons.iter().copied().any(is_about_a_shortfall);
        if !is_short || (AmountFit { unassigned, candidates }).explains_shortfall() {
            continue;
        }
        let (sale, day) = (&candidates[candidate_index].document, unassigned.transaction.date);
        let missing = sale.payable_amount() - amount;
        let mut vouchers = unmatched_by_amount.get(&missing).cloned().unwrap_or_default();
        vouchers.retain(|index| {
            let voucher = &candidates[*index].document;
            is_made_for(voucher, sale) || could_be_entered_for(voucher, missing, day)
        });
        vouchers.sort_by_key(|index| {
            let voucher = &candidates[*index].document;
            (!is_made_for(voucher, sale), voucher.day.map(|dated| dated.days_since(day).abs()))
        });
        found.push(ShortPayment { transaction_index: index, candidate_index, vouchers });
    }
    found
}
