//! Reads what decides how a document's customer is taxed.

use crate::books::sales::customer::Customer;
use crate::books::sales::one_stop_shop;
use crate::books::{Country, Document};
use crate::error::{OrAbsent, Result};
use crate::sevdesk::Reader;

pub async fn read(sevdesk: &Reader, document: &Document) -> Result<Customer> {
    let is_abroad = document.country_id.is_some_and(|country| country != Country::GERMANY);
    let countries = if is_abroad { sevdesk.countries().await?.require_complete()? } else { Vec::new() };
    let country = one_stop_shop::country_of(document, &countries);
    let read = async |id| match id {
        Some(id) => sevdesk.contact(id).await.or_absent(),
        None => Ok(None),
    };
    let Some(contact) = read(document.party.id).await? else { return Ok(Customer { country, ..Customer::default() }) };
    Ok(Customer::of(&contact, read(contact.parent_id).await?.as_ref(), country))
}
