//! The toolset `parts`.

mod save;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::{Part, PartId, Unit, text};
use crate::error::Result;
use crate::settings::Toolset::Parts;
use crate::tier::Tier::Write;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::tool::{About, Tool};
use crate::tools::framework::values::{SingleLine, price_text};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::read(
            Parts,
            About {
                name: "sevdesk_parts_list",
                title: "List parts",
                description: "Products and services (Artikel) with their prices.",
            },
            list,
        ),
        Tool::read(
            Parts,
            About {
                name: "sevdesk_part_get",
                title: "Get a part",
                description: "One part with its text, unit and stock.",
            },
            get,
        ),
        Tool::write(
            Parts,
            Write,
            About {
                name: "sevdesk_part_create",
                title: "Create a part",
                description: "Add a product or service to the price list. Give one price, net or gross.",
            },
            save::CreatePart,
        ),
        Tool::write(
            Parts,
            Write,
            About {
                name: "sevdesk_part_update",
                title: "Change a part",
                description: "Change only the named fields of a part. Parts are not deleted, but set inactive.",
            },
            save::UpdatePart,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct ListArgs {
    query: Option<SingleLine>,
    status: Option<PartStatus>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
struct GetArgs {
    id: PartId,
}

#[derive(Clone, Copy, PartialEq, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum PartStatus {
    Active,
    Inactive,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PartSummary {
    id: PartId,
    number: Option<String>,
    name: String,
    status: PartStatus,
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

pub(super) fn matches(query: &str, part: &Part) -> bool {
    text::matches(query, [Some(part.name.as_str()), part.number.as_deref(), part.text.as_deref()])
}

async fn list(context: Context, args: ListArgs) -> Result<Page<PartSummary>> {
    let parts = context
        .sevdesk()
        .await?
        .parts()
        .await?
        .retain(|part| args.query.as_ref().is_none_or(|query| matches(&query.0, part)));
    let mut parts =
        parts.map(|part| PartSummary::of(&part)).retain(|part| args.status.is_none_or(|status| part.status == status));
    parts.rows.sort_by_cached_key(|part| text::folded(&part.name));
    Ok(args.paging.page(parts.rows, parts.gaps))
}

async fn get(context: Context, GetArgs { id }: GetArgs) -> Result<PartDetail> {
    let sevdesk = context.sevdesk().await?;
    let (part, units) = tokio::try_join!(sevdesk.part(id), sevdesk.units())?;
    Ok(PartDetail::of(part, &units.rows))
}

impl PartDetail {
    fn of(part: Part, units: &[Unit]) -> Self {
        Self {
            summary: PartSummary::of(&part),
            unit: Unit::find(units, part.unit_id).map(|unit| unit.our_name().to_owned()),
            text: part.text,
            price_purchase: part.price_purchase.map(price_text),
            note: part.note,
        }
    }
}
