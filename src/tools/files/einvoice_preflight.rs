//! What is missing for an XRechnung, and who can supply it where.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Subject;
use crate::books::einvoice::{CompanyField, ContactField, InvoiceField, Requirement};
use crate::books::{ChannelKind, ContactId, DocumentId, DocumentKind, Status};
use crate::error::Result;
use crate::sevdesk::Reader;
use crate::tools::toolbox::Context;

const ONLY_PRESENCE: &str = "This checks that the fields are filled in, not that their values are valid.";
const FOR_A_DRAFT: &str = "sevDesk does not tell whether a draft is marked as an e-invoice. To be sure, call sevdesk_invoice_update_draft with `eInvoice: true` before finalizing.";
const FOR_AN_ISSUED_INVOICE: &str = "This invoice is finalized, so it stays what it was issued as. Only an e-invoice has XML for sevdesk_document_save. To replace it, cancel it and draft a new one with `eInvoice: true`.";

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    id: DocumentId,
}

#[derive(Debug, Serialize)]
pub(crate) struct Missing {
    #[serde(flatten)]
    pub requirement: Requirement,
    /// A whole sentence that names the field.
    pub fix: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Findings {
    #[serde(flatten)]
    subject: Subject,
    contact_id: Option<ContactId>,
    ready: bool,
    missing: Vec<Missing>,
    notes: [&'static str; 2],
}

pub(super) async fn run(context: Context, Args { id }: Args) -> Result<Findings> {
    let books = context.books().await?;
    let invoice = books.document(DocumentKind::Invoice, id).await?;
    let (contact_id, is_draft) = (invoice.party.id, invoice.status == Status::Draft);
    let (mut missing, on_invoice) =
        tokio::try_join!(missing_on_company_and_contact(&books, contact_id), books.blank_invoice_fields(id))?;
    missing.extend(on_invoice.into_iter().map(|field| on_the_invoice(field, is_draft)));
    let notes = [ONLY_PRESENCE, if is_draft { FOR_A_DRAFT } else { FOR_AN_ISSUED_INVOICE }];
    Ok(Findings { subject: Subject::of(invoice), contact_id, ready: missing.is_empty(), missing, notes })
}

/// The part that can be checked before an invoice exists.
pub(crate) async fn missing_on_company_and_contact(books: &Reader, contact: Option<ContactId>) -> Result<Vec<Missing>> {
    let mut missing: Vec<Missing> = books.blank_company_fields().await?.into_iter().map(on_the_company).collect();
    let Some(id) = contact else { return Ok(missing) };
    let (contact, channels) = tokio::try_join!(books.contact(id), books.channels(id))?;
    if contact.buyer_reference.is_none() {
        missing.push(on_the_contact(ContactField::BuyerReference, id));
    }
    if !channels.whole()?.iter().any(|channel| channel.kind == ChannelKind::Email && !channel.value.is_empty()) {
        missing.push(on_the_contact(ContactField::Email, id));
    }
    Ok(missing)
}

fn on_the_company(field: CompanyField) -> Missing {
    let name = match field {
        CompanyField::Street => "street",
        CompanyField::Zip => "postcode",
        CompanyField::City => "city",
        CompanyField::Iban => "IBAN",
        CompanyField::Bic => "BIC",
        CompanyField::Email => "e-mail address",
        CompanyField::Phone => "phone number",
        CompanyField::TaxNumber => "tax number (Steuernummer)",
        CompanyField::VatId => "VAT id (USt-IdNr.)",
    };
    let fix = format!("The user enters the company's {name} in sevDesk's settings (Einstellungen, Unternehmen).");
    Missing { requirement: Requirement::Company(field), fix }
}

fn on_the_contact(field: ContactField, id: ContactId) -> Missing {
    let (name, argument) = match field {
        ContactField::BuyerReference => ("Leitweg-ID or buyer reference", "buyerReference"),
        ContactField::Email => ("e-mail address", "email"),
    };
    let fix = format!(
        "Ask the user for the customer's {name}, and set `{argument}` with sevdesk_contact_update on contact {id}."
    );
    Missing { requirement: Requirement::Contact(field), fix }
}

fn on_the_invoice(field: InvoiceField, is_draft: bool) -> Missing {
    const UPDATE: &str = "sevdesk_invoice_update_draft with `eInvoice: true`";
    let fix = match field {
        _ if !is_draft => "A finalized invoice cannot be changed; see the notes.".to_owned(),
        InvoiceField::Contact => format!("Name the customer in {UPDATE}."),
        InvoiceField::PaymentMethod => format!("Call {UPDATE}, which sets the payment method."),
        InvoiceField::Street | InvoiceField::Zip | InvoiceField::City | InvoiceField::Country => {
            format!("See that the contact has a full billing address (sevdesk_contact_update), then call {UPDATE}.")
        }
    };
    Missing { requirement: Requirement::Invoice(field), fix }
}
