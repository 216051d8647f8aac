//! `sevdesk_transaction_get`: one bank transaction, and the documents that it paid.

use schemars::JsonSchema;
use serde::Deserialize;

use super::view::{TransactionDetail, load_detail};
use crate::books::TransactionId;
use crate::error::Result;
use crate::tools::framework::context::Context;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct TransactionIdArgs {
    pub id: TransactionId,
}

pub async fn run(context: Context, TransactionIdArgs { id }: TransactionIdArgs) -> Result<TransactionDetail> {
    let sevdesk = context.sevdesk().await?;
    load_detail(&sevdesk, sevdesk.transaction(id).await?).await
}
