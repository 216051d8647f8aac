//! The `…_get` tools, which read one document with its positions.

use schemars::JsonSchema;
use serde::Deserialize;

use super::view::DocumentDetail;
use crate::books::{DocumentId, DocumentKind, FullDocument};
use crate::error::Result;
use crate::settings::Toolset;
use crate::tools::framework::context::Context;
use crate::tools::framework::tool::{About, Tool};

#[derive(Hash, Deserialize, JsonSchema)]
pub struct DocumentIdArgs {
    pub id: DocumentId,
}

pub async fn run(
    kind: DocumentKind,
    context: Context,
    DocumentIdArgs { id }: DocumentIdArgs,
) -> Result<DocumentDetail> {
    let sevdesk = context.sevdesk().await?;
    Ok(FullDocument::load(&sevdesk, sevdesk.document(kind, id).await?).await?.detail())
}

/// Declares the tool for one kind of document.
pub fn tool(toolset: Toolset, kind: DocumentKind, about: About) -> Tool {
    Tool::read(toolset, about, move |context, args| run(kind, context, args))
}
