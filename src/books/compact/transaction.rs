//! A transaction with its texts packed. Their labels follow from its status.

use super::texts::PackedTexts;
use crate::books::{BankAccountId, Day, Money, Transaction, TransactionId, TransactionStatus};
use crate::personal::PersonalText;

#[derive(Debug, PartialEq)]
pub struct CompactTransaction {
    id: TransactionId,
    date: Day,
    amount: Money,
    status: TransactionStatus,
    account: BankAccountId,
    enshrined: bool,
    deleted: bool,
    texts: PackedTexts<3>,
}

impl CompactTransaction {
    pub fn of(transaction: Transaction) -> Self {
        let Transaction { id, date, amount, status, name, purpose, iban, check_account_id, enshrined, deleted } =
            transaction;
        let texts = PackedTexts::of([&name, &purpose, &iban].map(|text| text.as_ref().map(PersonalText::reveal)));
        Self { id, date, amount, status, account: check_account_id, enshrined, deleted, texts }
    }

    pub fn expand(&self) -> Transaction {
        let Self { id, date, amount, status, account, enshrined, deleted, .. } = *self;
        let [name, purpose, iban] = status.label(self.texts.unpack());
        Transaction { id, date, amount, status, name, purpose, iban, check_account_id: account, enshrined, deleted }
    }

    /// The bytes that it takes beside its own size.
    pub fn allocated_bytes(&self) -> usize {
        self.texts.bytes()
    }
}
