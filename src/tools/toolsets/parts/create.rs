//! `sevdesk_part_create`: adds a product or service.

use async_trait::async_trait;

use super::fields::PartFields;
use super::plan::PartPlan;
use super::view::PartDetail;
use crate::books::{Part, RecordRef, names};
use crate::digest::digest;
use crate::error::Result;
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};

pub struct CreatePart;

#[async_trait]
impl Change for CreatePart {
    type Args = PartFields;
    type Plan = PartPlan;
    type Record = PartDetail;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        fields: &PartFields,
    ) -> Result<PreparedChange<PartPlan>> {
        let plan = PartPlan::new(sevdesk, None, fields).await?;
        let mut preview = Preview::new(
            say!(language, "Create part", "Artikel anlegen"),
            say!(language, "Create a new part.", "Neuen Artikel anlegen."),
            say!(
                language,
                "A part can be changed or set inactive, but not deleted from here.",
                "Ein Artikel lässt sich ändern oder deaktivieren, von hier aus aber nicht löschen.",
            ),
        );
        preview.set_parties_and_amount([&plan.after.name], None);
        plan.field_list(language, &plan.after).show(&mut preview);
        if plan.after.number.is_none() {
            preview.fact(language.pick("Number", "Nummer"), language.pick("The next free one", "Die nächste freie"));
        }
        let duplicate = plan.others.0.iter().find(|other| names::are_spelled_alike(&other.name, &plan.after.name));
        let footprint = Footprint {
            effect_hash: Some(digest(&plan.after)),
            likely_duplicate: duplicate
                .map(|duplicate| format!("Part {} has the same name, in this or another spelling.", duplicate.id)),
            duplicate_search_has_gaps: plan.others_have_gaps,
            ..Footprint::default()
        };
        Ok(PreparedChange { preview, footprint, plan })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &PartPlan) -> Result<()> {
        let number = plan.after.number.clone().or_else(|| Some(plan.next_free_number()));
        sevdesk.save_part(None, &Part { number, ..plan.after.clone() }, plan.is_gross_price_given).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &PartPlan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<PartDetail>>> {
        let is_ours = |part: &Part| match confirmed.first() {
            Some(record) => record.id == part.id.to_string(),
            None => part.name == plan.after.name && plan.others.0.iter().all(|other| other.id != part.id),
        };
        Ok(sevdesk.parts().await?.rows.into_iter().find(is_ours).and_then(|saved| plan.applied_change(saved)))
    }
}
