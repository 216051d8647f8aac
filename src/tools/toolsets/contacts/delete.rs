//! `sevdesk_contact_delete`: deletes a contact together with its contact persons.

use async_trait::async_trait;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::{get, preview};
use crate::books::{Contact, DocumentKind, RecordRef};
use crate::error::{Error, OrAbsent, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview, Removal};
use crate::language::{Language, say};
use crate::sevdesk::{ContactFilter, DocumentQuery, Reader, Writer};

pub struct DeleteContact;

#[derive(Hash)]
pub struct DeletionPlan {
    contact: Contact,
    persons: Vec<Contact>,
}

impl DeletionPlan {
    fn contacts_to_delete(&self) -> impl Iterator<Item = &Contact> {
        [&self.contact].into_iter().chain(&self.persons)
    }
}

/// sevDesk also refuses to delete a contact that a document uses, but says so inside a reply that looks like success.
async fn check_unused(sevdesk: &Reader, contact: &Contact) -> Result<()> {
    let query = DocumentQuery { contact: Some(contact.id), ..DocumentQuery::default() };
    for kind in DocumentKind::ALL {
        if let Some(document) = sevdesk.documents(kind, &query).await?.require_complete()?.first() {
            return Err(Error::validation(format!(
                "{} uses contact {}, so it cannot be deleted. Change it with sevdesk_contact_update, or leave it.",
                document.reference(),
                contact.id
            )));
        }
    }
    Ok(())
}

#[async_trait]
impl Change for DeleteContact {
    type Args = get::Args;
    type Plan = DeletionPlan;
    type Record = Value;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &get::Args,
    ) -> Result<PreparedChange<DeletionPlan>> {
        let of_parent = [ContactFilter::Parent(args.id)];
        let (profile, all, countries) =
            tokio::try_join!(sevdesk.profile(args.id), sevdesk.contacts_among(&of_parent), sevdesk.countries())?;
        let persons = all.retain(|other| other.is_person && other.parent_id == Some(args.id)).require_complete()?;
        let plan = DeletionPlan { contact: profile.contact.clone(), persons };
        try_join_all(plan.contacts_to_delete().map(|contact| check_unused(sevdesk, contact))).await?;
        let mut preview = Preview::new(
            say!(language, "Delete contact", "Kontakt löschen"),
            say!(language, "Delete a contact.", "Kontakt löschen."),
            say!(
                language,
                "A deleted contact is gone from sevDesk, with its addresses and contact persons. It can only be \
                 entered again, as a new record.",
                "Ein gelöschter Kontakt ist samt Anschriften und Ansprechpartnern aus sevDesk entfernt. Er lässt sich \
                 nur neu anlegen.",
            ),
        );
        preview.irreversible = true;
        preview.set_parties_and_amount([&plan.contact.name], None);
        preview::field_list(language, &countries.rows, &profile).show(&mut preview);
        for person in &plan.persons {
            preview.fact(language.pick("Deleted with it", "Wird mitgelöscht"), &person.name);
        }
        let details =
            try_join_all(plan.contacts_to_delete().map(|contact| get::load_detail(sevdesk, contact.id))).await?;
        let mut details: Vec<_> = details.into_iter().map(get::ContactDetail::without_link).collect();
        let mut record = json!(details.remove(0));
        record["persons"] = json!(details);
        let removal = Removal {
            reference: plan.contact.reference(),
            number: plan.contact.customer_number.clone(),
            day: None,
            amount: None,
            record,
        };
        let records = plan.contacts_to_delete().map(Contact::reference).collect();
        Ok(PreparedChange {
            preview,
            footprint: Footprint { records, removal: Some(removal), ..Footprint::default() },
            plan,
        })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &DeletionPlan) -> Result<()> {
        sevdesk.delete_contact(plan.contact.id).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &DeletionPlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<Value>>> {
        let mut affected = Vec::new();
        for contact in plan.contacts_to_delete() {
            if sevdesk.contact(contact.id).await.or_absent()?.is_none() {
                affected.push(contact.reference());
            }
        }
        let record = json!({"id": plan.contact.id, "status": "deleted"});
        Ok(affected.contains(&plan.contact.reference()).then(|| AppliedChange {
            record,
            affected,
            warnings: Vec::new(),
        }))
    }
}
