//! Fetches a document's PDF, e-invoice XML or receipt, without changing the document.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use crate::books::{Document, DocumentId, DocumentKind, FileType, Status, TypedFile};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::reply::{ApiReply, unreadable_reply};
use crate::sevdesk::request::Request;

pub(in crate::sevdesk) const E_INVOICE_NOT_GENERATED: Option<u64> = Some(832);

impl Reader {
    /// Fetches the document's PDF, or for a voucher the receipt as it was uploaded.
    pub async fn document_file(&self, kind: DocumentKind, id: DocumentId) -> Result<(Document, TypedFile)> {
        let document = self.read_document_row(kind, id).await?;
        let file = self.file_of(&document).await?;
        Ok((document, file))
    }

    pub async fn file_of(&self, document: &Document) -> Result<TypedFile> {
        let Document { kind, id, .. } = *document;
        let content = if kind == DocumentKind::Voucher {
            self.receipt_content(document).await?
        } else {
            // Without this parameter, fetching the PDF finalizes a draft.
            let request = Request::get(format!("/{}/{id}/getPdf", kind.object_name())).param("preventSendBy", true);
            let reply = self.get(&request.for_file()).await;
            file_content(&*reply.map_err(|error| explain_missing_e_invoice(error, document))?)?
        };
        TypedFile::from_content(content).ok_or_else(|| {
            let message = "This file is not a PDF, PNG, JPEG or XML file. The user can open it in sevDesk.";
            Error::new(ErrorKind::OutputInvalid, message)
        })
    }

    pub async fn invoice_xml(&self, id: DocumentId) -> Result<(Document, TypedFile)> {
        let invoice = self.read_document_row(DocumentKind::Invoice, id).await?;
        let reply = self.get(&Request::get(format!("/Invoice/{id}/getXml"))).await.map_err(|error| {
            if error.kind != ErrorKind::Validation || error.code == E_INVOICE_NOT_GENERATED {
                return explain_missing_e_invoice(error, &invoice);
            }
            let message = "sevDesk has no XML for this invoice.".to_owned();
            Error { message, ..error }.with_remedy(Remedy::MakeEInvoice)
        })?;
        let file = TypedFile::from_content(reply.objects::<String>()?.into_bytes());
        Ok((
            invoice,
            file.filter(|file| file.r#type == FileType::Xml).ok_or_else(|| unreadable_reply("it is not XML"))?,
        ))
    }

    /// Fetches the bytes of a voucher's receipt. They are never cached, so that a batch of scans stays small.
    pub async fn receipt_content(&self, voucher: &Document) -> Result<Vec<u8>> {
        let missing = || Error::not_found("This voucher has no receipt file. The user can attach one in sevDesk.");
        let request = Request::get(format!("/Document/{}/download", voucher.file_id.ok_or_else(missing)?));
        file_content(&*self.without_cache().get(&request.for_file()).await?)
    }
}

fn file_content(reply: &ApiReply) -> Result<Vec<u8>> {
    #[derive(Deserialize)]
    struct Envelope {
        content: String,
    }
    if let Some(bytes) = &reply.raw_file {
        return Ok(bytes.clone());
    }
    let mut encoded = reply.objects::<Envelope>()?.content;
    encoded.retain(|character| !character.is_ascii_whitespace());
    BASE64_STANDARD.decode(encoded).map_err(|_| unreadable_reply("the file is not base64"))
}

fn explain_missing_e_invoice(error: Error, document: &Document) -> Error {
    if error.code != E_INVOICE_NOT_GENERATED {
        return error;
    }
    let (message, remedy) = match document.status {
        Status::Draft => (
            "This draft is an e-invoice, and sevDesk makes its PDF and XML only once it is finalized.",
            Remedy::CheckEInvoiceDraft,
        ),
        _ => ("sevDesk could not generate this e-invoice.", Remedy::CompleteEInvoiceData),
    };
    Error { message: message.to_owned(), ..error }.with_remedy(remedy)
}
