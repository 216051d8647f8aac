//! The id of a finding, such as `voucher_without_file:V5003::1a2b3c4d5e6f`. It names the check and the records, and
//! ends with a hash of their state, so that an acceptance lapses when they change.
//!
//! Acceptances are stored by this id, so what goes into it must stay the same between versions.

use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize, Serializer};

use super::kind::CheckKind;
use crate::books::{
    BankAccount, BankAccountId, Document, DocumentId, DocumentKind, Status, Transaction, TransactionId,
};
use crate::digest::sha256_hex;

const HASH_LENGTH: usize = 12;
const MAX_RECORDS: usize = 10;
const MAX_DETAIL_LENGTH: usize = 30;
const DOCUMENT_LETTERS: [(char, DocumentKind); 4] = [
    ('I', DocumentKind::Invoice),
    ('C', DocumentKind::CreditNote),
    ('O', DocumentKind::Order),
    ('V', DocumentKind::Voucher),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Document(DocumentKind, DocumentId),
    Transaction(TransactionId),
    Account(BankAccountId),
}

/// A record, with all of it that a finding can rest on. Paying a document changes none of that.
pub struct RecordState(Subject, String);

impl RecordState {
    pub fn of_document(document: &Document) -> Self {
        fn or_blank(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        // A document of bookkeeping system 1.0 gets its rule only in reports.
        let rule = document.tax_rule.filter(|_| document.tax_set.is_none() && document.accounting_type.is_none());
        let fields = [
            or_blank(document.number.as_ref()),
            or_blank(document.day),
            or_blank(document.party.id),
            or_blank(document.party.name.as_ref()),
            format!("{} {}", document.sums.gross, document.sums.tax),
            or_blank(rule.map(|rule| rule.0)),
            or_blank(document.file_id),
            (document.status == Status::Draft).to_string(),
        ];
        Self(Subject::Document(document.kind, document.id), fields.join("\n"))
    }

    pub fn of_transaction(transaction: &Transaction) -> Self {
        let texts =
            [transaction.name_for_matching(), transaction.purpose_for_matching()].map(Option::unwrap_or_default);
        Self(
            Subject::Transaction(transaction.id),
            format!("{}\n{}\n{}", transaction.date, transaction.amount, texts.join("\n")),
        )
    }

    pub fn of_account(account: &BankAccount) -> Self {
        Self(Subject::Account(account.id), account.name.clone())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FindingId {
    pub check: CheckKind,
    pub subjects: Vec<Subject>,
    /// A month, an account's number, or a day and an amount. It has only digits and `-._`.
    pub detail: String,
    state_hash: String,
}

impl FindingId {
    pub fn of(check: CheckKind, states: &[RecordState]) -> Self {
        let texts: Vec<&str> = states.iter().map(|state| state.1.as_str()).collect();
        let state_hash = sha256_hex(texts.join("\n\n"))[..HASH_LENGTH].to_owned();
        Self { check, subjects: states.iter().map(|state| state.0).collect(), detail: String::new(), state_hash }
    }

    pub fn is_still_about(&self, states: &[RecordState]) -> bool {
        Self::of(self.check, states).state_hash == self.state_hash
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Document(kind, id) => {
                let letter =
                    DOCUMENT_LETTERS.iter().find(|(_, known)| known == kind).map_or('?', |(letter, _)| *letter);
                write!(f, "{letter}{id}")
            }
            Self::Transaction(id) => write!(f, "T{id}"),
            Self::Account(id) => write!(f, "A{id}"),
        }
    }
}

impl Subject {
    fn parse(text: &str) -> Option<Self> {
        let (letter, id) = (text.chars().next()?, text.get(1..)?.parse().ok()?);
        Some(match letter {
            'T' => Self::Transaction(TransactionId(id)),
            'A' => Self::Account(BankAccountId(id)),
            _ => Self::Document(DOCUMENT_LETTERS.iter().find(|(known, _)| *known == letter)?.1, DocumentId(id)),
        })
    }
}

impl fmt::Display for FindingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subjects: Vec<String> = self.subjects.iter().map(Subject::to_string).collect();
        self.check.serialize(&mut *f)?;
        write!(f, ":{}:{}:{}", subjects.join("+"), self.detail, self.state_hash)
    }
}

impl Serialize for FindingId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for FindingId {
    type Err = ();

    fn from_str(typed: &str) -> Result<Self, ()> {
        let [check, subjects, detail, hash] = typed.trim().split(':').collect::<Vec<_>>()[..] else { return Err(()) };
        let check = CheckKind::deserialize(check.into_deserializer()).map_err(|_: serde::de::value::Error| ())?;
        let subjects: Vec<Subject> = subjects.split('+').map(Subject::parse).collect::<Option<_>>().ok_or(())?;
        let is_plain =
            detail.len() <= MAX_DETAIL_LENGTH && detail.chars().all(|c| c.is_ascii_digit() || "-._".contains(c));
        let is_valid = is_plain && subjects.len() <= MAX_RECORDS && hash.len() == HASH_LENGTH;
        is_valid.then(|| Self { check, subjects, detail: detail.to_owned(), state_hash: hash.to_owned() }).ok_or(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::paying::examples::{euros, expense};

    #[test]
    fn an_id_is_the_same_in_every_version_and_changes_with_its_record() {
        let voucher = expense(5003, "119");
        let id = FindingId::of(CheckKind::VoucherWithoutFile, &[RecordState::of_document(&voucher)]);
        assert_eq!(id.to_string(), "voucher_without_file:V5003::48b4282f0a3a");
        assert_eq!(id.to_string().parse(), Ok(id.clone()));
        for (changed, is_same) in [
            (Document { status: Status::Paid, paid: euros("119"), ..voucher.clone() }, true),
            (Document { status: Status::Draft, ..voucher.clone() }, false),
            (Document { number: Some("7".to_owned()), ..voucher }, false),
            (expense(5003, "119.01"), false),
        ] {
            assert_eq!(id.is_still_about(&[RecordState::of_document(&changed)]), is_same, "{changed:?}");
        }
        for typed in
            ["", "draft:V1", "other:V1::0123456789ab", "draft:X1::0123456789ab", "draft:V1:Approve:0123456789ab"]
        {
            assert_eq!(typed.parse::<FindingId>(), Err(()), "{typed}");
        }
    }
}
