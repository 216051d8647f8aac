//! What an invoice's credit notes, and the other invoices of its order, mean for a step on it.

use super::describe;
use crate::books::{Document, DocumentKind, DocumentType, Money, Status};
use crate::error::Result;
use crate::language::{Language, say};
use crate::sevdesk::Reader;

/// The documents of one kind that were made from `source`.
pub async fn made_from(
    books: &Reader,
    source: &Document,
    kind: DocumentKind,
    r#type: Option<DocumentType>,
) -> Result<Vec<Document>> {
    books.made_from(source, kind, r#type).await
}

async fn finished_credits(books: &Reader, invoice: &Document) -> Result<Vec<Document>> {
    let mut credits = made_from(books, invoice, DocumentKind::CreditNote, None).await?;
    credits.retain(|credit| credit.status != Status::Draft);
    Ok(credits)
}

/// sevDesk leaves a credited invoice open, and the credit note with it.
pub async fn about_credits_on_reminded(
    books: &Reader,
    language: Language,
    invoice: &Document,
) -> Result<Option<String>> {
    let unrefunded: Money = finished_credits(books, invoice).await?.iter().map(Document::open).sum();
    if unrefunded >= invoice.open() {
        return Err(describe::refusal(
            invoice,
            "Credit notes cover all that is open on it, so there is nothing to remind of.",
        ));
    }
    let amount = language.euros(unrefunded);
    Ok((!unrefunded.is_zero()).then(|| {
        say!(
            language,
            "Credit notes over {amount} refer to this invoice, and the reminder does not deduct them.",
            "Zu dieser Rechnung gibt es Gutschriften über {amount}, die die Mahnung nicht abzieht."
        )
    }))
}

pub async fn about_refund(
    books: &Reader,
    language: Language,
    credit: &Document,
    refund: Money,
) -> Result<Option<String>> {
    let (DocumentKind::CreditNote, Some((kind @ DocumentKind::Invoice, id))) = (credit.kind, credit.origin) else {
        return Ok(None);
    };
    let invoice = books.document(kind, id).await?;
    let refunded: Money = finished_credits(books, &invoice).await?.iter().map(|credit| credit.paid).sum();
    let kept = language.euros(invoice.paid - refunded);
    Ok((refunded + refund > invoice.paid).then(|| {
        say!(
            language,
            "This refunds more than the {kept} that the customer has paid on the invoice and not yet got back.",
            "Das erstattet mehr als die {kept}, die der Kunde auf die Rechnung gezahlt und noch nicht zurückerhalten hat."
        )
    }))
}

/// The order behind an advance, partial or final invoice, and its other invoices that are not cancelled.
async fn rest_of_job(books: &Reader, invoice: &Document) -> Result<Option<(Document, Vec<Document>)>> {
    let is_part = matches!(invoice.r#type, DocumentType::Advance | DocumentType::Partial | DocumentType::Final);
    let Some((kind @ DocumentKind::Order, id)) = invoice.origin.filter(|_| is_part) else { return Ok(None) };
    let order = books.document(kind, id).await?;
    let mut others = made_from(books, &order, DocumentKind::Invoice, None).await?;
    others.retain(|other| other.id != invoice.id && other.status != Status::Cancelled);
    Ok(Some((order, others)))
}

/// Taking back an advance that a final invoice deducts would leave its amount billed nowhere.
pub async fn check_not_deducted(books: &Reader, invoice: &Document) -> Result<()> {
    let others = rest_of_job(books, invoice).await?.map(|(_, others)| others).unwrap_or_default();
    match others.iter().find(|other| other.r#type == DocumentType::Final) {
        Some(closing) => Err(describe::refusal(
            invoice,
            &format!("The {} deducts it. Cancel or delete that one first.", describe::called(closing)),
        )),
        None => Ok(()),
    }
}

pub async fn about_order_total(books: &Reader, language: Language, invoice: &Document) -> Result<Option<String>> {
    let Some((order, others)) = rest_of_job(books, invoice).await? else { return Ok(None) };
    let billed = others.iter().chain([invoice]).map(|own| own.sums.gross).sum::<Money>();
    // Such a head leaves its advances to be deducted.
    let has_whole_head = others
        .iter()
        .chain([invoice])
        .any(|own| own.r#type == DocumentType::Final && own.sums.gross == order.sums.gross);
    let is_off = billed > order.sums.gross || (invoice.r#type == DocumentType::Final && billed < order.sums.gross);
    let (billed, ordered) = (language.euros(billed), language.euros(order.sums.gross));
    Ok((is_off && !has_whole_head).then(|| {
        say!(
            language,
            "The invoices for this order come to {billed}, and the order to {ordered}.",
            "Die Rechnungen zu diesem Auftrag ergeben {billed}, der Auftrag {ordered}."
        )
    }))
}
