//! Goes through the lines of a period, and gives each its ways.

use std::collections::{HashMap, HashSet};

use super::bills::BillFit;
use super::inputs::{MonthInputs, ReceiptFile, payee};
use super::way::{Action, Booking, Doubt, Task, Way};
use crate::books::matching::{
    Confidence, MatchOutcome, MatchReason, TransactionCategory, UnassignedTransaction, is_same_payment_service,
};
use crate::books::paying::transaction::available_funds;
use crate::books::{Money, Period, Transaction};

#[derive(Default)]
pub struct Plan {
    /// Each way comes with the index of its line, and with the files that may be the line's receipt.
    pub lines: Vec<(usize, Way, Vec<usize>)>,
    /// The ways for the e-invoices that are not booked together with a line, each with the index of its file.
    pub bills: Vec<(usize, Way)>,
}

/// The halves of a returned debit are planned together, even if a month ends between them.
pub fn is_planned_in(period: Period, line: &UnassignedTransaction, outcome: &MatchOutcome) -> bool {
    let other_half = match outcome {
        MatchOutcome::Returned(pair) => Some(pair.other_than(line.transaction.id).date),
        _ => None,
    };
    other_half.into_iter().chain([line.transaction.date]).any(|day| period.contains(Some(day)))
}

fn fits_by_amount_alone(outcome: &MatchOutcome) -> bool {
    matches!(outcome, MatchOutcome::Matched { confidence: Confidence::Low, reasons, .. }
        if reasons.contains(&MatchReason::OtherName) && !reasons.contains(&MatchReason::Number))
}

pub fn plan(inputs: &MonthInputs) -> Plan {
    let is_wanted = |line: &usize| is_planned_in(inputs.period, &inputs.lines[*line], &inputs.outcomes[*line]);
    let (mut plan, mut taken_files, mut planned_lines) = (Plan::default(), HashSet::new(), HashSet::new());
    let mut paid_otherwise = Vec::new();
    for (line, file, fit) in inputs.lines_with_bills().into_iter().filter(|(line, ..)| is_wanted(line)) {
        let transaction = &inputs.lines[line].transaction;
        let Some(bill) = inputs.files[file].bill().filter(|_| inputs.can_pay_from(transaction)) else { continue };
        if fit == BillFit::OtherAmount {
            paid_otherwise.push((line, file));
        } else {
            plan.lines.push((line, inputs.way_for_paid_bill(transaction, file, bill, fit), vec![file]));
            taken_files.insert(file);
            planned_lines.insert(line);
        }
    }
    for (file, bill) in inputs.files.iter().enumerate().filter_map(|(file, receipt)| Some((file, receipt.bill()?))) {
        let payers: Vec<usize> = paid_otherwise.iter().filter(|(_, paid)| *paid == file).map(|pair| pair.0).collect();
        if (inputs.period.contains(bill.voucher.day) || !payers.is_empty()) && taken_files.insert(file) {
            let way = inputs.way_for_unpaid_bill(file, bill);
            // Once the bill is a voucher, the next plan matches these lines to it.
            planned_lines.extend(payers.into_iter().filter(|_| matches!(way, Way::Step(_))));
            plan.bills.push((file, way));
        }
    }
    let others: Vec<usize> = (0..inputs.lines.len()).filter(|line| !planned_lines.contains(line)).collect();
    let mut as_before = inputs.bookings_as_before(&others);
    as_before.retain(|line, _| is_wanted(line));
    taken_files.extend(as_before.values().filter_map(|booking| booking.file));
    for line in others.into_iter().filter(is_wanted) {
        let transaction = &inputs.lines[line].transaction;
        let (hints, ways) = match as_before.remove(&line) {
            Some(booking) => (Vec::from_iter(booking.file), vec![inputs.step(transaction, booking)]),
            None => {
                // The hints for a question may include a bill that no line was found for.
                let is_free = |file| !taken_files.contains(&file) || plan.bills.iter().any(|(bill, _)| *bill == file);
                let hints = if inputs.may_have_receipt(line) { inputs.hints(transaction, is_free) } else { Vec::new() };
                let ways = inputs.ways(&inputs.lines[line], &inputs.outcomes[line], &hints);
                (hints, ways)
            }
        };
        plan.lines.extend(ways.into_iter().map(|way| (line, way, hints.clone())));
    }
    plan.lines.sort_by_key(|(line, ..)| (inputs.lines[*line].transaction.date, inputs.lines[*line].transaction.id));
    plan
}

impl MonthInputs<'_> {
    fn can_pay_from(&self, transaction: &Transaction) -> bool {
        let account = self.bank_accounts.iter().find(|account| account.id == transaction.check_account_id);
        account.is_some_and(|account| available_funds(account, Some(transaction), &[]).is_ok())
    }

    /// What the line looks like, unless more than its amount ties it to a document.
    fn kind_of(&self, line: usize) -> Option<TransactionCategory> {
        let (outcome, transaction) = (&self.outcomes[line], &self.lines[line].transaction);
        outcome.category().or_else(|| fits_by_amount_alone(outcome).then(|| self.own_company.category_of(transaction)))
    }

    fn may_have_receipt(&self, line: usize) -> bool {
        use TransactionCategory::{Expense, Fees, Income, Payout};
        matches!(self.kind_of(line), Some(Expense | Fees | Income))
            || self.own_company.category_of(&self.lines[line].transaction) == Payout
    }

    /// The bookings of the lines that have exactly one receipt, which no other line has too.
    fn bookings_as_before(&self, lines: &[usize]) -> HashMap<usize, Booking> {
        let is_plain_expense = |line: &&usize| {
            let UnassignedTransaction { transaction, unassigned_amount } = &self.lines[**line];
            matches!(self.kind_of(**line), Some(TransactionCategory::Expense | TransactionCategory::Fees))
                && *unassigned_amount == transaction.amount
                && self.can_pay_from(transaction)
        };
        let with_each_file = |line: &usize| {
            let (line, transaction) = (*line, &self.lines[*line].transaction);
            (0..self.files.len()).filter_map(move |file| Some((line, self.booking_as_before(transaction, file)?)))
        };
        let all: Vec<(usize, Booking)> = lines.iter().filter(is_plain_expense).flat_map(with_each_file).collect();
        let is_alone = |(line, booking): &&(usize, Booking)| {
            let is_rival = |(other_line, other): &&(usize, Booking)| {
                other_line == line || (&other.supplier_name, &other.number) == (&booking.supplier_name, &booking.number)
            };
            all.iter().filter(is_rival).count() == 1
        };
        all.iter().filter(is_alone).cloned().collect()
    }

    fn ways(&self, line: &UnassignedTransaction, outcome: &MatchOutcome, hints: &[usize]) -> Vec<Way> {
        let transaction = &line.transaction;
        let way = match outcome {
            _ if !self.can_pay_from(transaction) => Way::InSevdesk(Task::UnusableBankAccount),
            MatchOutcome::Undocumented(TransactionCategory::Loan) => return self.ways_for_loan(line),
            MatchOutcome::Matched { confidence: Confidence::High, .. } => self.way_for_match(outcome, hints),
            _ if self.is_from_own_service_account(transaction) => Way::InSevdesk(Task::TransferFromService),
            _ if fits_by_amount_alone(outcome) && !hints.is_empty() => Way::question(Doubt::FileMayFit),
            _ if self.needs_statement_as_voucher(outcome, hints) => Way::question(Doubt::PayoutStatement),
            MatchOutcome::Matched { .. } => self.way_for_match(outcome, hints).unless(Some(Doubt::Match)),
            MatchOutcome::Undecided { reason: MatchReason::Offset, .. } => Way::InSevdesk(Task::Offset),
            MatchOutcome::Undecided { .. } => Way::question(Doubt::Match),
            MatchOutcome::Undocumented(category @ TransactionCategory::Surplus) => {
                Way::question(Doubt::Kind(*category))
            }
            _ if line.unassigned_amount != transaction.amount => Way::question(Doubt::PartlyBooked),
            MatchOutcome::Returned(pair) => self.way_for_return(transaction, pair),
            MatchOutcome::Undocumented(category) => self.way_by_kind(transaction, *category, hints),
        };
        vec![way]
    }

    /// A payout is only a transfer if the service's sales and fees are on an account of its own.
    fn is_from_own_service_account(&self, transaction: &Transaction) -> bool {
        let mut others = self.bank_accounts.iter().filter(|account| account.id != transaction.check_account_id);
        self.own_company.category_of(transaction) == TransactionCategory::Payout
            && others.any(|account| account.active && is_same_payment_service(&account.name, payee(transaction)))
    }

    /// With the statement's voucher, matching can find a payout's invoices by their sum, and the fee gets its tax.
    fn needs_statement_as_voucher(&self, outcome: &MatchOutcome, hints: &[usize]) -> bool {
        match outcome {
            MatchOutcome::Undocumented(TransactionCategory::Payout) => !hints.is_empty(),
            MatchOutcome::Matched { allocations, .. } if outcome.needs_a_new_fee_voucher() => {
                let open = |index: usize| self.candidates[index].document.payable_amount();
                let fee = allocations.iter().map(|share| open(share.candidate_index) - share.amount).sum();
                hints.iter().any(|file| self.files[*file].shows_tax_on(fee))
            }
            _ => false,
        }
    }

    fn way_for_match(&self, outcome: &MatchOutcome, hints: &[usize]) -> Way {
        let is_payout =
            matches!(outcome, MatchOutcome::Matched { reasons, .. } if reasons.contains(&MatchReason::Payout));
        let fee_file = match hints {
            [statement] if is_payout && outcome.needs_a_new_fee_voucher() => Some(*statement),
            _ => None,
        };
        Way::Step(Action::BookMatch { fee_file })
    }

    fn way_by_kind(&self, transaction: &Transaction, category: TransactionCategory, hints: &[usize]) -> Way {
        use TransactionCategory::*;
        let doubt = Doubt::Kind(category);
        match category {
            OwnTransfer if self.is_a_user(payee(transaction)) && !self.own_company.is_other_side_of(transaction) => {
                Way::question(Doubt::TransferOrPrivate)
            }
            OwnTransfer | CashWithdrawal => Way::InSevdesk(Task::Kind(category)),
            Private => Way::Question(doubt, Some(Action::MarkPrivate)),
            Tax | Fees | Wages | SocialInsurance if self.history.had_vat(payee(transaction)) => {
                Way::question(Doubt::PayeeHadVat)
            }
            Tax => self.way_for_tax(transaction),
            Fees => self.way_for_fee(transaction),
            Wages => self.way_for_wages(transaction),
            SocialInsurance => self.way_for_social_insurance(transaction),
            Expense if transaction.amount < Money::ZERO => self.way_for_expense(transaction, hints),
            Expense | Income | Surplus | ReturnedDebit | Payout | Loan => Way::question(doubt),
        }
    }

    fn way_for_expense(&self, transaction: &Transaction, hints: &[usize]) -> Way {
        if let Some(voucher) = self.voucher_that_may_be_for(transaction, None) {
            return Way::question(Doubt::MayBeEntered(voucher.id));
        }
        let is_for_an_asset = |file: &ReceiptFile| file.states(-transaction.amount) && file.bills_an_asset();
        let habit = self.history.habit(payee(transaction)).filter(|habit| habit.is_a_steady_cost());
        match habit.and_then(|habit| self.part_like(&habit)) {
            _ if matches!(hints, [only] if is_for_an_asset(&self.files[*only])) => Way::InSevdesk(Task::Asset),
            _ if !hints.is_empty() => Way::question(Doubt::FileMayFit),
            _ if self.history.had_vat(payee(transaction)) => Way::question(Doubt::PayeeHadVat),
            Some(part) => self.step(transaction, vec![part].into()).unless(Some(Doubt::AsBefore)),
            None => Way::question(Doubt::Kind(TransactionCategory::Expense)),
        }
    }
}
