//! Assigning one bank transaction to the documents that it pays.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::{Difference, DocumentId, DocumentKind, Money, RecordRef, Transaction, TransactionId};
use crate::error::{Error, Result};
use crate::guard::{Change, Landed, Prepared, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::documents::book_payment::{self, Payment, Source, Wish, preview};
use crate::tools::documents::{Summary, describe};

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
    /// Writes the rest off as this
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
    payments: Vec<Payment>,
}

#[derive(Serialize)]
pub struct Booked {
    #[serde(flatten)]
    transaction: Transaction,
    currency: &'static str,
    documents: Vec<Summary>,
}

/// Each allocation takes its share from what the earlier ones left of `source`.
async fn payments(books: &Reader, source: &mut Source, allocations: &[Allocation]) -> Result<Vec<Payment>> {
    let mut payments: Vec<Payment> = Vec::new();
    for (index, allocation) in allocations.iter().enumerate() {
        let payment = async {
            let document = books.document(allocation.kind.kind(), allocation.id).await?;
            if payments.iter().any(|earlier| earlier.document.reference() == document.reference()) {
                return Err(Error::validation("This document is named twice. Give it once, with the whole amount."));
            }
            if source.available.is_some_and(Money::is_zero) {
                return Err(Error::validation("The earlier allocations use up the transaction."));
            }
            let wish = Wish { amount: allocation.amount, date: None, difference: allocation.difference };
            Payment::of(books, document, source, &wish).await
        };
        let payment =
            payment.await.map_err(|error| Error { message: format!("`allocations[{index}]`: {error}"), ..error })?;
        source.available = source.available.map(|available| available - payment.booking.amount);
        payments.push(payment);
    }
    Ok(payments)
}

async fn preview(books: &Reader, language: Language, source: &Source, payments: &[Payment]) -> Result<Preview> {
    let paid: Money = payments.iter().map(|payment| payment.booking.amount).sum();
    let (amount, count) = (language.euros(paid), payments.len());
    let action = match payments {
        [] => return Err(Error::validation("`allocations` is empty. sevdesk_reconcile_suggest finds the documents.")),
        [only] => preview::action(language, only),
        _ => say!(
            language,
            "Book a payment of {amount} on {count} documents.",
            "Zahlung von {amount} auf {count} Dokumente buchen."
        ),
    };
    let mut preview = preview::begin(language, action, payments, source);
    for (number, payment) in (1..).zip(payments) {
        let name = describe::name(language, &payment.document);
        preview.optional_fact(say!(language, "Document {number}", "Dokument {number}"), (count > 1).then_some(name));
        preview::add(&mut preview, books, language, payment, source).await?;
    }
    preview.concerning(payments[0].document.party.name.as_deref(), Some(paid));
    preview::warn_of_remainder(&mut preview, language, source.available.unwrap_or_default());
    Ok(preview)
}

#[async_trait]
impl Change for Book {
    type Args = Args;
    type Plan = Plan;
    type Record = Booked;

    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, books: &Reader, language: Language, args: &Args) -> Result<Prepared<Plan>> {
        let mut source = Source::of(books, Some(args.id), None).await?;
        let payments = payments(books, &mut source, &args.allocations).await?;
        let preview = preview(books, language, &source, &payments).await?;
        let documents = payments.iter().map(|payment| payment.document.reference());
        let footprint = book_payment::footprint(
            source.transaction.iter().map(Transaction::reference).chain(documents).collect(),
            &payments,
        );
        Ok(Prepared { preview, footprint, plan: Plan { id: args.id, payments } })
    }

    async fn execute(&self, books: &Writer, plan: &Plan) -> Result<()> {
        for payment in &plan.payments {
            payment.execute(books).await?;
        }
        Ok(())
    }

    async fn read_back(&self, books: &Reader, plan: &Plan, confirmed: &[RecordRef]) -> Result<Option<Landed<Booked>>> {
        let transaction = books.transaction(plan.id).await?;
        let (mut affected, mut documents, mut warnings) = (vec![transaction.reference()], Vec::new(), Vec::new());
        for payment in &plan.payments {
            let Some(landed) = payment.read_back(books, confirmed).await? else { return Ok(None) };
            affected.push(payment.document.reference());
            documents.push(landed.record);
            warnings.extend(landed.warnings);
        }
        Ok(Some(Landed { record: Booked { transaction, currency: "EUR", documents }, affected, warnings }))
    }

    async fn partly_landed(&self, books: &Reader, plan: &Plan) -> Result<Vec<RecordRef>> {
        let mut changed = std::collections::BTreeSet::new();
        for payment in &plan.payments {
            changed.extend(payment.partly_landed(books).await?);
        }
        Ok(changed.into_iter().collect())
    }
}
