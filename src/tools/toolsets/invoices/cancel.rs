//! `sevdesk_invoice_cancel`: cancels an open invoice with a second invoice that undoes it.

use async_trait::async_trait;
use serde::Serialize;

use crate::books::sales::lifecycle::{self, CancelRefusal};
use crate::books::{Day, DocumentKind, FullDocument, RecordRef, Status};
use crate::error::Result;
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::toolsets::documents::get::DocumentIdArgs;
use crate::tools::toolsets::documents::view::DocumentSummary;
use crate::tools::toolsets::documents::{advice, footprint, naming, previews, refusals, related};

const KIND: DocumentKind = DocumentKind::Invoice;

pub struct CancelInvoice;

#[derive(Serialize)]
pub struct CancelledInvoice {
    #[serde(flatten)]
    invoice: DocumentSummary,
    cancellation: DocumentSummary,
}

#[async_trait]
impl Change for CancelInvoice {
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
                    let correction = advice::how_to_correct(&invoice);
                    format!("Only an open invoice without payments can be cancelled. {correction}")
                }
                CancelRefusal::CreditedBy(credit) => format!(
                    "The {} refers to it, so cancelling would take the amount back twice. {}",
                    naming::for_model(credit),
                    if credit.status == Status::Draft {
                        "Delete that draft first."
                    } else {
                        "Credit any rest instead."
                    }
                ),
            };
            refusals::wrong_status(&invoice, &advice)
        })?;
        related::check_not_deducted(sevdesk, &invoice).await?;
        let name = naming::for_user(language, &invoice);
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
        previews::add_contents(&mut preview, language, &contents);
        let mut footprint = Footprint { cancels: true, ..footprint::of_document(&contents.document) };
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
