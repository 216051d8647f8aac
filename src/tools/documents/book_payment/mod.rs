//! Recording a payment on a document.

mod preview;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::describe;
use super::view::Summary;
use crate::books::{
    BankAccount, BankAccountId, BankAccountKind, Day, Document, DocumentId, DocumentKind, DocumentType, Money,
    RecordRef, Status, Transaction, TransactionId, TransactionStatus,
};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::guard::{Change, Footprint, Landed, Prepared};
use crate::language::Language;
use crate::sevdesk::{Booking, Difference, Reader, Settlement, Writer};

const LARGEST_DIFFERENCE_PERCENT: u8 = 20;

pub struct BookPayment(pub DocumentKind);

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    id: DocumentId,
    /// Positive; default all that is open
    amount: Option<Money>,
    /// Default today; a transaction brings its own
    date: Option<Day>,
    check_account_id: Option<BankAccountId>,
    /// Needed on an online account
    transaction_id: Option<TransactionId>,
    /// Settles it with less; the rest is written off as this
    difference: Option<Difference>,
}

#[derive(Hash)]
pub struct Plan {
    document: Document,
    booking: Booking,
}

/// Where the money moved.
struct Source {
    account: BankAccount,
    transaction: Option<Transaction>,
    /// What the transaction has left to give, without its sign.
    available: Option<Money>,
}

#[async_trait]
impl Change for BookPayment {
    type Args = Args;
    type Plan = Plan;
    type Record = Summary;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, books: &Reader, language: Language, args: &Args) -> Result<Prepared<Plan>> {
        let document = books.document(self.0, args.id).await?;
        check_payable(&document)?;
        let source = source(books, &document, args).await?;
        let booking = booking(&document, &source, args)?;
        let mut preview = preview::of(language, &document, &source, &booking, args.date);
        preview.warnings.extend(super::related::about_refund(books, language, &document, booking.amount).await?);
        let records = [Some(document.reference()), source.transaction.as_ref().map(Transaction::reference)]
            .into_iter()
            .flatten()
            .collect();
        let footprint = Footprint {
            records,
            effect: Some(digest(&(
                document.reference(),
                booking.amount,
                booking.day,
                booking.account,
                booking.transaction,
            ))),
            amount: Some(booking.amount + written_off(&document, &booking)),
            days: vec![booking.day],
            ..Footprint::default()
        };
        Ok(Prepared { preview, footprint, plan: Plan { document, booking } })
    }

    async fn execute(&self, books: &Writer, plan: &Plan) -> Result<()> {
        books.book_payment(&plan.document, &plan.booking).await
    }

    async fn read_back(
        &self,
        books: &Reader,
        Plan { document, booking }: &Plan,
        confirmed: &[RecordRef],
    ) -> Result<Option<Landed<Summary>>> {
        let now = books.document(self.0, document.id).await?;
        // sevDesk may or may not count a written-off rest as paid.
        let is_short = matches!(booking.settlement, Settlement::Short(_));
        let added = if is_short && now.status == Status::Paid { booking.amount } else { now.paid - document.paid };
        // Without sevDesk's word, only the exact amount shows that the payment is ours.
        if added.is_zero() || (confirmed.is_empty() && added != booking.amount) {
            return Ok(None);
        }
        let warning = (added != booking.amount).then(|| {
            format!(
                "sevDesk counts {added} EUR more as paid, not the {} EUR of the preview. Tell the user.",
                booking.amount
            )
        });
        let unsettled = (is_short && now.status != Status::Paid)
            .then(|| format!("sevDesk did not write the rest off: {} EUR is still open. Tell the user.", now.open()));
        let transaction = booking.transaction.map(|id| RecordRef::new("CheckAccountTransaction", id));
        let affected = [Some(now.reference()), transaction].into_iter().flatten().collect();
        Ok(Some(Landed {
            record: Summary::of(&now),
            affected,
            warnings: warning.into_iter().chain(unsettled).collect(),
        }))
    }
}

fn check_payable(document: &Document) -> Result<()> {
    let name = describe::called(document);
    match (document.r#type, document.status) {
        (DocumentType::Reminder, _) => {
            let invoice = document.origin.map(|(_, id)| format!(" (id {id})")).unwrap_or_default();
            Err(Error::validation(format!(
                "A payment on the {name} would leave its invoice open. Book it on the invoice{invoice}."
            )))
        }
        (DocumentType::Template, _) => {
            Err(Error::validation(format!("The {name} is only a pattern, and cannot be paid.")))
        }
        (_, Status::Draft) => Err(describe::refusal(
            document,
            &format!("Finalize it first, with {}.", describe::tool_for(document.kind, "finalize")),
        )),
        _ if document.open() <= Money::ZERO => Err(describe::refusal(document, "Nothing is open on it.")),
        _ if document.foreign.is_some() => Err(Error::validation(format!(
            "The {name} is in a foreign currency, and sevDesk does not document which currency a payment through its API settles. The user should book this one in sevDesk."
        ))),
        _ => document.doubt.map_or(Ok(()), |doubt| {
            Err(Error::validation(format!(
                "What is open on the {name} is uncertain. {} The user should book this one in sevDesk.",
                doubt.explanation()
            )))
        }),
    }
}

async fn source(books: &Reader, document: &Document, args: &Args) -> Result<Source> {
    let transaction = match args.transaction_id {
        Some(id) => Some(books.transaction(id).await?),
        None => None,
    };
    let own_account = transaction.as_ref().map(|transaction| transaction.check_account_id);
    let account = match (own_account, args.check_account_id) {
        (Some(own), Some(given)) if own != given => {
            return Err(Error::validation(format!(
                "The transaction is on account {own}, not on {given}. Leave `checkAccountId` out."
            )));
        }
        (Some(id), _) | (None, Some(id)) => books.bank_account(id).await?,
        (None, None) => {
            return Err(Error::validation(
                "Give `transactionId` for a bank payment, or `checkAccountId` for cash or an offline account. sevdesk_bank_accounts_list shows the accounts.",
            ));
        }
    };
    if !account.active || account.currency != "EUR" {
        return Err(Error::validation(format!(
            "Account {} is archived or not kept in euros. Choose another, or let the user book this in sevDesk.",
            account.id
        )));
    }
    let available = match (&transaction, account.kind) {
        (Some(transaction), BankAccountKind::Online) => Some(available(books, document, transaction).await?),
        (None, BankAccountKind::Offline | BankAccountKind::CashRegister) => None,
        (None, _) => {
            return Err(Error::validation(
                "This account gets its transactions from the bank, so `transactionId` is needed. Find it with sevdesk_transactions_list and the status `unassigned`.",
            ));
        }
        (Some(_), _) => {
            return Err(Error::validation(
                "On an offline account or cash register sevDesk creates the transaction itself. Give only `checkAccountId`.",
            ));
        }
    };
    Ok(Source { account, transaction, available })
}

async fn available(books: &Reader, document: &Document, transaction: &Transaction) -> Result<Money> {
    let id = transaction.id;
    if (transaction.amount > Money::ZERO) != document.is_paid_to_us() {
        let (is, needs) = if document.is_paid_to_us() { ("paid out", "received") } else { ("received", "paid out") };
        return Err(Error::validation(format!(
            "Transaction {id} is money {is}, and this document needs money {needs}."
        )));
    }
    let is_partly_assigned = transaction.status == TransactionStatus::PartlyAssigned;
    let payments = if is_partly_assigned { books.payments(Some(id)).await?.whole()? } else { Vec::new() };
    let rest = transaction.unassigned(&payments);
    if rest.is_zero() || (rest > Money::ZERO) != document.is_paid_to_us() {
        return Err(Error::validation(format!(
            "Transaction {id} is booked already or marked private, so nothing of it is left to assign."
        )));
    }
    Ok(rest.abs())
}

fn booking(document: &Document, source: &Source, args: &Args) -> Result<Booking> {
    let open = document.open();
    let less_skonto = document
        .skonto
        .filter(|_| args.difference == Some(Difference::Skonto))
        .map(|skonto| open - document.sums.gross.percent(skonto.percent));
    let amount = args.amount.or(source.available.map(|available| available.min(open))).or(less_skonto).unwrap_or(open);
    if amount <= Money::ZERO {
        return Err(Error::validation(
            "`amount` must be above zero. The direction of the money follows from the document.",
        ));
    }
    if amount > open {
        return Err(Error::validation(format!(
            "{amount} EUR is more than the {open} EUR that is open. Book at most that."
        )));
    }
    if let Some(available) = source.available.filter(|available| amount > *available) {
        return Err(Error::validation(format!(
            "{amount} EUR is more than the {available} EUR that is left of the transaction."
        )));
    }
    let transaction = source.transaction.as_ref();
    let day = transaction.map(|transaction| transaction.date).or(args.date).unwrap_or_else(Day::today);
    if transaction.is_none() && day > Day::today() {
        return Err(Error::validation(format!("`date` ({day}) is in the future. Book a payment once it is made.")));
    }
    let is_whole =
        amount == document.sums.gross && transaction.is_none_or(|transaction| transaction.amount.abs() == amount);
    let settlement = match args.difference {
        Some(_) if amount == open => {
            return Err(Error::validation(format!(
                "With `difference`, `amount` must be what was really paid, which is less than the {open} EUR that is open."
            )));
        }
        // No early-payment discount or bank fee is this large, and sevDesk would accept any.
        Some(_) if open - amount > document.sums.gross.percent(LARGEST_DIFFERENCE_PERCENT.into()) => {
            return Err(Error::validation(format!(
                "{} EUR is more than {LARGEST_DIFFERENCE_PERCENT} % of the document, which is too much for Skonto or fees. Book a partial payment, and credit the rest.",
                open - amount
            )));
        }
        Some(difference) => Settlement::Short(difference),
        None if is_whole => Settlement::Full,
        None => Settlement::Partial,
    };
    Ok(Booking {
        amount,
        day,
        account: source.account.id,
        transaction: transaction.map(|transaction| transaction.id),
        settlement,
    })
}

fn written_off(document: &Document, booking: &Booking) -> Money {
    if matches!(booking.settlement, Settlement::Short(_)) { document.open() - booking.amount } else { Money::ZERO }
}
