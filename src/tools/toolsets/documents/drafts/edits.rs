//! The arguments that change the given parts of an existing sales document, and no others.

use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::DraftFields;
use super::positions::{PositionArgs, PositionChange, PositionEdits};
use super::{checks, recipient};
use crate::books::draft::SalesDraft;
use crate::books::{Company, ContactId, FullDocument};
use crate::error::Result;
use crate::sevdesk::Reader;
use crate::tools::framework::arguments::group;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DraftEdits {
    /// Also renews the address
    contact_id: Option<ContactId>,
    /// Replaces all
    #[schemars(length(max = 100))]
    positions: Option<Vec<PositionArgs>>,
    /// Edits the one with `number`, or adds one
    #[serde(default)]
    #[schemars(length(max = 100))]
    change_positions: Vec<PositionChange>,
    #[serde(default)]
    remove_positions: Vec<usize>,
    #[serde(default)]
    clear: Vec<ClearableDraftField>,
    #[serde(flatten, deserialize_with = "group")]
    pub fields: DraftFields,
}

#[derive(Clone, Copy, PartialEq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum ClearableDraftField {
    HeadText,
    FootText,
    Reference,
    DeliveryDateUntil,
    PaymentTerms,
    DeliveryTerms,
    PositionTexts,
    CostCentre,
}

impl DraftEdits {
    pub fn changes_cost_centre(&self) -> bool {
        self.fields.cost_centre.is_some() || self.clear.contains(&ClearableDraftField::CostCentre)
    }

    pub async fn apply(&self, sevdesk: &Reader, company: &Company, draft: &mut SalesDraft) -> Result<()> {
        if let Some(id) = self.contact_id {
            recipient::address_to(sevdesk, draft, id).await?;
        }
        self.clear(&mut draft.after);
        let positions = PositionEdits {
            all: self.positions.as_deref(),
            changes: &self.change_positions,
            removals: &self.remove_positions,
        };
        self.fields.apply(sevdesk, company, draft, positions).await?;
        if draft.changes_amounts() { checks::check_amounts_can_change(draft) } else { Ok(()) }
    }

    fn clear(&self, FullDocument { document, positions, .. }: &mut FullDocument) {
        for field in &self.clear {
            match field {
                ClearableDraftField::HeadText => document.head_text = None,
                ClearableDraftField::FootText => document.foot_text = None,
                ClearableDraftField::Reference => document.reference_text = None,
                ClearableDraftField::DeliveryDateUntil => document.service_until = None,
                ClearableDraftField::PaymentTerms => document.payment_terms = None,
                ClearableDraftField::DeliveryTerms => document.delivery_terms = None,
                ClearableDraftField::CostCentre => document.cost_centre = None,
                ClearableDraftField::PositionTexts => {
                    for position in positions.iter_mut() {
                        position.text = None;
                    }
                }
            }
        }
    }
}
