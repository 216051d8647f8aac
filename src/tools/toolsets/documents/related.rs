//! Reads an invoice's credit notes and the other invoices of its order, and words what they mean for a step on it.

use super::{naming, refusals};
use crate::books::sales::reminder::{self, CreditCoverage};
use crate::books::sales::{credit, orders};
use crate::books::{Country, Document, DocumentKind, Money};
use crate::error::Result;
use crate::language::{Language, say};
use crate::sevdesk::{Reader, unless_failed};

/// Fetches an invoice's credit notes, drafts included. Other documents have none.
pub async fn credit_notes(sevdesk: &Reader, document: &Document) -> Result<Vec<Document>> {
    if document.kind != DocumentKind::Invoice {
        return Ok(Vec::new());
    }
    sevdesk.made_from(document, DocumentKind::CreditNote, None).await
}

pub async fn credited_invoice(sevdesk: &Reader, document: &Document) -> Result<Option<Document>> {
    match (document.kind, document.origin) {
        (DocumentKind::CreditNote, Some((kind @ DocumentKind::Invoice, id))) => {
            sevdesk.document(kind, id).await.map(Some)
        }
        _ => Ok(None),
    }
}

/// For an advance, partial or final invoice, fetches its order and all invoices of that order.
pub async fn order_and_its_invoices(sevdesk: &Reader, invoice: &Document) -> Result<Option<(Document, Vec<Document>)>> {
    let Some(id) = orders::partly_billed_order(invoice) else { return Ok(None) };
    let order = sevdesk.document(DocumentKind::Order, id).await?;
    let invoices = sevdesk.made_from(&order, DocumentKind::Invoice, None).await?;
    Ok(Some((order, invoices)))
}

pub async fn about_credits_on_reminded(
    sevdesk: &Reader,
    language: Language,
    invoice: &Document,
) -> Result<Option<String>> {
    match reminder::credit_coverage(invoice, &credit_notes(sevdesk, invoice).await?) {
        CreditCoverage::Nothing => Ok(None),
        CreditCoverage::Partial(unrefunded) => {
            let amount = language.money(unrefunded);
            Ok(Some(say!(
                language,
                "Credit notes over {amount} refer to this invoice, and the reminder does not deduct them.",
                "Zu dieser Rechnung gibt es Gutschriften über {amount}, die die Mahnung nicht abzieht."
            )))
        }
        CreditCoverage::AllThatIsOpen => Err(refusals::wrong_status(
            invoice,
            "Credit notes cover all that is open on it, so there is nothing to remind of.",
        )),
    }
}

/// A document that follows from another may not take over its language. Only one that goes abroad is asked for it.
pub async fn about_language_of(sevdesk: &Reader, language: Language, source: &Document) -> Result<Option<String>> {
    if source.country_id.is_none_or(|country| country == Country::GERMANY) {
        return Ok(None);
    }
    let printed_in = unless_failed(sevdesk.print_language(source).await)?.filter(|printed_in| !printed_in.is_german());
    Ok(printed_in.map(|printed_in| {
        let name = language.pick(printed_in.english(), printed_in.german());
        say!(
            language,
            "The original is in {name}, and the new draft may be in German. Set its language before it is sent.",
            "Das Original ist auf {name}, der neue Entwurf vielleicht auf Deutsch. Stellen Sie vor dem Senden seine \
             Sprache ein."
        )
    }))
}

pub async fn about_refund(
    sevdesk: &Reader,
    language: Language,
    credit: &Document,
    refund: Money,
) -> Result<Option<String>> {
    let Some(invoice) = credited_invoice(sevdesk, credit).await? else { return Ok(None) };
    let refundable = credit::refundable(&invoice, &credit_notes(sevdesk, &invoice).await?);
    let kept = language.money(refundable);
    Ok((refund > refundable).then(|| {
        say!(
            language,
            "This refunds more than the {kept} that the customer has paid on the invoice and not yet got back.",
            "Das erstattet mehr als die {kept}, die der Kunde auf die Rechnung gezahlt und noch nicht zurückerhalten \
             hat."
        )
    }))
}

pub async fn check_not_deducted(sevdesk: &Reader, invoice: &Document) -> Result<()> {
    let Some((_, invoices)) = order_and_its_invoices(sevdesk, invoice).await? else { return Ok(()) };
    match orders::final_invoice_deducting(invoice, &invoices) {
        Some(closing) => Err(refusals::wrong_status(
            invoice,
            &format!("The {} deducts it. Cancel or delete that one first.", naming::for_model(closing)),
        )),
        None => Ok(()),
    }
}

pub async fn about_order_total(sevdesk: &Reader, language: Language, invoice: &Document) -> Result<Option<String>> {
    let Some((order, invoices)) = order_and_its_invoices(sevdesk, invoice).await? else { return Ok(None) };
    Ok(orders::mismatched_billed_total(invoice, &order, &invoices).map(|billed| {
        let (billed, ordered) = (language.money(billed), language.money(order.sums.gross));
        say!(
            language,
            "The invoices for this order come to {billed}, and the order to {ordered}.",
            "Die Rechnungen zu diesem Auftrag ergeben {billed}, der Auftrag {ordered}."
        )
    }))
}
