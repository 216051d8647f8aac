//! Completes a payment that falls short with the voucher that exists for its fee.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::amounts::Payment;
use super::{Candidate, MatchOutcome, MatchReason, ProposedAllocation, UnassignedTransaction};
use crate::books::names::are_same;
use crate::books::paying::fee::{could_be_entered_for, is_made_for};
use crate::books::{Document, Money};

/// Money received that pays less than is open on its one document.
struct ShortPayment {
    movement: usize,
    document: usize,
    /// The unmatched expense vouchers over the missing amount, the likeliest first.
    vouchers: Vec<usize>,
}

/// The indexes of the vouchers whose booking accounts `add_fee_vouchers` needs to know.
pub fn possible_fee_vouchers(
    movements: &[UnassignedTransaction],
    candidates: &[Candidate],
    verdicts: &[MatchOutcome],
) -> BTreeSet<usize> {
    short_payments(movements, candidates, verdicts).into_iter().flat_map(|short| short.vouchers).collect()
}

/// An equal amount alone proves nothing. The voucher must also be on the account for bank charges, be from the
/// service that paid out, or have been made for this very document.
pub fn add_fee_vouchers(
    movements: &[UnassignedTransaction],
    candidates: &[Candidate],
    verdicts: &mut [MatchOutcome],
    on_bank_charges: &BTreeSet<usize>,
) {
    let mut used = HashSet::new();
    for ShortPayment { movement, document, vouchers } in short_payments(movements, candidates, verdicts) {
        let (sale, payer) = (&candidates[document].document, movements[movement].transaction.name.as_deref());
        let is_from_payer = |own: &Document| are_same(payer, own.party.name.as_deref());
        let is_fee = |place: &usize| {
            let voucher = &candidates[*place].document;
            on_bank_charges.contains(place)
                || is_made_for(voucher, sale)
                || (is_from_payer(voucher) && !is_from_payer(sale))
        };
        let Some(voucher) = vouchers.into_iter().filter(is_fee).find(|place| used.insert(*place)) else { continue };
        if let MatchOutcome::Matched { reasons, allocations, .. } = &mut verdicts[movement] {
            let in_full = |place: usize| ProposedAllocation {
                candidate_index: place,
                amount: candidates[place].document.payable_amount(),
                difference: None,
            };
            *allocations = vec![in_full(voucher), in_full(document)];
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
    movements: &[UnassignedTransaction],
    candidates: &[Candidate],
    verdicts: &[MatchOutcome],
) -> Vec<ShortPayment> {
    let taken: HashSet<usize> =
        verdicts.iter().filter_map(MatchOutcome::claim).flat_map(|(_, places)| places).collect();
    let mut free_by_amount = HashMap::<Money, Vec<usize>>::new();
    for (place, candidate) in candidates.iter().enumerate().filter(|(place, _)| !taken.contains(place)) {
        free_by_amount.entry(candidate.document.payable_amount()).or_default().push(place);
    }

    let mut found = Vec::new();
    for (place, (movement, verdict)) in movements.iter().zip(verdicts).enumerate() {
        let MatchOutcome::Matched { reasons, allocations, .. } = verdict else { continue };
        let [ProposedAllocation { candidate_index: document, amount, .. }] = allocations[..] else { continue };
        let is_short = movement.unassigned_amount > Money::ZERO && reasons.iter().copied().any(is_about_a_shortfall);
        if !is_short || (Payment { movement, candidates }).explains_shortfall() {
            continue;
        }
        let (sale, day) = (&candidates[document].document, movement.transaction.date);
        let missing = sale.payable_amount() - amount;
        let mut vouchers = free_by_amount.get(&missing).cloned().unwrap_or_default();
        vouchers.retain(|place| {
            let voucher = &candidates[*place].document;
            is_made_for(voucher, sale) || could_be_entered_for(voucher, missing, day)
        });
        vouchers.sort_by_key(|place| {
            let voucher = &candidates[*place].document;
            (!is_made_for(voucher, sale), voucher.day.map(|own| own.days_since(day).abs()))
        });
        found.push(ShortPayment { movement: place, document, vouchers });
    }
    found
}
