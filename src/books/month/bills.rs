//! The ways for the e-invoices among the files: with the payment that each belongs to, or as a draft.

use super::inputs::{Bill, MonthInputs, payee};
use super::way::{Action, Booking, Doubt, Part, Task, Way};
use crate::books::matching::{self, Candidate, Confidence, MatchOutcome, MatchReason, UnassignedTransaction};
use crate::books::names::{Likeness, Name};
use crate::books::standard_accounts::OTHER_EXPENSES;
use crate::books::voucher::booking::PositionInput;
use crate::books::voucher::concerns::{is_above_low_value_limit, names_a_thing_that_lasts};
use crate::books::voucher::from_transaction::PartInput;
use crate::books::words::Words;
use crate::books::{Document, DocumentId, Money, Sums, Transaction};

/// A card or a debit never cites the bill's number, so the name, the amount and a day this close must do.
const DAYS_TO_PAY_WITHOUT_NUMBER: std::ops::RangeInclusive<i32> = -3..=31;
/// These are not deductible as other costs are.
const GIFT_WORDS: &str = "geschenk praesent gutschein spende";
const MEAL_WORDS: &str = "restaurant gasthaus gasthof gaststaette bistro trattoria speisen bewirtung";

/// How a line fits the bill in a file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BillFit {
    Certain,
    Likely,
    /// It is a partial payment, or short by Skonto, or pays other bills too.
    OtherAmount,
}

/// Whether matching has left the line without a document that it is fairly sure of.
fn may_pay_a_bill(outcome: &MatchOutcome) -> bool {
    matches!(outcome, MatchOutcome::Undocumented(_) | MatchOutcome::Matched { confidence: Confidence::Low, .. })
}

fn fit_of(line: &UnassignedTransaction, bill: &Bill, outcome: &MatchOutcome) -> Option<BillFit> {
    let MatchOutcome::Matched { confidence, reasons, allocations } = outcome else { return None };
    let is_exact = allocations.len() == 1
        && line.transaction.amount.abs() == bill.voucher.payable_amount()
        && line.unassigned_amount == line.transaction.amount;
    let is_soon_after = |day| DAYS_TO_PAY_WITHOUT_NUMBER.contains(&line.transaction.date.days_since(day));
    let is_by_name = reasons.contains(&MatchReason::Name) && reasons.contains(&MatchReason::NoNumber);
    match confidence {
        Confidence::Low if !is_exact => None,
        _ if !is_exact => Some(BillFit::OtherAmount),
        Confidence::High => Some(BillFit::Certain),
        Confidence::Medium if is_by_name && bill.voucher.day.is_some_and(is_soon_after) => Some(BillFit::Certain),
        _ => Some(BillFit::Likely),
    }
}

impl MonthInputs<'_> {
    fn bills(&self) -> impl Iterator<Item = (usize, &Bill)> {
        self.files.iter().enumerate().filter_map(|(file, receipt)| Some((file, receipt.bill()?)))
    }

    /// Returns the index of each line that pays a bill, with that of the file. No bill is there twice.
    pub(super) fn lines_with_bills(&self) -> Vec<(usize, usize, BillFit)> {
        let bills: Vec<_> = self.bills().filter(|(_, bill)| bill.is_in_euros).collect();
        let candidate = |(file, bill): &(usize, &Bill)| Candidate {
            document: Document { id: DocumentId(*file as u64), ..bill.voucher.clone() },
            iban: bill.voucher.iban.clone(),
        };
        let free: Vec<usize> = (0..self.lines.len()).filter(|line| may_pay_a_bill(&self.outcomes[*line])).collect();
        let lines: Vec<_> = free.iter().map(|line| self.lines[*line].clone()).collect();
        let candidates: Vec<_> = bills.iter().map(candidate).collect();
        let mut found = Vec::new();
        for (line, outcome) in free.iter().zip(matching::reconcile(&lines, &[], &candidates, self.own_company)) {
            for (file, bill) in outcome.candidate_indexes().into_iter().map(|index| bills[index]) {
                found.extend(fit_of(&self.lines[*line], bill, &outcome).map(|fit| (*line, file, fit)));
            }
        }
        // The amount of a bill in another currency says nothing, so it goes by its supplier's name alone.
        for (file, bill) in self.bills().filter(|(_, bill)| !bill.is_in_euros) {
            let is_its_line = |line: &&usize| {
                let (transaction, supplier) = (&self.lines[**line].transaction, Name::of(bill.supplier()));
                supplier.likeness(&Name::of(payee(transaction))) != Likeness::Different
                    && (transaction.amount > Money::ZERO) == bill.voucher.brings_money_in()
                    && bill
                        .voucher
                        .day
                        .is_some_and(|day| DAYS_TO_PAY_WITHOUT_NUMBER.contains(&transaction.date.days_since(day)))
                    && found.iter().all(|(taken, ..)| taken != *line)
            };
            if let [line] = free.iter().filter(is_its_line).collect::<Vec<_>>()[..] {
                found.push((*line, file, BillFit::Likely));
            }
        }
        found
    }

    pub(super) fn way_for_paid_bill(&self, transaction: &Transaction, file: usize, bill: &Bill, fit: BillFit) -> Way {
        if let Some(voucher) = self.voucher_that_may_be_for(transaction, Some(bill.supplier())) {
            return Way::question(Doubt::MayBeEntered(voucher.id));
        }
        let booking = |mut parts: Vec<Part>| {
            // A single part takes the rates from the e-invoice.
            let is_split = parts.iter().any(|part| part.account != parts[0].account)
                && bill.is_in_euros
                && bill.positions.iter().all(|position| position.gross > Money::ZERO);
            if !is_split {
                parts = vec![Part { amount: None, rate: None, ..parts.swap_remove(0) }];
            }
            Action::BookToAccounts(Booking { file: Some(file), ..parts.into() })
        };
        self.way_for_bill(bill, booking).unless((fit != BillFit::Certain).then_some(Doubt::BillMayFit))
    }

    pub(super) fn way_for_unpaid_bill(&self, file: usize, bill: &Bill) -> Way {
        self.way_for_bill(bill, |parts| Action::Import { file, account: parts[0].account })
    }

    /// `action` is given a part for each position of the bill, the largest first.
    fn way_for_bill(&self, bill: &Bill, action: impl FnOnce(Vec<Part>) -> Action) -> Way {
        let Document { number, day, sums, .. } = &bill.voucher;
        if let Some(voucher) =
            day.and_then(|day| self.voucher_for_bill(bill.supplier(), number.as_deref(), day, sums.gross))
        {
            return Way::question(Doubt::MayBeEntered(voucher.id));
        }
        let is_asset =
            |(name, net): &(String, Money)| is_above_low_value_limit(*net) && names_a_thing_that_lasts(Some(name));
        if bill.lines.iter().any(is_asset) && !bill.voucher.is_refund() {
            return Way::InSevdesk(Task::Asset);
        }
        let habit = self.history.habit(bill.supplier());
        let words = Words::of(bill.lines.iter().map(|(name, _)| name.as_str()).chain([bill.supplier()]).map(Some));
        if habit.as_ref().map_or_else(|| words.has(MEAL_WORDS), |habit| habit.is_a_meal()) {
            return Way::question(Doubt::BillIsMeal);
        }
        let part = |position: &PositionInput| {
            let earlier = habit.as_ref().and_then(|habit| habit.account_at(position.rate)?.number);
            let account = earlier.filter(|account| self.offers(*account)).unwrap_or(self.number_of(OTHER_EXPENSES));
            Part { account, amount: Some(position.gross.abs()), rate: Some(position.rate), ..Part::default() }
        };
        let mut parts: Vec<Part> = bill.positions.iter().map(part).collect();
        parts.sort_by_key(|part| std::cmp::Reverse(part.amount));
        // An import puts every position on the main account, so that one must take all the rates too.
        let on_main_account = parts.iter().map(|part| Part { account: parts[0].account, ..part.clone() });
        let input = |part: Part| self.part_input(&part, part.amount.unwrap_or_default(), bill.rule);
        let inputs: Vec<PartInput> = parts.iter().cloned().chain(on_main_account).map(input).collect();
        if parts.is_empty() || self.can_book(&inputs, false, true).is_err() {
            return Way::question(Doubt::BillAccount);
        }
        let may_be_asset = |part: &Part| {
            let net = Sums::of(part.amount.unwrap_or_default(), part.rate.unwrap_or_default(), false).net;
            self.may_be_asset(net, part.account, habit.as_ref())
        };
        let is_as_before = habit.as_ref().is_none_or(|habit| {
            habit.is_a_steady_cost() && self.part_like(habit).is_some_and(|part| part.like.is_none())
        });
        let doubts = [
            (Doubt::BillHasWarnings, bill.has_warnings),
            (Doubt::BillMayBeAsset, parts.iter().any(may_be_asset)),
            (Doubt::BillAccount, !is_as_before || words.has_part(GIFT_WORDS)),
            (Doubt::BooksHaveGaps, self.has_gaps),
        ];
        Way::Step(action(parts)).unless(doubts.into_iter().find_map(|(doubt, applies)| applies.then_some(doubt)))
    }
}
