//! Works out an offset: its invoice, amount and account, and its footprint for the guard.

use super::plan::OffsetPlan;
use super::{Args, preview, refusal};
use crate::books::paying::{BookingRole, SettlementKind, offset};
use crate::books::{BankAccount, BankAccountId, Day, Document, DocumentKind, DocumentType, Status};
use crate::digest::digest;
use crate::error::Result;
use crate::guard::{Footprint, PreparedChange, Unhashed};
use crate::language::Language;
use crate::sevdesk::{PaymentBooking, Reader};
use crate::tools::toolsets::documents::book_payment::payment::PlannedPayment;
use crate::tools::toolsets::documents::{other_tools, related};

pub async fn offset(sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<OffsetPlan>> {
    let note = sevdesk.document(DocumentKind::CreditNote, args.id).await?;
    let invoice = related::credited_invoice(sevdesk, &note).await?.filter(|_| note.r#type == DocumentType::CreditNote);
    let invoice = invoice.ok_or_else(|| refusal::without_invoice(&note))?;
    let today = Day::today();
    let day = args.date.unwrap_or(today);
    let amount =
        offset::amount(&note, &invoice, day, today).map_err(|problem| refusal::of(&note, &invoice, problem))?;
    let account = choose_account(sevdesk, args.check_account_id).await?;
    let may_be_half_done = may_be_half_done(sevdesk, &note, &invoice).await?;

    // This type is known to settle a document that it covers, and to leave any other partly paid.
    let settlement = SettlementKind::Partial;
    let booking = PaymentBooking { amount, day, account: account.id, transaction: None, settlement };
    let [on_note, on_invoice] = [note, invoice].map(|document| PlannedPayment {
        document,
        booking: booking.clone(),
        role: BookingRole::Paid,
        preparation: None,
        file: None,
        request: 0,
    });
    let plan = OffsetPlan { on_note, on_invoice, confirmed: Unhashed::default() };
    let preview = preview::of(language, &plan, &account, may_be_half_done);
    let likely_duplicate = may_be_half_done.then(|| refusal::about_first_half(&plan));
    Ok(PreparedChange { preview, footprint: Footprint { likely_duplicate, ..footprint(&plan) }, plan })
}

async fn choose_account(sevdesk: &Reader, asked: Option<BankAccountId>) -> Result<BankAccount> {
    let mut usable = sevdesk.bank_accounts().await?.retain(offset::is_usable_account).require_complete()?;
    match usable.iter().position(|account| asked.map_or(usable.len() == 1, |id| account.id == id)) {
        Some(index) => Ok(usable.swap_remove(index)),
        None => Err(refusal::about_account(&usable)),
    }
}

async fn may_be_half_done(sevdesk: &Reader, note: &Document, invoice: &Document) -> Result<bool> {
    if note.status != Status::PartlyPaid {
        return Ok(false);
    }
    let log = sevdesk.payments(None).await?.require_complete()?;
    for id in offset::possible_first_halves(note, invoice, &log).iter().filter_map(|half| half.transaction_id) {
        let account = sevdesk.transaction(id).await?.check_account_id;
        if offset::is_usable_account(&sevdesk.bank_account(account).await?) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn footprint(plan: &OffsetPlan) -> Footprint {
    let (documents, booking) = (plan.payments().map(|payment| &payment.document), &plan.on_note.booking);
    let records = documents.map(Document::reference).to_vec();
    let unpaid = documents.into_iter().filter(|document| document.status == Status::Open);
    Footprint {
        effect_hash: Some(digest(&(&records, booking))),
        pays: records.clone(),
        unpaid: unpaid.map(Document::reference).collect(),
        records,
        amount: Some(booking.amount),
        days: vec![booking.day],
        does_work_of: vec![other_tools::PAY_INVOICE, other_tools::REFUND_CREDIT_NOTE],
        to_finish: Some(format!(
            "Look at its records. If only the credit note shows the booking, {}.",
            plan.call_that_finishes()
        )),
        ..Footprint::default()
    }
}
