//! Reads what decides how a document's customer is taxed.

use crate::books::sales::customer::Customer;
use crate::books::{Country, Document};
use crate::error::{OrAbsent, Result};
use crate::sevdesk::Reader;

pub async fn read(sevdesk: &Reader, document: &Document) -> Result<Customer> {
    let is_abroad = document.country_id.is_some_and(|country| country != Country::GERMANY);
    let countries = if is_abroad { sevdesk.countries().await?.require_complete()? } else { Vec::new() };
    let billed = countries.iter().find(|country| Some(country.id) == document.country_id);
    let country = billed.map(|country| country.code.to_uppercase());
    let read = async |id| match id {
        Some(id) => sevdesk.contact(id).await.or_absent(),
        None => Ok(None),
    };
    let customer = match read(document.party.id).await? {
        Some(contact) => Customer::of(&contact, read(contact.parent_id).await?.as_ref(), country),
        None => Customer { country, ..Customer::default() },
    };
    Ok(customer.with_delivery_to(document.delivery_country.clone()))
}
