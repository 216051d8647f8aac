//! The `…_get` tools, which read one document with its positions.

use schemars::JsonSchema;
use serde::Deserialize;

use super::view::DocumentDetail;
use crate::books::{DocumentId, DocumentKind, FullDocument};
use crate::error::Result;
use crate::settings::Toolset;
use crate::sevdesk::unless_failed;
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
    let document = sevdesk.document(kind, id).await?;
    let (contents, tags) = tokio::join!(FullDocument::load(&sevdesk, document), sevdesk.tags_on((kind, id)));
    let names = unless_failed(tags)?.map(|tags| tags.into_iter().map(|(_, tag)| tag.name).collect());
    Ok(contents?.detail().with_tags(names))
}

/// Declares the tool for one kind of document.
pub fn tool(toolset: Toolset, kind: DocumentKind, about: About) -> Tool {
    Tool::read(toolset, about, move |context, args| run(kind, context, args))
}
