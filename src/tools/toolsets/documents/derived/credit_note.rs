//! A credit note over a whole invoice, and the wording for any credit that is refused.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{DerivedDraft, DerivedDraftKind};
use crate::books::paying::claim_total;
use crate::books::sales::credit::{self, CreditRefusal};
use crate::books::sales::orders;
use crate::books::{Document, DocumentId, DocumentKind, DocumentType, FullDocument, Status};
use crate::error::{Error, Result};
use crate::language::{Language, say};
use crate::sevdesk::{Derivation, Reader};
use crate::tools::toolsets::documents::{describe, related};

pub struct CreditInvoice;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    invoice_id: DocumentId,
}

#[async_trait]
impl DerivedDraftKind for CreditInvoice {
    type Args = Args;

    async fn intend(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<DerivedDraft> {
        let source = load_for_credit(sevdesk, sevdesk.document(DocumentKind::Invoice, args.invoice_id).await?).await?;
        check_credit(sevdesk, &source, &source).await?;
        let warning = match source.document.status {
            Status::Open => Some(say!(
                language,
                "Nothing is paid on this invoice, and a credit note leaves it open. Cancelling it is usually the right \
                 step.",
                "Auf diese Rechnung wurde nichts gezahlt, und eine Gutschrift lässt sie offen. Meist ist ein Storno \
                 der richtige Weg.",
            )),
            Status::PartlyPaid => Some(say!(
                language,
                "Only part of this invoice is paid. Refund no more than that; the rest must be offset against the \
                 invoice in sevDesk.",
                "Diese Rechnung ist nur teilweise bezahlt. Erstatten Sie höchstens diesen Teil; der Rest ist in \
                 sevDesk mit der Rechnung zu verrechnen.",
            )),
            _ => None,
        };
        Ok(DerivedDraft {
            amount: claim_total(&source.document),
            warnings: Vec::from_iter(warning),
            ..DerivedDraft::copy(source, Derivation::CreditNote, DocumentType::CreditNote)
        })
    }
}

/// A read shows a final invoice's advances only while it is unpaid, but they limit a credit afterwards too.
pub async fn load_for_credit(sevdesk: &Reader, mut invoice: Document) -> Result<FullDocument> {
    if let Some((order, invoices)) = related::order_and_its_invoices(sevdesk, &invoice).await? {
        invoice.billed_before = orders::advances_in_total(&invoice, &order, &invoices);
    }
    FullDocument::load(sevdesk, invoice).await
}

pub async fn check_credit(sevdesk: &Reader, invoice: &FullDocument, credit: &FullDocument) -> Result<()> {
    let source = &invoice.document;
    let mut others = Vec::new();
    for other in related::credit_notes(sevdesk, source).await? {
        if other.key() != credit.document.key() {
            others.push(FullDocument::load(sevdesk, other).await?);
        }
    }
    let Err(refusal) = credit::check(invoice, credit, &others) else { return Ok(()) };
    let correction = describe::way_to_correct(source);
    let problem = match refusal {
        CreditRefusal::NotAFinishedInvoice => {
            return Err(describe::refusal(source, &format!("Only a finished invoice can be credited. {correction}")));
        }
        CreditRefusal::AdvanceOrPartial => {
            format!("sevDesk takes no credit note for an advance or partial invoice. {correction}")
        }
        CreditRefusal::OtherContactOrCurrency => "it has another contact or currency than the credit note.".to_owned(),
        CreditRefusal::RateNotBilled { rate } => format!("it has no position at {rate} %."),
        CreditRefusal::MoreThanIsLeftAtRate { rate, left } => {
            format!("it billed only {left} EUR at {rate} % that is not credited yet.")
        }
        CreditRefusal::MoreThanIsLeft { left } => format!(
            "only {left} EUR of it is not credited yet, drafts included. For a part, use \
             sevdesk_credit_note_create_draft with `invoiceId`."
        ),
    };
    Err(Error::validation(format!("The {} cannot be credited like this: {problem}", describe::called(source))))
}
