//! Receipts against the limits of §19 UStG.

use serde::Serialize;

use super::{Entry, Flow, Ledger, Payments, Portion, Positions, Remarks, profit};
use crate::books::{Day, DocumentId, DocumentKind, Money};

/// The limits were others before, and were measured with the tax included.
pub const FIRST_YEAR: i16 = 2025;
pub const LOWER_LIMIT_CENTS: i64 = 2_500_000;
pub const UPPER_LIMIT_CENTS: i64 = 10_000_000;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Year {
    pub year: i16,
    pub receipts: Money,
    pub limit: Money,
    pub remaining: Money,
    pub within_limit: bool,
    /// The first payment above the limit.
    pub crossed_by: Option<Crossing>,
}

#[derive(Debug, Serialize)]
pub struct Crossing {
    kind: DocumentKind,
    id: DocumentId,
    number: Option<String>,
    date: Day,
}

pub fn is_receipt(entry: &Entry) -> bool {
    entry.flow == Flow::Revenue && entry.is_business()
}

pub fn outstanding<'a>(ledger: &'a Ledger, payments: &Payments, today: Day) -> Vec<Portion<'a>> {
    ledger.entries().filter(is_receipt).filter_map(|entry| payments.outstanding(ledger, entry, today)).collect()
}

/// Net, and without sales of fixed assets.
pub fn turnover(portion: &Portion, ledger: &Ledger, positions: &Positions, remarks: &mut Remarks) -> Money {
    let shares = profit::by_account(portion, ledger, positions, remarks);
    shares.iter().filter(|share| !share.is_fixed_asset()).map(|share| share.sums.net).sum()
}

impl Year {
    /// For the year before, only its total matters.
    pub fn by_total(self) -> Self {
        let within_limit = self.receipts <= self.limit;
        Self { within_limit, crossed_by: self.crossed_by.filter(|_| !within_limit), ..self }
    }

    /// A later refund does not undo a crossing. `receipts` may hold those of other years.
    pub fn of(year: i16, limit: Money, receipts: &[(Portion, Money)]) -> Self {
        let mut own: Vec<_> = receipts.iter().filter(|(portion, _)| portion.day.date().year() == year).collect();
        // The log has no time of day, so a day's refunds go first.
        own.sort_by_key(|(portion, amount)| (portion.day, *amount > Money::ZERO, portion.entry.document.key()));
        let (mut receipts, mut crossed_by) = (Money::ZERO, None);
        for (portion, amount) in own {
            receipts += *amount;
            if receipts > limit && crossed_by.is_none() {
                let document = portion.entry.document;
                let number = document.number.clone();
                crossed_by = Some(Crossing { kind: document.kind, id: document.id, number, date: portion.day });
            }
        }
        let remaining = if crossed_by.is_some() { Money::ZERO } else { limit - receipts };
        Self { year, receipts, limit, remaining, within_limit: crossed_by.is_none(), crossed_by }
    }
}
