//! `sevdesk_receipt_read`: shows a receipt file as an image, so that the model can read it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::FileType;
use crate::error::{Error, ErrorKind, Result};
use crate::files::{DrawnPage, Receipt, draw_page};
use crate::tools::framework::answer::WithPicture;
use crate::tools::framework::context::Context;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    file: String,
    #[schemars(range(min = 1))]
    page: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct ReceiptPage {
    file: String,
    format: FileType,
    page: usize,
    pages: usize,
}

pub async fn run(context: Context, Args { file, page }: Args) -> Result<WithPicture<ReceiptPage>> {
    let Receipt { path, file, .. } = context.services.receipts()?.open(&file).await?;
    let (format, page) = (file.r#type, page.unwrap_or(1));
    if format == FileType::Xml {
        return Err(Error::validation("This file is XML, which has no pages. Read it with sevdesk_einvoice_parse."));
    }
    let DrawnPage { picture, pages } = draw_page(file, page).await.map_err(as_bad_input)?;
    Ok(WithPicture { body: ReceiptPage { file: path, format, page, pages }, picture })
}

/// Reports an unreadable file as bad input, because here the caller chose it and it is not a reply from sevDesk.
fn as_bad_input(error: Error) -> Error {
    if error.kind == ErrorKind::OutputInvalid { Error { kind: ErrorKind::Validation, ..error } } else { error }
}
