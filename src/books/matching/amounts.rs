//! The ways in which the amount of a transaction can pay one or several documents.

use super::{Candidate, ProposedAllocation, UnassignedTransaction};
use crate::books::paying::foreign::adds_up_to_foreign_total;
use crate::books::paying::{USUAL_SKONTO_PERCENTS, claim_total, has_size_of_skonto};
use crate::books::words::Words;
use crate::books::{Document, DocumentKind, Money, ShortfallReason};

/// With more documents than this, some combination adds up by chance.
const MAX_DOCUMENTS_TO_COMBINE: usize = 10;
/// A smaller shortfall is a slip in typing or rounding.
const MIN_GUESSED_FEE_CENTS: i64 = 5;
/// A larger shortfall is taken for a fee only if a voucher shows one.
const MAX_GUESSED_FEE_EUROS: u8 = 40;
const MAX_GUESSED_FEE_PERCENT: u8 = 5;
/// A rate seldom moves further before a bill is paid, so a larger difference is not proposed as one.
const MAX_GUESSED_RATE_PERCENT: u8 = 10;
/// For a voucher without its supplier's terms, we assume this many days for Skonto (the early-payment discount).
const USUAL_SKONTO_DAYS: i32 = 14;
const PARTIAL_PAYMENT_WORDS: &str = "teil anzahl rate abschlag akonto";
const DEDUCTION_WORDS: &str =
    "kuerzung gekuerzt mangel maengel gutschrift nachlass rabatt minderung reklamation retoure einbehalt verrechn";
const FEE_WORDS: &str = "gebuehr bankgebuehr spesen bankspesen entgelt fee";

/// Compares one transaction's unassigned amount with the candidates. Every `usize` here is an index into them.
#[derive(Clone, Copy)]
pub struct AmountFit<'a> {
    pub unassigned: &'a UnassignedTransaction,
    pub candidates: &'a [Candidate],
}

impl AmountFit<'_> {
    pub fn amount(self) -> Money {
        self.unassigned.unassigned_amount.abs()
    }

    pub fn document(&self, index: usize) -> &Document {
        &self.candidates[index].document
    }

    pub fn in_full(self, indexes: &[usize]) -> Option<Vec<ProposedAllocation>> {
        let whole = |index: &usize| ProposedAllocation {
            candidate_index: *index,
            amount: self.document(*index).payable_amount(),
            difference: None,
        };
        (indexes.iter().map(|index| whole(index).amount).sum::<Money>() == self.amount())
            .then(|| indexes.iter().map(whole).collect())
    }

    /// Every way in which some of `indexes` add up to the amount.
    pub fn combinations(self, indexes: &[usize]) -> Vec<Vec<ProposedAllocation>> {
        let mut found: Vec<_> = indexes.iter().filter_map(|index| self.in_full(&[*index])).collect();
        let smaller: Vec<usize> =
            indexes.iter().copied().filter(|index| self.document(*index).payable_amount() < self.amount()).collect();
        if found.is_empty() && smaller.len() <= MAX_DOCUMENTS_TO_COMBINE {
            self.add_combinations(&mut Vec::new(), &smaller, self.amount(), &mut found);
        }
        found
    }

    fn add_combinations(
        self,
        chosen: &mut Vec<usize>,
        others: &[usize],
        missing: Money,
        found: &mut Vec<Vec<ProposedAllocation>>,
    ) {
        if missing <= Money::ZERO {
            return found.extend(self.in_full(chosen));
        }
        for (offset, index) in others.iter().enumerate() {
            chosen.push(*index);
            self.add_combinations(
                chosen,
                &others[offset + 1..],
                missing - self.document(*index).payable_amount(),
                found,
            );
            chosen.pop();
        }
    }

    /// Pays all of these documents, each less its Skonto if the payment is in time for that.
    pub fn less_skonto(self, indexes: &[usize]) -> Option<Vec<ProposedAllocation>> {
        USUAL_SKONTO_PERCENTS.into_iter().find_map(|usual| {
            let discounted = |index: &usize| {
                let document = self.document(*index);
                let discount =
                    self.skonto(document, usual).filter(|(_, in_time)| *in_time).map(|(discount, _)| discount);
                let amount = document.payable_amount() - discount.unwrap_or_default();
                ProposedAllocation {
                    candidate_index: *index,
                    amount,
                    difference: discount.map(|_| ShortfallReason::Skonto),
                }
            };
            let mut allocations: Vec<ProposedAllocation> = indexes.iter().map(discounted).collect();
            // Payers round each discount up or down, so each may move by one cent.
            let mut odd_cents = self.amount() - allocations.iter().map(|allocation| allocation.amount).sum();
            for allocation in allocations.iter_mut().filter(|allocation| allocation.difference.is_some()) {
                let cent = odd_cents.clamp(Money::cents(-1), Money::cents(1));
                if self.leaves_skonto(allocation.candidate_index, allocation.amount + cent) {
                    (allocation.amount, odd_cents) = (allocation.amount + cent, odd_cents - cent);
                }
            }
            let has_discount = allocations.iter().any(|allocation| allocation.difference.is_some());
            (has_discount && odd_cents.is_zero()).then_some(allocations)
        })
    }

    fn leaves_skonto(self, index: usize, amount: Money) -> bool {
        let document = self.document(index);
        has_size_of_skonto(document, claim_total(document), document.payable_amount() - amount)
    }

    pub fn took_skonto_late(self, index: usize) -> bool {
        let terms = self.skonto(self.document(index), USUAL_SKONTO_PERCENTS[0]);
        terms.is_some_and(|(_, in_time)| !in_time) && self.leaves_skonto(index, self.amount())
    }

    /// A discount that was not granted, or is off by a cent or two, must not be booked as a fee.
    pub fn resembles_skonto(self, index: usize) -> bool {
        (-2..=2).any(|cents| self.leaves_skonto(index, self.amount() + Money::cents(cents)))
            && !self.purpose().has_start(FEE_WORDS)
            && !self.is_called_partial()
    }

    /// Returns the amount of the discount, and whether the payment is in time for it.
    fn skonto(self, document: &Document, usual_percent: u8) -> Option<(Money, bool)> {
        let (percent, days) = match document.skonto {
            Some(skonto) => (skonto.percent, skonto.days),
            // An exchange rate can move by 2 % or 3 % too.
            None if document.foreign.is_some() && !self.purpose().has_start("skonto") => return None,
            None if document.kind == DocumentKind::Voucher && !document.brings_money_in() => {
                (usual_percent.into(), USUAL_SKONTO_DAYS)
            }
            // Nothing was agreed, so there is no term to miss.
            None if self.purpose().has_start("skonto") => (usual_percent.into(), i32::MAX),
            None => return None,
        };
        let discount = claim_total(document).percent(percent);
        (discount > Money::ZERO && discount < document.payable_amount())
            .then_some((discount, self.unassigned.transaction.date <= document.day?.plus_days(days)))
    }

    /// Pays a foreign document with the whole amount, if a change of its rate is the likeliest cause of the difference.
    pub fn at_another_rate(self, index: usize) -> Option<Vec<ProposedAllocation>> {
        let (document, amount) = (self.document(index), self.amount());
        let missing = document.payable_amount() - amount;
        let has_other_cause =
            || self.explains_shortfall() || self.purpose().has_start(FEE_WORDS) || self.took_skonto_late(index);
        let fits = document.foreign.is_some()
            && !missing.is_zero()
            && missing.abs() <= document.payable_amount().percent(MAX_GUESSED_RATE_PERCENT.into())
            && !adds_up_to_foreign_total(document, amount)
            && (missing < Money::ZERO || !has_other_cause());
        let difference = Some(ShortfallReason::ExchangeRate);
        fits.then(|| vec![ProposedAllocation { candidate_index: index, amount, difference }])
    }

    pub fn is_short_by_fees(self, index: usize) -> bool {
        let document = self.document(index);
        let shortfall = document.payable_amount() - self.amount();
        document.kind == DocumentKind::Invoice
            && shortfall >= Money::cents(MIN_GUESSED_FEE_CENTS)
            && shortfall.decimal() <= MAX_GUESSED_FEE_EUROS.into()
            && shortfall <= claim_total(document).percent(MAX_GUESSED_FEE_PERCENT.into())
            && !self.explains_shortfall()
    }

    /// Whether the purpose of the transfer gives a reason other than a fee for paying less.
    pub fn explains_shortfall(self) -> bool {
        self.is_called_partial()
            || self.purpose().has_start("skonto")
            || (self.purpose().has_start(DEDUCTION_WORDS) && !self.purpose().has_start(FEE_WORDS))
    }

    pub fn is_called_partial(self) -> bool {
        self.purpose().has_start(PARTIAL_PAYMENT_WORDS)
    }

    fn purpose(self) -> Words {
        Words::of([self.unassigned.transaction.purpose_for_matching()])
    }
}
