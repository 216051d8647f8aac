//! Chooses the recipient of a draft, and the sevDesk user whom it names as the contact person.

use crate::books::draft::{Recipient, SalesDraft};
use crate::books::{Address, Contact, ContactId, Country, User};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;

/// Addresses the draft to a contact, with the billing address that it has now.
pub async fn address_to(sevdesk: &Reader, draft: &mut SalesDraft, id: ContactId) -> Result<Contact> {
    let (contact, addresses) = tokio::join!(sevdesk.contact(id), sevdesk.addresses(id));
    let contact = contact?;
    draft.set_recipient(
        &contact,
        recipient(sevdesk, &contact, addresses?.require_complete()?, draft.is_translated()).await?,
    );
    Ok(contact)
}

/// A contact person without an address of their own is reached at their organisation.
async fn recipient(
    sevdesk: &Reader,
    contact: &Contact,
    mut addresses: Vec<Address>,
    in_english: bool,
) -> Result<Recipient> {
    let (mut name, mut addition) = (contact.name.clone(), contact.name_addition.clone());
    if addresses.is_empty()
        && let Some(parent) = contact.parent_id
    {
        (name, addition) = (sevdesk.contact(parent).await?.name, Some(name));
        addresses = sevdesk.addresses(parent).await?.require_complete()?;
    }
    let address = Address::for_billing(&addresses);
    let country_id = address.and_then(|address| address.country_id).unwrap_or(Country::GERMANY);
    let mut foreign_country = None;
    if country_id != Country::GERMANY {
        foreign_country = sevdesk
            .countries()
            .await?
            .rows
            .into_iter()
            .find(|country| country.id == country_id)
            .map(|country| country.english_name.filter(|_| in_english).unwrap_or(country.name));
    }
    Ok(Recipient {
        addition: addition.or_else(|| address?.name.clone().filter(|address_name| *address_name != name)),
        name,
        street: address.and_then(|address| address.street.clone()),
        zip: address.and_then(|address| address.zip.clone()),
        city: address.and_then(|address| address.city.clone()),
        country_id,
        foreign_country,
    })
}

/// sevDesk demands a contact person and does not say whose token this is, so we name the first active user.
pub async fn author(sevdesk: &Reader) -> Result<User> {
    let users = sevdesk.users().await?.rows;
    let user = users.iter().find(|user| user.active).or(users.first());
    user.cloned().ok_or_else(|| {
        Error::validation(
            "sevDesk lists no user to name as the contact person. The user should check the token's rights.",
        )
    })
}
