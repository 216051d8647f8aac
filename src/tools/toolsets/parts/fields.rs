//! The arguments for creating and changing a part. A field that is left out keeps its value.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::view::PartStatus;
use crate::books::{Money, Part, Unit};
use crate::error::Result;
use crate::tools::framework::values::{LongText, Number, Price, SingleLine};

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PartFields {
    name: Option<SingleLine>,
    pub number: Option<SingleLine>,
    text: Option<LongText>,
    price_net: Option<Price>,
    pub price_gross: Option<Price>,
    price_purchase: Option<Price>,
    tax_rate: Option<Number>,
    unit: Option<SingleLine>,
    stock: Option<Number>,
    status: Option<PartStatus>,
    note: Option<LongText>,
}

impl PartFields {
    pub fn apply(&self, part: &mut Part, units: &[Unit]) -> Result<(), String> {
        part.name = SingleLine::text(&self.name).unwrap_or(std::mem::take(&mut part.name));
        part.number = SingleLine::text(&self.number).or(part.number.take());
        part.text = LongText::text(&self.text).or(part.text.take());
        part.note = LongText::text(&self.note).or(part.note.take());
        part.price_purchase = self.price_purchase.map(|price| price.0).or(part.price_purchase);
        part.stock = self.stock.map(|stock| stock.0).or(part.stock);
        part.active = self.status.map_or(part.active, |status| status == PartStatus::Active);
        part.tax_rate = self.tax_rate.map(|rate| rate.percentage("taxRate")).transpose()?.or(part.tax_rate);
        if let Some(SingleLine(typed)) = &self.unit {
            part.unit_id = Some(Unit::id_by_name(units, typed).map_err(|problem| format!("`unit` {problem}"))?);
        }
        let factor = Decimal::ONE + part.tax_rate.unwrap_or_default() / Decimal::ONE_HUNDRED;
        let cents = |price| Some(Money::round(price).decimal());
        // If the tax rate changes and no price is given, the net price stays and the gross price follows.
        let kept_net = if self.tax_rate.is_some() { part.price_net } else { None };
        let net = self.price_net.map(|price| price.0).or(kept_net);
        (part.price_net, part.price_gross) = match (net, self.price_gross) {
            (_, Some(_)) if self.price_net.is_some() => return Err("Give `priceNet` or `priceGross`, not both".into()),
            (_, Some(Price(gross))) => (cents(gross / factor), Some(gross)),
            (Some(net), None) => (Some(net), cents(net * factor)),
            (None, None) => (part.price_net, part.price_gross),
        };
        if part.name.is_empty() { Err("`name` is required".into()) } else { Ok(()) }
    }
}
