//! `sevdesk_voucher_finalize`: takes a voucher out of draft. A voucher is sent to nobody, so this shares little with
//! finalizing an invoice.

use async_trait::async_trait;

use super::saving;
use crate::books::{DocumentKind, FullDocument, RecordRef, Status};
use crate::error::Result;
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::toolsets::documents::get::DocumentIdArgs;
use crate::tools::toolsets::documents::view::DocumentDetail;
use crate::tools::toolsets::documents::voucher_checks::finalizing::{self, FinalizingPreview};
use crate::tools::toolsets::documents::{footprint, naming, previews, refusals};

pub struct FinalizeVoucher;

#[async_trait]
impl Change for FinalizeVoucher {
    type Args = DocumentIdArgs;
    type Plan = FullDocument;
    type Record = DocumentDetail;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &DocumentIdArgs,
    ) -> Result<PreparedChange<FullDocument>> {
        let voucher = sevdesk.document(DocumentKind::Voucher, args.id).await?;
        if voucher.status != Status::Draft {
            return Err(refusals::wrong_status(&voucher, "Only a draft can be finalized, so there is nothing to do."));
        }
        let draft = finalizing::load_ready_draft(sevdesk, voucher).await?;
        let (noun, name) = (naming::noun(language, draft.document.r#type), naming::for_user(language, &draft.document));
        let action = say!(language, "Finalize {name}.", "{name} fertigstellen.");
        let mut preview = Preview::new(
            say!(language, "Finalize {noun}", "{noun} fertigstellen"),
            action,
            finalizing::consequence_of_finalizing(language),
        );
        let FinalizingPreview { shown, trusted_iban } = finalizing::preview_of(sevdesk, language, &draft).await?;
        previews::add_main_document(&mut preview, &draft.document, shown);
        let footprint = Footprint {
            finalizes: true,
            trusts_contact_details: Vec::from_iter(trusted_iban),
            ..footprint::of_document(&draft.document)
        };
        Ok(PreparedChange { preview, footprint, plan: draft })
    }

    async fn execute(&self, sevdesk: &Writer, draft: &FullDocument) -> Result<()> {
        sevdesk.finalize_voucher(draft).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        draft: &FullDocument,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        let now =
            FullDocument::load(sevdesk, sevdesk.document(DocumentKind::Voucher, draft.document.id).await?).await?;
        Ok((now.document.status != Status::Draft).then(|| saving::applied_change(draft, &now)))
    }
}
