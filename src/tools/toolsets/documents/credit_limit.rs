//! Checks that a credit note takes back no more than its invoice billed, and words the refusal.

use super::{advice, naming, refusals, related};
use crate::books::sales::credit::{self, CreditRefusal};
use crate::books::sales::orders;
use crate::books::{Document, FullDocument};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;

/// Loads an invoice that is to be credited. An ordinary read finds a final invoice's advances only while it is unpaid,
/// but they limit a credit afterwards too.
pub async fn load_invoice(sevdesk: &Reader, mut invoice: Document) -> Result<FullDocument> {
    if let Some((order, invoices)) = related::order_and_its_invoices(sevdesk, &invoice).await? {
        invoice.billed_before = orders::advances_in_total(&invoice, &order, &invoices);
    }
    FullDocument::load(sevdesk, invoice).await
}

pub async fn check(sevdesk: &Reader, invoice: &FullDocument, credit: &FullDocument) -> Result<()> {
    let source = &invoice.document;
    let mut others = Vec::new();
    for other in related::credit_notes(sevdesk, source).await? {
        if other.key() != credit.document.key() {
            others.push(FullDocument::load(sevdesk, other).await?);
        }
    }
    let Err(refusal) = credit::check(invoice, credit, &others) else { return Ok(()) };
    let correction = advice::how_to_correct(source);
    let problem = match refusal {
        CreditRefusal::NotAFinishedInvoice => {
            return Err(refusals::wrong_status(
                source,
                &format!("Only a finished invoice can be credited. {correction}"),
            ));
        }
        CreditRefusal::AdvanceOrPartial => {
            format!("sevDesk takes no credit note for an advance or partial invoice. {correction}")
        }
        CreditRefusal::OtherContactOrCurrency => "it has another contact or currency than the credit note.".to_owned(),
        CreditRefusal::RateNotBilled { rate } => format!("it has no position at {rate} %."),
        CreditRefusal::MoreThanIsLeftAtRate { rate, left } => {
            format!("it billed only {} at {rate} % that is not credited yet.", left.with_code())
        }
        CreditRefusal::MoreThanIsLeft { left } => format!(
            "only {} of it is not credited yet, drafts included. For a part, use \
             sevdesk_credit_note_create_draft with `invoiceId`.",
            left.with_code()
        ),
    };
    Err(Error::validation(format!("The {} cannot be credited like this: {problem}", naming::for_model(source))))
}
