//! Finds the fields that an e-invoice still lacks, and says who can supply them where.

use super::advice;
use crate::books::einvoice::{self, CompanyField, ContactField, InvoiceField, Requirement};
use crate::books::{Contact, ContactId, Document, Status};
use crate::error::Result;
use crate::sevdesk::Reader;

/// Returns the missing fields that can be checked before an invoice exists.
pub async fn missing_on_company_and_contact(sevdesk: &Reader, contact: Option<&Contact>) -> Result<Vec<Requirement>> {
    let mut missing: Vec<_> = sevdesk.blank_company_fields().await?.into_iter().map(Requirement::Company).collect();
    if let Some(contact) = contact {
        let channels = sevdesk.channels(contact.id).await?.require_complete()?;
        missing.extend(einvoice::missing_on_contact(contact, &channels).into_iter().map(Requirement::Contact));
    }
    Ok(missing)
}

/// Says in a whole sentence which field is missing and how to supply it.
pub fn how_to_supply(requirement: Requirement, document: &Document) -> String {
    match requirement {
        Requirement::Company(field) => company_advice(field),
        Requirement::Contact(field) => contact_advice(field, document.party.id),
        Requirement::Invoice(field) => document_advice(field, document),
    }
}

fn company_advice(field: CompanyField) -> String {
    let name = match field {
        CompanyField::Street => "street",
        CompanyField::Zip => "postcode",
        CompanyField::City => "city",
        CompanyField::Iban => "IBAN",
        CompanyField::Bic => "BIC",
        CompanyField::Email => "e-mail address",
        CompanyField::Phone => "phone number",
        CompanyField::TaxNumber => "tax number (Steuernummer)",
    };
    format!("The user enters the company's {name} in sevDesk's settings (Einstellungen, Unternehmen).")
}

fn contact_advice(field: ContactField, id: Option<ContactId>) -> String {
    let (name, argument) = match field {
        ContactField::BuyerReference => ("Leitweg-ID or buyer reference", "buyerReference"),
        ContactField::Email => ("e-mail address", "email"),
    };
    let contact = id.map(|id| format!(" on contact {id}")).unwrap_or_default();
    format!("Ask the user for the customer's {name}, and set `{argument}` with sevdesk_contact_update{contact}.")
}

fn document_advice(field: InvoiceField, document: &Document) -> String {
    let update = format!("{} with `eInvoice: true`", advice::tool_name(document.kind, advice::Verb::UpdateDraft));
    match field {
        _ if document.status != Status::Draft => "A finalized invoice cannot be changed; see the notes.".to_owned(),
        InvoiceField::Contact => format!("Name the customer in {update}."),
        InvoiceField::PaymentMethod => format!("Call {update}, which sets the payment method."),
        InvoiceField::Street | InvoiceField::Zip | InvoiceField::City | InvoiceField::Country => {
            "See that the contact has a full billing address (sevdesk_contact_update), then save the draft with \
             `contactId` and `eInvoice: true`."
                .to_owned()
        }
    }
}
