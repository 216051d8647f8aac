//! Warns of an invoice that should be an e-invoice.

use crate::books::sales::customer::Customer;
use crate::books::sales::e_invoice_duty::{self, Duty, FirmSize};
use crate::books::{Document, DocumentKind, DocumentType};
use crate::error::Result;
use crate::language::{Language, say};
use crate::sevdesk::{Reader, unless_failed};

/// `is_e_invoice` is `None` if only sevDesk knows.
pub async fn about(
    sevdesk: &Reader,
    language: Language,
    invoice: &Document,
    customer: &Customer,
    is_e_invoice: Option<bool>,
) -> Result<Option<String>> {
    if is_e_invoice == Some(true) {
        return Ok(None);
    }
    let Some(warning) = why_one_is_needed(sevdesk, language, invoice, customer).await? else { return Ok(None) };
    // An e-invoice needs a buyer reference, so sevDesk is asked only about an invoice that has one.
    let may_be_one =
        is_e_invoice.is_none() && invoice.buyer_reference.is_some() && invoice.r#type != DocumentType::Template;
    let is_one = may_be_one && unless_failed(sevdesk.is_e_invoice(invoice).await)? == Some(true);
    Ok((!is_one).then_some(warning))
}

async fn why_one_is_needed(
    sevdesk: &Reader,
    language: Language,
    invoice: &Document,
    customer: &Customer,
) -> Result<Option<String>> {
    let limit = language.money(e_invoice_duty::large_turnover());
    let size = match e_invoice_duty::of(invoice, customer) {
        Duty::ForAll => {
            return Ok(Some(say!(
                language,
                "Since 2028, an invoice to a German business must be an e-invoice, and this is none.",
                "Seit 2028 muss eine Rechnung an ein deutsches Unternehmen eine E-Rechnung sein. Diese ist keine."
            )));
        }
        Duty::ForLargeFirms => unless_failed(sevdesk.firm_size().await)?,
        Duty::None => Some(FirmSize::Small),
    };
    Ok(Some(match size {
        Some(FirmSize::Large) => say!(
            language,
            "Your sales in 2026 were above {limit}, so from 2027 an invoice to a German business must be an e-invoice, \
             and this is none.",
            "Ihr Umsatz lag 2026 über {limit}. Ab 2027 muss eine Rechnung an ein deutsches Unternehmen deshalb eine \
             E-Rechnung sein. Diese ist keine."
        ),
        Some(FirmSize::Unsettled) | None => say!(
            language,
            "If you received more than {limit} net in 2026, this must be an e-invoice, and it is none. Your invoices \
             do not settle that: they come close to it, or could not all be read.",
            "Wenn Sie 2026 mehr als {limit} netto eingenommen haben, muss dies eine E-Rechnung sein. Ihre Rechnungen \
             klären das nicht: Sie liegen nahe daran oder ließen sich nicht alle lesen."
        ),
        Some(FirmSize::Small) if customer.is_government_agency && invoice.kind == DocumentKind::Invoice => say!(
            language,
            "The customer is a public authority. Most accept only e-invoices, and this is none.",
            "Der Kunde ist eine Behörde. Die meisten nehmen nur E-Rechnungen an. Diese ist keine."
        ),
        Some(FirmSize::Small) => return Ok(None),
    }))
}
