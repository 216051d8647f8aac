//! Proposes a match from the clues of one transaction. The confidence is `High` only if number, party and amount all
//! fit.

use super::amounts::AmountFit;
use super::index::Clues;
use super::numbers::Mention;
use super::{Confidence, MatchOutcome, MatchReason, ProposedAllocation};
use crate::books::{DocumentKind, Money, ShortfallReason};

/// A card payment can be dated a little before its receipt.
const MAX_DAYS_EARLY: i32 = 5;
const MAX_DAYS_LATE_BY_AMOUNT: i32 = 45;

/// Has one method for each pass. Every `usize` here is an index into the candidates.
pub struct Matcher<'a> {
    pub fit: AmountFit<'a>,
    pub clues: &'a Clues,
    /// For each candidate, whether it is already matched to another transaction.
    pub is_matched: &'a [bool],
}

pub fn matched(confidence: Confidence, reasons: &[MatchReason], allocations: Vec<ProposedAllocation>) -> MatchOutcome {
    MatchOutcome::Matched { confidence, reasons: reasons.to_vec(), allocations }
}

/// A single way to pay is a match. If there are several, the user must choose.
pub fn match_if_unique(
    mut ways: Vec<Vec<ProposedAllocation>>,
    confidence: Confidence,
    reasons: &[MatchReason],
) -> Option<MatchOutcome> {
    if ways.len() > 1 {
        let mut candidate_indexes: Vec<usize> =
            ways.iter().flatten().map(|allocation| allocation.candidate_index).collect();
        candidate_indexes.sort_unstable();
        candidate_indexes.dedup();
        return Some(MatchOutcome::Undecided { reason: MatchReason::EqualCandidates, candidate_indexes });
    }
    ways.pop().map(|allocations| matched(confidence, reasons, allocations))
}

impl Matcher<'_> {
    fn party_reason(&self) -> MatchReason {
        if self.clues.by_iban { MatchReason::Iban } else { MatchReason::Name }
    }

    fn skonto_reason(&self, allocations: &[ProposedAllocation]) -> MatchReason {
        let mut discounted = allocations.iter().filter(|allocation| allocation.difference.is_some());
        let lacks_terms = discounted.any(|allocation| {
            let document = self.fit.document(allocation.candidate_index);
            document.brings_money_in() && document.skonto.is_none()
        });
        if lacks_terms { MatchReason::SkontoNotAgreed } else { MatchReason::Skonto }
    }

    /// How many days the transaction lies after the document.
    pub fn days_after_document(&self, index: usize) -> i32 {
        self.fit.document(index).day.map_or(0, |day| self.fit.unassigned.transaction.date.days_since(day))
    }

    fn unmatched_of_party(&self) -> Vec<usize> {
        self.clues
            .of_party
            .iter()
            .copied()
            .filter(|index| !self.is_matched[*index] && self.days_after_document(*index) >= -MAX_DAYS_EARLY)
            .collect()
    }

    pub fn named(&self, keep: impl Fn(usize, Mention) -> bool) -> Vec<usize> {
        self.clues.named.iter().filter(|(index, mention)| keep(**index, **mention)).map(|(index, _)| *index).collect()
    }

    pub fn by_number(&self) -> Option<MatchOutcome> {
        let is_of_party = |index| self.clues.of_party.contains(&index);
        let of_party = self.named(|index, _| is_of_party(index));
        let labelled = self.named(|index, mention| {
            mention == Mention::Labelled && (is_of_party(index) || self.clues.of_party.is_empty())
        });
        if of_party.is_empty() {
            return self.by_number_from_other_payer(&labelled);
        }
        let (party_reason, fit) = (self.party_reason(), self.fit);
        for indexes in [&labelled, &of_party].into_iter().filter(|indexes| !indexes.is_empty()) {
            // Digits without a label are not enough if the purpose cites another number as an invoice, or if the payer
            // is uncertain.
            let digits_suffice = !self.clues.cites_a_number
                && self.clues.party_is_sure
                && indexes.iter().all(|index| self.clues.named[index] > Mention::ThreeDigits);
            let is_sure = (*indexes == labelled || digits_suffice)
                && indexes.iter().all(|index| self.days_after_document(*index) >= -MAX_DAYS_EARLY);
            let confidence = if is_sure { Confidence::High } else { Confidence::Medium };
            if let Some(allocations) = fit.in_full(indexes) {
                return Some(matched(
                    confidence,
                    &[MatchReason::Number, party_reason, MatchReason::Amount],
                    allocations,
                ));
            }
            if let Some(offset) = self.less_an_offset(indexes) {
                return Some(offset);
            }
            if let Some(allocations) = fit.less_skonto(indexes) {
                let is_agreed = indexes.iter().all(|index| fit.document(*index).skonto.is_some());
                return Some(matched(
                    if is_agreed { confidence } else { Confidence::Medium },
                    &[MatchReason::Number, party_reason, self.skonto_reason(&allocations)],
                    allocations,
                ));
            }
        }
        let reasons = [MatchReason::Number, party_reason, MatchReason::Amount];
        if let Some(outcome) = match_if_unique(fit.combinations(&of_party), Confidence::Medium, &reasons) {
            return Some(outcome);
        }
        if labelled.is_empty() {
            return None;
        }
        let mut others = self.unmatched_of_party();
        others.retain(|index| fit.in_full(&[*index]).is_some() && !fit.is_called_partial());
        if others.is_empty() {
            return Some(self.with_a_difference(&labelled, Confidence::Medium, &[MatchReason::Number, party_reason]));
        }
        Some(MatchOutcome::Undecided {
            reason: MatchReason::AmountFitsOtherDocument,
            candidate_indexes: [labelled, others].concat(),
        })
    }

    /// Finds a shortfall that equals the party's credit notes or other offsets. Writing it off would count those twice.
    fn less_an_offset(&self, indexes: &[usize]) -> Option<MatchOutcome> {
        let total =
            |indexes: &[usize]| indexes.iter().map(|index| self.fit.document(*index).payable_amount()).sum::<Money>();
        let (short, all) = (total(indexes) - self.fit.amount(), Vec::from_iter(self.clues.offsets.iter().copied()));
        let offsets = all.chunks(1).chain([&all[..]]).find(|offsets| !offsets.is_empty() && total(offsets) == short)?;
        Some(MatchOutcome::Undecided { reason: MatchReason::Offset, candidate_indexes: [indexes, offsets].concat() })
    }

    /// Matches by number when the payer has none of the cited documents: a spouse or a payment service paid, or
    /// somebody mistyped.
    fn by_number_from_other_payer(&self, labelled: &[usize]) -> Option<MatchOutcome> {
        let reasons = [MatchReason::Number, MatchReason::OtherName, MatchReason::Amount];
        let exact = self.fit.in_full(labelled).map_or_else(|| self.fit.combinations(labelled), |all| vec![all]);
        if let Some(outcome) = match_if_unique(exact, Confidence::Medium, &reasons) {
            return Some(outcome);
        }
        if let Some(allocations) = self.fit.less_skonto(labelled) {
            let reasons = [MatchReason::Number, MatchReason::OtherName, self.skonto_reason(&allocations)];
            return Some(matched(Confidence::Medium, &reasons, allocations));
        }
        // A number that is not clearly cited counts only if the payer's own documents do not fit.
        if self.by_party().is_none() {
            let ways = self.clues.named.keys().filter_map(|index| self.fit.in_full(&[*index])).collect();
            if let Some(outcome) = match_if_unique(ways, Confidence::Low, &reasons) {
                return Some(outcome);
            }
        }
        if labelled.is_empty() {
            return None;
        }
        Some(self.with_a_difference(labelled, Confidence::Low, &[MatchReason::Number, MatchReason::OtherName]))
    }

    /// A shortfall is not put down to the rate while the party has a credit note that it may have deducted.
    fn at_another_rate(&self, index: usize) -> Option<Vec<ProposedAllocation>> {
        let is_short = self.fit.amount() < self.fit.document(index).payable_amount();
        self.fit.at_another_rate(index).filter(|_| !is_short || self.clues.offsets.is_empty())
    }

    fn with_a_difference(&self, indexes: &[usize], confidence: Confidence, reasons: &[MatchReason]) -> MatchOutcome {
        let [index] = *indexes else {
            return MatchOutcome::Undecided { reason: MatchReason::DoesNotAddUp, candidate_indexes: indexes.to_vec() };
        };
        if let Some(allocations) = self.at_another_rate(index) {
            return matched(confidence, &[reasons, &[MatchReason::ExchangeRate]].concat(), allocations);
        }
        let (amount, open) = (self.fit.amount(), self.fit.document(index).payable_amount());
        let (confidence, reason, difference) = if amount > open {
            (Confidence::Low, MatchReason::Overpaid, None)
        } else if self.fit.took_skonto_late(index) {
            (confidence, MatchReason::SkontoTooLate, None)
        } else if self.fit.resembles_skonto(index) {
            (confidence, MatchReason::ResemblesSkonto, None)
        } else if self.fit.is_short_by_fees(index) {
            let may_be_deducted = |offset: &usize| {
                let document = self.fit.document(*offset);
                document.kind == DocumentKind::CreditNote && document.payable_amount() <= open - amount
            };
            let credits: Vec<usize> = self.clues.offsets.iter().copied().filter(may_be_deducted).collect();
            if !credits.is_empty() {
                return MatchOutcome::Undecided {
                    reason: MatchReason::Offset,
                    candidate_indexes: [indexes, &credits].concat(),
                };
            }
            (confidence, MatchReason::Fees, Some(ShortfallReason::Fees))
        } else {
            (confidence, MatchReason::Partial, None)
        };
        matched(
            confidence,
            &[reasons, &[reason]].concat(),
            vec![ProposedAllocation { candidate_index: index, amount: amount.min(open), difference }],
        )
    }

    pub fn by_party(&self) -> Option<MatchOutcome> {
        let of_party = self.unmatched_of_party();
        let (confidence, number) = if self.clues.cites_a_number {
            (Confidence::Low, MatchReason::OtherNumber)
        } else {
            (Confidence::Medium, MatchReason::NoNumber)
        };
        let in_full = || of_party.iter().filter_map(|index| self.fit.in_full(&[*index])).collect();
        let less_skonto = || of_party.iter().filter_map(|index| self.fit.less_skonto(&[*index])).collect();
        let by_amount = [self.party_reason(), MatchReason::Amount, number];
        let discounted: Vec<Vec<ProposedAllocation>> = less_skonto();
        let by_skonto = [self.party_reason(), self.skonto_reason(&discounted.concat()), number];
        match_if_unique(in_full(), confidence, &by_amount)
            .or_else(|| match_if_unique(discounted, confidence, &by_skonto))
            .or_else(|| match_if_unique(self.fit.combinations(&of_party), Confidence::Low, &by_amount))
            .or_else(|| {
                let ways = of_party.iter().filter_map(|index| self.at_another_rate(*index)).collect();
                match_if_unique(ways, Confidence::Low, &[self.party_reason(), MatchReason::ExchangeRate, number])
            })
    }

    /// Matches by amount and day alone, because a shop's name on the bank statement is often not the one on its
    /// receipt.
    pub fn by_amount(&self) -> Option<MatchOutcome> {
        if !self.clues.of_party.is_empty() || self.clues.cites_a_number {
            return None;
        }
        let is_near = |index: &&usize| {
            !self.is_matched[**index]
                && (-MAX_DAYS_EARLY..=MAX_DAYS_LATE_BY_AMOUNT).contains(&self.days_after_document(**index))
        };
        let near = self.clues.same_amount.iter().filter(is_near);
        match_if_unique(
            near.filter_map(|index| self.fit.in_full(&[*index])).collect(),
            Confidence::Low,
            &[MatchReason::Amount, MatchReason::OtherName, MatchReason::NoNumber],
        )
    }
}
