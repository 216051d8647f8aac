//! `sevdesk_invoice_einvoice_preflight`: what an invoice lacks to be an XRechnung, and how to supply it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::einvoice::Requirement;
use crate::books::{ContactId, DocumentId, DocumentKind, Status};
use crate::error::Result;
use crate::tools::framework::context::Context;
use crate::tools::toolsets::documents::einvoice_requirements::{how_to_supply, missing_on_company_and_contact};
use crate::tools::toolsets::documents::view::DocumentLabel;

const ONLY_PRESENCE_IS_CHECKED: &str = "This checks that the fields are filled in, not that their values are valid.";

const NOTE_FOR_DRAFT: &str = "sevDesk does not tell whether a draft is marked as an e-invoice. To be sure, call \
                              sevdesk_invoice_update_draft with `eInvoice: true` before finalizing.";

const NOTE_FOR_FINALIZED_INVOICE: &str = "This invoice is finalized, so it stays what it was issued as. Only an \
                                          e-invoice has XML for sevdesk_document_save. To replace it, cancel it and \
                                          draft a new one with `eInvoice: true`.";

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

pub async fn run(context: Context, Args { id }: Args) -> Result<PreflightResult> {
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
    let missing: Vec<MissingField> = missing
        .into_iter()
        .map(|requirement| MissingField { requirement, fix: how_to_supply(requirement, &invoice) })
        .collect();
    let notes = [ONLY_PRESENCE_IS_CHECKED, if is_draft { NOTE_FOR_DRAFT } else { NOTE_FOR_FINALIZED_INVOICE }];
    Ok(PreflightResult { subject: DocumentLabel::of(invoice), contact_id, ready: missing.is_empty(), missing, notes })
}
