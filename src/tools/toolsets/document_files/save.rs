//! `sevdesk_document_save`: saves a document's file in the output folder.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::kind::DocumentKindArg;
use crate::books::{DocumentId, DocumentKind, FileType};
use crate::error::{Error, Result};
use crate::files::SavedFile;
use crate::tools::framework::context::Context;
use crate::tools::toolsets::documents::view::DocumentLabel;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    kind: DocumentKindArg,
    id: DocumentId,
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Pdf,
    Xml,
}

#[derive(Serialize)]
pub(super) struct SavedDocument {
    #[serde(flatten)]
    subject: DocumentLabel,
    #[serde(flatten)]
    saved: SavedFile,
    /// A receipt keeps the format that it was uploaded in.
    format: FileType,
}

pub async fn run(context: Context, Args { kind, id, format }: Args) -> Result<SavedDocument> {
    let wants_xml = format == Some(Format::Xml);
    let (document, file) = match kind {
        DocumentKindArg::CreditNote | DocumentKindArg::Order if wants_xml => {
            return Err(Error::validation("sevDesk gives XML for invoices only. Use the format pdf."));
        }
        DocumentKindArg::Invoice if wants_xml => context.sevdesk().await?.invoice_xml(id).await?,
        _ => context.sevdesk().await?.document_file(kind.into(), id).await?,
    };
    if wants_xml && file.r#type != FileType::Xml {
        return Err(Error::validation("This voucher's receipt is not XML. Leave out `format` to save it as it is."));
    }
    let (subject, format) = (DocumentLabel::of(document), file.r#type);
    let saved = context.services.save(&file_title(&subject), format.extension(), file.content).await?;
    Ok(SavedDocument { subject, saved, format })
}

/// Chooses the file's name. sevDesk's own names are of no use: a draft's is `.pdf`, and a receipt's is a hash.
fn file_title(DocumentLabel { kind, id, number, draft }: &DocumentLabel) -> String {
    match (kind, number.as_deref()) {
        // Two suppliers can use the same number.
        (DocumentKind::Voucher, number) => format!("voucher {id} {}", number.unwrap_or_default()),
        (_, Some(number)) if *draft => format!("draft {number}"),
        (_, Some(number)) => number.to_owned(),
        (_, None) => format!("{} {} {id}", if *draft { "draft" } else { "" }, kind.noun()),
    }
}
