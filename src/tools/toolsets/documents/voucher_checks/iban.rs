//! Warns if a supplier's e-invoice names another IBAN than the one on the supplier's contact.

use crate::books::Document;
use crate::books::voucher::supplier_invoice::names_other_iban;
use crate::einvoice::EInvoice;
use crate::language::{Language, say};
use crate::sevdesk::Reader;

pub fn about_other_iban(language: Language, invoice: &EInvoice, known: &str) -> Option<String> {
    let warning = say!(
        language,
        "The invoice names an IBAN that is not the supplier's known one. Before paying, ask the supplier on a number \
         that you know.",
        "Die Rechnung nennt eine andere IBAN als die bekannte des Lieferanten. Fragen Sie vor dem Bezahlen unter einer \
         bekannten Nummer nach."
    );
    names_other_iban(&invoice.ibans, known).then_some(warning)
}

/// Warns if the attached e-invoice names another IBAN than the supplier's. An import may need no approval, so
/// finalizing can be the first time that the user sees this.
pub async fn about_attached_iban(sevdesk: &Reader, language: Language, voucher: &Document) -> Option<String> {
    if !voucher.has_file {
        return None;
    }
    let known = sevdesk.contact(voucher.party.id?).await.ok()?.iban?;
    let (_, file) = sevdesk.document_file(voucher.kind, voucher.id).await.ok()?;
    let invoice = crate::files::read_einvoice(&file).await.ok()??;
    about_other_iban(language, &invoice, &known)
}
