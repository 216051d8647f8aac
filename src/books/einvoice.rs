//! What sevDesk needs before it issues an invoice as an XRechnung.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum CompanyField {
    Street,
    Zip,
    City,
    Iban,
    Bic,
    Email,
    Phone,
    TaxNumber,
    VatId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ContactField {
    BuyerReference,
    Email,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum InvoiceField {
    Contact,
    Street,
    Zip,
    City,
    Country,
    PaymentMethod,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "of", content = "field", rename_all = "snake_case")]
pub enum Requirement {
    Company(CompanyField),
    Contact(ContactField),
    Invoice(InvoiceField),
}
