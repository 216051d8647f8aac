//! `sevdesk_credit_note_create_from_invoice`: drafts a credit note for a whole invoice.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::sales::credit;
use crate::books::{DocumentId, DocumentKind, DocumentType, Status};
use crate::error::Result;
use crate::language::{Language, say};
use crate::sevdesk::{Derivation, Reader};
use crate::tools::toolsets::documents::credit_limit;
use crate::tools::toolsets::documents::derived_draft::{DerivedDraft, DerivedDraftKind};

pub struct CreditNoteFromInvoice;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    invoice_id: DocumentId,
}

#[async_trait]
impl DerivedDraftKind for CreditNoteFromInvoice {
    type Args = Args;

    async fn describe_draft(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<DerivedDraft> {
        let source =
            credit_limit::load_invoice(sevdesk, sevdesk.document(DocumentKind::Invoice, args.invoice_id).await?)
                .await?;
        credit_limit::check(sevdesk, &source, &source).await?;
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
                "Only part of this invoice is paid. Refund no more than that; the rest is to be offset against \
                 the invoice.",
                "Diese Rechnung ist nur teilweise bezahlt. Erstatten Sie höchstens diesen Teil; der Rest ist mit \
                 der Rechnung zu verrechnen.",
            )),
            _ => None,
        };
        Ok(DerivedDraft {
            amount: credit::own_total(&source.document),
            warnings: Vec::from_iter(warning),
            ..DerivedDraft::for_whole_source(source, Derivation::CreditNote, DocumentType::CreditNote)
        })
    }
}
