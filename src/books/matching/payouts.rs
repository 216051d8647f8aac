//! Matches the payout of a payment service, which pays several customers' invoices and keeps a fee.

use super::matcher::{Matcher, match_if_unique, matched};
use super::numbers::Mention;
use super::{Confidence, MatchOutcome, MatchReason, ProposedAllocation};
use crate::books::paying::fee::could_be_entered_for;
use crate::books::paying::{MAX_WRITE_OFF_PERCENT, claim_total};
use crate::books::{DocumentKind, Money, ShortfallReason};

/// No service keeps more. A larger gap is a refund, a reserve or a missing sale.
const MAX_FEE_PERCENT: u8 = 10;
/// A service pays out within days, but its customers may have paid an invoice that was weeks old.
const MAX_INVOICE_AGE_DAYS: i32 = 45;
/// With more invoices than this, some of them add up by chance.
const MAX_INVOICES_TO_COMBINE: usize = 12;

impl Matcher<'_> {
    fn whole(&self, index: usize) -> ProposedAllocation {
        ProposedAllocation {
            candidate_index: index,
            amount: self.fit.document(index).payable_amount(),
            difference: None,
        }
    }

    fn total_of(&self, indexes: &[usize]) -> Money {
        indexes.iter().map(|index| self.fit.document(*index).payable_amount()).sum()
    }

    /// The service's own unpaid vouchers.
    fn fee_vouchers(&self, fee: impl Fn(usize) -> Money) -> impl Iterator<Item = usize> {
        let day = self.fit.unassigned.transaction.date;
        let offsets = self.clues.offsets.iter().copied().filter(|index| !self.is_matched[*index]);
        offsets.filter(move |index| could_be_entered_for(self.fit.document(*index), fee(*index), day))
    }

    /// The purpose names the invoices, and the payout lacks no more of them than a fee can be.
    pub fn as_payout_by_number(&self) -> Option<MatchOutcome> {
        let invoices = self.named(|_, mention| mention == Mention::Labelled);
        let fee = self.total_of(&invoices) - self.fit.amount();
        if fee <= Money::ZERO || fee > self.total_of(&invoices).percent(MAX_FEE_PERCENT.into()) {
            return None;
        }
        let mut allocations: Vec<_> = invoices.iter().map(|index| self.whole(*index)).collect();
        let reason = match self.fee_vouchers(|_| fee).next() {
            Some(voucher) => {
                allocations.insert(0, self.whole(voucher));
                MatchReason::FeeVoucher
            }
            None => {
                // One voucher takes the whole fee, and it is entered beside the largest invoice.
                let largest = allocations.iter_mut().max_by_key(|allocation| allocation.amount)?;
                if fee > claim_total(self.fit.document(largest.candidate_index)).percent(MAX_WRITE_OFF_PERCENT.into()) {
                    return None;
                }
                (largest.amount, largest.difference) = (largest.amount - fee, Some(ShortfallReason::Fees));
                MatchReason::Fees
            }
        };
        Some(matched(Confidence::Medium, &[MatchReason::Number, MatchReason::Payout, reason], allocations))
    }

    /// The purpose names nothing, but some recent invoices less the service's voucher come to the payout.
    pub fn as_payout_by_amount(&self) -> Option<MatchOutcome> {
        let is_recent_invoice = |index: &usize| {
            self.fit.document(*index).kind == DocumentKind::Invoice
                && !self.is_matched[*index]
                && (0..=MAX_INVOICE_AGE_DAYS).contains(&self.days_after_document(*index))
        };
        let mut ways = Vec::new();
        for voucher in self.fee_vouchers(|index| self.total_of(&[index])) {
            let total = self.fit.amount() + self.total_of(&[voucher]);
            let mut invoices: Vec<usize> = (0..self.fit.candidates.len()).filter(is_recent_invoice).collect();
            invoices.retain(|index| self.total_of(&[*index]) <= total);
            if invoices.len() > MAX_INVOICES_TO_COMBINE {
                return None;
            }
            for choice in 1..1_usize << invoices.len() {
                let chosen = invoices.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1);
                let chosen: Vec<usize> = chosen.map(|(_, index)| *index).collect();
                if self.total_of(&chosen) == total {
                    ways.push([voucher].into_iter().chain(chosen).map(|index| self.whole(index)).collect());
                }
            }
        }
        match_if_unique(ways, Confidence::Low, &[MatchReason::NoNumber, MatchReason::Payout, MatchReason::FeeVoucher])
    }
}
