//! What is missing for an XRechnung, and who can supply it where.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::DocumentLabel;
use crate::books::einvoice::{self, CompanyField, ContactField, InvoiceField, Requirement};
use crate::books::{Contact, ContactId, Document, DocumentId, DocumentKind, Status};
use crate::error::Result;
use crate::sevdesk::Reader;
use crate::tools::framework::context::Context;
use crate::tools::toolsets::documents::describe;

const ONLY_PRESENCE: &str = "This checks that the fields are filled in, not that their values are valid.";
const FOR_A_DRAFT: &str = "sevDesk does not tell whether a draft is marked as an e-invoice. To be sure, call \
                           sevdesk_invoice_update_draft with `eInvoice: true` before finalizing.";
const FOR_AN_ISSUED_INVOICE: &str = "This invoice is finalized, so it stays what it was issued as. Only an e-invoice \
                                     has XML for sevdesk_document_save. To replace it, cancel it and draft a new one \
                                     with `eInvoice: true`.";

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    id: DocumentId,
}

#[derive(Serialize)]
struct MissingField {
    #[serde(flatten)]
    requirement: Requirement,
    fix: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PreflightResult {
    #[serde(flatten)]
    subject: DocumentLabel,
    contact_id: Option<ContactId>,
    ready: bool,
    missing: Vec<MissingField>,
    notes: [&'static str; 2],
}

pub(super) async fn run(context: Context, Args { id }: Args) -> Result<PreflightResult> {
    let sevdesk = context.sevdesk().await?;
    let invoice = sevdesk.document(DocumentKind::Invoice, id).await?;
    let (contact_id, is_draft) = (invoice.party.id, invoice.status == Status::Draft);
    let contact = match contact_id {
        Some(id) => Some(sevdesk.contact(id).await?),
        None => None,
    };
    let (mut missing, on_invoice) = tokio::try_join!(
        missing_on_company_and_contact(&sevdesk, contact.as_ref()),
        sevdesk.blank_document_fields(invoice.kind, id)
    )?;
    missing.extend(on_invoice.into_iter().map(Requirement::Invoice));
    let missing: Vec<MissingField> =
        missing.into_iter().map(|requirement| MissingField { requirement, fix: fix(requirement, &invoice) }).collect();
    let notes = [ONLY_PRESENCE, if is_draft { FOR_A_DRAFT } else { FOR_AN_ISSUED_INVOICE }];
    Ok(PreflightResult { subject: DocumentLabel::of(invoice), contact_id, ready: missing.is_empty(), missing, notes })
}

/// The part that can be checked before an invoice exists.
pub(in crate::tools) async fn missing_on_company_and_contact(
    sevdesk: &Reader,
    contact: Option<&Contact>,
) -> Result<Vec<Requirement>> {
    let mut missing: Vec<_> = sevdesk.blank_company_fields().await?.into_iter().map(Requirement::Company).collect();
    if let Some(contact) = contact {
        let channels = sevdesk.channels(contact.id).await?.require_complete()?;
        missing.extend(einvoice::missing_on_contact(contact, &channels).into_iter().map(Requirement::Contact));
    }
    Ok(missing)
}

/// A whole sentence that names the field.
pub(in crate::tools) fn fix(requirement: Requirement, document: &Document) -> String {
    match requirement {
        Requirement::Company(field) => on_the_company(field),
        Requirement::Contact(field) => on_the_contact(field, document.party.id),
        Requirement::Invoice(field) => on_the_document(field, document),
    }
}

fn on_the_company(field: CompanyField) -> String {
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

fn on_the_contact(field: ContactField, id: Option<ContactId>) -> String {
    let (name, argument) = match field {
        ContactField::BuyerReference => ("Leitweg-ID or buyer reference", "buyerReference"),
        ContactField::Email => ("e-mail address", "email"),
    };
    let contact = id.map(|id| format!(" on contact {id}")).unwrap_or_default();
    format!("Ask the user for the customer's {name}, and set `{argument}` with sevdesk_contact_update{contact}.")
}

fn on_the_document(field: InvoiceField, document: &Document) -> String {
    let update = format!("{} with `eInvoice: true`", describe::tool_for(document.kind, "update_draft"));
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
