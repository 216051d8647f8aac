//! Answers questions about contacts, their addresses and the ways to reach them.

use super::CopyReader;
use crate::books::reports::Parties;
use crate::books::{Address, Channel, Contact, Country, Period};
use crate::copy::part::Part;
use crate::copy::records::{ContactDetails, Need, Records};
use crate::copy::table::Record;
use crate::error::Result;
use crate::sevdesk::{Listing, OfContact};

/// Returns what `pick` makes of each row, in the order of their ids.
fn picked<T: Record, U>(part: &Part<T>, pick: impl Fn(&T) -> Option<U>) -> Listing<U> {
    let table = part.table();
    Listing { rows: table.records().filter_map(pick).collect(), gaps: table.gaps_among(Period::ALL_TIME, &[]) }
}

impl CopyReader {
    /// There can be very many contacts, so a caller picks what it needs of those that it wants.
    pub async fn contacts<U>(&self, pick: impl Fn(&Contact) -> Option<U>) -> Result<Listing<U>> {
        let _hold = self.hold(&[Need::Contacts]).await?;
        Ok(picked(&self.records().contacts, pick))
    }

    pub async fn addresses<U>(&self, pick: impl Fn(&OfContact<Address>) -> Option<U>) -> Result<Listing<U>> {
        self.contact_details(|records| &records.addresses, pick).await
    }

    pub async fn channels<U>(&self, pick: impl Fn(&OfContact<Channel>) -> Option<U>) -> Result<Listing<U>> {
        self.contact_details(|records| &records.channels, pick).await
    }

    async fn contact_details<T: 'static, U>(
        &self,
        details: fn(&Records) -> &ContactDetails<T>,
        pick: impl Fn(&OfContact<T>) -> Option<U>,
    ) -> Result<Listing<U>>
    where
        OfContact<T>: Record,
    {
        // The check of the contacts says whose details have changed.
        drop(self.hold(&[]).await?);
        let earliest = self.earliest;
        self.in_background(
            |records, sevdesk| async move { details(&records).bring_up_to_date(&sevdesk, earliest).await },
        )
        .await?;
        (self.make_room)()?;
        Ok(picked(&details(self.records()).part, pick))
    }

    pub async fn parties(&self, gaps: &mut Vec<String>) -> Result<Parties> {
        let has_tax_data = |contact: &Contact| contact.vat_id.is_some() || contact.parent_id.is_some();
        let (contacts, addresses, countries) = tokio::try_join!(
            self.contacts(|contact| has_tax_data(contact).then(|| contact.clone())),
            self.addresses(|(owner, address)| {
                Some((*owner, Address { name: None, street: None, zip: None, city: None, ..*address }))
            }),
            self.countries(),
        )?;
        Ok(Parties::new(&contacts.collect_gaps(gaps), addresses.collect_gaps(gaps), &countries.collect_gaps(gaps)))
    }

    /// Nobody can change them, so they are read once.
    async fn countries(&self) -> Result<Listing<Country>> {
        if let Some(rows) = self.copy.countries.get().cloned() {
            return Ok(Listing { rows, gaps: Vec::new() });
        }
        let countries = self.recent.countries().await?;
        if countries.gaps.is_empty() {
            self.copy.countries.get_or_init(|| countries.rows.clone());
        }
        Ok(countries)
    }
}
