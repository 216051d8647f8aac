//! `sevdesk_contact_create`: creates an organisation or a person.

use async_trait::async_trait;

use super::fields::ContactFields;
use super::get::ContactDetail;
use super::plan::ContactPlan;
use super::preview;
use crate::books::{ContactProfile, RecordRef};
use crate::digest::digest;
use crate::error::Result;
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};

pub struct CreateContact;

#[async_trait]
impl Change for CreateContact {
    type Args = ContactFields;
    type Plan = ContactPlan;
    type Record = ContactDetail;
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
        preview.set_parties_and_amount([&plan.after.contact.name], None);
        preview::field_list(language, &plan.countries.0, &plan.after).show(&mut preview);
        plan.show_checks(language, &mut preview);
        let footprint = Footprint {
            effect_hash: Some(digest(&plan.after)),
            likely_duplicate: plan
                .same_name_ids
                .0
                .first()
                .map(|id| format!("Contact {id} has the same name, in this or another spelling.")),
            duplicate_search_has_gaps: plan.others_have_gaps,
            sets_contact_details: plan.new_contact_details(),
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
    ) -> Result<Option<AppliedChange<ContactDetail>>> {
        plan.read_back(sevdesk, confirmed).await
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &ContactPlan) -> Result<Vec<RecordRef>> {
        plan.partly_applied_records(sevdesk).await
    }
}
