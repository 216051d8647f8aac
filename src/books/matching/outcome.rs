//! What matching proposes for one transaction, and why.

use serde::Serialize;

use super::TransactionCategory;
use crate::books::{Money, ShortfallReason};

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
    pub(super) fn matched_candidates(&self) -> Option<(Confidence, Vec<usize>)> {
        let Self::Matched { confidence, allocations, .. } = self else { return None };
        Some((*confidence, allocations.iter().map(|allocation| allocation.candidate_index).collect()))
    }
}
