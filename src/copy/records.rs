//! All tables of one copy, and what a question can need of them.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use tokio::sync::RwLock;

use super::freshness::Moment;
use super::part::Part;
use super::table::Record;
use crate::books::{
    Address, BankAccount, BankAccountId, Channel, CompactTransaction, Contact, ContactId, Day, DocumentKind, Money,
    Payment, TransactionId,
};
use crate::personal::PersonalText;
use crate::sevdesk::{List, ListedDocument, OfContact};

/// Some rows, all of which a question needs. A day means that day and all later ones, and `None` means all time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Need {
    Documents(DocumentKind, Option<Day>),
    DocumentsWithStatus(DocumentKind, u16),
    Transactions(Option<Day>),
    TransactionsWithStatus(u16),
    Payments(Option<Day>),
    Contacts,
}

pub struct Records {
    documents: [Part<ListedDocument>; 4],
    pub transactions: Part<CompactTransaction>,
    pub payments: Part<Payment>,
    pub contacts: Part<Contact>,
    pub addresses: ContactDetails<Address>,
    pub channels: ContactDetails<Channel>,
    pub balances: Mutex<Balances>,
    /// When the last check began. A check holds this for writing. A load or an answer holds it for reading, so that no
    /// row is dropped meanwhile.
    pub checked: RwLock<Moment>,
    pub doubts: Mutex<Doubts>,
}

/// What follows from the transactions, and is dropped when they change.
#[derive(Default)]
pub struct Balances {
    /// An account counts in a report only once it has a transaction.
    pub accounts: Option<Vec<BankAccount>>,
    /// The balance of an account at the end of a day.
    pub by_day: HashMap<(BankAccountId, Day), Money>,
}

impl Balances {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Call this when a transaction on that account and day has come or gone.
    pub fn drop_from(&mut self, account: BankAccountId, day: Day) {
        self.by_day.retain(|(of_account, at), _| *of_account != account || *at < day);
        self.accounts.take_if(|accounts| accounts.iter().all(|known| known.id != account));
    }
}

/// Few questions need these lists, so they are checked only when one does.
pub struct ContactDetails<T> {
    pub part: Part<OfContact<T>>,
    pub checked: Mutex<Option<Moment>>,
    /// The contacts whose rows have probably changed.
    pub doubted: Mutex<BTreeSet<ContactId>>,
}

/// What a check has still to look into, beside single rows. It outlasts a check that fails.
#[derive(Default)]
pub struct Doubts {
    /// The transactions whose entries in the payment log may have been taken back.
    pub payments_from: BTreeSet<TransactionId>,
    /// The transactions that have changed, and so may explain a payment log that does not add up.
    pub changed_transactions: BTreeSet<TransactionId>,
    /// A payment has come or gone in the part of the log that we do not hold.
    pub has_unseen_payment: bool,
    /// A document may have lost a payment that we do not hold. A new one may hide that from the counts.
    pub has_unseen_reset: bool,
}

impl Records {
    pub fn new(now: Moment) -> Self {
        let clock = &Arc::default();
        Self {
            documents: DocumentKind::ALL.map(|kind| Part::new(List::documents(kind), clock)),
            transactions: Part::new(List::transactions(), clock),
            payments: Part::new(List::payments(), clock),
            contacts: Part::new(List::contacts(), clock),
            addresses: ContactDetails::of(Part::new(List::addresses(), clock)),
            channels: ContactDetails::of(Part::new(List::channels(), clock)),
            balances: Mutex::default(),
            checked: RwLock::new(now),
            doubts: Mutex::default(),
        }
    }

    pub fn documents(&self, kind: DocumentKind) -> &Part<ListedDocument> {
        &self.documents[kind as usize]
    }

    pub fn has(&self, need: Need) -> bool {
        match need {
            Need::Documents(kind, from) => self.documents(kind).table().reach.covers(from),
            Need::DocumentsWithStatus(kind, code) => has_status(self.documents(kind), code),
            Need::Transactions(from) => self.transactions.table().reach.covers(from),
            Need::TransactionsWithStatus(code) => has_status(&self.transactions, code),
            Need::Payments(from) => self.payments.table().reach.covers(from),
            Need::Contacts => self.contacts.table().reach.covers(None),
        }
    }

    pub fn bytes(&self) -> usize {
        fn bytes_of<T: Record>(part: &Part<T>) -> usize {
            part.table().bytes()
        }
        self.documents.iter().map(bytes_of).sum::<usize>()
            + bytes_of(&self.transactions)
            + bytes_of(&self.payments)
            + bytes_of(&self.contacts)
            + bytes_of(&self.addresses.part)
            + bytes_of(&self.channels.part)
    }
}

fn has_status<T: Record>(part: &Part<T>, code: u16) -> bool {
    let table = part.table();
    table.reach.covers(None) || table.statuses.contains(&code)
}

impl<T> ContactDetails<T> {
    fn of(part: Part<OfContact<T>>) -> Self {
        Self { part, checked: Mutex::default(), doubted: Mutex::default() }
    }
}

fn text_bytes<'a>(texts: impl IntoIterator<Item = &'a Option<String>>) -> usize {
    texts.into_iter().flatten().map(String::len).sum()
}

fn personal_bytes<'a>(texts: impl IntoIterator<Item = &'a Option<PersonalText>>) -> usize {
    texts.into_iter().flatten().map(|text| text.reveal().len()).sum()
}

impl Record for ListedDocument {
    fn allocated_bytes(&self) -> usize {
        self.document.allocated_bytes() + self.file_hash.as_deref().map_or(0, str::len)
    }
}

impl Record for CompactTransaction {
    fn allocated_bytes(&self) -> usize {
        CompactTransaction::allocated_bytes(self)
    }
}

impl Record for Payment {
    fn allocated_bytes(&self) -> usize {
        0
    }
}

impl Record for Contact {
    fn allocated_bytes(&self) -> usize {
        let names = [&self.first_name, &self.last_name, &self.name_addition];
        self.name.len()
            + text_bytes(names.into_iter().chain([&self.customer_number, &self.note, &self.vat_id]))
            + personal_bytes([&self.tax_number, &self.iban, &self.bic])
    }
}

impl Record for OfContact<Address> {
    fn allocated_bytes(&self) -> usize {
        text_bytes([&self.1.name, &self.1.zip, &self.1.city]) + personal_bytes([&self.1.street])
    }
}

impl Record for OfContact<Channel> {
    fn allocated_bytes(&self) -> usize {
        self.1.value.reveal().len()
    }
}
