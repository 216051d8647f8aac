//! Making a draft an e-invoice, and the Leitweg-ID that its contact needs for that.

use crate::books::draft::{EInvoiceChoice, SalesDraft};
use crate::books::einvoice::{self, InvoiceField, Requirement};
use crate::books::{Contact, DocumentKind, PrintLanguage, RecordRef, TaxRule};
use crate::error::{Error, Result};
use crate::guard::{Footprint, OtherTool, Preview};
use crate::language::{Language, say};
use crate::settings::Toolset;
use crate::sevdesk::{NamedList, Reader};
use crate::tier::Tier;
use crate::tools::toolsets::documents::einvoice_requirements;

/// Applies the arguments `eInvoice` and `leitwegId`. Giving a Leitweg-ID implies an e-invoice.
pub async fn apply(
    sevdesk: &Reader,
    draft: &mut SalesDraft,
    wanted: Option<bool>,
    leitweg_id: Option<String>,
) -> Result<()> {
    check_possible(sevdesk, draft, wanted.or(leitweg_id.as_ref().map(|_| true))).await?;
    choose(sevdesk, draft, wanted, leitweg_id).await
}

/// sevDesk allows an e-invoice neither another language nor the One Stop Shop.
async fn check_possible(sevdesk: &Reader, draft: &mut SalesDraft, wanted: Option<bool>) -> Result<()> {
    let is_one_stop_shop = draft.after.document.tax_rule.is_some_and(TaxRule::is_one_stop_shop);
    if draft.language.is_none() && !is_one_stop_shop {
        return Ok(());
    }
    let is_e_invoice = match (wanted, &draft.before) {
        (Some(wanted), _) => wanted,
        (None, Some(before)) => {
            before.document.buyer_reference.is_some() && sevdesk.is_e_invoice(&before.document).await?
        }
        (None, None) => false,
    };
    if !is_e_invoice {
        return Ok(());
    }
    if is_one_stop_shop || draft.language != Some(PrintLanguage::German) {
        let obstacle = if is_one_stop_shop { "One Stop Shop rule" } else { "`language`" };
        return Err(Error::validation(format!("sevDesk allows an e-invoice no {obstacle}. Set `eInvoice` to false.")));
    }
    draft.language = None;
    Ok(())
}

async fn choose(
    sevdesk: &Reader,
    draft: &mut SalesDraft,
    wanted: Option<bool>,
    leitweg_id: Option<String>,
) -> Result<()> {
    match (wanted, &leitweg_id) {
        (None, None) => return check_new_contact(sevdesk, draft).await,
        (Some(false), None) => {
            draft.e_invoice = Some(EInvoiceChoice::No);
            return Ok(());
        }
        (Some(false), Some(_)) => {
            return Err(Error::validation("`leitwegId` is for e-invoices, but `eInvoice` is false."));
        }
        _ => {}
    }
    let document = &mut draft.after.document;
    let id = document.party.id.ok_or_else(|| Error::validation("An e-invoice needs a contact. Give `contactId`."))?;
    let mut contact = sevdesk.contact(id).await?;
    let contact_change = einvoice::contact_change(&contact, leitweg_id);
    if let Some(change) = &contact_change {
        contact.buyer_reference = Some(change.after.clone());
        document.buyer_reference = Some(change.after.clone());
    }
    if contact.buyer_reference.is_none() {
        return Err(no_buyer_reference());
    }
    // sevDesk may refuse an incomplete e-invoice when it is saved. By then the contact is changed, or a number used up.
    if contact_change.is_some() || document.kind == DocumentKind::CreditNote {
        check_complete(sevdesk, draft, &contact).await?;
    }
    let methods = sevdesk.named_list(NamedList::PaymentMethods).await?.rows;
    let Some(transfer) = methods.iter().find(|method| method.code.as_deref() == Some(einvoice::SEPA_TRANSFER_CODE))
    else {
        return Err(Error::validation(
            "An e-invoice needs a payment method, and sevDesk lists no bank transfer. The user should write this one \
             in sevDesk.",
        ));
    };
    draft.e_invoice = Some(EInvoiceChoice::Yes { payment_method: transfer.id, contact_change });
    Ok(())
}

fn no_buyer_reference() -> Error {
    Error::validation(
        "An e-invoice needs the customer's Leitweg-ID or buyer reference. Set `buyerReference` with \
         sevdesk_contact_update.",
    )
}

/// Refuses to readdress an e-invoice to a contact that has no Leitweg-ID.
async fn check_new_contact(sevdesk: &Reader, draft: &SalesDraft) -> Result<()> {
    let Some(before) = &draft.before else { return Ok(()) };
    let loses_reference = before.document.buyer_reference.is_some() && draft.after.document.buyer_reference.is_none();
    if loses_reference && sevdesk.is_e_invoice(&before.document).await? { Err(no_buyer_reference()) } else { Ok(()) }
}

async fn check_complete(sevdesk: &Reader, draft: &SalesDraft, contact: &Contact) -> Result<()> {
    let document = &draft.after.document;
    let mut in_address = match &draft.recipient {
        Some(recipient) => einvoice::missing_in_address(recipient),
        None => sevdesk.blank_document_fields(document.kind, document.id).await?,
    };
    in_address.retain(|field| *field != InvoiceField::PaymentMethod);
    let mut missing = einvoice_requirements::missing_on_company_and_contact(sevdesk, Some(contact)).await?;
    missing.extend(in_address.into_iter().map(Requirement::Invoice));
    if missing.is_empty() {
        return Ok(());
    }
    let mut fixes: Vec<String> =
        missing.into_iter().map(|gap| einvoice_requirements::how_to_supply(gap, document)).collect();
    fixes.dedup();
    Err(Error::validation(format!("This cannot be an e-invoice yet. {}", fixes.join(" "))))
}

pub fn add_to_preview(preview: &mut Preview, language: Language, draft: &SalesDraft) {
    let state = draft.e_invoice.as_ref().map(|e_invoice| match e_invoice {
        EInvoiceChoice::No => say!(language, "No", "Nein"),
        EInvoiceChoice::Yes { .. } => say!(language, "Yes, paid by bank transfer", "Ja, Zahlung per Überweisung"),
    });
    preview.optional_fact(language.pick("E-invoice", "E-Rechnung"), state);
    let Some(change) = draft.contact_change() else { return };
    preview.optional_fact(
        language.pick("Leitweg-ID of the contact before", "Bisherige Leitweg-ID des Kontakts"),
        change.before.as_ref(),
    );
    preview.warnings.push(say!(
        language,
        "This also changes the contact: the Leitweg-ID is saved there, and then holds for all of its e-invoices, other \
         drafts included.",
        "Das ändert auch den Kontakt: Die Leitweg-ID wird dort gespeichert und gilt dann für alle seine E-Rechnungen, \
         auch für andere Entwürfe.",
    ));
}

pub fn changed_contact(draft: &SalesDraft) -> Option<RecordRef> {
    draft.contact_change().map(|change| RecordRef::new("Contact", change.contact))
}

/// Lets the guard see that the contact changes too.
pub fn add_to_footprint(footprint: &mut Footprint, draft: &SalesDraft) {
    let Some(contact) = changed_contact(draft) else { return };
    footprint.records.push(contact);
    let tool = OtherTool { name: "sevdesk_contact_update", tier: Tier::Write, toolset: Toolset::Contacts };
    footprint.does_work_of.push(tool);
}

/// Returns the contact if it shows the new Leitweg-ID although the draft was not saved.
pub async fn partly_applied_records(sevdesk: &Reader, draft: &SalesDraft) -> Result<Vec<RecordRef>> {
    let Some(change) = draft.contact_change() else { return Ok(Vec::new()) };
    let is_applied = sevdesk.contact(change.contact).await?.buyer_reference.as_ref() == Some(&change.after);
    Ok(if is_applied { Vec::from_iter(changed_contact(draft)) } else { Vec::new() })
}
