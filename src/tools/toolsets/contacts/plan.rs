//! The plan for creating or changing a contact, and reading back what was saved.

use super::fields::ContactFields;
use super::get::{self, ContactDetail};
use super::{preview, vat_id};
use crate::books::names;
use crate::books::{Contact, ContactId, ContactProfile, Country, RecordRef, text};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Preview, Unhashed};
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::sevdesk::{ContactFilter, Listing};
use crate::tools::framework::field_list::about_unsaved_changes;

#[derive(Hash)]
pub struct ContactPlan {
    pub before: Option<ContactProfile>,
    pub after: ContactProfile,
    pub countries: Unhashed<Vec<Country>>,
    /// The existing contacts of the same name. If sevDesk's reply gets lost, they must not be taken for the new one.
    pub same_name_ids: Unhashed<Vec<ContactId>>,
    /// Some of the existing contacts could not be read.
    pub others_have_gaps: bool,
}

fn is_spelled_alike(one: &Contact, other: &Contact) -> bool {
    one.parent_id == other.parent_id && names::are_spelled_alike(&one.name, &other.name)
}

fn has_same_name(one: &Contact, other: &Contact) -> bool {
    is_spelled_alike(one, other)
        || (one.parent_id == other.parent_id && names::are_same(Some(&one.name), Some(&other.name)))
}

/// Fetches the contacts that may have this one's name or customer number.
async fn contacts_like(sevdesk: &Reader, contact: &Contact) -> Result<Listing<Contact>> {
    let pieces =
        names::search_pieces(contact.last_name.as_deref().filter(|_| contact.is_person).unwrap_or(&contact.name));
    let by_number = contact.customer_number.as_deref().map(ContactFilter::CustomerNumber);
    let by_name = pieces.iter().map(|piece| ContactFilter::NamePart(piece));
    sevdesk.page_of_contacts_or_those_among(&Vec::from_iter(by_number.into_iter().chain(by_name))).await
}

impl ContactPlan {
    pub async fn new(
        sevdesk: &Reader,
        before: Option<ContactProfile>,
        mut after: ContactProfile,
        fields: &ContactFields,
    ) -> Result<Self> {
        let countries = sevdesk.countries().await?;
        fields.apply(sevdesk, &countries.rows, &mut after).await?;
        let contact = &after.contact;
        let mut others = contacts_like(sevdesk, contact).await?;
        others.rows.retain(|other| other.id != contact.id);
        let number = contact.customer_number.as_ref();
        let is_new_number = before.as_ref().is_none_or(|before| before.contact.customer_number.as_ref() != number);
        let plain_number = |contact: &Contact| contact.customer_number.as_deref().map(text::with_plain_punctuation);
        if is_new_number
            && number.is_some()
            && let Some(owner) = others.rows.iter().find(|other| plain_number(other) == plain_number(contact))
        {
            return Err(Error::validation(format!("Contact {} has this `customerNumber`. Choose another.", owner.id)));
        }
        let same_name_ids =
            others.rows.iter().filter(|other| has_same_name(contact, other)).map(|other| other.id).collect();
        let (countries, others_have_gaps) = (Unhashed(countries.rows), !others.gaps.is_empty());
        Ok(Self { before, after, countries, same_name_ids: Unhashed(same_name_ids), others_have_gaps })
    }

    /// Adds what was found about the VAT id, and about a postcode or country that is new.
    pub fn show_checks(&self, language: Language, preview: &mut Preview) {
        let before = self.before.as_ref();
        let old_id = before.and_then(|before| before.contact.vat_id.as_deref());
        vat_id::show_check(language, old_id, self.after.contact.vat_id.as_deref(), preview);
        let place = |profile: &ContactProfile| profile.address.clone().map(|address| (address.zip, address.country_id));
        if before.and_then(place) != place(&self.after)
            && let Some(address) = &self.after.address
            && let Some(example) = address.example_for_wrong_postcode(&self.countries.0)
        {
            preview.warnings.push(say!(
                language,
                "The postcode does not fit the country, whose postcodes look like {example}. A leading zero may be \
                 missing, or the country may be wrong.",
                "Die Postleitzahl passt nicht zum Land, dessen Postleitzahlen wie {example} aussehen. Vielleicht fehlt \
                 eine führende Null, oder das Land stimmt nicht.",
            ));
        }
    }

    pub fn new_contact_details(&self) -> Vec<String> {
        let trusted = |profile: &ContactProfile| {
            [profile.email.as_ref().map(|email| email.value.clone()), profile.contact.iban.clone()]
        };
        let old = self.before.as_ref().map(trusted).unwrap_or_default();
        let new = trusted(&self.after).into_iter().filter(|value| !old.contains(value)).flatten();
        new.map(|value| value.reveal().to_owned()).collect()
    }

    async fn read_saved(&self, sevdesk: &Reader, confirmed: &[RecordRef]) -> Result<Option<ContactProfile>> {
        let known = self.before.as_ref().map(|before| before.contact.id);
        let mut id = known.or_else(|| confirmed.first()?.id.parse().ok().map(ContactId));
        if id.is_none() {
            let is_ours = |other: &&Contact| {
                is_spelled_alike(&self.after.contact, other) && !self.same_name_ids.0.contains(&other.id)
            };
            id = contacts_like(sevdesk, &self.after.contact).await?.rows.iter().find(is_ours).map(|contact| contact.id);
        }
        match id {
            Some(id) => sevdesk.profile(id).await.map(Some),
            None => Ok(None),
        }
    }

    /// Returns an entry for each record that was to change: its reference if sevDesk shows the change, and `None` if
    /// not.
    fn changed_records(&self, saved: &ContactProfile) -> Vec<Option<RecordRef>> {
        let (before, after) = (self.before.as_ref(), &self.after);
        let mut steps = Vec::new();
        if before.is_none_or(|before| before.contact != after.contact) {
            steps.push(before.is_none_or(|before| before.contact != saved.contact).then(|| saved.contact.reference()));
        }
        let old_address = before.and_then(|before| before.address.as_ref());
        if old_address != after.address.as_ref() {
            let changed = saved.address.as_ref().filter(|address| Some(*address) != old_address);
            steps.push(changed.map(|address| RecordRef::new("ContactAddress", address.id)));
        }
        let (old_email, old_phone) = before.map_or((None, None), |old| (old.email.as_ref(), old.phone.as_ref()));
        for (old, new, saved) in [(old_email, &after.email, &saved.email), (old_phone, &after.phone, &saved.phone)] {
            if old != new.as_ref() {
                let changed = saved.as_ref().filter(|channel| Some(*channel) != old);
                steps.push(changed.map(|channel| RecordRef::new("CommunicationWay", channel.id)));
            }
        }
        steps
    }

    pub async fn read_back(
        &self,
        sevdesk: &Reader,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<ContactDetail>>> {
        let Some(saved) = self.read_saved(sevdesk, confirmed).await? else { return Ok(None) };
        let Some(affected) = self.changed_records(&saved).into_iter().collect() else { return Ok(None) };
        let field_list = |profile| preview::field_list(Language::English, &self.countries.0, profile);
        let changes =
            field_list(&self.after).changes_saved(self.before.as_ref().map(field_list).as_ref(), &field_list(&saved));
        let record = get::load_detail(sevdesk, saved.contact.id).await?;
        Ok(Some(AppliedChange { record, affected, warnings: Vec::from_iter(about_unsaved_changes(&changes)) }))
    }

    pub async fn partly_applied_records(&self, sevdesk: &Reader) -> Result<Vec<RecordRef>> {
        Ok(self
            .read_saved(sevdesk, &[])
            .await?
            .iter()
            .flat_map(|saved| self.changed_records(saved))
            .flatten()
            .collect())
    }
}
