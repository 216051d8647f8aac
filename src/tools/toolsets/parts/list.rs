//! `sevdesk_parts_list`: lists and filters the products and services.

use schemars::JsonSchema;
use serde::Deserialize;

use super::view::{PartStatus, PartSummary};
use crate::books::{Part, names};
use crate::error::Result;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::query::Query;
use crate::tools::framework::values::SingleLine;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    query: Option<SingleLine>,
    status: Option<PartStatus>,
    #[serde(flatten)]
    paging: Paging,
}

pub fn part_matches(query: &Query, part: &Part) -> bool {
    query.matches(&[Some(part.name.as_str()), part.number.as_deref(), part.text.as_deref()])
}

pub async fn run(context: Context, args: Args) -> Result<Page<PartSummary>> {
    let query = context.optional_query(&args.query);
    let parts = context
        .sevdesk()
        .await?
        .parts()
        .await?
        .retain(|part| query.as_ref().is_none_or(|query| part_matches(query, part)));
    let mut parts =
        parts.map(|part| PartSummary::of(&part)).retain(|part| args.status.is_none_or(|status| part.status == status));
    parts.rows.sort_by_cached_key(|part| names::folded(&part.name));
    Ok(args.paging.page(parts.rows, parts.gaps))
}
