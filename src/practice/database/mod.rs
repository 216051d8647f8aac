//! The records of the simulated account, and the rules for changing them. Nothing here knows HTTP.

mod arithmetic;
pub mod assets;
pub mod bank;
mod contacts;
mod cost_centres;
mod create;
mod credits;
pub mod derive;
pub mod document;
mod e_invoice;
pub mod export;
mod invoice_types;
pub mod kind;
mod layout;
pub mod lifecycle;
pub mod master_data;
pub mod payments;
pub mod receipts;
pub mod recurrence;
mod recurring;
mod reset;
pub mod revise;
pub mod sums;
pub mod tags;
pub mod transactions;
pub mod vat_returns;
pub mod vouchers;

use std::collections::{BTreeMap, BTreeSet};

use super::error::{Refusal, Result};
use super::guesses::{ApiGuesses, RecordGuesses};
use super::id::{ID_FLOOR, Id};
use super::moment::{Clock, Moment};
use assets::RegisteredAsset;
use bank::{Assignment, CheckAccount, Transaction};
use document::Document;
use export::{ExportConfig, Jobs};
use kind::Kind;
use layout::Rendered;
use lifecycle::Email;
use master_data::{Address, CommunicationWay, Contact, CostCentre, Part, Sequence};
use receipts::Receipt;
use tags::TagRelation;
use vat_returns::FiledReturn;

#[derive(Default, Hash)]
pub struct Database {
    pub clock: Clock,
    /// When the account and its master data were set up.
    pub opened: Moment,
    pub small_business: bool,
    pub trial: bool,
    pub vat_number: Option<String>,
    pub guesses: RecordGuesses,
    pub api: ApiGuesses,
    pub contacts: BTreeMap<Id, Contact>,
    pub addresses: BTreeMap<Id, Address>,
    pub communication_ways: BTreeMap<Id, CommunicationWay>,
    pub parts: BTreeMap<Id, Part>,
    pub cost_centres: BTreeMap<Id, CostCentre>,
    pub sequences: BTreeMap<Id, Sequence>,
    pub check_accounts: BTreeMap<Id, CheckAccount>,
    pub transactions: BTreeMap<Id, Transaction>,
    pub assignments: BTreeMap<Id, Assignment>,
    pub receipts: BTreeMap<Id, Receipt>,
    /// The uploaded files that are not attached to a voucher yet.
    uploads: BTreeMap<Id, Receipt>,
    pub export_config: Option<ExportConfig>,
    pub export_jobs: Jobs,
    pub emails: BTreeMap<Id, Email>,
    pub assets: BTreeMap<Id, RegisteredAsset>,
    pub vat_returns: BTreeMap<Id, FiledReturn>,
    pub tags: BTreeMap<Id, String>,
    pub tag_relations: BTreeMap<Id, TagRelation>,
    pub rendered: Rendered,
    /// The recurring invoices that may run, so that no request has to search all invoices for them.
    scheduled: BTreeSet<Id>,
    documents: [BTreeMap<Id, Document>; Kind::ALL.len()],
    ids_used: u64,
}

impl Database {
    pub fn new(opened: Moment, guesses: RecordGuesses) -> Self {
        let mut database = Self { opened, guesses, ..Self::default() };
        database.clock.set(opened);
        database
    }

    /// One counter serves all models, so an id used with the wrong model finds nothing.
    pub fn new_id(&mut self) -> Id {
        self.ids_used += 1;
        ID_FLOOR + 100 + self.ids_used
    }

    pub fn now(&self) -> Moment {
        self.clock.now()
    }

    pub fn documents(&self, kind: Kind) -> &BTreeMap<Id, Document> {
        &self.documents[kind as usize]
    }

    pub fn document(&self, kind: Kind, id: Id) -> Result<&Document> {
        find(self.documents(kind), kind.model(), id)
    }

    /// Sets the document's time of last change, so call this only after every check has passed.
    fn change_document(&mut self, kind: Kind, id: Id) -> Result<&mut Document> {
        let now = self.now();
        let document =
            self.documents[kind as usize].get_mut(&id).ok_or_else(|| Refusal::not_found(kind.model(), id))?;
        document.updated = now;
        Ok(document)
    }
}

pub fn find<'a, T>(table: &'a BTreeMap<Id, T>, model: &str, id: Id) -> Result<&'a T> {
    table.get(&id).ok_or_else(|| Refusal::not_found(model, id))
}
