//! What matching proposes for one transaction, and why.

use serde::Serialize;

use super::{ReturnedDebit, TransactionCategory};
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
    SkontoNotAgreed,
    SkontoTooLate,
    ResemblesSkonto,
    Fees,
    FeeVoucher,
    ExchangeRate,
    Partial,
    Overpaid,
    EqualCandidates,
    DoesNotAddUp,
    AmountFitsOtherDocument,
    Offset,
    FitsSeveralTransactions,
    AlreadyMatched,
    MadeForIt,
    Payout,
    MayBeReturned,
    MentionsAReturn,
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
    Matched {
        confidence: Confidence,
        reasons: Vec<MatchReason>,
        allocations: Vec<ProposedAllocation>,
    },
    Undecided {
        reason: MatchReason,
        candidate_indexes: Vec<usize>,
    },
    /// The transaction is one of these two.
    Returned(Box<ReturnedDebit>),
    Undocumented(TransactionCategory),
}

impl MatchOutcome {
    pub fn needs_a_new_fee_voucher(&self) -> bool {
        matches!(self, Self::Matched { reasons, .. } if reasons.contains(&MatchReason::Fees))
    }

    /// What the transaction seems to be, if it pays no document.
    pub fn category(&self) -> Option<TransactionCategory> {
        match self {
            Self::Undocumented(category) => Some(*category),
            Self::Returned(_) => Some(TransactionCategory::ReturnedDebit),
            Self::Matched { .. } | Self::Undecided { .. } => None,
        }
    }

    /// The documents that the transaction pays, or may pay.
    pub fn candidate_indexes(&self) -> Vec<usize> {
        match self {
            Self::Undecided { candidate_indexes, .. } => candidate_indexes.clone(),
            _ => self.matched_candidates().map(|(_, indexes)| indexes).unwrap_or_default(),
        }
    }

    /// Whether it would matter what Skonto the document grants.
    pub fn depends_on_skonto(&self) -> bool {
        use MatchReason::{ExchangeRate, Partial, ResemblesSkonto, Skonto, SkontoTooLate};
        let is_short =
            |reason: &MatchReason| matches!(reason, Skonto | SkontoTooLate | ResemblesSkonto | Partial | ExchangeRate);
        matches!(self, Self::Matched { reasons, .. } if reasons.iter().any(is_short))
    }

    /// The confidence of a match, and the candidates that it takes.
    pub(super) fn matched_candidates(&self) -> Option<(Confidence, Vec<usize>)> {
        let Self::Matched { confidence, allocations, .. } = self else { return None };
        Some((*confidence, allocations.iter().map(|allocation| allocation.candidate_index).collect()))
    }
}
