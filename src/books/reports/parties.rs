//! The country and VAT id of a document's customer or supplier.

use std::collections::HashMap;

use crate::books::vat_id::Fault;
use crate::books::{Address, Contact, ContactId, Country, Document, DocumentKind, ReferenceId, Region, vat_id};

#[derive(Default)]
pub struct Parties {
    vat_ids: HashMap<ContactId, String>,
    homes: HashMap<ContactId, ReferenceId>,
    codes: HashMap<ReferenceId, String>,
}

impl Parties {
    pub fn new(contacts: &[Contact], mut addresses: Vec<(Option<ContactId>, Address)>, countries: &[Country]) -> Self {
        let by_id: HashMap<_, _> = contacts.iter().map(|contact| (contact.id, contact)).collect();
        let vat_id_of = |contact: &Contact| {
            let stored = contact.vat_id.as_ref().or_else(|| by_id.get(&contact.parent_id?)?.vat_id.as_ref())?;
            Some((contact.id, vat_id::cleaned(stored)))
        };
        // The address that suits an invoice best is sorted last, so that it overwrites the others in the map.
        addresses.sort_by_key(|(_, address)| std::cmp::Reverse((address.used_for, address.id)));
        Self {
            vat_ids: contacts.iter().filter_map(vat_id_of).collect(),
            homes: addresses.iter().filter_map(|(contact, address)| contact.zip(address.country_id)).collect(),
            codes: countries.iter().map(|country| (country.id, country.code.to_uppercase())).collect(),
        }
    }

    pub fn vat_id(&self, document: &Document) -> Option<&str> {
        self.vat_ids.get(&document.party.id?).map(String::as_str)
    }

    /// The country code from the document's own address, or else from its contact's.
    pub fn country(&self, document: &Document) -> Option<&str> {
        let printed = if document.kind == DocumentKind::Voucher { None } else { document.country_id };
        let id = printed.or_else(|| self.homes.get(&document.party.id?).copied())?;
        self.codes.get(&id).map(String::as_str)
    }

    pub fn region(&self, document: &Document) -> Option<Region> {
        let names_country = |id: &&str| !matches!(vat_id::parse(id), Err(Fault::TaxNumber | Fault::NoCountry));
        self.country(document).and_then(Region::of).or_else(|| Region::of(self.vat_id(document).filter(names_country)?))
    }
}
