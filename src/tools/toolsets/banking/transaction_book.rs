//! `sevdesk_transaction_book`: assigns one bank transaction to the documents that it pays.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::paying::PaymentRequest;
use crate::books::{DocumentId, DocumentKind, Money, RecordRef, ShortfallReason, Transaction, TransactionId};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, PreparedChange, RemainingWork};
use crate::language::Language;
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::values::FilePath;
use crate::tools::toolsets::documents::book_payment::plan::PaymentPlan;
use crate::tools::toolsets::documents::book_payment::source::PaymentSource;
use crate::tools::toolsets::documents::receipt::attachment::ReceiptAccess;
use crate::tools::toolsets::documents::view::DocumentSummary;

pub struct BookTransaction {
    pub receipts: ReceiptAccess,
}

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    id: TransactionId,
    #[schemars(length(max = 25))]
    allocations: Vec<AllocationArgs>,
    /// Receipt for a new fee voucher
    file: Option<FilePath>,
}

#[derive(Clone, Hash, Serialize, Deserialize, JsonSchema)]
pub struct AllocationArgs {
    pub kind: PayableKind,
    pub id: DocumentId,
    /// Positive, in EUR; default all that is open
    pub amount: Option<Money>,
    /// Settles it with another amount; fees on income get their own voucher
    pub difference: Option<ShortfallReason>,
}

impl AllocationArgs {
    pub fn makes_fee_voucher(&self) -> bool {
        self.difference == Some(ShortfallReason::Fees)
    }
}

#[derive(Clone, Copy, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PayableKind {
    Invoice,
    CreditNote,
    Voucher,
}

impl PayableKind {
    pub fn of(kind: DocumentKind) -> Self {
        match kind {
            DocumentKind::CreditNote => Self::CreditNote,
            DocumentKind::Voucher => Self::Voucher,
            _ => Self::Invoice,
        }
    }

    fn kind(self) -> DocumentKind {
        match self {
            Self::Invoice => DocumentKind::Invoice,
            Self::CreditNote => DocumentKind::CreditNote,
            Self::Voucher => DocumentKind::Voucher,
        }
    }
}

#[derive(Hash)]
pub struct BookTransactionPlan {
    id: TransactionId,
    bookings: PaymentPlan,
}

#[derive(Serialize)]
pub struct BookedTransaction {
    #[serde(flatten)]
    transaction: Transaction,
    currency: &'static str,
    documents: Vec<DocumentSummary>,
}

fn in_allocation(index: usize, error: Error) -> Error {
    Error { message: format!("`allocations[{index}]`: {error}"), ..error }
}

#[async_trait]
impl Change for BookTransaction {
    type Args = Args;
    type Plan = BookTransactionPlan;
    type Record = BookedTransaction;

    const REPEATS_ADD_UP: bool = true;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &Args,
    ) -> Result<PreparedChange<BookTransactionPlan>> {
        if args.allocations.is_empty() {
            return Err(Error::validation("`allocations` is empty. sevdesk_reconcile_suggest finds the documents."));
        }
        let source = PaymentSource::of(sevdesk, Some(args.id), None, None).await?;
        let mut requests = Vec::new();
        for (index, &AllocationArgs { kind, id, amount, difference }) in args.allocations.iter().enumerate() {
            let document = sevdesk.document(kind.kind(), id).await.map_err(|error| in_allocation(index, error))?;
            requests.push(PaymentRequest { document, amount, difference, earlier_fee: None });
        }
        let file = self.receipts.attachment(language, args.file.as_ref()).await?;
        let PreparedChange { preview, footprint, plan: bookings } =
            PaymentPlan::prepare(sevdesk, language, &source, requests, file, in_allocation).await?;
        Ok(PreparedChange { preview, footprint, plan: BookTransactionPlan { id: args.id, bookings } })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &BookTransactionPlan) -> Result<()> {
        plan.bookings.execute(sevdesk).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &BookTransactionPlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<BookedTransaction>>> {
        let Some(AppliedChange { record: documents, mut affected, warnings }) =
            plan.bookings.read_back(sevdesk).await?
        else {
            return Ok(None);
        };
        let transaction = sevdesk.transaction(plan.id).await?;
        affected.sort_by_key(|record| *record != transaction.reference());
        Ok(Some(AppliedChange {
            record: BookedTransaction { transaction, currency: "EUR", documents },
            affected,
            warnings,
        }))
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &BookTransactionPlan) -> Result<Vec<RecordRef>> {
        plan.bookings.partly_applied_records(sevdesk).await
    }

    async fn remaining_work(
        &self,
        sevdesk: &Reader,
        plan: &BookTransactionPlan,
        is_in_doubt: bool,
    ) -> Option<RemainingWork> {
        plan.bookings.remaining_work(sevdesk, is_in_doubt).await
    }
}
