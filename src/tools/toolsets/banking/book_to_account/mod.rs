//! `sevdesk_transaction_book_to_account`: makes the vouchers for a bank transaction, attaches a receipt to each, and
//! books the transaction on them.

mod args;
mod bill;
mod preview;
pub mod refusal;
mod self_made;
mod vouchers;

use async_trait::async_trait;
use serde::Serialize;

use self::args::Args;
use self::bill::Bill;
use self::vouchers::NewVouchers;
use super::matches::own_company;
use crate::books::chart::AccountClass;
use crate::books::{CostCentre, DocumentKind, FullDocument, RecordRef, Transaction, TransactionId, TransactionStatus};
use crate::digest::digest;
use crate::error::Result;
use crate::guard::{AppliedChange, Change, Footprint, OtherTool, PreparedChange, RemainingWork};
use crate::language::Language;
use crate::sevdesk::{Reader, Writer};
use crate::tools::toolsets::documents::book_payment::plan::PaymentPlan;
use crate::tools::toolsets::documents::book_payment::source::PaymentSource;
use crate::tools::toolsets::documents::company::writable_company;
use crate::tools::toolsets::documents::other_tools::{
    BOOK_TRANSACTION, FOR_A_PAID_VOUCHER, IMPORT_EINVOICE, MARK_PRIVATE,
};
use crate::tools::toolsets::documents::receipt::attachment::ReceiptAccess;
use crate::tools::toolsets::documents::view::DocumentSummary;
use crate::tools::toolsets::vouchers::saving::about_differences;

pub struct BookToAccount {
    pub receipts: ReceiptAccess,
}

#[derive(Hash)]
pub struct BookToAccountPlan {
    id: TransactionId,
    vouchers: Vec<FullDocument>,
    bookings: PaymentPlan,
}

/// It begins with the first voucher, which is nearly always the only one.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BookedVouchers {
    #[serde(flatten)]
    voucher: DocumentSummary,
    accounts: Vec<String>,
    cost_centre: Option<CostCentre>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    further_vouchers: Vec<DocumentSummary>,
    transaction_status: TransactionStatus,
}

/// The tools whose work such a step does.
pub fn does_work_of(reads_einvoice: bool) -> Vec<OtherTool> {
    FOR_A_PAID_VOUCHER.into_iter().chain([BOOK_TRANSACTION]).chain(reads_einvoice.then_some(IMPORT_EINVOICE)).collect()
}

fn how_to_finish(transaction: &Transaction, vouchers: &[FullDocument]) -> String {
    let first = vouchers[0].document.day.map(|day| format!(" of {day}")).unwrap_or_default();
    format!(
        "Look at transaction {} with sevdesk_transaction_get. If it is unassigned, send the call again with \
         allowDuplicate: true, which uses the vouchers that were made already. If it is partly assigned, book the rest \
         on the unpaid voucher{first}, with sevdesk_transaction_book.",
        transaction.id
    )
}

#[async_trait]
impl Change for BookToAccount {
    type Args = Args;
    type Plan = BookToAccountPlan;
    type Record = BookedVouchers;

    const REPEATS_ADD_UP: bool = true;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &Args,
    ) -> Result<PreparedChange<BookToAccountPlan>> {
        // The accounts are needed later. Asking for them now saves waiting for sevDesk twice.
        let (company, (source, transaction), _) = tokio::try_join!(
            writable_company(sevdesk),
            PaymentSource::of_transaction(sevdesk, args.id),
            sevdesk.booking_accounts()
        )?;
        let bill =
            Box::pin(Bill::read(sevdesk, language, &company, &self.receipts, &source, &transaction, args)).await?;
        let new = Box::pin(NewVouchers::of(sevdesk, language, &company, &self.receipts, &source, &transaction, &bill))
            .await?;
        let existing_ids = new.known.all.iter().map(|voucher| voucher.id).collect();
        let (bookings, footprint) = PaymentPlan::of_vouchers(&source, &new.vouchers, existing_ids)?;
        let mut preview = preview::of(language, &company, &source, &transaction, &bill, &new, &bookings);
        let category = own_company(&sevdesk.for_reference_data()).await?.category_of(&transaction);
        preview.warnings.extend(preview::about_kind_of_line(language, &company, category, &new));

        let vouchers: Vec<FullDocument> = new.vouchers.into_iter().map(|(voucher, _)| voucher).collect();
        let mut does_work_of = does_work_of(bill.is_einvoice);
        let is_private =
            vouchers.iter().any(|voucher| voucher.has_account_of_class(AccountClass::Private, company.chart()));
        does_work_of.extend(is_private.then_some(MARK_PRIVATE));
        let amounts: Vec<_> = bill.parts.iter().map(|(part, _)| part.amount).collect();
        let footprint = Footprint {
            effect_hash: Some(digest(&(transaction.reference(), source.funds.map(|funds| funds.left), amounts))),
            likely_duplicate: new.likely_duplicate,
            duplicate_search_has_gaps: new.known.has_gaps,
            days: footprint.days.into_iter().chain(bill.head.day).collect(),
            attachment_hash: bill.attachment.map(|attachment| attachment.sha256),
            trusts_contact_details: bill.trusted_ibans,
            does_work_of,
            to_finish: Some(how_to_finish(&transaction, &vouchers)),
            ..footprint
        };
        Ok(PreparedChange { preview, footprint, plan: BookToAccountPlan { id: args.id, vouchers, bookings } })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &BookToAccountPlan) -> Result<()> {
        plan.bookings.execute(sevdesk).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &BookToAccountPlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<BookedVouchers>>> {
        let Some(AppliedChange { record: mut summaries, affected, mut warnings }) =
            plan.bookings.read_back(sevdesk).await?
        else {
            return Ok(None);
        };
        let (mut accounts, mut cost_centre) = (Vec::new(), None);
        for (expected, summary) in plan.vouchers.iter().zip(&summaries) {
            let saved = FullDocument::read(sevdesk, DocumentKind::Voucher, summary.id).await?;
            accounts.extend(saved.account_labels());
            warnings.extend(about_differences(expected, &saved));
            cost_centre = cost_centre.or(saved.document.cost_centre);
        }
        warnings.dedup();
        let transaction_status = sevdesk.transaction(plan.id).await?.status;
        let record = BookedVouchers {
            voucher: summaries.remove(0),
            accounts,
            cost_centre,
            further_vouchers: summaries,
            transaction_status,
        };
        Ok(Some(AppliedChange { record, affected, warnings }))
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &BookToAccountPlan) -> Result<Vec<RecordRef>> {
        plan.bookings.partly_applied_records(sevdesk).await
    }

    async fn remaining_work(
        &self,
        sevdesk: &Reader,
        plan: &BookToAccountPlan,
        is_in_doubt: bool,
    ) -> Option<RemainingWork> {
        plan.bookings.remaining_work(sevdesk, is_in_doubt).await
    }
}
