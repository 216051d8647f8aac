//! Proposes a match from the clues of one transaction. The confidence is `High` only if number, party and amount all
//! fit.

use super::amounts::Payment;
use super::index::Clues;
use super::numbers::Mention;
use super::{Confidence, MatchOutcome, MatchReason, ProposedAllocation};
use crate::books::{DocumentKind, Money, ShortfallReason};

/// A card payment can be dated a little before its receipt.
const DAYS_EARLY: i32 = 5;
const DAYS_LATE_FOR_A_GUESS: i32 = 45;

/// Has one method for each pass. Every `usize` here is an index into the candidates.
pub struct Judge<'a> {
    pub payment: Payment<'a>,
    pub clues: &'a Clues,
    /// For each candidate, whether it is already matched to another transaction.
    pub taken: &'a [bool],
}

fn fits(confidence: Confidence, reasons: &[MatchReason], allocations: Vec<ProposedAllocation>) -> MatchOutcome {
    MatchOutcome::Matched { confidence, reasons: reasons.to_vec(), allocations }
}

/// A single way to pay is a match. If there are several, the user must choose.
fn only(
    mut ways: Vec<Vec<ProposedAllocation>>,
    confidence: Confidence,
    reasons: &[MatchReason],
) -> Option<MatchOutcome> {
    if ways.len() > 1 {
        let mut documents: Vec<usize> = ways.iter().flatten().map(|allocation| allocation.candidate_index).collect();
        documents.sort_unstable();
        documents.dedup();
        return Some(MatchOutcome::Undecided { reason: MatchReason::EqualCandidates, candidate_indexes: documents });
    }
    ways.pop().map(|allocations| fits(confidence, reasons, allocations))
}

impl Judge<'_> {
    fn party(&self) -> MatchReason {
        if self.clues.by_iban { MatchReason::Iban } else { MatchReason::Name }
    }

    /// How many days the transaction lies after the document.
    fn age(&self, place: usize) -> i32 {
        self.payment.document(place).day.map_or(0, |day| self.payment.movement.transaction.date.days_since(day))
    }

    fn free_of_party(&self) -> Vec<usize> {
        self.clues
            .of_party
            .iter()
            .copied()
            .filter(|place| !self.taken[*place] && self.age(*place) >= -DAYS_EARLY)
            .collect()
    }

    fn named(&self, keep: impl Fn(usize, Mention) -> bool) -> Vec<usize> {
        self.clues.named.iter().filter(|(place, mention)| keep(**place, **mention)).map(|(place, _)| *place).collect()
    }

    pub fn by_number(&self) -> Option<MatchOutcome> {
        let is_own = |place| self.clues.of_party.contains(&place);
        let own = self.named(|place, _| is_own(place));
        let plain =
            self.named(|place, mention| mention == Mention::Plain && (is_own(place) || self.clues.of_party.is_empty()));
        if own.is_empty() {
            return self.of_a_stranger(&plain);
        }
        let (party, payment) = (self.party(), self.payment);
        for places in [&plain, &own].into_iter().filter(|places| !places.is_empty()) {
            // Digits without a label are not enough if the purpose cites another number as an invoice, or if the payer
            // is uncertain.
            let digits_suffice = !self.clues.cites_a_number
                && self.clues.party_is_sure
                && places.iter().all(|place| self.clues.named[place] > Mention::Faint);
            let is_sure =
                (*places == plain || digits_suffice) && places.iter().all(|place| self.age(*place) >= -DAYS_EARLY);
            let confidence = if is_sure { Confidence::High } else { Confidence::Medium };
            if let Some(allocations) = payment.in_full(places) {
                return Some(fits(confidence, &[MatchReason::Number, party, MatchReason::Amount], allocations));
            }
            if let Some(offset) = self.less_an_offset(places) {
                return Some(offset);
            }
            if let Some(allocations) = payment.less_skonto(places) {
                let is_agreed = places.iter().all(|place| payment.document(*place).skonto.is_some());
                return Some(fits(
                    if is_agreed { confidence } else { Confidence::Medium },
                    &[MatchReason::Number, party, MatchReason::Skonto],
                    allocations,
                ));
            }
        }
        let reasons = [MatchReason::Number, party, MatchReason::Amount];
        if let Some(outcome) = only(payment.combinations(&own), Confidence::Medium, &reasons) {
            return Some(outcome);
        }
        if plain.is_empty() {
            return None;
        }
        let mut others = self.free_of_party();
        others.retain(|place| payment.in_full(&[*place]).is_some() && !payment.is_called_partial());
        if others.is_empty() {
            return Some(self.with_a_difference(&plain, Confidence::Medium, &[MatchReason::Number, party]));
        }
        Some(MatchOutcome::Undecided {
            reason: MatchReason::AmountFitsOtherDocument,
            candidate_indexes: [plain, others].concat(),
        })
    }

    /// Finds a shortfall that equals the party's credit notes or other offsets. Writing it off would count those twice.
    fn less_an_offset(&self, places: &[usize]) -> Option<MatchOutcome> {
        let total =
            |places: &[usize]| places.iter().map(|place| self.payment.document(*place).payable_amount()).sum::<Money>();
        let (short, all) = (total(places) - self.payment.amount(), Vec::from_iter(self.clues.offsets.iter().copied()));
        let offsets = all.chunks(1).chain([&all[..]]).find(|offsets| !offsets.is_empty() && total(offsets) == short)?;
        Some(MatchOutcome::Undecided { reason: MatchReason::Offset, candidate_indexes: [places, offsets].concat() })
    }

    /// Matches by number when the payer has none of the cited documents: a spouse or a payment service paid, or
    /// somebody mistyped.
    fn of_a_stranger(&self, plain: &[usize]) -> Option<MatchOutcome> {
        let reasons = [MatchReason::Number, MatchReason::OtherName, MatchReason::Amount];
        let exact = self.payment.in_full(plain).map_or_else(|| self.payment.combinations(plain), |all| vec![all]);
        if let Some(outcome) = only(exact, Confidence::Medium, &reasons) {
            return Some(outcome);
        }
        if let Some(allocations) = self.payment.less_skonto(plain) {
            let reasons = [MatchReason::Number, MatchReason::OtherName, MatchReason::Skonto];
            return Some(fits(Confidence::Medium, &reasons, allocations));
        }
        // A number that is not clearly cited counts only if the payer's own documents do not fit.
        if self.by_party().is_none() {
            let ways = self.clues.named.keys().filter_map(|place| self.payment.in_full(&[*place])).collect();
            if let Some(outcome) = only(ways, Confidence::Low, &reasons) {
                return Some(outcome);
            }
        }
        if plain.is_empty() {
            return None;
        }
        Some(self.with_a_difference(plain, Confidence::Low, &[MatchReason::Number, MatchReason::OtherName]))
    }

    fn with_a_difference(&self, places: &[usize], confidence: Confidence, reasons: &[MatchReason]) -> MatchOutcome {
        let [place] = *places else {
            return MatchOutcome::Undecided { reason: MatchReason::DoesNotAddUp, candidate_indexes: places.to_vec() };
        };
        let (amount, open) = (self.payment.amount(), self.payment.document(place).payable_amount());
        let (confidence, reason, difference) = if amount > open {
            (Confidence::Low, MatchReason::Overpaid, None)
        } else if self.payment.took_skonto_late(place) {
            (confidence, MatchReason::SkontoTooLate, None)
        } else if self.payment.resembles_skonto(place) {
            (confidence, MatchReason::ResemblesSkonto, None)
        } else if self.payment.is_short_by_fees(place) {
            let may_be_deducted = |offset: &usize| {
                let document = self.payment.document(*offset);
                document.kind == DocumentKind::CreditNote && document.payable_amount() <= open - amount
            };
            let credits: Vec<usize> = self.clues.offsets.iter().copied().filter(may_be_deducted).collect();
            if !credits.is_empty() {
                return MatchOutcome::Undecided {
                    reason: MatchReason::Offset,
                    candidate_indexes: [places, &credits].concat(),
                };
            }
            (confidence, MatchReason::Fees, Some(ShortfallReason::Fees))
        } else {
            (confidence, MatchReason::Partial, None)
        };
        fits(
            confidence,
            &[reasons, &[reason]].concat(),
            vec![ProposedAllocation { candidate_index: place, amount: amount.min(open), difference }],
        )
    }

    pub fn by_party(&self) -> Option<MatchOutcome> {
        let own = self.free_of_party();
        let (confidence, number) = if self.clues.cites_a_number {
            (Confidence::Low, MatchReason::OtherNumber)
        } else {
            (Confidence::Medium, MatchReason::NoNumber)
        };
        let in_full = || own.iter().filter_map(|place| self.payment.in_full(&[*place])).collect();
        let less_skonto = || own.iter().filter_map(|place| self.payment.less_skonto(&[*place])).collect();
        let by_amount = [self.party(), MatchReason::Amount, number];
        let by_skonto = [self.party(), MatchReason::Skonto, number];
        only(in_full(), confidence, &by_amount)
            .or_else(|| only(less_skonto(), confidence, &by_skonto))
            .or_else(|| only(self.payment.combinations(&own), Confidence::Low, &by_amount))
    }

    /// Matches by amount and day alone, because a shop's name on the bank statement is often not the one on its
    /// receipt.
    pub fn by_amount(&self) -> Option<MatchOutcome> {
        if !self.clues.of_party.is_empty() || self.clues.cites_a_number {
            return None;
        }
        let is_near =
            |place: &&usize| !self.taken[**place] && (-DAYS_EARLY..=DAYS_LATE_FOR_A_GUESS).contains(&self.age(**place));
        let near = self.clues.same_amount.iter().filter(is_near);
        only(
            near.filter_map(|place| self.payment.in_full(&[*place])).collect(),
            Confidence::Low,
            &[MatchReason::Amount, MatchReason::OtherName, MatchReason::NoNumber],
        )
    }
}
