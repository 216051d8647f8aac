//! Finding the blanks among the fields that the spec lists under `propertyIsEInvoice`.

use serde_json::Value;

use super::client::Reader;
use super::reply::unexpected;
use super::request::Request;
use crate::books::DocumentId;
use crate::books::einvoice::{CompanyField, InvoiceField};
use crate::error::Result;

const COMPANY_FIELDS: [(&str, CompanyField); 9] = [
    ("/addressStreet", CompanyField::Street),
    ("/addressZip", CompanyField::Zip),
    ("/addressCity", CompanyField::City),
    ("/bankIban", CompanyField::Iban),
    ("/bankBic", CompanyField::Bic),
    ("/contactEmail", CompanyField::Email),
    ("/contactPhone", CompanyField::Phone),
    ("/taxNumber", CompanyField::TaxNumber),
    ("/vatNumber", CompanyField::VatId),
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
    pub async fn blank_company_fields(&self) -> Result<Vec<CompanyField>> {
        self.blank_fields(Request::get("/SevClient"), &COMPANY_FIELDS).await
    }

    pub async fn blank_invoice_fields(&self, id: DocumentId) -> Result<Vec<InvoiceField>> {
        self.blank_fields(Request::get(format!("/Invoice/{id}")), &INVOICE_FIELDS).await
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
