//! Cancelling an open invoice, by a second invoice that undoes it.

use async_trait::async_trait;
use serde::Serialize;

use super::read::DocumentIdArgs;
use super::view::DocumentSummary;
use super::{describe, related};
use crate::books::sales::lifecycle::{self, CancelRefusal};
use crate::books::{Day, DocumentKind, FullDocument, RecordRef, Status};
use crate::error::Result;
use crate::guard::{AppliedChange, Change, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};

const KIND: DocumentKind = DocumentKind::Invoice;

pub struct Cancel;

#[derive(Serialize)]
pub struct CancelledInvoice {
    #[serde(flatten)]
    invoice: DocumentSummary,
    cancellation: DocumentSummary,
}

#[async_trait]
impl Change for Cancel {
    type Args = DocumentIdArgs;
    type Plan = FullDocument;
    type Record = CancelledInvoice;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &DocumentIdArgs,
    ) -> Result<PreparedChange<FullDocument>> {
        let invoice = sevdesk.document(KIND, args.id).await?;
        let credits = related::credit_notes(sevdesk, &invoice).await?;
        lifecycle::check_cancel(&invoice, &credits).map_err(|refusal| {
            let advice = match refusal {
                CancelRefusal::NotOpen => {
                    let correction = describe::way_to_correct(&invoice);
                    format!("Only an open invoice without payments can be cancelled. {correction}")
                }
                CancelRefusal::CreditedBy(credit) => format!(
                    "The {} refers to it, so cancelling would take the amount back twice. {}",
                    describe::called(credit),
                    if credit.status == Status::Draft {
                        "Delete that draft first."
                    } else {
                        "Credit any rest instead."
                    }
                ),
            };
            describe::refusal(&invoice, &advice)
        })?;
        related::check_not_deducted(sevdesk, &invoice).await?;
        let name = describe::name(language, &invoice);
        let mut preview = Preview::new(
            say!(language, "Cancel invoice", "Rechnung stornieren"),
            say!(language, "Cancel {name}.", "{name} stornieren."),
            say!(
                language,
                "A cancelled invoice is no longer owed and cannot be reopened. A cancellation invoice with the next \
                 invoice number stays in the books beside it; it is not sent.",
                "Eine stornierte Rechnung wird nicht mehr geschuldet und lässt sich nicht wieder öffnen. Eine \
                 Stornorechnung mit der nächsten Rechnungsnummer bleibt in der Buchhaltung; sie wird nicht versendet.",
            ),
        );
        preview.irreversible = true;
        let contents = FullDocument::load(sevdesk, invoice).await?;
        describe::contents(&mut preview, language, &contents);
        let mut footprint = describe::footprint(&contents.document);
        footprint.days.push(Day::today());
        Ok(PreparedChange { preview, footprint, plan: contents })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &FullDocument) -> Result<()> {
        sevdesk.cancel(&plan.document).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &FullDocument,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<CancelledInvoice>>> {
        let now = sevdesk.document(KIND, plan.document.id).await?;
        let Some(id) = now.cancelled_by else { return Ok(None) };
        let cancellation = sevdesk.document(KIND, id).await?;
        let (gross, undone) = (now.sums.gross, cancellation.sums.gross);
        let warning = (gross != -undone).then(|| {
            format!("The cancellation is over {undone} EUR and does not undo the invoice's {gross} EUR. Tell the user.")
        });
        Ok(Some(AppliedChange {
            affected: vec![now.reference(), cancellation.reference()],
            record: CancelledInvoice {
                invoice: DocumentSummary::of(&now),
                cancellation: DocumentSummary::of(&cancellation),
            },
            warnings: Vec::from_iter(warning),
        }))
    }
}
