//! Parts as results show them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::{Part, PartId, Unit};
use crate::tools::framework::values::price_text;

#[derive(Clone, Copy, PartialEq, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PartStatus {
    Active,
    Inactive,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PartSummary {
    id: PartId,
    number: Option<String>,
    pub name: String,
    pub status: PartStatus,
    price_net: Option<String>,
    price_gross: Option<String>,
    currency: &'static str,
    tax_rate: Option<String>,
    stock: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PartDetail {
    #[serde(flatten)]
    summary: PartSummary,
    unit: Option<String>,
    text: Option<String>,
    price_purchase: Option<String>,
    note: Option<String>,
}

impl PartSummary {
    pub fn of(part: &Part) -> Self {
        Self {
            id: part.id,
            number: part.number.clone(),
            name: part.name.clone(),
            status: if part.active { PartStatus::Active } else { PartStatus::Inactive },
            price_net: part.price_net.map(price_text),
            price_gross: part.price_gross.map(price_text),
            currency: "EUR",
            tax_rate: part.tax_rate.map(|rate| rate.to_string()),
            stock: part.stock.map(|stock| stock.to_string()),
        }
    }
}

impl PartDetail {
    pub fn of(part: Part, units: &[Unit]) -> Self {
        Self {
            summary: PartSummary::of(&part),
            unit: Unit::find(units, part.unit_id).map(|unit| unit.our_name().to_owned()),
            text: part.text,
            price_purchase: part.price_purchase.map(price_text),
            note: part.note,
        }
    }
}
