//! What is owed to us and by us, by how late it is.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::{CacheUse, NO_TAX_ADVICE, Report};
use crate::books::aging::{self, Bucket, BucketTotal, ProbablePayments};
use crate::books::matching::UnassignedTransaction;
use crate::books::reports::{Remarks, Tally, UnassignedMoney};
use crate::books::{
    ContactId, Day, Document, DocumentId, DocumentKind, DocumentType, ForeignSums, Money, TransactionId,
};
use crate::error::Result;
use crate::sevdesk::{DocumentQuery, Reader, unless_refused};
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::Paging;
use crate::tools::framework::report_cache::{Fetched, ReportCache};
use crate::tools::toolsets::banking;

const LARGEST_PARTIES: usize = 10;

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
    beside: AgingExtras,
    count: usize,
    items: Vec<AgingItem>,
    next_offset: Option<usize>,
}

/// Nothing here is deducted from the total.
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
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PartyBalance {
    contact_id: Option<ContactId>,
    contact: Option<String>,
    open: Money,
}

#[derive(Clone, Copy, Debug, PartialEq)]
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

/// Unpaid documents of these kinds. sevDesk filters them, so the whole ledger is not needed.
pub(super) async fn unpaid(
    shelf: &ReportCache,
    contact: Option<ContactId>,
    kinds: &'static [(DocumentKind, Option<DocumentType>)],
) -> Result<Arc<Fetched<Vec<Document>>>> {
    let read = move |sevdesk: Reader| async move {
        if let Some(id) = contact {
            sevdesk.contact(id).await?;
        }
        let mut lists = Vec::new();
        for &(kind, r#type) in kinds {
            let sevdesk = sevdesk.clone();
            lists.push(async move {
                sevdesk.documents(kind, &DocumentQuery { contact, r#type, ..DocumentQuery::unpaid() }).await
            });
        }
        let mut gaps = Vec::new();
        let lists = futures_util::future::try_join_all(lists).await?;
        let documents = lists.into_iter().flat_map(|listing| listing.collect_gaps(&mut gaps)).collect();
        Ok(Fetched::new(documents, gaps))
    };
    shelf.part("unpaid", read).await
}

async fn run(context: Context, args: Args, side: AgingSide) -> Result<Report<Aging>> {
    use DocumentKind::{CreditNote, Invoice, Voucher};
    let kinds: &[_] = match side {
        AgingSide::Receivables => {
            &[(Invoice, None), (Voucher, Some(DocumentType::Revenue)), (CreditNote, Some(DocumentType::CreditNote))]
        }
        AgingSide::Payables => &[(Voucher, Some(DocumentType::Expense)), (CreditNote, None)],
    };
    let reading = CacheUse::Own(format!("{side:?} {:?}", args.contact_id));
    let work = |shelf: Arc<ReportCache>| async move {
        let (mut remarks, today) = (Remarks::default(), Day::today());
        let (documents, movements) = tokio::try_join!(unpaid(&shelf, args.contact_id, kinds), shelf.unassigned())?;
        let money =
            UnassignedMoney::of(movements.noting(&mut remarks).iter().map(|movement| movement.unassigned_amount));
        let unassigned = if side == AgingSide::Receivables { money.incoming } else { money.outgoing };
        let payments = if unassigned.count > 0 {
            probable_payments(&shelf, movements, &mut remarks).await?
        } else {
            HashMap::new()
        };

        let (credit_notes, claims): (Vec<_>, Vec<_>) =
            documents.noting(&mut remarks).iter().partition(|document| document.r#type == DocumentType::CreditNote);
        claims.iter().for_each(|document| remark_on(document, &mut remarks));
        let mut items: Vec<AgingItem> = claims
            .iter()
            .filter(|own| !own.open_amount().is_zero())
            .map(|own| AgingItem::of(own, today, &payments))
            .collect();
        items.sort_by_key(|item| (item.due.or(item.date), item.id));

        if items.iter().any(|item| item.probably_paid_by.is_some()) {
            remarks
                .add_general_note("An item with `probablyPaidBy` is still in the total. Book that transaction first.");
        }
        // A transaction belongs to no contact until it is assigned.
        let unassigned = args.contact_id.is_none().then_some(unassigned);
        let (largest, open_credit_notes) =
            (largest(&items), credit_notes.iter().map(|note| note.open_amount()).collect());
        let beside = match side {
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
        let page = args.paging.page(items, Vec::new());
        let aging = Aging {
            as_of: today,
            total: amounts.iter().map(|(_, open)| *open).sum(),
            overdue: amounts.iter().filter(|(bucket, _)| *bucket != Bucket::NotDue).map(|(_, open)| *open).sum(),
            currency: "EUR",
            buckets: aging::totals(&amounts),
            beside,
            count: page.total,
            items: page.items,
            next_offset: page.next_offset,
        };
        Ok((aging, remarks))
    };
    context.report(reading, work).await
}

/// All open documents are matched, since one of another contact can be the better claim to a transaction.
async fn probable_payments(
    shelf: &ReportCache,
    movements: Arc<Fetched<Vec<UnassignedTransaction>>>,
    remarks: &mut Remarks,
) -> Result<ProbablePayments> {
    let read = |sevdesk: Reader| async move {
        let mut gaps = Vec::new();
        let (candidates, owner) = tokio::try_join!(banking::candidates(&sevdesk, &mut gaps), banking::owner(&sevdesk))?;
        Ok(Fetched::new(aging::probable_payments(movements.value(), &candidates, &owner), gaps))
    };
    let payments = unless_refused(shelf.part("probable payments", read).await)?;
    if payments.as_ref().is_none_or(|payments| !payments.gaps().is_empty()) {
        remarks.add_general_note("Not all open documents could be read, so `probablyPaidBy` may be missing or wrong.");
    }
    Ok(payments.map(|payments| payments.value().clone()).unwrap_or_default())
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
            foreign: document.foreign.clone(),
            probably_paid_by: payments.get(&document.key()).copied(),
        }
    }
}

pub(super) fn remark_on(document: &Document, remarks: &mut Remarks) {
    if let Some(doubt) = document.doubt {
        remarks.add_gap(document, doubt.explanation());
    }
    if !document.billed_before.is_zero() {
        let billed = document.billed_before;
        remarks.add_note(
            document,
            &format!(
                "It is a final invoice over its whole order. The {billed} EUR that advances billed is counted there, \
                 not here."
            ),
        );
    } else if document.paid < Money::ZERO && document.sums.gross > Money::ZERO {
        remarks.add_note(document, "It has a negative payment on it, which looks like a booking with the wrong sign.");
    } else if document.due.is_none() {
        remarks.add_note(document, "It has no due date, and is aged from its own date.");
    }
}

fn largest(items: &[AgingItem]) -> Vec<PartyBalance> {
    let mut balances = BTreeMap::new();
    for item in items {
        let empty = || PartyBalance { contact_id: item.contact_id, contact: item.contact.clone(), open: Money::ZERO };
        balances.entry(item.contact_id.ok_or(&item.contact)).or_insert_with(empty).open += item.open;
    }
    let mut balances: Vec<PartyBalance> = balances.into_values().collect();
    balances.sort_by_key(|balance| Reverse(balance.open));
    balances.truncate(LARGEST_PARTIES);
    balances
}
