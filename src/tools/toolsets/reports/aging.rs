//! `sevdesk_receivables_aging` and `sevdesk_payables_aging`: what the company is owed and owes, by how late it is.

use std::collections::HashMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::party_balances::{self, PartyBalance};
use super::report::{NO_TAX_ADVICE, Report};
use super::skonto_offers::{self, SkontoSummary};
use super::unpaid::{add_remarks, unpaid_documents};
use crate::books::aging::{self, Bucket, BucketTotal, ProbablePayments};
use crate::books::paying::SkontoOffer;
use crate::books::reports::{Remarks, Tally, UnassignedMoney};
use crate::books::sales::reminder::ReminderHistory;
use crate::books::{
    ContactId, Day, Document, DocumentId, DocumentKind, DocumentType, ForeignSums, Money, TransactionId,
};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::sevdesk::unless_failed;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::Paging;
use crate::tools::toolsets::banking::matches::Matches;

const MAX_LISTED_PARTIES: usize = 10;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    contact_id: Option<ContactId>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Aging {
    as_of: Day,
    total: Money,
    overdue: Money,
    currency: &'static str,
    buckets: Vec<BucketTotal>,
    #[serde(flatten)]
    extras: AgingExtras,
    skonto: Option<SkontoSummary>,
    count: usize,
    items: Vec<AgingItem>,
    next_offset: Option<usize>,
}

/// The figures shown beside the total. None of them is deducted from it.
#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum AgingExtras {
    Receivables { largest_debtors: Vec<PartyBalance>, open_credit_notes: Tally, unassigned_incoming: Option<Tally> },
    Payables { largest_creditors: Vec<PartyBalance>, open_credit_notes: Tally, unassigned_outgoing: Option<Tally> },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AgingItem {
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
    foreign: Option<ForeignSums>,
    probably_paid_by: Option<TransactionId>,
    last_reminder_on: Option<Day>,
    reminder_level: Option<i32>,
    skonto: Option<SkontoOffer>,
}

#[derive(Clone, Copy, PartialEq)]
enum AgingSide {
    Receivables,
    Payables,
}

pub async fn receivables(context: Context, args: Args) -> Result<Report<Aging>> {
    run(context, args, AgingSide::Receivables).await
}

pub async fn payables(context: Context, args: Args) -> Result<Report<Aging>> {
    run(context, args, AgingSide::Payables).await
}

async fn run(context: Context, args: Args, side: AgingSide) -> Result<Report<Aging>> {
    use DocumentKind::{CreditNote, Invoice, Voucher};
    let kinds: &[_] = match side {
        AgingSide::Receivables => {
            &[(Invoice, None), (Voucher, Some(DocumentType::Revenue)), (CreditNote, Some(DocumentType::CreditNote))]
        }
        AgingSide::Payables => &[(Voucher, Some(DocumentType::Expense)), (CreditNote, None)],
    };
    let work = |books: Arc<CopyReader>| async move {
        let (mut remarks, today) = (Remarks::default(), Day::today());
        let (documents, transactions) =
            tokio::try_join!(unpaid_documents(&books, args.contact_id, kinds), books.unassigned_transactions())?;
        let (documents, transactions) =
            (documents.collect_gaps(&mut remarks.gaps), transactions.collect_gaps(&mut remarks.gaps));
        let money = UnassignedMoney::of(transactions.iter().map(|transaction| transaction.unassigned_amount));
        let unassigned = if side == AgingSide::Receivables { money.incoming } else { money.outgoing };
        let payments = if unassigned.count > 0 {
            Box::pin(probable_payments(&books, &mut remarks)).await?
        } else {
            HashMap::new()
        };

        let (credit_notes, mut claims): (Vec<_>, Vec<_>) =
            documents.iter().partition(|document| document.r#type == DocumentType::CreditNote);
        for document in &claims {
            add_remarks(document, &mut remarks);
        }
        claims.retain(|document| !document.open_amount().is_zero());
        claims.sort_by_key(|document| (document.due.or(document.day), document.id));
        let offers = Box::pin(skonto_offers::read(&books, &claims, &payments, today, &mut remarks)).await?;
        let item = |document: &&Document| AgingItem {
            skonto: offers.get(&document.key()).cloned(),
            ..AgingItem::of(document, today, &payments)
        };
        let items: Vec<AgingItem> = claims.iter().map(item).collect();

        if items.iter().any(|item| item.probably_paid_by.is_some()) {
            remarks
                .add_general_note("An item with `probablyPaidBy` is still in the total. Book that transaction first.");
        }
        // A transaction belongs to no contact until it is assigned.
        let unassigned = args.contact_id.is_none().then_some(unassigned);
        let skonto = SkontoSummary::of(claims.iter().copied(), &offers);
        let largest = party_balances::largest(claims, MAX_LISTED_PARTIES);
        let open_credit_notes = credit_notes.iter().map(|note| note.open_amount()).collect();
        let extras = match side {
            AgingSide::Receivables => AgingExtras::Receivables {
                largest_debtors: largest,
                open_credit_notes,
                unassigned_incoming: unassigned,
            },
            AgingSide::Payables => {
                AgingExtras::Payables { largest_creditors: largest, open_credit_notes, unassigned_outgoing: unassigned }
            }
        };
        remarks.add_general_note(&format!(
            "Open credit notes to customers and unassigned money are not in the total. {NO_TAX_ADVICE}"
        ));

        let amounts: Vec<(Bucket, Money)> = items.iter().map(|item| (item.bucket, item.open)).collect();
        let mut page = args.paging.items(items);
        Box::pin(add_reminders(&books, &mut page.items, &mut remarks)).await?;
        let aging = Aging {
            as_of: today,
            total: amounts.iter().map(|(_, open)| *open).sum(),
            overdue: amounts.iter().filter(|(bucket, _)| *bucket != Bucket::NotDue).map(|(_, open)| *open).sum(),
            currency: "EUR",
            buckets: aging::totals(&amounts),
            extras,
            skonto,
            count: page.total,
            items: page.items,
            next_offset: page.next_offset,
        };
        Ok((aging, remarks))
    };
    context.report(None, work).await
}

/// Finds the transaction that probably pays each document. All open documents are matched, because one of another
/// contact can fit a transaction better.
async fn probable_payments(books: &CopyReader, remarks: &mut Remarks) -> Result<ProbablePayments> {
    let mut gaps = Vec::new();
    let matches = unless_failed(Matches::read(books, &mut gaps).await)?;
    if matches.is_none() || !gaps.is_empty() {
        remarks.add_general_note("Not all open documents could be read, so `probablyPaidBy` may be missing or wrong.");
    }
    Ok(matches
        .map(|matches| aging::probable_payments(&matches.transactions, &matches.candidates, &matches.outcomes))
        .unwrap_or_default())
}

/// An overdue invoice that got no reminder has the level 0, so that a missing level means "not known".
async fn add_reminders(books: &CopyReader, items: &mut [AgingItem], remarks: &mut Remarks) -> Result<()> {
    let mut overdue: Vec<&mut AgingItem> =
        items.iter_mut().filter(|item| item.kind == DocumentKind::Invoice && item.days_overdue > 0).collect();
    let Some(oldest) = overdue.iter().map(|item| item.date).min() else { return Ok(()) };
    let reminders = unless_failed(books.sevdesk().reminders_since(oldest).await)?;
    let Some(reminders) = reminders.filter(|reminders| reminders.gaps.is_empty()) else {
        remarks.add_general_note("The reminders could not be read, so no item has a `reminderLevel`.");
        return Ok(());
    };
    for item in &mut overdue {
        let own = reminders.rows.iter().filter(|reminder| reminder.origin == Some((item.kind, item.id)));
        let ReminderHistory { level, last } = ReminderHistory::of(own);
        (item.reminder_level, item.last_reminder_on) = (Some(level), last);
    }
    Ok(())
}

impl AgingItem {
    fn of(document: &Document, today: Day, payments: &ProbablePayments) -> Self {
        let days_late = document.days_late(today);
        Self {
            kind: document.kind,
            id: document.id,
            number: document.number.clone(),
            contact_id: document.party.id,
            contact: document.party.name.clone(),
            date: document.day,
            due: document.due,
            days_overdue: days_late.max(0),
            bucket: Bucket::of(days_late),
            gross: document.sums.gross,
            open: document.open_amount(),
            foreign: document.foreign,
            probably_paid_by: payments.get(&document.key()).copied(),
            last_reminder_on: None,
            reminder_level: None,
            skonto: None,
        }
    }
}
