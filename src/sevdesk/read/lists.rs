//! The long lists, and sevDesk's filters on them.

use super::documents::{date_filter_for, field_name};
use crate::books::{
    Address, BankAccountId, Channel, CompactTransaction, Contact, ContactId, DocumentKind, Payment, Period,
    TransactionId, TransactionStatus,
};
use crate::sevdesk::listing::{DateFilter, List};
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{
    AddressRow, ChannelRow, CompactTransactionRow, ContactRow, ListedDocument, ListedDocumentRow, PaymentRow,
    TransactionRow,
};

impl List<ListedDocument> {
    /// sevDesk leaves reminders and recurring invoices out of it, but not recurring vouchers.
    pub fn documents(kind: DocumentKind) -> Self {
        let embedded = if kind == DocumentKind::Voucher { "supplier,document" } else { "contact" };
        let request = Request::get(format!("/{}", kind.object_name())).param("embed", embedded);
        Self::of::<ListedDocumentRow>(request, date_filter_for(kind, Period::ALL_TIME))
    }

    /// For vouchers the number may be a part of theirs. For the other kinds it must be the whole number.
    pub(super) fn numbered(kind: DocumentKind, number: &str) -> Self {
        let is_voucher = kind == DocumentKind::Voucher;
        let filter = if is_voucher { "descriptionLike".to_owned() } else { format!("{}Number", field_name(kind)) };
        Self::documents(kind).filtered(|request| request.param(&filter, number))
    }

    pub(super) fn with_contact(&self, contact: Option<ContactId>) -> Self {
        self.filtered(|request| request.reference("contact", "Contact", contact))
    }
}

pub fn codes_of_transactions(status: TransactionStatus) -> Vec<u16> {
    TransactionRow::STATUS_CODES.iter().filter(|(_, known)| *known == status).map(|(code, _)| *code).collect()
}

pub fn unassigned_code() -> u16 {
    codes_of_transactions(TransactionStatus::Unassigned)[0]
}

impl List<CompactTransaction> {
    /// The newest value date comes first. `within` compares the entry date, so it serves only for an estimate.
    pub fn transactions() -> Self {
        Self::of::<CompactTransactionRow>(Request::get("/CheckAccountTransaction"), DateFilter::None)
    }

    pub(super) fn on_account(&self, account: Option<BankAccountId>) -> Self {
        self.filtered(|request| request.reference("checkAccount", "CheckAccount", account))
    }
}

impl List<Payment> {
    /// The payment log, in which the oldest booking date comes first. `within` takes only a start.
    pub fn payments() -> Self {
        Self::of::<PaymentRow>(Request::get("/CheckAccountTransactionLog"), DateFilter::None)
    }

    pub fn payments_from(transaction: TransactionId) -> Self {
        let name = "CheckAccountTransaction";
        Self::payments().filtered(|request| request.reference("checkAccountTransaction", name, Some(transaction)))
    }
}

impl List<Contact> {
    pub fn contacts() -> Self {
        // Without `depth`, sevDesk leaves out every person.
        Self::of::<ContactRow>(Request::get("/Contact").param("depth", 1), DateFilter::None)
    }
}

/// An address or a way to reach somebody, with the contact that it belongs to.
pub type OfContact<T> = (Option<ContactId>, T);

impl List<OfContact<Address>> {
    pub fn addresses() -> Self {
        Self::of::<AddressRow>(Request::get("/ContactAddress"), DateFilter::None)
    }
}

impl List<OfContact<Channel>> {
    pub fn channels() -> Self {
        Self::of::<ChannelRow>(Request::get("/CommunicationWay"), DateFilter::None)
    }
}

impl<T: 'static> List<OfContact<T>> {
    pub fn of_contact(&self, contact: ContactId) -> Self {
        self.filtered(|request| request.reference("contact", "Contact", Some(contact)))
    }
}
