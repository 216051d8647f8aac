//! What sevDesk shows of e-invoices: whether an invoice is one, and which required fields are blank.

use serde_json::Value;

use super::files::E_INVOICE_NOT_GENERATED;
use crate::books::einvoice::{CompanyField, InvoiceField};
use crate::books::{Document, DocumentId, DocumentKind, Status};
use crate::error::{ErrorKind, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::reply::unexpected;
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

/// The printed block of text does not count as an address.
const INVOICE_FIELDS: [(&str, InvoiceField); 6] = [
    ("/contact/id", InvoiceField::Contact),
    ("/addressStreet", InvoiceField::Street),
    ("/addressZip", InvoiceField::Zip),
    ("/addressCity", InvoiceField::City),
    ("/addressCountry/id", InvoiceField::Country),
    ("/paymentMethod/id", InvoiceField::PaymentMethod),
];

impl Reader {
    /// No field says so. A finished e-invoice has XML, and a draft of one is the only draft that has no PDF.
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
        let record = record.ok_or_else(|| unexpected("there is no record"))?;
        let is_blank = |value: &Value| value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty());
        let blank = fields.iter().filter(|(pointer, _)| record.pointer(pointer).is_none_or(is_blank));
        Ok(blank.map(|(_, field)| *field).collect())
    }
}
