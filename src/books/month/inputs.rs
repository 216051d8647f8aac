//! What a month is planned from, and whether a booking can be made from it.

use super::history::{Habit, History};
use super::way::{Action, Booking, Doubt, Part, Task, Way};
use crate::books::matching::{Candidate, MatchOutcome, OwnCompany, UnassignedTransaction};
use crate::books::standard_accounts::{LOW_VALUE_ASSETS, SUPPLIES, StandardAccount};
use crate::books::voucher::booking::{AccountAssigner, PositionInput, RuleChoice};
use crate::books::voucher::from_transaction::{PartBooker, PartInput, UsedAccount};
use crate::books::voucher::own_number;
use crate::books::{
    BankAccount, BookingAccount, Company, Document, Money, Period, PostedAccount, ReferenceId, Transaction, User,
};

/// A voucher of this age may be for the payment, although it is marked as paid in some other way.
const MAX_DAYS_TO_SAME_VOUCHER: i32 = 14;

pub struct MonthInputs<'a> {
    pub period: Period,
    pub company: &'a Company,
    pub own_company: &'a OwnCompany,
    pub users: &'a [User],
    pub bank_accounts: &'a [BankAccount],
    /// The accounts that sevDesk's guidance offers.
    pub accounts: &'a [BookingAccount],
    /// They include those of other periods, which may fit a bill better.
    pub lines: &'a [UnassignedTransaction],
    /// There is one for each line.
    pub outcomes: &'a [MatchOutcome],
    pub candidates: &'a [Candidate],
    pub history: &'a History<'a>,
    /// The receipts that are not in sevDesk yet.
    pub files: &'a [ReceiptFile],
    pub has_gaps: bool,
}

pub struct ReceiptFile {
    pub name: String,
    pub contents: FileContents,
}

pub enum FileContents {
    Bill(Box<Bill>),
    Text(String),
    Unread,
}

/// A supplier's e-invoice.
pub struct Bill {
    /// It is open, and its sums are in the bill's own currency.
    pub voucher: Document,
    pub is_in_euros: bool,
    pub rule: RuleChoice,
    pub positions: Vec<PositionInput>,
    /// The name and the net amount of each line.
    pub lines: Vec<(String, Money)>,
    pub has_warnings: bool,
}

impl ReceiptFile {
    pub fn bill(&self) -> Option<&Bill> {
        if let FileContents::Bill(bill) = &self.contents { Some(bill) } else { None }
    }
}

impl Bill {
    pub fn supplier(&self) -> &str {
        self.voucher.party.name.as_deref().unwrap_or_default()
    }
}

pub(super) fn payee(transaction: &Transaction) -> &str {
    transaction.name_for_matching().unwrap_or_default()
}

impl MonthInputs<'_> {
    pub(super) fn number_of(&self, account: StandardAccount) -> u32 {
        account.number(self.company.chart())
    }

    /// A part on the habit's main account, under its tax rule.
    pub(super) fn part_like(&self, habit: &Habit) -> Option<Part> {
        let account = habit.account()?.number?;
        let like = (!self.offers(account)).then_some(habit.latest.id);
        Some(Part { account, rule: habit.latest.tax_rule, like, ..Part::default() })
    }

    /// Whether the part is on one of the accounts on which things are bought.
    pub(super) fn is_for_supplies(&self, part: &Part) -> bool {
        [SUPPLIES, LOW_VALUE_ASSETS].iter().any(|group| group.holds(self.company.chart(), part.account))
    }

    fn assigner(&self) -> AccountAssigner<'_> {
        AccountAssigner::of(self.company, self.accounts, None)
    }

    pub(super) fn offers(&self, account: u32) -> bool {
        self.assigner().account_called(&account.to_string()).is_ok()
    }

    /// `rule` applies if the part names none.
    pub(super) fn part_input(&self, part: &Part, amount: Money, rule: RuleChoice) -> PartInput {
        let account = part.account.to_string();
        let used = part.like.and_then(|id| self.history.with_id(id)).and_then(|voucher| {
            let (number, name) = (account.clone(), String::new());
            let account = PostedAccount { number, name, id: ReferenceId(0), skr04: None, is_asset: false };
            Some(UsedAccount { account, rule: voucher.tax_rule?, r#type: voucher.r#type })
        });
        PartInput {
            name: None,
            account,
            used,
            amount,
            rate: part.rate,
            rule: part.rule.map_or(rule, RuleChoice::Given),
        }
    }

    /// One refused step stops its whole batch, so each booking is laid out here as the tool will lay it out.
    pub(super) fn can_book(&self, parts: &[PartInput], is_received: bool, has_receipt: bool) -> Result<(), Task> {
        let laid_out = PartBooker { assigner: self.assigner(), is_received, has_receipt }.lay_out(parts);
        laid_out.map(drop).map_err(|(index, _)| Task::Account(parts[index].account.parse().unwrap_or_default()))
    }

    /// The step that makes this booking, unless it cannot be made or its voucher may exist already.
    pub(super) fn step(&self, transaction: &Transaction, booking: Booking) -> Way {
        let input = |part: &Part| {
            self.part_input(part, part.amount.unwrap_or(transaction.amount.abs()), RuleChoice::Unspecified)
        };
        let parts: Vec<PartInput> = booking.parts.iter().map(input).collect();
        if let Err(task) = self.can_book(&parts, transaction.amount > Money::ZERO, booking.file.is_some()) {
            return Way::InSevdesk(task);
        }
        match self.voucher_that_may_be_for(transaction, booking.supplier_name.as_deref()) {
            Some(voucher) => Way::question(Doubt::MayBeEntered(voucher.id)),
            None => Way::Step(Action::BookToAccounts(booking)).unless(self.has_gaps.then_some(Doubt::BooksHaveGaps)),
        }
    }

    pub(super) fn voucher_that_may_be_for(&self, transaction: &Transaction, name: Option<&str>) -> Option<&Document> {
        // A bank's own fees come under no name, and their vouchers under that of the account.
        let account = self.bank_accounts.iter().find(|account| account.id == transaction.check_account_id);
        let name = name.or(transaction.name_for_matching()).or(account.map(|account| account.name.as_str()))?;
        self.history.find(name, |voucher| {
            let is_near = |day| transaction.date.days_since(day).abs() <= MAX_DAYS_TO_SAME_VOUCHER;
            let is_unpaid = voucher.payable_amount() == transaction.amount.abs();
            let is_alike = voucher.sums.gross.abs() == transaction.amount.abs() && voucher.day.is_some_and(is_near);
            (is_unpaid || is_alike)
                && voucher.brings_money_in() == (transaction.amount > Money::ZERO)
                && own_number::transaction_of(voucher).is_none_or(|made_for| made_for == transaction.id)
        })
    }
}
