//! What the self-test has read, and what it could not read.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::sync::Arc;

use super::check_result::Observations;
use super::unread::{ReadResult, UnreadReason};
use crate::books::chart::ChartAccount;
use crate::books::reports::vat::FiledReturn;
use crate::books::reports::{DocumentKey, Ledger, Parties};
use crate::books::{
    BankAccount, BankAccountId, Company, Day, Discount, Document, DocumentKind, Money, Payment, Position, RecordRef,
    Status, Transaction, TransactionId,
};

/// The readable rows of a list, and whether they are all that was asked for.
pub struct ListRows<T> {
    pub rows: Vec<T>,
    pub completeness: ReadResult<()>,
}

impl<T> ListRows<T> {
    pub fn complete_rows(&self) -> ReadResult<&[T]> {
        self.completeness.map(|()| &self.rows[..])
    }

    /// Returns the rows even if they are incomplete. It fails only if the list is incomplete and no row was read.
    pub fn available_rows(&self) -> ReadResult<&[T]> {
        if self.rows.is_empty() { self.complete_rows() } else { Ok(&self.rows) }
    }
}

/// How one list answered.
#[derive(Default)]
pub struct ListFacts {
    pub rows: usize,
    pub has_total: bool,
    /// The rows that came are not as many as sevDesk's total says.
    pub is_miscounted: bool,
    /// The id of each unreadable row, with a cause that names the field and not its value.
    pub unreadable: Vec<(Option<u64>, String)>,
}

/// A value from a field that should hold one of sevDesk's codes. It is printed only if it looks like one, so that no
/// private text reaches the report.
#[derive(Clone, Default)]
pub struct FieldCode(pub Option<String>);

impl FieldCode {
    const MAX_SHOWN_LENGTH: usize = 5;

    pub fn is(&self, code: &str) -> bool {
        self.0.as_deref() == Some(code)
    }
}

impl fmt::Display for FieldCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'-';
        f.write_str(match self.0.as_deref() {
            None => "left empty",
            Some(code) if code.len() <= Self::MAX_SHOWN_LENGTH && code.bytes().all(is_plain) => code,
            Some(_) => "with a value that is not shown",
        })
    }
}

/// What a row says in sevDesk's own terms.
#[derive(Clone, Default)]
pub struct RowCodes {
    pub status: FieldCode,
    pub r#type: FieldCode,
    pub booking_category: FieldCode,
    pub einvoice_reference: FieldCode,
    pub has_ref_src_invoice: bool,
}

/// A country, unit or tax rule.
pub struct FixedIdEntry {
    pub id: u64,
    pub code: FieldCode,
    pub name: Option<String>,
}

#[derive(Clone)]
pub struct PositionWithAccount {
    pub position: Position,
    pub account: Option<Arc<ChartAccount>>,
}

/// What came of asking for the positions of all documents of a kind.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PositionListResult {
    /// The list was compared with this document's own list of positions.
    Compared { document: DocumentKey, agrees: bool },
    /// The list held the positions of no recent document.
    Useless,
}

pub struct PaymentLogExcerpt {
    pub payments: Vec<Payment>,
    /// The first day of which every payment was read. `None` if the log was read from its start.
    pub since: Option<Day>,
}

pub struct BalanceChange {
    pub account: BankAccountId,
    /// `change` is measured from the end of this day, or without a day from the opening of the account.
    pub after: Option<Day>,
    pub change: Money,
}

/// A list asked for with a filter, beside the rows that we know to match it.
pub struct FilterTrial {
    pub expected: Vec<DocumentKey>,
    pub returned: HashSet<DocumentKey>,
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
    pub completeness: BTreeMap<DocumentKind, ReadResult<()>>,
    pub lists: BTreeMap<&'static str, ReadResult<ListFacts>>,
    pub codes: BTreeMap<RecordRef, RowCodes>,
    pub returns: ListRows<FiledReturn>,
    pub log: ReadResult<PaymentLogExcerpt>,
    pub bank_accounts: ListRows<BankAccount>,
    /// Only the newest transactions are read.
    pub transactions: ListRows<Transaction>,
    pub private_transactions: ReadResult<HashSet<TransactionId>>,
    pub parties: ReadResult<Parties>,
    pub countries: ListRows<FixedIdEntry>,
    pub units: ListRows<FixedIdEntry>,
    pub tax_rules: ListRows<FixedIdEntry>,
    pub position_lists: BTreeMap<DocumentKind, ReadResult<PositionListResult>>,
    /// The positions of those documents whose positions were all read.
    pub positions: BTreeMap<DocumentKey, Vec<PositionWithAccount>>,
    /// Why reading the positions of some document failed.
    pub positions_unread: Option<UnreadReason>,
    pub discounts: BTreeMap<DocumentKey, ReadResult<Vec<Discount>>>,
    pub balances: Vec<ReadResult<BalanceChange>>,
    pub filters: BTreeMap<&'static str, ReadResult<FilterTrial>>,
}

impl Evidence {
    pub fn completeness_of(&self, kind: DocumentKind) -> ReadResult<()> {
        self.completeness.get(&kind).copied().unwrap_or(Err(UnreadReason::NoRequestsLeft))
    }

    /// Drafts, templates and documents in an unknown state count nowhere.
    pub fn finished_documents(&self) -> impl Iterator<Item = &Document> {
        self.ledger.entries().map(|entry| entry.document)
    }

    pub fn newest_finished(&self) -> Vec<&Document> {
        let mut documents: Vec<&Document> =
            self.finished_documents().filter(|document| document.status != Status::Cancelled).collect();
        documents.sort_by_key(|document| std::cmp::Reverse((document.day, document.id)));
        documents
    }

    pub(super) fn codes_of(&self, record: &RecordRef) -> RowCodes {
        self.codes.get(record).cloned().unwrap_or_default()
    }

    /// Starts the tally for a check of these kinds of document. An incomplete list is enough for such a check, but a
    /// list that was not read at all keeps it from passing.
    pub(super) fn observations_for(&self, kinds: &[DocumentKind]) -> Observations {
        let mut observations = Observations::default();
        for kind in kinds {
            if let Some(Err(unread)) = self.lists.get(kind.object_name()) {
                observations.add_unread(kind.object_name(), *unread);
            }
        }
        observations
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
            assert_eq!(FieldCode(Some(value.to_owned())).to_string() == value, is_shown, "{value}");
        }
    }
}
