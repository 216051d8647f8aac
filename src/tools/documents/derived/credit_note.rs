//! A credit note over a whole invoice, and the limits of any credit.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Intent, Recipe, made_from};
use crate::books::{Contents, DocumentId, DocumentKind, DocumentType, Money, Status};
use crate::error::{Error, Result};
use crate::language::{Language, say};
use crate::sevdesk::{Derivation, Reader};
use crate::tools::documents::describe;

pub struct CreditInvoice;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    invoice_id: DocumentId,
}

#[async_trait]
impl Recipe for CreditInvoice {
    type Args = Args;

    async fn intend(&self, books: &Reader, language: Language, args: &Args) -> Result<Intent> {
        let source = Contents::load(books, books.document(DocumentKind::Invoice, args.invoice_id).await?).await?;
        check_credit(books, &source, &source).await?;
        let warning = (source.document.status == Status::Open).then(|| {
            say!(
                language,
                "Nothing is paid on this invoice, and a credit note leaves it open. Cancelling it is usually the right step.",
                "Auf diese Rechnung wurde nichts gezahlt, und eine Gutschrift lässt sie offen. Meist ist ein Storno der richtige Weg.",
            )
        });
        let partly = (source.document.status == Status::PartlyPaid).then(|| say!(language,
"Only part of this invoice is paid. Refund no more than that; the rest must be offset against the invoice in sevDesk.",
"Diese Rechnung ist nur teilweise bezahlt. Erstatten Sie höchstens diesen Teil; der Rest ist in sevDesk mit der Rechnung zu verrechnen."));
        Ok(Intent {
            warnings: Vec::from_iter(warning.or(partly)),
            ..Intent::copy(source, Derivation::CreditNote, DocumentType::CreditNote)
        })
    }
}

pub async fn check_credit(books: &Reader, invoice: &Contents, credit: &Contents) -> Result<()> {
    let (source, own) = (&invoice.document, &credit.document);
    if !source.is_claim() || matches!(source.status, Status::Draft | Status::Cancelled) {
        return Err(describe::refusal(
            source,
            &format!("Only a finished invoice can be credited. {}", describe::way_to_correct(source)),
        ));
    }
    let refuse = |problem: String| {
        Err(Error::validation(format!("The {} cannot be credited like this: {problem}", describe::called(source))))
    };
    if (source.party.id, source.currency()) != (own.party.id, own.currency()) {
        return refuse("it has another contact or currency than the credit note.".to_owned());
    }
    if let Some(stray) = credit
        .positions
        .iter()
        .find(|position| invoice.positions.iter().all(|billed| billed.tax_rate != position.tax_rate))
    {
        return refuse(format!("it has no position at {} %.", stray.tax_rate));
    }
    let gross_at = |contents: &Contents, rate| -> Money {
        contents.positions.iter().filter(|position| position.tax_rate == rate).map(|position| position.sums.gross).sum()
    };

    if own.sums.gross <= source.sums.gross
        && let Some(rate) = credit
            .positions
            .iter()
            .map(|position| position.tax_rate)
            .find(|rate| gross_at(credit, *rate) > gross_at(invoice, *rate).abs())
    {
        return refuse(format!("it billed only {} EUR at {rate} %.", gross_at(invoice, rate)));
    }
    let earlier = made_from(books, source, DocumentKind::CreditNote, None).await?;
    let credited: Money =
        earlier.iter().filter(|other| other.reference() != own.reference()).map(|other| other.sums.gross).sum();
    let rest = source.sums.gross - credited;
    if own.sums.gross > rest {
        return refuse(format!(
            "only {rest} EUR of it is not credited yet, drafts included. For a part, use sevdesk_credit_note_create_draft with `invoiceId`."
        ));
    }
    Ok(())
}
