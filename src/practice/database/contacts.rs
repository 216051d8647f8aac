//! The rules for storing and deleting contacts.

use super::master_data::{ACTIVE, Contact, LEAD};
use super::{Database, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;

const PENDING: u16 = 500;

impl Database {
    pub fn next_customer_number(&self) -> String {
        let numbers =
            self.contacts.values().filter_map(|contact| contact.customer_number.as_ref()?.parse::<u32>().ok());
        numbers.max().map_or(1000, |highest| u64::from(highest) + 1).to_string()
    }

    /// Without an id the contact is new, and gets the next customer number unless it brings one.
    pub fn save_contact(&mut self, id: Option<Id>, mut contact: Contact) -> Result<Id> {
        contact.name.take_if(|name| name.is_empty());
        if contact.display_name().trim().is_empty() {
            return Err(Refusal::invalid("A contact needs a name"));
        }
        if !matches!(contact.status, LEAD | PENDING | ACTIVE) {
            return Err(Refusal::invalid(format!("Unknown status {}", contact.status)));
        }
        if let Some(parent) = contact.parent
            && (find(&self.contacts, "Contact", parent)?.name.is_none() || id == Some(parent))
        {
            return Err(Refusal::invalid("The parent must be another organisation"));
        }
        if id.is_none() && contact.customer_number.as_deref().is_none_or(str::is_empty) {
            contact.customer_number = Some(self.next_customer_number());
        }
        let id = id.unwrap_or_else(|| self.new_id());
        self.contacts.insert(id, Contact { updated: self.now(), ..contact });
        Ok(id)
    }

    /// Deleting an organisation also deletes its persons, and the addresses and communication ways of them all.
    pub fn delete_contact(&mut self, id: Id) -> Result<()> {
        find(&self.contacts, "Contact", id)?;
        let persons = self.contacts.iter().filter(|(_, contact)| contact.parent == Some(id) && contact.name.is_none());
        let deleted: Vec<Id> = persons.map(|(person, _)| *person).chain([id]).collect();
        let users: Vec<_> = self
            .documents
            .iter()
            .flat_map(|table| table.values())
            .filter(|document| document.head.contact.is_some_and(|contact| deleted.contains(&contact)))
            .map(|document| (document.kind.model(), document.id))
            .collect();
        if !users.is_empty() {
            return Err(Refusal::in_use(("Contact", id), &users));
        }
        self.contacts.retain(|contact, _| !deleted.contains(contact));
        self.addresses.retain(|_, address| !deleted.contains(&address.contact));
        self.communication_ways.retain(|_, way| !deleted.contains(&way.contact));
        for subsidiary in self.contacts.values_mut() {
            subsidiary.parent.take_if(|parent| *parent == id);
        }
        Ok(())
    }

    pub fn email_of(&self, contact: Id) -> Option<&str> {
        let addresses = self.communication_ways.values().filter(|way| way.contact == contact && way.medium == "EMAIL");
        addresses.min_by_key(|way| !way.is_main).map(|way| way.value.as_str())
    }
}
