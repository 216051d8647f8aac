//! Reads whether an invoice is an e-invoice, and which of the fields that an e-invoice requires are blank.

use serde_json::Value;

use super::files::E_INVOICE_NOT_GENERATED;
use crate::books::einvoice::{CompanyField, InvoiceField};
use crate::books::{Document, DocumentId, DocumentKind, Status};
use crate::error::{ErrorKind, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::reply::unreadable_reply;
use crate::sevdesk::request::Request;

const COMPANY_FIELDS: [(&str, CompanyField); 8] = [
    ("/addressStreet", CompanyField::Street),
    ("/addressZip", CompanyField::Zip),
    ("/addressCity", CompanyField::City),
    ("/bankIban", CompanyField::Iban),
    ("/bankBic", CompanyField::Bic),
    ("/contactEmail", CompanyField::Email),
    ("/contactPhone", CompanyField::Phone),
    ("/taxNumber", CompanyField::TaxNumber),
];

/// An e-invoice needs the separate address fields. The address as one printed block of text does not count.
const INVOICE_FIELDS: [(&str, InvoiceField); 6] = [
    ("/contact/id", InvoiceField::Contact),
    ("/addressStreet", InvoiceField::Street),
    ("/addressZip", InvoiceField::Zip),
    ("/addressCity", InvoiceField::City),
    ("/addressCountry/id", InvoiceField::Country),
    ("/paymentMethod/id", InvoiceField::PaymentMethod),
];

impl Reader {
    /// sevDesk has no field for this, so we try to fetch a file. A finalized invoice has XML only if it is an
    /// e-invoice, and a draft lacks a PDF only if it is one.
    pub async fn is_e_invoice(&self, invoice: &Document) -> Result<bool> {
        let is_draft = invoice.status == Status::Draft;
        let request = if is_draft {
            Request::get(format!("/Invoice/{}/getPdf", invoice.id)).param("preventSendBy", true).for_file()
        } else {
            Request::get(format!("/Invoice/{}/getXml", invoice.id))
        };
        match self.get(&request).await {
            Ok(_) => Ok(!is_draft),
            Err(error) if is_draft && error.code == E_INVOICE_NOT_GENERATED => Ok(true),
            Err(error) if !is_draft && error.kind == ErrorKind::Validation => Ok(false),
            Err(error) => Err(error),
        }
    }

    pub async fn blank_company_fields(&self) -> Result<Vec<CompanyField>> {
        self.blank_fields(Request::get("/SevClient"), &COMPANY_FIELDS).await
    }

    pub async fn blank_document_fields(&self, kind: DocumentKind, id: DocumentId) -> Result<Vec<InvoiceField>> {
        self.blank_fields(Request::get(format!("/{}/{id}", kind.object_name())), &INVOICE_FIELDS).await
    }

    async fn blank_fields<Field: Copy>(&self, request: Request, fields: &[(&str, Field)]) -> Result<Vec<Field>> {
        let reply = self.get(&request).await?;
        let record = reply.rows()?.first().and_then(|row| serde_json::from_str::<Value>(row.get()).ok());
        let record = record.ok_or_else(|| unreadable_reply("there is no record"))?;
        let is_blank = |value: &Value| value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty());
        let blank = fields.iter().filter(|(pointer, _)| record.pointer(pointer).is_none_or(is_blank));
        Ok(blank.map(|(_, field)| *field).collect())
    }
}
