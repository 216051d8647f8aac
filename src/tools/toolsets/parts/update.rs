//! `sevdesk_part_update`: changes the given fields of a part, and no others.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::PartFields;
use super::plan::PartPlan;
use super::view::PartDetail;
use crate::books::{PartId, RecordRef};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::arguments::group;

pub struct UpdatePart;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    id: PartId,
    #[serde(flatten, deserialize_with = "group")]
    fields: PartFields,
}

#[async_trait]
impl Change for UpdatePart {
    type Args = Args;
    type Plan = PartPlan;
    type Record = PartDetail;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<PartPlan>> {
        let before = sevdesk.part(args.id).await?;
        let plan = PartPlan::new(sevdesk, Some(before.clone()), &args.fields).await?;
        if plan.after == before {
            return Err(Error::validation(
                "The part is like this already, so nothing was saved. Name what should change.",
            ));
        }
        let mut preview = Preview::new(
            say!(language, "Change part", "Artikel ändern"),
            say!(language, "Change a part.", "Artikel ändern."),
            say!(
                language,
                "The part's earlier values are overwritten. Existing documents keep their prices.",
                "Die bisherigen Werte des Artikels werden überschrieben. Vorhandene Dokumente behalten ihre Preise.",
            ),
        );
        preview.set_parties_and_amount([&before.name], None);
        preview.fact(language.pick("Part", "Artikel"), &before.name);
        plan.field_list(language, &plan.after).show_changes_since(&plan.field_list(language, &before), &mut preview);
        let footprint = Footprint { records: vec![RecordRef::new("Part", args.id)], ..Footprint::default() };
        Ok(PreparedChange { preview, footprint, plan })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &PartPlan) -> Result<()> {
        sevdesk.save_part(plan.before.as_ref(), &plan.after, plan.is_gross_price_given).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &PartPlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<PartDetail>>> {
        Ok(plan.applied_change(sevdesk.part(plan.after.id).await?))
    }
}
