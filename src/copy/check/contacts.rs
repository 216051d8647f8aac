//! The checks of the contacts, their addresses and the ways to reach them.

use std::collections::HashMap;
use std::mem::take;

use futures_util::future::try_join_all;

use super::lists::Counts;
use crate::books::{ContactId, DocumentKind};
use crate::copy::freshness::Moment;
use crate::copy::records::{ContactDetails, Need, Records};
use crate::copy::table::{HeldRow, Purpose, Record};
use crate::error::Result;
use crate::sevdesk::{OfContact, Reader};
use crate::sync::lock;

/// For more contacts than this, the whole list is read again and not asked about each.
const MAX_CONTACTS_ASKED_ABOUT: usize = 20;

impl Records {
    pub(super) async fn ask_contacts(&self, sevdesk: &Reader) -> Result<Counts> {
        let counts = self.contacts.ask_for_changes(sevdesk, self.has(Need::Contacts)).await?;
        self.follow_contacts();
        Ok(counts)
    }

    /// Gives documents the present names of their contacts.
    pub(super) fn follow_contacts(&self) {
        let names: HashMap<ContactId, String> = {
            let mut contacts = self.contacts.table();
            for change in take(&mut contacts.changes) {
                self.addresses.doubt(ContactId(change.id));
                self.channels.doubt(ContactId(change.id));
            }
            // A load may have taken in a new name without noticing, so the time stamps decide here.
            let since = contacts.mark.unwrap_or_default().as_second();
            let changed = contacts.rows().filter(|(_, row)| row.updated >= since);
            let changed = changed.filter_map(|(_, row)| row.record.as_ref().ok());
            changed.map(|contact| (contact.id, contact.name.clone())).collect()
        };
        for kind in DocumentKind::ALL.into_iter().filter(|_| !names.is_empty()) {
            self.documents(kind).table().edit_records(|listed| {
                let name = listed.document.contact().and_then(|id| names.get(&id));
                if let Some(name) = name.filter(|name| listed.is_named_by_contact && !name.is_empty()) {
                    listed.document.rename_party(name);
                }
            });
        }
    }
}

impl<T: 'static> ContactDetails<T>
where
    OfContact<T>: Record,
{
    fn doubt(&self, contact: ContactId) {
        if lock(&self.checked).is_some() {
            lock(&self.doubted).insert(contact);
        }
    }

    pub(super) fn doubt_owner_of(&self, id: u64) {
        let owner = self.part.table().record(id).and_then(|(owner, _)| *owner);
        owner.into_iter().for_each(|owner| self.doubt(owner));
    }

    /// Reads the list, or checks it unless that was done since `earliest`. sevDesk cannot filter it by time stamps, so
    /// a long one is only counted, and read for the contacts that have changed.
    pub async fn bring_up_to_date(&self, sevdesk: &Reader, earliest: Moment) -> Result<()> {
        let (part, _turn) = (&self.part, self.part.loading.lock().await);
        let (checked, doubted) = (*lock(&self.checked), lock(&self.doubted).clone());
        if checked.is_some_and(|checked| checked.is_since(earliest)) && doubted.is_empty() {
            return Ok(());
        }
        let began = Moment::now(sevdesk);
        let mut is_right = false;
        if checked.is_some() && !part.is_short() && doubted.len() <= MAX_CONTACTS_ASKED_ABOUT {
            let read = |contact: ContactId| async move {
                let listed = sevdesk.whole_list(&part.list.of_contact(contact), None).await?;
                let is_its =
                    |row: &HeldRow<OfContact<T>>| row.record.as_ref().is_ok_and(|(owner, _)| *owner == Some(contact));
                part.table().replace(listed, Purpose::Load, is_its);
                Result::<()>::Ok(())
            };
            let (_, total) =
                tokio::try_join!(try_join_all(doubted.iter().copied().map(read)), sevdesk.count(&part.list))?;
            is_right = part.adds_up(Counts::Total(total));
        }
        if !is_right {
            part.read_everything(sevdesk, None, Purpose::Load).await?;
        }
        part.table().changes.clear();
        lock(&self.doubted).retain(|contact| !doubted.contains(contact));
        *lock(&self.checked) = Some(began);
        Ok(())
    }
}
