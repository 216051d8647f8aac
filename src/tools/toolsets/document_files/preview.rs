//! `sevdesk_document_preview`: shows a page as an image, because hosts cannot show a PDF.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::kind::DocumentKindArg;
use crate::books::DocumentId;
use crate::error::Result;
use crate::files::{DrawnPage, MAX_RESULT_PICTURE_BYTES, draw_page_in_strips};
use crate::tools::framework::answer::WithPictures;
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

pub async fn run(context: Context, Args { kind, id, page }: Args) -> Result<WithPictures<DocumentPage>> {
    let page = page.unwrap_or(1);
    let (document, file) = context.sevdesk().await?.document_file(kind.into(), id).await?;
    let DrawnPage { pictures, pages } = draw_page_in_strips(file, page, MAX_RESULT_PICTURE_BYTES).await?;
    Ok(WithPictures { body: DocumentPage { subject: DocumentLabel::of(document), page, pages }, pictures })
}
