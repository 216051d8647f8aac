//! What the self-test has read, and what it could not read.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::sync::Arc;

use super::finding::Tally;
use crate::books::chart::Account;
use crate::books::reports::vat::FiledReturn;
use crate::books::reports::{Key, Ledger, Parties};
use crate::books::{
    BankAccount, BankAccountId, Company, Day, Discount, Document, DocumentKind, Money, Payment, Position, RecordRef,
    Status, Transaction, TransactionId,
};

/// Why something was not read. It holds none of sevDesk's words, which can quote the books.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unread {
    NoRequestsLeft,
    NoTimeLeft,
    TooLong,
    /// Some of its rows are missing or unreadable, which another check reports.
    Defective,
    NoValidToken,
    Refused,
    UnexpectedReply,
    NoAnswer,
    NotInEuros,
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoRequestsLeft => "no requests were left",
            Self::NoTimeLeft => "no time was left",
            Self::TooLong => "a list is too long for the requests that the self-test has",
            Self::Defective => "rows of a list are missing, unreadable or of an unknown kind",
            Self::NoValidToken => "there is no token that sevDesk accepts",
            Self::Refused => "sevDesk refused the request",
            Self::UnexpectedReply => "the reply has an unexpected form",
            Self::NoAnswer => "sevDesk could not be reached or had an error",
            Self::NotInEuros => "they are not kept in euros",
        })
    }
}

pub type Read<T> = Result<T, Unread>;

/// The readable rows of a list, and whether they are all that was asked for.
pub struct Rows<T> {
    pub rows: Vec<T>,
    pub whole: Read<()>,
}

impl<T> Rows<T> {
    pub fn all(&self) -> Read<&[T]> {
        self.whole.map(|()| &self.rows[..])
    }

    /// Also a part of the list, unless nothing of it was read.
    pub fn some(&self) -> Read<&[T]> {
        if self.rows.is_empty() { self.all() } else { Ok(&self.rows) }
    }
}

/// How one list answered.
#[derive(Default)]
pub struct ListFacts {
    pub rows: usize,
    pub has_total: bool,
    /// The rows that came are not as many as sevDesk's total says.
    pub is_miscounted: bool,
    /// Each with a cause that names the field and not its value.
    pub unreadable: Vec<(Option<u64>, String)>,
}

/// A value from a field that should hold one of sevDesk's codes. It shows only if it looks like one.
#[derive(Clone, Default)]
pub struct Code(pub Option<String>);

impl Code {
    const LONGEST_SHOWN: usize = 5;

    pub fn is(&self, code: &str) -> bool {
        self.0.as_deref() == Some(code)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'-';
        f.write_str(match self.0.as_deref() {
            None => "left empty",
            Some(code) if code.len() <= Self::LONGEST_SHOWN && code.bytes().all(is_plain) => code,
            Some(_) => "with a value that is not shown",
        })
    }
}

/// What a row says in sevDesk's own terms.
#[derive(Clone, Default)]
pub struct Codes {
    pub status: Code,
    pub r#type: Code,
    pub booking_category: Code,
    pub einvoice_reference: Code,
    pub has_ref_src_invoice: bool,
}

/// A country, unit or tax rule.
pub struct FixedRow {
    pub id: u64,
    pub code: Code,
    pub name: Option<String>,
}

#[derive(Clone)]
pub struct Line {
    pub position: Position,
    pub account: Option<Arc<Account>>,
}

/// What came of asking for the positions of all documents of a kind.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PositionList {
    /// It held the same for this document as the document's own list, or it did not.
    Compared { document: Key, agrees: bool },
    /// It held the positions of no recent document.
    Useless,
}

pub struct Log {
    pub payments: Vec<Payment>,
    /// The first day of which every payment was read. `None` if the log was read from its start.
    pub since: Option<Day>,
}

pub struct Balance {
    pub account: BankAccountId,
    /// The change is since the end of this day, or since the account was opened.
    pub after: Option<Day>,
    pub change: Money,
}

/// A list asked for with a filter, beside the rows that we know to match it.
pub struct FilterTrial {
    pub expected: Vec<Key>,
    pub returned: HashSet<Key>,
    pub has_rows_that_do_not_match: bool,
}

pub struct Evidence {
    pub company: Company,
    pub today: Day,
    /// Invoices, credit notes and vouchers were asked for from this day on.
    pub since: Day,
    pub ledger: Ledger,
    pub orders: Vec<Document>,
    /// For each kind of document, whether none is missing.
    pub whole: BTreeMap<DocumentKind, Read<()>>,
    pub lists: BTreeMap<&'static str, Read<ListFacts>>,
    pub codes: BTreeMap<RecordRef, Codes>,
    pub returns: Rows<FiledReturn>,
    pub log: Read<Log>,
    pub bank_accounts: Rows<BankAccount>,
    /// The newest ones.
    pub transactions: Rows<Transaction>,
    pub private: Read<HashSet<TransactionId>>,
    pub parties: Read<Parties>,
    pub countries: Rows<FixedRow>,
    pub units: Rows<FixedRow>,
    pub tax_rules: Rows<FixedRow>,
    pub position_lists: BTreeMap<DocumentKind, Read<PositionList>>,
    /// Of the documents whose positions were all read.
    pub positions: BTreeMap<Key, Vec<Line>>,
    /// Why the positions of some document were asked for in vain.
    pub positions_unread: Option<Unread>,
    pub discounts: BTreeMap<Key, Read<Vec<Discount>>>,
    pub balances: Vec<Read<Balance>>,
    pub filters: BTreeMap<&'static str, Read<FilterTrial>>,
}

impl Evidence {
    pub fn is_whole(&self, kind: DocumentKind) -> Read<()> {
        self.whole.get(&kind).copied().unwrap_or(Err(Unread::NoRequestsLeft))
    }

    /// Drafts, templates and documents in an unknown state count nowhere.
    pub fn finished(&self) -> impl Iterator<Item = &Document> {
        self.ledger.entries().map(|entry| entry.document)
    }

    pub fn newest_finished(&self) -> Vec<&Document> {
        let mut documents: Vec<&Document> = self.finished().filter(|own| own.status != Status::Cancelled).collect();
        documents.sort_by_key(|document| std::cmp::Reverse((document.day, document.id)));
        documents
    }

    pub(super) fn codes_of(&self, record: &RecordRef) -> Codes {
        self.codes.get(record).cloned().unwrap_or_default()
    }

    /// For a check of these kinds of document. A part of a list is enough for it, but none is not.
    pub(super) fn tally_of(&self, kinds: &[DocumentKind]) -> Tally {
        let mut tally = Tally::default();
        for kind in kinds {
            if let Some(Err(unread)) = self.lists.get(kind.object_name()) {
                tally.unread(kind.object_name(), *unread);
            }
        }
        tally
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_short_code_is_shown() {
        for (value, is_shown) in
            [("XY", true), ("450", true), ("BT-18", true), ("Meier", false), ("MUELLER", false), ("11.90", false)]
        {
            assert_eq!(Code(Some(value.to_owned())).to_string() == value, is_shown, "{value}");
        }
    }
}
