//! `sevdesk_contact_update`: changes the given fields of a contact, and no others.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::ContactFields;
use super::get::ContactDetail;
use super::plan::ContactPlan;
use super::preview;
use crate::books::{Contact, ContactId, RecordRef};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::arguments::group;

pub struct UpdateContact;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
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
    Skonto,
    BuyerReference,
    Note,
}

#[async_trait]
impl Change for UpdateContact {
    type Args = Args;
    type Plan = ContactPlan;
    type Record = ContactDetail;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<ContactPlan>> {
        let before = sevdesk.profile(args.id).await?;
        let mut cleared = before.clone();
        for field in &args.clear {
            field.clear(&mut cleared.contact);
        }
        let plan = ContactPlan::new(sevdesk, Some(before.clone()), cleared, &args.fields).await?;
        let [old, new] =
            [&before, &plan.after].map(|profile| preview::field_list(language, &plan.countries.0, profile));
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
        preview.set_parties_and_amount([&before.contact.name], None);
        preview.fact(language.pick("Contact", "Kontakt"), &before.contact.name);
        new.show_changes_since(&old, &mut preview);
        plan.show_checks(language, &mut preview);
        let footprint = Footprint {
            records: vec![before.contact.reference()],
            sets_contact_details: plan.new_contact_details(),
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
    ) -> Result<Option<AppliedChange<ContactDetail>>> {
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
            Self::Skonto => contact.skonto = None,
            Self::BuyerReference => contact.buyer_reference = None,
            Self::Note => contact.note = None,
        }
    }
}
