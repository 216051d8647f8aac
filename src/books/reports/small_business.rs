//! Compares the payments on sales with the limits for a small business (Kleinunternehmer, §19 UStG).

use serde::Serialize;

use super::Remarks;
use super::journal::{Journal, PostingEvent};
use crate::books::chart::{AccountClass, TaxTreatment};
use crate::books::{Day, Document, DocumentId, DocumentKind, Money, TaxRule};

/// Before this year the limits were different, and were measured with the tax included.
pub const FIRST_YEAR: i16 = 2025;
pub const LOWER_LIMIT_CENTS: i64 = 2_500_000;
pub const UPPER_LIMIT_CENTS: i64 = 10_000_000;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct YearAgainstLimit {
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

/// One payment, with its net amount.
pub struct CountedPayment<'a> {
    day: Day,
    document: &'a Document,
    pub amount: Money,
}

/// The payments that count against the limits. Sales of fixed assets do not.
pub fn counted_payments<'a>(journal: &Journal<'a>, remarks: &mut Remarks) -> Vec<CountedPayment<'a>> {
    let mut payments = Vec::<CountedPayment>::new();
    for posting in journal.postings_of(PostingEvent::Payment) {
        let Some((origin, share)) = posting.share() else { continue };
        if posting.account.class != AccountClass::Revenue
            || posting.account.has_treatment(TaxTreatment::AssetSale)
            || share.is_asset
        {
            continue;
        }
        match origin.rule {
            None => remarks.add_gap(origin.document, "It has no tax rule that this connector knows, and is counted."),
            Some(rule) if rule.counts_as_german_turnover() => {}
            Some(TaxRule(4)) => {
                remarks.add_general_note(
                    "Sales that are exempt under §4 UStG (tax rule 4) are left out. A few exemptions do count, such as \
                     those of §4 Nr. 1 to 7, and financial services that are more than a sideline.",
                );
                continue;
            }
            Some(_) => continue,
        }
        // The shares of one payment follow each other.
        match payments.last_mut() {
            Some(last) if (last.day, last.document.key()) == (posting.day, origin.document.key()) => {
                last.amount += share.sums.net;
            }
            _ => payments.push(CountedPayment { day: posting.day, document: origin.document, amount: share.sums.net }),
        }
    }
    payments
}

impl YearAgainstLimit {
    /// For the previous year only the total matters, and not whether the limit was crossed on the way.
    pub fn judged_by_total(self) -> Self {
        let within_limit = self.receipts <= self.limit;
        Self { within_limit, crossed_by: if within_limit { None } else { self.crossed_by }, ..self }
    }

    /// A later refund does not undo a crossing. `payments` may hold those of other years.
    pub fn of(year: i16, limit: Money, payments: &[CountedPayment]) -> Self {
        let mut of_year: Vec<_> = payments.iter().filter(|payment| payment.day.date().year() == year).collect();
        // The log has no time of day, so a day's refunds go first.
        of_year.sort_by_key(|payment| (payment.day, payment.amount > Money::ZERO, payment.document.key()));
        let (mut receipts, mut crossed_by) = (Money::ZERO, None);
        for CountedPayment { day, document, amount } in of_year {
            receipts += *amount;
            if receipts > limit && crossed_by.is_none() {
                let number = document.number.clone();
                crossed_by = Some(Crossing { kind: document.kind, id: document.id, number, date: *day });
            }
        }
        let remaining = if crossed_by.is_some() { Money::ZERO } else { limit - receipts };
        Self { year, receipts, limit, remaining, within_limit: crossed_by.is_none(), crossed_by }
    }
}
