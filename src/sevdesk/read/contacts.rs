//! Reads contacts with their addresses, e-mail addresses and phone numbers.

use futures_util::future::try_join_all;

use super::lists::OfContact;
use crate::books::{Address, Channel, Contact, ContactId, ContactProfile, names};
use crate::error::{Error, Remedy, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::{List, Listing, PAGE_SIZE};
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::ContactRow;

/// So few contacts are read in about the time of a second request.
const FEW_CONTACTS: usize = 200;

/// What sevDesk can find a contact by.
#[derive(Clone, Copy)]
pub enum ContactFilter<'a> {
    /// A part of the name, in any case.
    NamePart(&'a str),
    CustomerNumber(&'a str),
    Parent(ContactId),
}

impl Reader {
    pub async fn contacts(&self) -> Result<Listing<Contact>> {
        Ok(self.whole_list(&List::contacts(), None).await?.into_listing())
    }

    /// Returns at least the contacts that pass one of the filters, in the order of their ids. If there are few in
    /// all, it returns them all, among which a name is found in any spelling.
    pub async fn contacts_among(&self, filters: &[ContactFilter<'_>]) -> Result<Listing<Contact>> {
        self.contacts_among_first(FEW_CONTACTS, filters).await
    }

    /// Like `contacts_among`, for the contacts that may have this name in another spelling.
    pub async fn contacts_named_like(&self, name: &str) -> Result<Listing<Contact>> {
        let pieces = names::search_pieces(name);
        self.contacts_among(&Vec::from_iter(pieces.iter().map(|piece| ContactFilter::NamePart(piece)))).await
    }

    /// Like `contacts_among`, but it returns all contacts if they fit one page.
    pub async fn page_of_contacts_or_those_among(&self, filters: &[ContactFilter<'_>]) -> Result<Listing<Contact>> {
        self.contacts_among_first(PAGE_SIZE, filters).await
    }

    async fn contacts_among_first(&self, rows: usize, filters: &[ContactFilter<'_>]) -> Result<Listing<Contact>> {
        let first = self.page_of(&List::contacts(), 0, rows).await?;
        let (is_whole, mut found) = (first.is_whole, first.into_listing());
        let filtered = |filter: &ContactFilter| {
            List::contacts().filtered(|request| match *filter {
                ContactFilter::NamePart(part) => request.param("name", part),
                ContactFilter::CustomerNumber(number) => request.param("customerNumber", number),
                ContactFilter::Parent(id) => request.reference("parent", "Contact", Some(id)),
            })
        };
        let lists: Vec<_> = filters.iter().filter(|_| !is_whole).map(filtered).collect();
        for passing in try_join_all(lists.iter().map(|list| self.whole_list(list, None))).await? {
            found.rows.extend(passing.into_listing().collect_gaps(&mut found.gaps));
        }
        found.rows.sort_by_key(|contact| contact.id);
        found.rows.dedup_by_key(|contact| contact.id);
        Ok(found)
    }

    pub async fn contact(&self, id: ContactId) -> Result<Contact> {
        let missing =
            || Error::not_found(format!("There is no contact with the id {id}.")).with_remedy(Remedy::FindContactId);
        self.read_one::<ContactRow>(Request::get(format!("/Contact/{id}")), missing).await
    }

    pub async fn addresses(&self, contact: ContactId) -> Result<Listing<Address>> {
        self.of_contact(List::addresses(), contact).await
    }

    pub async fn channels(&self, contact: ContactId) -> Result<Listing<Channel>> {
        self.of_contact(List::channels(), contact).await
    }

    pub async fn profile(&self, id: ContactId) -> Result<ContactProfile> {
        let (contact, addresses, channels) = tokio::try_join!(self.contact(id), self.addresses(id), self.channels(id))?;
        Ok(ContactProfile::of(contact, &addresses.require_complete()?, &channels.require_complete()?))
    }

    async fn of_contact<T: 'static>(&self, list: List<OfContact<T>>, contact: ContactId) -> Result<Listing<T>> {
        let listing = self.whole_list(&list.of_contact(contact), None).await?.into_listing();
        Ok(listing.retain(|(owner, _)| *owner == Some(contact)).map(|(_, row)| row))
    }
}
