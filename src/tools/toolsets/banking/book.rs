//! Assigning one bank transaction to the documents that it pays.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::paying::PaymentRequest;
use crate::books::{Difference, DocumentId, DocumentKind, Money, RecordRef, Transaction, TransactionId};
use crate::error::{Error, Result};
use crate::guard::{Change, Landed, Prepared, Remainder};
use crate::language::Language;
use crate::sevdesk::{Reader, Writer};
use crate::tools::toolsets::documents::Summary;
use crate::tools::toolsets::documents::book_payment::{self, Source};

pub struct Book;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    id: TransactionId,
    #[schemars(length(max = 25))]
    allocations: Vec<Allocation>,
}

#[derive(Hash, Serialize, Deserialize, JsonSchema)]
pub struct Allocation {
    pub kind: Payable,
    pub id: DocumentId,
    /// Positive; default all that is open
    pub amount: Option<Money>,
    /// Settles it with less; fees on income get their own voucher
    pub difference: Option<Difference>,
}

#[derive(Clone, Copy, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Payable {
    Invoice,
    CreditNote,
    Voucher,
}

impl Payable {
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
pub struct Plan {
    id: TransactionId,
    bookings: book_payment::Plan,
}

#[derive(Serialize)]
pub struct Booked {
    #[serde(flatten)]
    transaction: Transaction,
    currency: &'static str,
    documents: Vec<Summary>,
}

fn in_allocation(place: usize, error: Error) -> Error {
    Error { message: format!("`allocations[{place}]`: {error}"), ..error }
}

#[async_trait]
impl Change for Book {
    type Args = Args;
    type Plan = Plan;
    type Record = Booked;

    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<Prepared<Plan>> {
        if args.allocations.is_empty() {
            return Err(Error::validation("`allocations` is empty. sevdesk_reconcile_suggest finds the documents."));
        }
        let source = Source::of(sevdesk, Some(args.id), None, None).await?;
        let mut requests = Vec::new();
        for (place, &Allocation { kind, id, amount, difference }) in args.allocations.iter().enumerate() {
            let document = sevdesk.document(kind.kind(), id).await.map_err(|error| in_allocation(place, error))?;
            requests.push(PaymentRequest { document, amount, difference, earlier_fee: None });
        }
        let Prepared { preview, footprint, plan: bookings } =
            book_payment::Plan::prepare(sevdesk, language, &source, requests, in_allocation).await?;
        Ok(Prepared { preview, footprint, plan: Plan { id: args.id, bookings } })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &Plan) -> Result<()> {
        plan.bookings.execute(sevdesk).await
    }

    async fn read_back(&self, sevdesk: &Reader, plan: &Plan, _: &[RecordRef]) -> Result<Option<Landed<Booked>>> {
        let Some(Landed { record: documents, mut affected, warnings }) = plan.bookings.read_back(sevdesk).await? else {
            return Ok(None);
        };
        let transaction = sevdesk.transaction(plan.id).await?;
        affected.sort_by_key(|record| *record != transaction.reference());
        Ok(Some(Landed { record: Booked { transaction, currency: "EUR", documents }, affected, warnings }))
    }

    async fn partly_landed(&self, sevdesk: &Reader, plan: &Plan) -> Result<Vec<RecordRef>> {
        plan.bookings.partly_landed(sevdesk).await
    }

    async fn remainder(&self, sevdesk: &Reader, plan: &Plan, is_in_doubt: bool) -> Option<Remainder> {
        plan.bookings.remainder(sevdesk, is_in_doubt).await
    }
}
