//! What a month is planned from, and whether a booking can be made from it.

use super::history::{Habit, History};
use super::way::{Action, Booking, Doubt, Part, Task, Way};
use crate::books::matching::{Candidate, MatchOutcome, OwnCompany, UnassignedTransaction};
use crate::books::names::{Likeness, Name};
use crate::books::standard_accounts::{AccountGroup, COST_OF_SALES, LOW_VALUE_ASSETS, SUPPLIES, StandardAccount};
use crate::books::voucher::booking::{AccountAssigner, PositionInput, RuleChoice};
use crate::books::voucher::concerns::is_above_low_value_limit;
use crate::books::voucher::from_transaction::{PartBooker, PartInput, UsedAccount};
use crate::books::voucher::own_number;
use crate::books::{
    BankAccount, BookingAccount, Company, Day, Document, Money, Period, PostedAccount, ReferenceId, Transaction, User,
};

/// A voucher of this age may be for the payment, although it is marked as paid in some other way.
const MAX_DAYS_TO_SAME_VOUCHER: i32 = 14;
const MAX_DAYS_TO_VOUCHER_WITH_BILL: i32 = 7;
const MAX_DAYS_TO_VOUCHER_WITHOUT_BILL: i32 = 45;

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
    /// The name of each line, and its net amount for one unit.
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

    /// A dear purchase is a running cost for certain only if the supplier's bills have been that high before.
    pub(super) fn may_be_asset(&self, net: Money, account: u32, habit: Option<&Habit>) -> bool {
        let is_among = |group: AccountGroup| group.holds(self.company.chart(), account);
        let is_usual = habit.is_some_and(|habit| habit.latest.sums.net + habit.latest.sums.net >= net);
        is_above_low_value_limit(net)
            && (is_among(SUPPLIES) || is_among(LOW_VALUE_ASSETS) || !(is_usual || is_among(COST_OF_SALES)))
    }

    /// A voucher that was entered without the bill at hand has neither its number nor its file. One for a bill that was
    /// paid through a service may bear that service's name.
    pub(super) fn voucher_for_bill(
        &self,
        supplier: &str,
        number: Option<&str>,
        day: Day,
        gross: Money,
    ) -> Option<&Document> {
        let has_amount = |voucher: &Document| voucher.has_total_in_any_currency(gross);
        let of_supplier = self.history.find(supplier, |voucher| {
            let lacks_bill =
                !voucher.has_file || voucher.number.is_none() || own_number::transaction_of(voucher).is_some();
            let max_days = if lacks_bill { MAX_DAYS_TO_VOUCHER_WITHOUT_BILL } else { MAX_DAYS_TO_VOUCHER_WITH_BILL };
            let is_near = voucher.day.is_some_and(|other| other.days_since(day).abs() <= max_days);
            voucher.has_number(number) || (has_amount(voucher) && is_near)
        });
        of_supplier.or_else(|| self.history.find_any(|voucher| has_amount(voucher) && voucher.has_number(number)))
    }

    pub(super) fn is_a_user(&self, name: &str) -> bool {
        self.users.iter().any(|user| Name::of(&user.name).likeness(&Name::of(name)) != Likeness::Different)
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
        if let Some(voucher) = self.voucher_that_may_be_for(transaction, booking.supplier_name.as_deref()) {
            return Way::question(Doubt::MayBeEntered(voucher.id));
        }
        // A receipt says which bill is paid, and a returned debit pays none.
        let unpaid = booking.supplier_name.is_none().then(|| self.unpaid_voucher_like(transaction)).flatten();
        let doubt = unpaid.map(|voucher| Doubt::UnpaidVoucher(voucher.id));
        Way::Step(Action::BookToAccounts(booking)).unless(doubt.or(self.has_gaps.then_some(Doubt::BooksHaveGaps)))
    }

    /// People name the vouchers for taxes, wages and fees as they like, and may pay them in parts.
    fn unpaid_voucher_like(&self, transaction: &Transaction) -> Option<&Document> {
        let is_unpaid = |voucher: &Document| {
            voucher.payable_amount() > Money::ZERO
                && voucher.brings_money_in() == (transaction.amount > Money::ZERO)
                && own_number::transaction_of(voucher).is_none()
        };
        let has_amount = |voucher: &Document| voucher.payable_amount() == transaction.amount.abs();
        let by_amount = self.history.find_any(|voucher| has_amount(voucher) && is_unpaid(voucher));
        by_amount.or_else(|| self.history.find(payee(transaction), is_unpaid))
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
