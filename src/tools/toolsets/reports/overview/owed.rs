//! What is owed to the company or by it, in short. The totals are those of the aging reports.

use serde::Serialize;

use crate::books::aging::ProbablePayments;
use crate::books::{Day, Document, DocumentType, Money};
use crate::tools::toolsets::reports::party_balances::{self, PartyBalance};

const MAX_PARTIES: usize = 3;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Owed {
    total: Money,
    overdue: Money,
    overdue_count: usize,
    /// The part of `overdue` that is on documents which an unassigned transaction matches.
    overdue_probably_paid: Option<Money>,
    largest_overdue: Vec<PartyBalance>,
}

impl Owed {
    pub fn of(unpaid: &[Document], is_receivable: bool, probably_paid: &ProbablePayments, today: Day) -> Self {
        let counts = |document: &&Document| {
            document.r#type != DocumentType::CreditNote
                && document.is_receivable() == is_receivable
                && !document.open_amount().is_zero()
        };
        let claims = unpaid.iter().filter(counts);
        let overdue = claims.clone().filter(|document| document.days_late(today) > 0);
        let mut largest_overdue = party_balances::largest(overdue.clone(), MAX_PARTIES);
        largest_overdue.iter_mut().for_each(|party| party.contact = party.contact.as_deref().map(super::shortened));
        let matched = overdue.clone().filter(|document| probably_paid.contains_key(&document.key()));
        Self {
            overdue_probably_paid: matched.map(Document::open_amount).reduce(|sum, next| sum + next),
            total: claims.map(Document::open_amount).sum(),
            overdue: overdue.clone().map(Document::open_amount).sum(),
            overdue_count: overdue.count(),
            largest_overdue,
        }
    }
}
