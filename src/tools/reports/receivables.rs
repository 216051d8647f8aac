//! The unpaid remainder of every invoice and revenue voucher, by how late it is.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::aging::{self, Bucket, BucketTotal};
use crate::books::{
    ContactId, Day, Document, DocumentId, DocumentKind, DocumentType, Foreign, Money, Period, TransactionStatus,
};
use crate::error::Result;
use crate::sevdesk::{DocumentQuery, Reader};
use crate::tools::paging::Paging;
use crate::tools::toolbox::Context;

const LARGEST_DEBTORS: usize = 10;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    contact_id: Option<ContactId>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    as_of: Day,
    total: Money,
    overdue: Money,
    currency: &'static str,
    buckets: Vec<BucketTotal>,
    largest_debtors: Vec<Debtor>,
    /// These two stand beside the total and are not deducted from it.
    open_credit_notes: Tally,
    unassigned_incoming: Option<Tally>,
    count: usize,
    items: Vec<Item>,
    next_offset: Option<usize>,
    complete: bool,
    notes: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Item {
    kind: DocumentKind,
    id: DocumentId,
    number: Option<String>,
    contact_id: Option<ContactId>,
    contact: Option<String>,
    date: Option<Day>,
    due: Option<Day>,
    days_overdue: i32,
    bucket: Bucket,
    gross: Money,
    open: Money,
    foreign: Option<Foreign>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Debtor {
    contact_id: Option<ContactId>,
    contact: Option<String>,
    open: Money,
}

#[derive(Serialize)]
struct Tally {
    count: usize,
    total: Money,
}

impl FromIterator<Money> for Tally {
    fn from_iter<I: IntoIterator<Item = Money>>(amounts: I) -> Self {
        amounts.into_iter().fold(Self { count: 0, total: Money::ZERO }, |tally, amount| Self {
            count: tally.count + 1,
            total: tally.total + amount,
        })
    }
}

pub async fn run(context: Context, args: Args) -> Result<Report> {
    let (books, today) = (context.books().await?, Day::today());
    if let Some(id) = args.contact_id {
        books.contact(id).await?;
    }
    let unpaid = |r#type| DocumentQuery { contact: args.contact_id, r#type, ..DocumentQuery::unpaid() };
    let queries = (unpaid(None), unpaid(Some(DocumentType::Revenue)), unpaid(Some(DocumentType::CreditNote)));
    let (invoices, vouchers, credit_notes) = tokio::try_join!(
        books.documents(DocumentKind::Invoice, &queries.0),
        books.documents(DocumentKind::Voucher, &queries.1),
        books.documents(DocumentKind::CreditNote, &queries.2),
    )?;
    let (mut gaps, mut notes) = (Vec::new(), Vec::new());
    let mut items = Vec::new();
    for document in invoices.noting(&mut gaps).into_iter().chain(vouchers.noting(&mut gaps)) {
        let open = document.open();
        gaps.extend(document.doubt.map(|doubt| format!("{}: {}", document.reference(), doubt.explanation())));
        notes.extend(remark(&document));
        if !open.is_zero() {
            items.push(Item::of(document, open, today));
        }
    }
    items.sort_by_key(|item| (item.due.or(item.date), item.id));

    let open_credit_notes = credit_notes.noting(&mut gaps).iter().map(Document::open).collect();
    // A transaction belongs to no contact until it is assigned.
    let unassigned_incoming =
        if args.contact_id.is_none() { Some(unassigned_incoming(&books, &mut gaps).await?) } else { None };
    let amounts: Vec<(Bucket, Money)> = items.iter().map(|item| (item.bucket, item.open)).collect();
    let largest_debtors = largest_debtors(&items);
    let mut page = args.paging.page(items, gaps);
    page.notes.extend(crate::tools::paging::shortened(notes));
    page.notes.push("Open credit notes and unassigned incoming money are not deducted from the total. For checking only; not tax advice.".to_owned());
    Ok(Report {
        as_of: today,
        total: amounts.iter().map(|(_, open)| *open).sum(),
        overdue: amounts.iter().filter(|(bucket, _)| *bucket != Bucket::NotDue).map(|(_, open)| *open).sum(),
        currency: "EUR",
        buckets: aging::totals(&amounts),
        largest_debtors,
        open_credit_notes,
        unassigned_incoming,
        count: page.total,
        items: page.items,
        next_offset: page.next_offset,
        complete: page.complete,
        notes: page.notes,
    })
}

impl Item {
    fn of(document: Document, open: Money, today: Day) -> Self {
        let days_late = document.due.or(document.day).map_or(0, |due| today.days_since(due));
        Self {
            kind: document.kind,
            id: document.id,
            number: document.number,
            contact_id: document.party.id,
            contact: document.party.name,
            date: document.day,
            due: document.due,
            days_overdue: days_late.max(0),
            bucket: Bucket::of(days_late),
            gross: document.sums.gross,
            open,
            foreign: document.foreign,
        }
    }
}

fn remark(document: &Document) -> Option<String> {
    let name = document.reference();
    if !document.billed_before.is_zero() {
        Some(format!(
            "{name} is a final invoice over its whole order. The {} EUR that advances billed is counted there, not here.",
            document.billed_before
        ))
    } else if document.paid < Money::ZERO && document.sums.gross > Money::ZERO {
        Some(format!("{name} has a negative payment on it, which looks like a booking with the wrong sign."))
    } else {
        document.due.is_none().then(|| format!("{name} has no due date, and is aged from its own date."))
    }
}

async fn unassigned_incoming(books: &Reader, gaps: &mut Vec<String>) -> Result<Tally> {
    let with_status = |status| books.transactions(Period::ALL_TIME, None, Some(status));
    let (unassigned, partly, accounts) = tokio::try_join!(
        with_status(TransactionStatus::Unassigned),
        with_status(TransactionStatus::PartlyAssigned),
        books.bank_accounts()
    )?;
    let in_other_currency = |id| accounts.rows.iter().any(|account| account.id == id && account.currency != "EUR");
    let mut amounts = Vec::new();
    for transaction in unassigned.noting(gaps).into_iter().chain(partly.noting(gaps)) {
        if transaction.amount > Money::ZERO && !in_other_currency(transaction.check_account_id) {
            let is_partly = transaction.status == TransactionStatus::PartlyAssigned;
            let payments =
                if is_partly { books.payments(Some(transaction.id)).await?.noting(gaps) } else { Vec::new() };
            amounts.push(transaction.unassigned(&payments));
        }
    }
    Ok(amounts.into_iter().collect())
}

fn largest_debtors(items: &[Item]) -> Vec<Debtor> {
    let mut debtors = BTreeMap::new();
    for item in items {
        let key = item.contact_id.ok_or(&item.contact);
        debtors
            .entry(key)
            .or_insert_with(|| Debtor { contact_id: item.contact_id, contact: item.contact.clone(), open: Money::ZERO })
            .open += item.open;
    }
    let mut debtors: Vec<Debtor> = debtors.into_values().collect();
    debtors.sort_by_key(|debtor| Reverse(debtor.open));
    debtors.truncate(LARGEST_DEBTORS);
    debtors
}
