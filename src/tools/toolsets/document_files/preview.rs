//! `sevdesk_document_preview`: shows a page as an image, because hosts cannot show a PDF.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::kind::DocumentKindArg;
use crate::books::DocumentId;
use crate::error::Result;
use crate::files::{DrawnPage, draw_page};
use crate::tools::framework::answer::WithPicture;
use crate::tools::framework::context::Context;
use crate::tools::toolsets::documents::view::DocumentLabel;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    kind: DocumentKindArg,
    id: DocumentId,
    #[schemars(range(min = 1))]
    page: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct DocumentPage {
    #[serde(flatten)]
    subject: DocumentLabel,
    page: usize,
    pages: usize,
}

pub async fn run(context: Context, Args { kind, id, page }: Args) -> Result<WithPicture<DocumentPage>> {
    let page = page.unwrap_or(1);
    let (document, file) = context.sevdesk().await?.document_file(kind.into(), id).await?;
    let DrawnPage { picture, pages } = draw_page(file, page).await?;
    Ok(WithPicture { body: DocumentPage { subject: DocumentLabel::of(document), page, pages }, picture })
}
