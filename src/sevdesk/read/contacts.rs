//! Reads contacts with their addresses, e-mail addresses and phone numbers.

use crate::books::{Address, Channel, Contact, ContactId, ContactProfile};
use crate::error::{Error, Remedy, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::Listing;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{AddressRow, ChannelRow, ContactRow, Row};

impl Reader {
    pub async fn contacts(&self) -> Result<Listing<Contact>> {
        // Without `depth`, sevDesk leaves out every person.
        self.list::<ContactRow>(Request::get("/Contact").param("depth", 1)).await
    }

    pub async fn contact(&self, id: ContactId) -> Result<Contact> {
        let missing =
            || Error::not_found(format!("There is no contact with the id {id}.")).with_remedy(Remedy::FindContactId);
        self.read_one::<ContactRow>(Request::get(format!("/Contact/{id}")), missing).await
    }

    pub async fn addresses(&self, contact: ContactId) -> Result<Listing<Address>> {
        self.of_contact::<AddressRow, _>("/ContactAddress", contact).await
    }

    pub async fn channels(&self, contact: ContactId) -> Result<Listing<Channel>> {
        self.of_contact::<ChannelRow, _>("/CommunicationWay", contact).await
    }

    pub async fn profile(&self, id: ContactId) -> Result<ContactProfile> {
        let (contact, addresses, channels) = tokio::try_join!(self.contact(id), self.addresses(id), self.channels(id))?;
        Ok(ContactProfile::of(contact, &addresses.require_complete()?, &channels.require_complete()?))
    }

    pub async fn all_addresses(&self) -> Result<Listing<(Option<ContactId>, Address)>> {
        self.list::<AddressRow>(Request::get("/ContactAddress")).await
    }

    pub async fn all_channels(&self) -> Result<Listing<(Option<ContactId>, Channel)>> {
        self.list::<ChannelRow>(Request::get("/CommunicationWay")).await
    }

    async fn of_contact<W: Row<Read = (Option<ContactId>, T)>, T: Send>(
        &self,
        path: &str,
        contact: ContactId,
    ) -> Result<Listing<T>> {
        let listing = self.list::<W>(Request::get(path).reference("contact", "Contact", Some(contact))).await?;
        Ok(listing.retain(|(owner, _)| *owner == Some(contact)).map(|(_, row)| row))
    }
}
