//! Bank accounts, their transactions, and which transaction paid what.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::names::{Likeness, Name};
use super::{BankAccountId, Day, Document, DocumentId, DocumentKind, Money, RecordRef, TransactionId};
use crate::personal::{PersonalKind, PersonalText};

#[derive(Debug, Clone, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BankAccount {
    pub id: BankAccountId,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: BankAccountKind,
    pub currency: String,
    pub iban: Option<PersonalText>,
    pub is_default: bool,
    pub active: bool,
    /// Its transactions come from files or are entered by hand, and not from a connected bank.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_import_account: bool,
}

impl BankAccount {
    pub fn is_in_euros(&self) -> bool {
        self.currency == "EUR"
    }

    pub fn reference(&self) -> RecordRef {
        RecordRef::new("CheckAccount", self.id)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BankAccountKind {
    /// Its transactions come from a bank or a file, so a payment must name one.
    Online,
    Offline,
    CashRegister,
    Unknown,
}

#[derive(Debug, Clone, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Transaction {
    pub id: TransactionId,
    /// The value date, which is also the day of a payment booked from it.
    pub date: Day,
    /// Positive for money received.
    pub amount: Money,
    pub status: TransactionStatus,
    /// The name, the purpose and the IBAN of a private transaction are labelled as such.
    pub name: Option<PersonalText>,
    pub purpose: Option<PersonalText>,
    pub iban: Option<PersonalText>,
    pub check_account_id: BankAccountId,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub enshrined: bool,
    #[serde(skip)]
    pub deleted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TransactionStatus {
    Unassigned,
    PartlyAssigned,
    Private,
    Booked,
    Unknown,
}

impl TransactionStatus {
    /// Labels the name, the purpose and the IBAN of a transaction with this status.
    pub fn label(self, [name, purpose, iban]: [Option<String>; 3]) -> [Option<PersonalText>; 3] {
        let labelled = |text: PersonalText| {
            if self == Self::Private { text.labelled(PersonalKind::PrivateTransactions) } else { text }
        };
        [name.map(PersonalText::from), purpose.map(PersonalText::from), iban.map(PersonalText::bank_detail)]
            .map(|text| text.map(labelled))
    }
}

impl Transaction {
    /// The other party's name, for matching. Like `purpose_for_matching`, it must not be put into a result.
    pub fn name_for_matching(&self) -> Option<&str> {
        self.name.as_ref().map(PersonalText::reveal)
    }

    pub fn purpose_for_matching(&self) -> Option<&str> {
        self.purpose.as_ref().map(PersonalText::reveal)
    }

    /// A file and a person may spell the name in different ways, or leave it out.
    pub fn may_be_same_line_as(&self, other: &Self) -> bool {
        let names = self.name_for_matching().zip(other.name_for_matching());
        (self.check_account_id, self.date, self.amount) == (other.check_account_id, other.date, other.amount)
            && names.is_none_or(|(one, other)| {
                one == other || Name::of(one).likeness(&Name::of(other)) != Likeness::Different
            })
    }

    /// The key by which lists are sorted.
    pub fn newest_first(&self) -> Reverse<(Day, TransactionId)> {
        Reverse((self.date, self.id))
    }

    /// Whether a list that is narrowed to this account and this status, where they are given, shows it.
    pub fn is_listed_under(&self, account: Option<BankAccountId>, status: Option<TransactionStatus>) -> bool {
        !self.deleted
            && account.is_none_or(|account| self.check_account_id == account)
            && status.is_none_or(|status| self.status == status)
    }

    /// False if its account is not among these, so that a gap in the list of accounts hides no money.
    pub fn is_in_foreign_currency(&self, accounts: &[BankAccount]) -> bool {
        accounts.iter().any(|account| account.id == self.check_account_id && !account.is_in_euros())
    }

    /// Whether it is on an account in euros, and the payments that were booked from it come to exactly its amount.
    pub fn shows_payments_as_euros(&self, accounts: &[BankAccount], payments: &[Payment]) -> bool {
        let own = payments.iter().filter(|payment| payment.transaction_id == Some(self.id));
        accounts.iter().any(|account| account.id == self.check_account_id && account.is_in_euros())
            && own.map(|payment| payment.amount).sum::<Money>() == self.amount
    }

    pub fn reference(&self) -> RecordRef {
        RecordRef::new("CheckAccountTransaction", self.id)
    }

    /// The amount that belongs to no document yet, with the transaction's sign.
    pub fn unassigned(&self, payments: &[Payment]) -> Money {
        match self.status {
            TransactionStatus::Unassigned => self.amount,
            TransactionStatus::PartlyAssigned => {
                let assigned = payments.iter().filter(|payment| payment.transaction_id == Some(self.id));
                self.amount - assigned.map(|payment| payment.amount).sum()
            }
            _ => Money::ZERO,
        }
    }
}

/// One entry of sevDesk's payment log: an amount that was booked on a document.
#[derive(Debug, Clone, PartialEq, Hash)]
pub struct Payment {
    pub transaction_id: Option<TransactionId>,
    pub document: Option<(DocumentKind, DocumentId)>,
    /// It has the sign of the bank transaction, so money received is positive.
    pub amount: Money,
    pub date: Option<Day>,
}

/// Sets the paid amount of each document whose own row lacks it.
pub fn add_paid_amounts<'a>(documents: &mut [Document], log: impl IntoIterator<Item = &'a Payment>) {
    let lacking = documents.iter_mut().filter(|document| document.lacks_paid_amount());
    let mut by_key: HashMap<_, _> = lacking.map(|note| (note.key(), note)).collect();
    by_key.values_mut().for_each(|note| note.paid = Money::ZERO);
    for payment in log {
        if let Some(note) = payment.document.and_then(|key| by_key.get_mut(&key)) {
            note.paid = note.paid - payment.amount;
        }
    }
    // Nobody pays a part in a foreign currency that is exactly the total in euros.
    by_key.values_mut().filter(|note| note.paid == note.sums.gross).for_each(|note| note.doubt = None);
}

/// Why a document is settled with another amount than is open on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ShortfallReason {
    Skonto,
    Fees,
    // Only this one may also be more than is open.
    ExchangeRate,
}
