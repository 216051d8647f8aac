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
use crate::tools::framework::arguments::group;
use crate::tools::framework::values::{LongText, Number, OwnAmount, SingleLine};

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PositionArgs {
    name: Option<SingleLine>,
    text: Option<LongText>,
    quantity: Option<Number>,
    price: Option<OwnAmount<4>>,
    tax_rate: Option<Number>,
    /// piece (default), hour, day, flat_rate…
    unit: Option<SingleLine>,
    discount_percent: Option<Number>,
    /// Sets name, price, rate, unit
    part_id: Option<PartId>,
}

#[derive(Hash, Deserialize, JsonSchema)]
pub struct PositionChange {
    number: Option<usize>,
    #[serde(flatten, deserialize_with = "group")]
    position: PositionArgs,
}

#[derive(Clone, Copy)]
pub struct PositionEdits<'a> {
    /// These replace the draft's own.
    pub all: Option<&'a [PositionArgs]>,
    pub changes: &'a [PositionChange],
    pub removals: &'a [usize],
}

impl<'a> PositionEdits<'a> {
    pub fn all(positions: &'a [PositionArgs]) -> Self {
        Self { all: Some(positions), changes: &[], removals: &[] }
    }

    /// Returns all positions of the draft as they are after the edits.
    pub async fn resolve(self, sevdesk: &Reader, draft: &FullDocument) -> Result<Vec<Position>> {
        let numbers: Vec<usize> =
            self.changes.iter().filter_map(|change| change.number).chain(self.removals.iter().copied()).collect();
        if let Some(all) = self.all {
            if !(self.changes.is_empty() && self.removals.is_empty()) {
                return Err(Error::validation(
                    "`positions` replaces all of them, so leave out `changePositions` and `removePositions`.",
                ));
            }
            return resolve(sevdesk, draft, "positions", all.iter().map(|position| (position, None)).collect()).await;
        }
        let count = draft.positions.len();
        for (index, number) in numbers.iter().enumerate() {
            if !(1..=count).contains(number) || numbers[..index].contains(number) {
                return Err(Error::validation(format!(
                    "Position {number} does not exist or is named twice. The draft has the positions 1 to {count}."
                )));
            }
        }
        let entries = self
            .changes
            .iter()
            .map(|change| (&change.position, change.number.map(|number| draft.positions[number - 1].clone())))
            .collect();
        let changed = resolve(sevdesk, draft, "changePositions", entries).await?;
        let mut all = draft.positions.clone();
        for (change, position) in self.changes.iter().zip(changed) {
            match change.number {
                Some(number) => all[number - 1] = position,
                None => all.push(position),
            }
        }
        Ok((1..).zip(all).filter(|(number, _)| !self.removals.contains(number)).map(|(_, position)| position).collect())
    }
}

/// Turns position arguments into positions. Each entry comes with the position that it changes, if any, and `argument`
/// is the list's name in error messages.
async fn resolve<'a>(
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
            if self.tax_rate.is_none() && pricing::needs_named_rate(part, document) {
                return Err("this part has no standard rate in Germany, and may have a reduced one in the customer's \
                            state too. Give its `taxRate` there"
                    .to_owned());
            }
            if self.price.is_none() && document.foreign.is_some() {
                return Err(format!("a part's prices are in euros, so give its `price` in {}", document.currency()));
            }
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
        let price = self.price.map(|price| price.in_currency(document.currency())).transpose()?;
        position.price = Some(price.or(position.price).ok_or("`price` is required")?);
        position.quantity = self.quantity.map(|quantity| quantity.0).or(position.quantity);
        if self.quantity.is_some_and(|quantity| quantity.0.is_zero()) {
            Err("`quantity` is zero".to_owned())
        } else {
            Ok(position)
        }
    }
}
