//! Customers and suppliers, their addresses, and the ways to reach them.

mod postcode;

use std::hash::{Hash, Hasher};

use serde::Serialize;

use super::{ContactId, Day, Document, DocumentKind, DocumentType, RecordRef, ReferenceId, Skonto};
use crate::personal::PersonalText;

#[derive(Debug, Clone, PartialEq)]
pub struct Contact {
    pub id: ContactId,
    pub name: String,
    pub is_person: bool,
    pub first_name: Option<String>,
    pub last_name: Option<String>,
    pub category: ContactCategory,
    pub customer_number: Option<String>,
    /// The organisation that a contact person belongs to.
    pub parent_id: Option<ContactId>,
    pub name_addition: Option<String>,
    pub note: Option<String>,
    pub vat_id: Option<String>,
    pub tax_number: Option<PersonalText>,
    pub iban: Option<PersonalText>,
    pub bic: Option<PersonalText>,
    pub days_to_pay: Option<i32>,
    pub buyer_reference: Option<String>,
    /// The Skonto that the contact usually gets.
    pub skonto: Option<Skonto>,
    pub is_government_agency: bool,
}

/// The journal recognises a repeated write by this hash, also across an update of the program. So the fields that
/// earlier releases lacked count only where they are set.
impl Hash for Contact {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self {
            id,
            name,
            is_person,
            first_name,
            last_name,
            category,
            customer_number,
            parent_id,
            name_addition,
            note,
            vat_id,
            tax_number,
            iban,
            bic,
            days_to_pay,
            buyer_reference,
            skonto,
            is_government_agency,
        } = self;
        (id, name, is_person, first_name, last_name, category, customer_number, parent_id).hash(state);
        (name_addition, note, vat_id, tax_number, iban, bic, days_to_pay, buyer_reference).hash(state);
        if skonto.is_some() || *is_government_agency {
            (skonto, is_government_agency).hash(state);
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ContactCategory {
    Customer,
    Supplier,
    Partner,
    Prospect,
    Other,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Address {
    pub id: ReferenceId,
    #[serde(rename = "use")]
    pub used_for: AddressUse,
    pub name: Option<String>,
    pub street: Option<PersonalText>,
    pub zip: Option<String>,
    pub city: Option<String>,
    #[serde(skip)]
    pub country_id: Option<ReferenceId>,
}

/// The variants are ordered by how well the address suits an invoice, the best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AddressUse {
    Billing,
    Work,
    Private,
    Other,
    Delivery,
    Pickup,
}

impl Address {
    pub fn for_billing(addresses: &[Self]) -> Option<&Self> {
        addresses.iter().min_by_key(|address| (address.used_for, address.id))
    }
}

/// An e-mail address, phone number or website.
#[derive(Debug, Clone, PartialEq, Hash, Serialize)]
pub struct Channel {
    pub id: ReferenceId,
    pub kind: ChannelKind,
    pub value: PersonalText,
    pub main: bool,
    pub billing: bool,
}

impl Channel {
    /// Returns the e-mail addresses that suit a document best: those for billing, or else the main ones, or else all.
    pub fn best_for_billing(channels: &[Self]) -> Vec<&Self> {
        let emails = channels.iter().filter(|channel| channel.kind == ChannelKind::Email);
        let emails = emails.filter(|email| !email.value.reveal().trim().is_empty());
        let best = emails.clone().map(|email| (email.billing, email.main)).max();
        emails.filter(|email| Some((email.billing, email.main)) == best).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChannelKind {
    Email,
    Phone,
    Mobile,
    Web,
    Other,
}

/// A contact with the one address, e-mail address and phone number that can be written from here. A record that sevDesk
/// has not seen yet has the id 0.
#[derive(Debug, Clone, PartialEq, Hash)]
pub struct ContactProfile {
    pub contact: Contact,
    pub address: Option<Address>,
    pub email: Option<Channel>,
    pub phone: Option<Channel>,
}

impl ContactProfile {
    pub fn of(contact: Contact, addresses: &[Address], channels: &[Channel]) -> Self {
        let main = |kind| {
            channels
                .iter()
                .filter(|channel| channel.kind == kind)
                .min_by_key(|channel| (!channel.main, channel.id))
                .cloned()
        };
        Self {
            contact,
            address: Address::for_billing(addresses).filter(|address| address.used_for < AddressUse::Delivery).cloned(),
            email: main(ChannelKind::Email),
            phone: main(ChannelKind::Phone),
        }
    }

    pub fn blank(is_person: bool) -> Self {
        let contact = Contact {
            id: ContactId(0),
            name: String::new(),
            is_person,
            first_name: None,
            last_name: None,
            category: ContactCategory::Customer,
            customer_number: None,
            parent_id: None,
            name_addition: None,
            note: None,
            vat_id: None,
            tax_number: None,
            iban: None,
            bic: None,
            days_to_pay: None,
            buyer_reference: None,
            skonto: None,
            is_government_agency: false,
        };
        Self::of(contact, &[], &[])
    }
}

impl Contact {
    pub fn reference(&self) -> RecordRef {
        RecordRef::new("Contact", self.id)
    }

    /// An empty invoice with the contact's time to pay and Skonto, so that an invoice's rules can be applied to them.
    pub fn invoice_on_usual_terms(&self) -> Document {
        let blank = Document::blank(DocumentKind::Invoice, DocumentType::Invoice, Day::EARLIEST);
        Document { due: self.days_to_pay.map(|days| Day::EARLIEST.plus_days(days)), skonto: self.skonto, ..blank }
    }
}
