//! Positions from their arguments, with defaults from a part or from the position that they change.

use futures_util::future::try_join_all;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::checks;
use crate::books::sales::{drafting, pricing};
use crate::books::{FullDocument, Money, Part, PartId, Position, Unit};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;
use crate::tools::framework::values::{LongText, Number, Price, SingleLine};

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PositionArgs {
    name: Option<SingleLine>,
    text: Option<LongText>,
    quantity: Option<Number>,
    price: Option<Price>,
    tax_rate: Option<Number>,
    /// piece (default), hour, day, flat_rate…
    unit: Option<SingleLine>,
    discount_percent: Option<Number>,
    /// Fills in name, price, rate and unit
    part_id: Option<PartId>,
}

/// Turns position arguments into positions. Each entry comes with the position that it changes, if any, and `argument`
/// is the list's name in error messages.
pub async fn resolve<'a>(
    sevdesk: &Reader,
    draft: &FullDocument,
    argument: &str,
    entries: Vec<(&'a PositionArgs, Option<Position>)>,
) -> Result<Vec<Position>> {
    let one = async |(index, (args, old)): (usize, (&'a PositionArgs, Option<Position>))| {
        let part = match args.part_id {
            Some(id) => Some(sevdesk.part(id).await?),
            None => None,
        };
        let position = args
            .applied_to(old, part.as_ref(), draft)
            .map_err(|problem| Error::validation(format!("`{argument}[{index}]`: {problem}.")))?;
        let amount = Money::round(position.quantity.unwrap_or_default() * position.price.unwrap_or_default());
        if drafting::is_too_large(amount) { Err(checks::too_large()) } else { Ok(position) }
    };
    let mut work = Vec::new();
    for entry in entries.into_iter().enumerate() {
        work.push(one(entry));
    }
    try_join_all(work).await
}

impl PositionArgs {
    fn applied_to(&self, old: Option<Position>, part: Option<&Part>, draft: &FullDocument) -> Result<Position, String> {
        let document = &draft.document;
        let mut position = old.unwrap_or_else(|| Position {
            quantity: Some(Decimal::ONE),
            unit_id: Unit::id_by_name(&draft.units, "piece").ok(),
            tax_rate: pricing::default_rate(document),
            ..Position::default()
        });
        if let Some(part) = part {
            (position.part_id, position.name, position.text) =
                (Some(part.id), Some(part.name.clone()), part.text.clone());
            position.price = pricing::price_of_part(part, document, self.tax_rate.map(|rate| rate.0));
            position.unit_id = part.unit_id.or(position.unit_id);
            position.tax_rate = pricing::rate_of_part(part, document).unwrap_or(position.tax_rate);
        }
        if let Some(SingleLine(typed)) = &self.unit {
            position.unit_id =
                Some(Unit::id_by_name(&draft.units, typed).map_err(|problem| format!("`unit` {problem}"))?);
        }
        if let Some(percent) = self.discount_percent {
            let percent = percent.percentage("discountPercent")?;
            position.discount_percent = if percent.is_zero() { None } else { Some(percent) };
            position.discount_amount = None;
        }
        if let Some(rate) = self.tax_rate {
            position.tax_rate = rate.percentage("taxRate")?;
        }
        position.name = Some(SingleLine::text(&self.name).or(position.name).ok_or("`name` or `partId` is required")?);
        position.text = LongText::text(&self.text).or(position.text);
        position.price = Some(self.price.map(|price| price.0).or(position.price).ok_or("`price` is required")?);
        position.quantity = self.quantity.map(|quantity| quantity.0).or(position.quantity);
        if self.quantity.is_some_and(|quantity| quantity.0.is_zero()) {
            Err("`quantity` is zero".to_owned())
        } else {
            Ok(position)
        }
    }
}
