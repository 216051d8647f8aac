//! What the unassigned transactions have probably paid.

use super::cash_flow::german_vat_in;
use crate::books::matching::{Candidate, Confidence, MatchOutcome, UnassignedTransaction};
use crate::books::{Day, Money};

pub struct ProbablePayment {
    /// The place of the document among the open ones.
    pub(super) index: usize,
    pub(super) amount: Money,
    day: Day,
}

impl ProbablePayment {
    /// There is one outcome for each transaction.
    pub fn all(unassigned: &[UnassignedTransaction], outcomes: &[MatchOutcome], open: &[Candidate]) -> Vec<Self> {
        let mut payments = Vec::new();
        for (line, outcome) in unassigned.iter().zip(outcomes) {
            let MatchOutcome::Matched { confidence, allocations, .. } = outcome else { continue };
            for allocation in allocations.iter().filter(|_| *confidence >= Confidence::Medium) {
                let index = allocation.candidate_index;
                let whole = open[index].document.payable_amount();
                let amount = if allocation.difference.is_some() { whole } else { allocation.amount.abs().min(whole) };
                payments.push(Self { index, amount, day: line.transaction.date });
            }
        }
        payments
    }

    /// On the cash basis this VAT has arisen, although no report counts it until the payment is booked.
    pub fn vat(&self, open: &[Candidate]) -> (Day, Money) {
        (self.day, german_vat_in(&open[self.index].document, self.amount))
    }
}
