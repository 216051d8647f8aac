//! `sevdesk_voucher_correct`: changes a finished voucher. sevDesk saves only drafts, so the voucher is reset, saved and
//! paid again.

mod plan;
mod texts;

use async_trait::async_trait;

use self::plan::CorrectionPlan;
use super::revision::{Args, Revision};
use super::saving;
use crate::books::chart::AccountClass;
use crate::books::voucher::correction::{self, CorrectionRefusal, PaidFrom};
use crate::books::voucher::{own_number, readiness};
use crate::books::{Document, DocumentKind, FullDocument, RecordRef, Status};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, RemainingWork};
use crate::language::Language;
use crate::sevdesk::{Reader, Writer};
use crate::tools::toolsets::documents::company::writable_company;
use crate::tools::toolsets::documents::other_tools::{
    BOOK_TRANSACTION, FINALIZE_VOUCHER, MARK_PRIVATE, PAY_VOUCHER, RESET_VOUCHER, UPDATE_VOUCHER,
};
use crate::tools::toolsets::documents::receipt::attachment::ReceiptAccess;
use crate::tools::toolsets::documents::view::DocumentDetail;
use crate::tools::toolsets::documents::voucher_checks::finalizing;
use crate::tools::toolsets::documents::{labels, refusals};

pub struct CorrectVoucher {
    pub receipts: ReceiptAccess,
}

async fn payments_of(sevdesk: &Reader, voucher: &Document) -> Result<Vec<PaidFrom>> {
    if voucher.status == Status::Open {
        return Ok(Vec::new());
    }
    let log = sevdesk.payments(None).await?.retain(|payment| payment.document == Some(voucher.key()));
    let mut payments = Vec::new();
    for payment in log.require_complete()? {
        let id = payment.transaction_id.ok_or_else(|| texts::refusal(voucher, CorrectionRefusal::PaidOffline))?;
        let transaction = sevdesk.transaction(id).await?;
        payments.push(PaidFrom {
            account: sevdesk.bank_account(transaction.check_account_id).await?,
            transaction,
            payment,
        });
    }
    Ok(payments)
}

#[async_trait]
impl Change for CorrectVoucher {
    type Args = Args;
    type Plan = CorrectionPlan;
    type Record = DocumentDetail;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &Args,
    ) -> Result<PreparedChange<CorrectionPlan>> {
        let (company, old) =
            tokio::try_join!(writable_company(sevdesk), sevdesk.document(DocumentKind::Voucher, args.id))?;
        if old.enshrined && args.fields.cost_centre.is_some() {
            return Err(refusals::wrong_status(&old, &labels::how_to_change(&old, true)));
        }
        let refuse = |refusal| texts::refusal(&old, refusal);
        correction::check_head(&old).map_err(refuse)?;
        let (before, payments) =
            tokio::try_join!(FullDocument::load(sevdesk, old.clone()), payments_of(sevdesk, &old))?;
        correction::check_reset(&before, &payments).map_err(refuse)?;

        let mut revision = Box::pin(Revision::of(sevdesk, language, &company, &self.receipts, &before, args)).await?;
        let after = &mut revision.draft.after;
        if revision.attachment.is_none() {
            texts::check_claims_no_vat_without_receipt(&before, after)?;
        } else if !args.fields.names_number() {
            after.document.number = own_number::with_real_receipt(&old).or(after.document.number.take());
        }
        correction::check_takes_payments(&old, &after.document, &payments).map_err(refuse)?;
        readiness::check(after, company.small_business, &sevdesk.booking_accounts().await?).map_err(|reason| {
            Error::validation(format!(
                "The voucher could not be finalized again. {}",
                finalizing::explanation(reason, &company)
            ))
        })?;

        let mut preview = texts::preview(language, &before, &payments);
        revision.show(&mut preview, sevdesk, language).await?;
        let (mut footprint, Revision { draft, attachment, .. }) = (revision.footprint(), revision);
        footprint.days.extend(payments.iter().map(|paid| paid.transaction.date));
        footprint.records.extend(payments.iter().map(|paid| paid.transaction.reference()));
        preview.warnings.extend(texts::about_open_rest(language, &before.document, &draft.after.document, &payments));
        preview.warnings.extend(texts::about_filed_returns(sevdesk, language, &footprint.days).await?);

        let mut does_work_of = vec![RESET_VOUCHER, UPDATE_VOUCHER, FINALIZE_VOUCHER];
        does_work_of.extend([PAY_VOUCHER, BOOK_TRANSACTION].into_iter().filter(|_| !payments.is_empty()));
        let is_private = |voucher: &FullDocument| voucher.has_account_of_class(AccountClass::Private, company.chart());
        does_work_of.extend((is_private(&draft.after) && !is_private(&before)).then_some(MARK_PRIVATE));
        let to_finish = Some(texts::how_to_finish(&old, &payments));
        let footprint = Footprint { finalizes: true, does_work_of, to_finish, ..footprint };
        Ok(PreparedChange { preview, footprint, plan: CorrectionPlan::new(old, draft, attachment, payments) })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &CorrectionPlan) -> Result<()> {
        plan.execute(sevdesk).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &CorrectionPlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        let now = FullDocument::read(sevdesk, DocumentKind::Voucher, plan.before.id).await?;
        let applied = || AppliedChange { affected: plan.records(), ..saving::applied_change(&plan.draft.after, &now) };
        Ok(plan.is_complete_in(&now.document).then(applied))
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &CorrectionPlan) -> Result<Vec<RecordRef>> {
        let now = sevdesk.document(DocumentKind::Voucher, plan.before.id).await?;
        Ok(if now == plan.before { Vec::new() } else { plan.records() })
    }

    async fn remaining_work(
        &self,
        sevdesk: &Reader,
        plan: &CorrectionPlan,
        is_in_doubt: bool,
    ) -> Option<RemainingWork> {
        if !plan.has_begun() && !is_in_doubt {
            return None;
        }
        let now = sevdesk.document(DocumentKind::Voucher, plan.before.id).await.ok();
        let state = now.map(|now| format!("The voucher is {} now. ", now.status.description())).unwrap_or_default();
        let advice = format!("{state}{}", texts::how_to_finish(&plan.before, &plan.payments));
        Some(RemainingWork { advice, last_request_was_applied: false })
    }
}
