//! Creating and changing a contact.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::ContactFields;
use super::{describe, get};
use crate::books::{Contact, ContactId, ContactProfile, Country, RecordRef, text};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview, Unhashed};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::framework::field_list::lost_changes;

pub struct CreateContact;
pub struct UpdateContact;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct UpdateArgs {
    id: ContactId,
    #[serde(flatten, deserialize_with = "group")]
    fields: ContactFields,
    #[serde(default)]
    clear: Vec<ClearableContactField>,
}

#[derive(Clone, Copy, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum ClearableContactField {
    NameAddition,
    ParentId,
    VatId,
    TaxNumber,
    Iban,
    Bic,
    TimeToPay,
    BuyerReference,
    Note,
}

#[derive(Hash)]
pub struct ContactPlan {
    before: Option<ContactProfile>,
    after: ContactProfile,
    countries: Unhashed<Vec<Country>>,
    /// The contacts that could be mistaken for a new one, should sevDesk's reply get lost.
    namesakes: Unhashed<Vec<ContactId>>,
}

fn is_namesake(one: &Contact, other: &Contact) -> bool {
    let squeezed = |contact: &Contact| {
        text::folded(&contact.name).replace(|c: char| c.is_whitespace() || c.is_ascii_punctuation(), "")
    };
    one.parent_id == other.parent_id && squeezed(one) == squeezed(other)
}

impl ContactPlan {
    async fn new(
        sevdesk: &Reader,
        before: Option<ContactProfile>,
        mut after: ContactProfile,
        fields: &ContactFields,
    ) -> Result<Self> {
        let (countries, mut others) = tokio::try_join!(sevdesk.countries(), sevdesk.contacts())?;
        fields.apply(sevdesk, &countries.rows, &mut after).await?;
        let contact = &after.contact;
        others.rows.retain(|other| other.id != contact.id);
        let number = contact.customer_number.as_ref();
        let is_new_number = before.as_ref().is_none_or(|before| before.contact.customer_number.as_ref() != number);
        if let Some(owner) = others
            .rows
            .iter()
            .find(|other| is_new_number && number.is_some() && other.customer_number.as_ref() == number)
        {
            return Err(Error::validation(format!("Contact {} has this `customerNumber`. Choose another.", owner.id)));
        }
        let namesakes = others.rows.iter().filter(|other| is_namesake(contact, other)).map(|other| other.id).collect();
        Ok(Self { before, after, countries: Unhashed(countries.rows), namesakes: Unhashed(namesakes) })
    }

    fn plants(&self) -> Vec<String> {
        let trusted = |profile: &ContactProfile| {
            [profile.email.as_ref().map(|email| email.value.clone()), profile.contact.iban.clone()]
        };
        let old = self.before.as_ref().map(trusted).unwrap_or_default();
        trusted(&self.after).into_iter().filter(|value| !old.contains(value)).flatten().collect()
    }

    async fn saved(&self, sevdesk: &Reader, confirmed: &[RecordRef]) -> Result<Option<ContactProfile>> {
        let known = self.before.as_ref().map(|before| before.contact.id);
        let mut id = known.or_else(|| confirmed.first()?.id.parse().ok().map(ContactId));
        if id.is_none() {
            let is_ours =
                |other: &&Contact| is_namesake(&self.after.contact, other) && !self.namesakes.0.contains(&other.id);
            id = sevdesk.contacts().await?.rows.iter().find(is_ours).map(|contact| contact.id);
        }
        match id {
            Some(id) => sevdesk.profile(id).await.map(Some),
            None => Ok(None),
        }
    }

    /// Each record that was to change, where sevDesk shows that it has.
    fn steps(&self, saved: &ContactProfile) -> Vec<Option<RecordRef>> {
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

    async fn read_back(
        &self,
        sevdesk: &Reader,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<get::ContactDetail>>> {
        let Some(saved) = self.saved(sevdesk, confirmed).await? else { return Ok(None) };
        let Some(affected) = self.steps(&saved).into_iter().collect() else { return Ok(None) };
        let listed = |profile| describe::fields(Language::English, &self.countries.0, profile);
        let changes = listed(&self.after).changes_shown(self.before.as_ref().map(listed).as_ref(), &listed(&saved));
        let record = get::detail(sevdesk, saved.contact.id).await?;
        Ok(Some(AppliedChange { record, affected, warnings: Vec::from_iter(lost_changes(&changes)) }))
    }

    async fn partly_applied_records(&self, sevdesk: &Reader) -> Result<Vec<RecordRef>> {
        Ok(self.saved(sevdesk, &[]).await?.iter().flat_map(|saved| self.steps(saved)).flatten().collect())
    }
}

#[async_trait]
impl Change for CreateContact {
    type Args = ContactFields;
    type Plan = ContactPlan;
    type Record = get::ContactDetail;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        fields: &ContactFields,
    ) -> Result<PreparedChange<ContactPlan>> {
        let plan = ContactPlan::new(sevdesk, None, ContactProfile::blank(fields.name.is_none()), fields).await?;
        let mut preview = Preview::new(
            say!(language, "Create contact", "Kontakt anlegen"),
            say!(language, "Create a new contact.", "Neuen Kontakt anlegen."),
            say!(
                language,
                "A contact rules nothing out: it can be changed, and deleted until a document uses it.",
                "Ein Kontakt schließt nichts aus: Er lässt sich ändern und löschen, solange kein Dokument ihn nutzt.",
            ),
        );
        preview.set_party_and_amount(Some(&plan.after.contact.name), None);
        describe::fields(language, &plan.countries.0, &plan.after).show(&mut preview);
        let footprint = Footprint {
            effect_hash: Some(digest(&plan.after)),
            likely_duplicate: plan.namesakes.0.first().map(|id| format!("Contact {id} has the same name.")),
            sets_contact_details: plan.plants(),
            ..Footprint::default()
        };
        Ok(PreparedChange { preview, footprint, plan })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &ContactPlan) -> Result<()> {
        sevdesk.save_contact(None, &plan.after).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &ContactPlan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<get::ContactDetail>>> {
        plan.read_back(sevdesk, confirmed).await
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &ContactPlan) -> Result<Vec<RecordRef>> {
        plan.partly_applied_records(sevdesk).await
    }
}

#[async_trait]
impl Change for UpdateContact {
    type Args = UpdateArgs;
    type Plan = ContactPlan;
    type Record = get::ContactDetail;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &UpdateArgs,
    ) -> Result<PreparedChange<ContactPlan>> {
        let before = sevdesk.profile(args.id).await?;
        let mut cleared = before.clone();
        args.clear.iter().for_each(|field| field.clear(&mut cleared.contact));
        let plan = ContactPlan::new(sevdesk, Some(before.clone()), cleared, &args.fields).await?;
        let [old, new] = [&before, &plan.after].map(|profile| describe::fields(language, &plan.countries.0, profile));
        if old == new {
            return Err(Error::validation(
                "The contact is like this already, so nothing was saved. Name what should change; to empty a field, \
                 use `clear`.",
            ));
        }
        let mut preview = Preview::new(
            say!(language, "Change contact", "Kontakt ändern"),
            say!(language, "Change a contact.", "Kontakt ändern."),
            say!(
                language,
                "The contact's earlier values are overwritten. Existing documents keep their address.",
                "Die bisherigen Werte des Kontakts werden überschrieben. Vorhandene Dokumente behalten ihre Anschrift.",
            ),
        );
        preview.set_party_and_amount(Some(&before.contact.name), None);
        preview.fact(language.pick("Contact", "Kontakt"), &before.contact.name);
        new.show_changes_since(&old, &mut preview);
        let footprint = Footprint {
            records: vec![before.contact.reference()],
            sets_contact_details: plan.plants(),
            ..Footprint::default()
        };
        Ok(PreparedChange { preview, footprint, plan })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &ContactPlan) -> Result<()> {
        sevdesk.save_contact(plan.before.as_ref(), &plan.after).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &ContactPlan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<get::ContactDetail>>> {
        plan.read_back(sevdesk, confirmed).await
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &ContactPlan) -> Result<Vec<RecordRef>> {
        plan.partly_applied_records(sevdesk).await
    }
}

impl ClearableContactField {
    fn clear(self, contact: &mut Contact) {
        match self {
            Self::NameAddition => contact.name_addition = None,
            Self::ParentId => contact.parent_id = None,
            Self::VatId => contact.vat_id = None,
            Self::TaxNumber => contact.tax_number = None,
            Self::Iban => contact.iban = None,
            Self::Bic => contact.bic = None,
            Self::TimeToPay => contact.days_to_pay = None,
            Self::BuyerReference => contact.buyer_reference = None,
            Self::Note => contact.note = None,
        }
    }
}
