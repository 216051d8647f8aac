//! Groups unpaid amounts by how late they are, and finds those that have probably been paid already.

use std::collections::HashMap;

use serde::Serialize;

use super::matching::{Candidate, Confidence, MatchOutcome, UnassignedTransaction};
use super::{DocumentId, DocumentKind, Money, TransactionId};

/// For each open document, the unassigned transaction that has probably paid it.
pub type ProbablePayments = HashMap<(DocumentKind, DocumentId), TransactionId>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Bucket {
    #[serde(rename = "not_due")]
    NotDue,
    #[serde(rename = "1-30")]
    UpTo30,
    #[serde(rename = "31-60")]
    UpTo60,
    #[serde(rename = "61-90")]
    UpTo90,
    #[serde(rename = "over_90")]
    Over90,
}

impl Bucket {
    const ALL: [Self; 5] = [Self::NotDue, Self::UpTo30, Self::UpTo60, Self::UpTo90, Self::Over90];

    pub fn of(days_late: i32) -> Self {
        match days_late {
            ..=0 => Self::NotDue,
            1..=30 => Self::UpTo30,
            31..=60 => Self::UpTo60,
            61..=90 => Self::UpTo90,
            _ => Self::Over90,
        }
    }
}

#[derive(Debug, PartialEq, Serialize)]
pub struct BucketTotal {
    pub bucket: Bucket,
    pub count: usize,
    pub total: Money,
}

/// Returns every bucket in order, including the empty ones.
pub fn totals(amounts: &[(Bucket, Money)]) -> Vec<BucketTotal> {
    let total_of = |bucket| {
        let in_bucket = amounts.iter().filter(|(other, _)| *other == bucket);
        BucketTotal { bucket, count: in_bucket.clone().count(), total: in_bucket.map(|(_, amount)| *amount).sum() }
    };
    Bucket::ALL.into_iter().map(total_of).collect()
}

/// The open documents that an unassigned transaction has probably paid, in whole or in part.
pub fn probable_payments(
    transactions: &[UnassignedTransaction],
    candidates: &[Candidate],
    outcomes: &[MatchOutcome],
) -> ProbablePayments {
    let mut payments = HashMap::new();
    for (unassigned, outcome) in transactions.iter().zip(outcomes) {
        if let MatchOutcome::Matched { confidence, allocations, .. } = outcome
            && *confidence >= Confidence::Medium
        {
            let paid = allocations.iter().map(|allocation| candidates[allocation.candidate_index].document.key());
            payments.extend(paid.map(|document| (document, unassigned.transaction.id)));
        }
    }
    payments
}

#[cfg(test)]
mod tests {
    use super::Bucket::{self, *};

    #[test]
    fn the_due_day_itself_is_not_late() {
        let days = [-5, 0, 1, 30, 31, 60, 61, 90, 91];
        assert_eq!(days.map(Bucket::of), [NotDue, NotDue, UpTo30, UpTo30, UpTo60, UpTo60, UpTo90, UpTo90, Over90]);
    }
}
