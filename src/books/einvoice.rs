//! What sevDesk needs before it issues an invoice or a credit note as an e-invoice.

use serde::Serialize;

use super::draft::{BuyerReferenceChange, Recipient};
use super::{Channel, ChannelKind, Contact};

/// The code that e-invoices use for a SEPA transfer, which is how ours are paid.
pub const SEPA_TRANSFER_CODE: &str = "58";

/// The company's fields that an e-invoice needs. The VAT id is not among them, so that small businesses can issue
/// e-invoices.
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

pub fn missing_on_contact(contact: &Contact, channels: &[Channel]) -> Vec<ContactField> {
    let has_email =
        channels.iter().any(|channel| channel.kind == ChannelKind::Email && !channel.value.reveal().is_empty());
    missing_fields([
        (ContactField::BuyerReference, contact.buyer_reference.is_some()),
        (ContactField::Email, has_email),
    ])
}

pub fn missing_in_address(recipient: &Recipient) -> Vec<InvoiceField> {
    missing_fields([
        (InvoiceField::Street, recipient.street.is_some()),
        (InvoiceField::Zip, recipient.zip.is_some()),
        (InvoiceField::City, recipient.city.is_some()),
    ])
}

fn missing_fields<Field>(fields: impl IntoIterator<Item = (Field, bool)>) -> Vec<Field> {
    fields.into_iter().filter(|(_, is_present)| !is_present).map(|(field, _)| field).collect()
}

/// What must change on the contact for its e-invoices to carry the `named` Leitweg-ID.
pub fn contact_change(contact: &Contact, named: Option<String>) -> Option<BuyerReferenceChange> {
    let (before, after) = (contact.buyer_reference.clone(), named?);
    (before.as_ref() != Some(&after)).then_some(BuyerReferenceChange { contact: contact.id, before, after })
}

/// What sevDesk attaches to an e-mail.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AttachmentFormat {
    Pdf,
    /// The PDF of an e-invoice, which embeds its XML.
    Zugferd,
    /// The XML of an e-invoice, in place of its PDF.
    XRechnung,
}

/// Returns `None` if the XML is wanted and the document has none.
pub fn attachment_format(is_e_invoice: bool, wants_xml: bool) -> Option<AttachmentFormat> {
    match (is_e_invoice, wants_xml) {
        (true, true) => Some(AttachmentFormat::XRechnung),
        (true, false) => Some(AttachmentFormat::Zugferd),
        (false, false) => Some(AttachmentFormat::Pdf),
        (false, true) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::{ContactProfile, ReferenceId};

    fn contact(buyer_reference: Option<&str>) -> Contact {
        Contact { buyer_reference: buyer_reference.map(str::to_owned), ..ContactProfile::blank(false).contact }
    }

    #[test]
    fn the_customer_needs_a_buyer_reference_and_an_email_address() {
        for (reference, kind, value, expected) in [
            (Some("991-A-11"), ChannelKind::Email, "post@amt.example", &[][..]),
            (None, ChannelKind::Email, "post@amt.example", &[ContactField::BuyerReference]),
            (Some("991-A-11"), ChannelKind::Email, "", &[ContactField::Email]),
            (None, ChannelKind::Phone, "110", &[ContactField::BuyerReference, ContactField::Email]),
        ] {
            let channel = Channel { id: ReferenceId(1), kind, value: value.into(), main: true, billing: false };
            assert_eq!(missing_on_contact(&contact(reference), &[channel]), expected);
        }
    }

    #[test]
    fn the_contact_changes_only_for_another_leitweg_id() {
        for (stored, named, changes) in [
            (Some("A"), None, false),
            (Some("A"), Some("A"), false),
            (Some("A"), Some("B"), true),
            (None, Some("B"), true),
        ] {
            assert_eq!(
                contact_change(&contact(stored), named.map(str::to_owned)).is_some(),
                changes,
                "{stored:?} {named:?}"
            );
        }
    }

    #[test]
    fn xml_replaces_the_pdf_only_of_an_e_invoice_and_only_on_request() {
        assert_eq!([false, true].map(|xml| attachment_format(false, xml)), [Some(AttachmentFormat::Pdf), None]);
        assert_eq!(
            [false, true].map(|xml| attachment_format(true, xml)),
            [AttachmentFormat::Zugferd, AttachmentFormat::XRechnung].map(Some)
        );
    }
}
