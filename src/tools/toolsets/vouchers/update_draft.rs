//! `sevdesk_voucher_update_draft`: changes the given fields of a voucher draft, and no others.

use async_trait::async_trait;

use super::revision::{Args, Revision};
use super::saving::{applied_change, differing_fields, save};
use crate::books::voucher::VoucherDraft;
use crate::books::{Document, DocumentKind, DocumentType, FullDocument, RecordRef, Status};
use crate::error::Result;
use crate::guard::{AppliedChange, Change, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::toolsets::documents::company::writable_company;
use crate::tools::toolsets::documents::receipt::attachment::{ReceiptAccess, ReceiptAttachment};
use crate::tools::toolsets::documents::view::DocumentDetail;
use crate::tools::toolsets::documents::{advice, naming, previews, refusals};

pub struct UpdateVoucher {
    pub receipts: ReceiptAccess,
}

#[derive(Hash)]
pub struct VoucherUpdatePlan {
    draft: VoucherDraft,
    attachment: Option<ReceiptAttachment>,
}

fn check_editable(voucher: &Document) -> Result<()> {
    if voucher.status == Status::Draft && voucher.r#type != DocumentType::Template {
        return Ok(());
    }
    Err(refusals::wrong_status(voucher, &format!("Only a draft can be edited. {}", advice::how_to_correct(voucher))))
}

#[async_trait]
impl Change for UpdateVoucher {
    type Args = Args;
    type Plan = VoucherUpdatePlan;
    type Record = DocumentDetail;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &Args,
    ) -> Result<PreparedChange<VoucherUpdatePlan>> {
        let (company, old) =
            tokio::try_join!(writable_company(sevdesk), sevdesk.document(DocumentKind::Voucher, args.id))?;
        check_editable(&old)?;
        let name = naming::for_user(language, &old);
        let before = FullDocument::load(sevdesk, old).await?;
        let revision = Revision::of(sevdesk, language, &company, &self.receipts, &before, args).await?;
        let mut preview = Preview::new(
            say!(language, "Change draft", "Entwurf ändern"),
            say!(language, "Change {name}.", "{name} ändern."),
            previews::stays_a_draft(language),
        );
        revision.show(&mut preview, sevdesk, language).await?;
        let (footprint, Revision { draft, attachment, .. }) = (revision.footprint(), revision);
        Ok(PreparedChange { preview, footprint, plan: VoucherUpdatePlan { draft, attachment } })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &VoucherUpdatePlan) -> Result<()> {
        save(sevdesk, &plan.draft, plan.attachment.as_ref()).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        VoucherUpdatePlan { draft, attachment }: &VoucherUpdatePlan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        let saved =
            FullDocument::load(sevdesk, sevdesk.document(DocumentKind::Voucher, draft.after.document.id).await?)
                .await?;
        let has_changed = |before: &FullDocument| {
            !differing_fields(before, &saved).is_empty() || before.document.sums != saved.document.sums
        };
        // Reading back cannot tell a new file from the old one, so for that change we rely on sevDesk's confirmation.
        let is_applied =
            draft.before.as_ref().is_some_and(has_changed) || (attachment.is_some() && !confirmed.is_empty());
        Ok(is_applied.then(|| applied_change(&draft.after, &saved)))
    }
}
