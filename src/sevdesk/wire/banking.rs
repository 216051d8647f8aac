//! Bank accounts (sevDesk's "check accounts"), their transactions, and the log that links those to documents.

use serde::Deserialize;

use super::document_codes::document_of;
use super::row::{Reference, Row, RowMarks, Unreadable, field, id_of};
use super::scalar::Scalar;
use crate::books::{
    BankAccount, BankAccountId, BankAccountKind, Day, Payment, Transaction, TransactionId, TransactionStatus,
};
use crate::personal::PersonalText;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BankAccountRow {
    id: Scalar,
    name: Scalar,
    r#type: Scalar,
    currency: Scalar,
    iban: Scalar,
    default_account: Scalar,
    import_type: Scalar,
    status: Scalar,
}

impl Row for BankAccountRow {
    type Read = BankAccount;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<BankAccount, Unreadable> {
        Ok(BankAccount {
            id: BankAccountId(id),
            name: self.name.text().unwrap_or_default(),
            kind: match self.r#type.as_str() {
                Some("online") => BankAccountKind::Online,
                Some("offline") => BankAccountKind::Offline,
                Some("register") => BankAccountKind::CashRegister,
                _ => BankAccountKind::Unknown,
            },
            currency: self.currency.text().unwrap_or_else(|| "EUR".to_owned()),
            iban: self.iban.text().map(PersonalText::bank_detail),
            is_default: self.default_account.flag(),
            active: self.status.id() != Some(0),
            is_import_account: self.r#type.as_str() == Some("online") && self.import_type.is_set(),
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TransactionRow {
    id: Scalar,
    create: Scalar,
    update: Scalar,
    value_date: Scalar,
    amount: Scalar,
    status: Scalar,
    payee_payer_name: Scalar,
    payee_payer_acct_no: Scalar,
    paymt_purpose: Scalar,
    check_account: Option<Reference>,
    enshrined: Scalar,
    deleted_at: Scalar,
}

impl TransactionRow {
    pub const STATUS_CODES: [(u16, TransactionStatus); 5] = [
        (100, TransactionStatus::Unassigned),
        (200, TransactionStatus::PartlyAssigned),
        (300, TransactionStatus::Private),
        (350, TransactionStatus::Booked),
        (400, TransactionStatus::Booked),
    ];
}

impl Row for TransactionRow {
    type Read = Transaction;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn day(&self) -> Option<Day> {
        self.value_date.day().ok()?
    }

    fn marks(&self) -> RowMarks {
        let marks = RowMarks::of(&self.create, &self.update).with_status(&self.status);
        RowMarks { is_deleted: self.deleted_at.is_set(), ..marks }
    }

    fn read(self, id: u64) -> Result<Transaction, Unreadable> {
        let coded = Self::STATUS_CODES.into_iter().find(|(code, _)| Some(u64::from(*code)) == self.status.id());
        let status = coded.map_or(TransactionStatus::Unknown, |(_, status)| status);
        let date = self.day().ok_or("`valueDate` is not a date")?;
        let texts = [self.payee_payer_name, self.paymt_purpose, self.payee_payer_acct_no];
        let [name, purpose, iban] = status.label(texts.map(Scalar::text));
        Ok(Transaction {
            id: TransactionId(id),
            date,
            amount: field("amount", self.amount.money())?,
            status,
            name,
            purpose,
            iban,
            check_account_id: BankAccountId(id_of(&self.check_account).ok_or("it has no account")?),
            enshrined: self.enshrined.is_set(),
            deleted: self.deleted_at.is_set(),
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PaymentRow {
    id: Scalar,
    create: Scalar,
    check_account_transaction: Option<Reference>,
    object: Option<Reference>,
    amount_paid: Scalar,
    booking_date: Scalar,
}

impl Row for PaymentRow {
    type Read = Payment;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn day(&self) -> Option<Day> {
        self.booking_date.day().ok()?
    }

    /// An entry is never changed.
    fn marks(&self) -> RowMarks {
        RowMarks::of(&self.create, &self.create)
    }

    fn read(self, _: u64) -> Result<Payment, Unreadable> {
        Ok(Payment {
            transaction_id: id_of(&self.check_account_transaction).map(TransactionId),
            document: document_of(self.object),
            amount: field("amountPaid", self.amount_paid.optional_money())?.unwrap_or_default(),
            date: field("bookingDate", self.booking_date.day())?,
        })
    }
}
