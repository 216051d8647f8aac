//! `sevdesk_part_get`: one part with its text, unit and stock.

use schemars::JsonSchema;
use serde::Deserialize;

use super::view::PartDetail;
use crate::books::PartId;
use crate::error::Result;
use crate::tools::framework::context::Context;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    id: PartId,
}

pub async fn run(context: Context, Args { id }: Args) -> Result<PartDetail> {
    let sevdesk = context.sevdesk().await?;
    let (part, units) = tokio::try_join!(sevdesk.part(id), sevdesk.units())?;
    Ok(PartDetail::of(part, &units.rows))
}
