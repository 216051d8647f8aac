//! What is checked and shown whenever a voucher is finalized, whether on its own or by booking a payment.

use super::account_refusal;
use super::drafts::{about_general_account, about_iban, draft_warnings};
use super::duplicates::{about_duplicate, about_possible_duplicate};
use crate::books::voucher::booking::is_on_stand_in_account;
use crate::books::voucher::readiness::{self, NotReadyReason};
use crate::books::{Company, Document, DocumentType, FullDocument};
use crate::error::{Error, Result};
use crate::guard::{DocumentPreview, WarningAboutOther};
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::company::writable_company;
use crate::tools::toolsets::documents::receipt::warnings::{about_einvoice, supplier_invoice, trusted_iban};
use crate::tools::toolsets::documents::{advice, naming, previews, receipt, refusals};

pub async fn load_ready_draft(sevdesk: &Reader, voucher: Document) -> Result<FullDocument> {
    let (company, accounts, draft) =
        tokio::try_join!(writable_company(sevdesk), sevdesk.booking_accounts(), FullDocument::load(sevdesk, voucher))?;
    let voucher = &draft.document;
    match readiness::check(&draft, company.small_business, &accounts) {
        Ok(()) => Ok(draft),
        Err(NotReadyReason::Template) => Err(refusals::wrong_status(voucher, &advice::how_to_correct(voucher))),
        Err(reason) => Err(Error::validation(format!(
            "The {} cannot be finalized. {} Change it with sevdesk_voucher_update_draft.",
            naming::for_model(voucher),
            explanation(reason, &company)
        ))),
    }
}

pub fn explanation(reason: NotReadyReason, company: &Company) -> String {
    match reason {
        NotReadyReason::Template => "It is only a pattern for other vouchers.".to_owned(),
        NotReadyReason::Incomplete => "It needs a `number`, a `date`, a `taxRule` and `positions`.".to_owned(),
        NotReadyReason::PositionWithoutAccount => "A position has no booking `account`.".to_owned(),
        NotReadyReason::Booking(refusal) => account_refusal::explanation(&refusal, company),
    }
}

pub fn consequence_of_finalizing(language: Language) -> String {
    say!(
        language,
        "A finalized voucher counts in the books and for VAT. Changing it or giving it a file takes another \
         approval.",
        "Ein fertiggestellter Beleg zählt in der Buchhaltung und für die Umsatzsteuer. Ihn zu ändern oder mit einer \
         Datei zu versehen braucht eine weitere Freigabe."
    )
}

pub struct FinalizingPreview {
    pub shown: DocumentPreview,
    /// The contact's IBAN, if the attached e-invoice names it too.
    pub trusted_iban: Option<String>,
}

/// Shows a draft with its receipt and with every warning that saving it could have raised, because this may be the only
/// page on which its owner sees it.
pub async fn preview_of(sevdesk: &Reader, language: Language, draft: &FullDocument) -> Result<FinalizingPreview> {
    let (voucher, mut shown) = (&draft.document, previews::of_contents(language, draft));
    let known = sevdesk.vouchers_like(voucher).await?;
    match about_duplicate(language, &known, voucher) {
        Some(warning) => shown.warnings.push(warning.text),
        None => shown.warnings_about_others.0.extend(about_possible_duplicate(language, &known, voucher)),
    }
    if known.latest_from_same_supplier(voucher).is_none() && draft.positions.iter().any(is_on_stand_in_account) {
        shown.warnings_about_others.0.push(WarningAboutOther::new(about_general_account(language), None));
    }
    shown.warnings.extend(draft_warnings(language, draft, sevdesk.cached_company().await?.chart()));
    shown.warnings.extend(about_iban(sevdesk, language, voucher).await?);
    if !voucher.has_file {
        shown.warnings.push(say!(language, "The voucher has no receipt file.", "Dem Beleg fehlt die Belegdatei."));
    }

    let invoice = match receipt::show_stored(&mut shown, sevdesk, language, voucher).await? {
        Some(file) if voucher.r#type == DocumentType::Expense => {
            receipt::einvoice_in(&mut shown, language, &file).await
        }
        _ => None,
    };
    let Some(invoice) = invoice else { return Ok(FinalizingPreview { shown, trusted_iban: None }) };
    let known_iban = match voucher.party.id {
        Some(supplier) => sevdesk.contact(supplier).await?.iban,
        None => None,
    };
    let cautions = supplier_invoice(&invoice).cautions_for(&sevdesk.company().await?, voucher);
    let mut warnings = about_einvoice(language, &invoice, cautions, known_iban.as_ref(), voucher.currency());
    warnings.retain(|warning| !shown.warnings.contains(warning));
    shown.warnings.extend(warnings);
    Ok(FinalizingPreview { shown, trusted_iban: trusted_iban(&invoice, known_iban.as_ref()) })
}
