//! Customers and suppliers, their addresses, and the ways to reach them.

use serde::Serialize;

use super::{ContactId, RecordRef, ReferenceId};
use crate::personal::PersonalText;

#[derive(Debug, Clone, PartialEq, Hash)]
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
        };
        Self::of(contact, &[], &[])
    }
}

impl Contact {
    pub fn reference(&self) -> RecordRef {
        RecordRef::new("Contact", self.id)
    }
}
