//! What decides how a sale to one customer is taxed.

use crate::books::{Contact, Region, Skonto, vat_id};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Customer {
    /// The upper-case code of the country that the sale goes to.
    pub country: Option<String>,
    /// It is as stored, and may be invalid.
    pub vat_id: Option<String>,
    pub is_organisation: bool,
    pub is_government_agency: bool,
    pub usual_skonto: Option<Skonto>,
}

impl Customer {
    /// A contact person buys for their `organisation`.
    pub fn of(contact: &Contact, organisation: Option<&Contact>, country: Option<String>) -> Self {
        let either = || [Some(contact), organisation].into_iter().flatten();
        Self {
            country,
            vat_id: either().find_map(|contact| contact.vat_id.clone()),
            is_organisation: either().any(|contact| !contact.is_person),
            is_government_agency: either().any(|contact| contact.is_government_agency),
            usual_skonto: either().find_map(|contact| contact.skonto),
        }
    }

    /// A consumer is taxed where the sale goes. A business is taxed by its seat, whatever is delivered elsewhere.
    pub fn with_delivery_to(self, country: Option<String>) -> Self {
        Self { country: country.filter(|_| !self.is_business()).or(self.country), ..self }
    }

    /// An address without a country is a German one.
    pub fn region(&self) -> Region {
        self.country.as_deref().and_then(Region::of).unwrap_or(Region::Germany)
    }

    /// The state that gave out the VAT id, if that is valid.
    pub fn vat_id_state(&self) -> Option<&'static str> {
        vat_id::eu_state(self.vat_id.as_deref()?)
    }

    pub fn has_vat_id_of_other_state(&self) -> bool {
        self.vat_id_state().is_some_and(|state| state != "DE")
    }

    pub fn is_business(&self) -> bool {
        self.is_organisation || self.vat_id.is_some()
    }

    /// Whoever shows no VAT id is taxed as a consumer.
    pub fn is_consumer_in_other_eu_state(&self) -> bool {
        self.region() == Region::RestOfEu && self.vat_id_state().is_none()
    }
}
