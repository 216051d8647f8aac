//! What can be done about a bank line or a bill. A file is named by its index among the month's files.

use rust_decimal::Decimal;

use crate::books::matching::TransactionCategory;
use crate::books::{Day, DocumentId, Money, TaxRule, TransactionId};

#[derive(Debug, Clone, PartialEq)]
pub enum Way {
    Step(Action),
    /// It comes with what to do if the answer is yes, where the question can be answered that way.
    Question(Doubt, Option<Action>),
    InSevdesk(Task),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// Books the line on the documents that matching found for it.
    BookMatch {
        fee_file: Option<usize>,
    },
    BookToAccounts(Booking),
    MarkPrivate,
    /// Takes back the payment that this transaction made, since it was returned.
    Reset(TransactionId),
    Import {
        file: usize,
        account: u32,
    },
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Booking {
    pub parts: Vec<Part>,
    pub file: Option<usize>,
    pub supplier_name: Option<String>,
    pub number: Option<String>,
    pub date: Option<Day>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Part {
    pub account: u32,
    /// Without it, the part takes what the others leave.
    pub amount: Option<Money>,
    pub rate: Option<Decimal>,
    pub rule: Option<TaxRule>,
    pub name: Option<&'static str>,
    /// A voucher on the account, if sevDesk's guidance does not offer it.
    pub like: Option<DocumentId>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Doubt {
    /// Matching found documents, but is not sure of them.
    Match,
    /// Only the kind of the line is known.
    Kind(TransactionCategory),
    PayeeHadVat,
    FileMayFit,
    AsBefore,
    MayBeEntered(DocumentId),
    /// This unpaid voucher has the line's payee or its amount, but not both.
    UnpaidVoucher(DocumentId),
    TransferOrPrivate,
    PayoutStatement,
    ReturnOfDirectBooking,
    PartlyBooked,
    Interest,
    OtherHalfIsBooked,
    BillMayFit,
    BillHasWarnings,
    BillAccount,
    BillMayBeAsset,
    BillIsMeal,
    /// Some records could not be read, so a voucher for the line may exist.
    BooksHaveGaps,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Task {
    Kind(TransactionCategory),
    TransferFromService,
    LoanPrincipal,
    Asset,
    /// sevDesk's guidance does not offer this account, or not for such a booking, and no voucher has it.
    Account(u32),
    Offset,
    UnusableBankAccount,
    ReturnLessFee,
}

impl Part {
    pub fn named(name: &'static str, account: u32) -> Self {
        Self { account, name: Some(name), ..Self::default() }
    }
}

impl From<Vec<Part>> for Booking {
    fn from(parts: Vec<Part>) -> Self {
        Self { parts, ..Self::default() }
    }
}

impl Way {
    pub fn question(doubt: Doubt) -> Self {
        Self::Question(doubt, None)
    }

    pub fn action(&self) -> Option<&Action> {
        match self {
            Self::Step(action) | Self::Question(_, Some(action)) => Some(action),
            Self::Question(_, None) | Self::InSevdesk(_) => None,
        }
    }

    /// Turns a step into a question if there is a doubt.
    pub(super) fn unless(self, doubt: Option<Doubt>) -> Self {
        match (self, doubt) {
            (Self::Step(action), Some(doubt)) => Self::Question(doubt, Some(action)),
            (way, _) => way,
        }
    }
}

impl Action {
    pub fn file(&self) -> Option<usize> {
        match self {
            Self::BookMatch { fee_file: file } | Self::BookToAccounts(Booking { file, .. }) => *file,
            Self::Import { file, .. } => Some(*file),
            Self::MarkPrivate | Self::Reset(_) => None,
        }
    }
}
