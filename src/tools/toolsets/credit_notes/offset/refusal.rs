//! Why a credit note cannot be offset, worded for the model.

use super::plan::OffsetPlan;
use crate::books::paying::UnpayableReason;
use crate::books::paying::offset::OffsetProblem;
use crate::books::{BankAccount, Document, DocumentKind};
use crate::error::Error;
use crate::tools::toolsets::documents::book_payment::refusal::unpayable;
use crate::tools::toolsets::documents::{naming, refusals};

const HOW_TO_REFUND: &str = "Once it is paid out, book that with sevdesk_credit_note_book_payment.";

pub fn without_invoice(note: &Document) -> Error {
    let name = naming::for_model(note);
    Error::validation(format!(
        "The {name} credits no invoice, so there is nothing to offset it against. {HOW_TO_REFUND}"
    ))
}

pub fn of(note: &Document, invoice: &Document, problem: OffsetProblem) -> Error {
    match problem {
        OffsetProblem::Unpayable(DocumentKind::Invoice, UnpayableReason::NothingOpen) => refusals::wrong_status(
            invoice,
            &format!("Nothing is open on it, so the credit note is owed to the customer. {HOW_TO_REFUND}"),
        ),
        OffsetProblem::Unpayable(DocumentKind::Invoice, reason) => unpayable(invoice, reason),
        OffsetProblem::Unpayable(_, reason) => unpayable(note, reason),
        OffsetProblem::ForeignCurrency => {
            let amount = note.payable_amount().min(invoice.payable_amount());
            let [note, invoice] = [note, invoice].map(naming::for_model);
            Error::validation(format!(
                "Documents in a foreign currency are not offset from here, as it is not known which currency sevDesk \
                 would settle. Tell the user the steps in sevDesk: open the {note} and enter a payment of {amount} EUR \
                 on a clearing account (Verrechnungskonto). Then enter the same euros on the {invoice}, with the same \
                 day and account. The account's balance must be the same as before."
            ))
        }
        OffsetProblem::InTheFuture => Error::validation("`date` is in the future."),
        OffsetProblem::BeforeDocuments { earliest } => Error::validation(format!(
            "An offset cannot be dated before its credit note or its invoice. The earliest `date` is {earliest}."
        )),
    }
}

pub fn about_account(usable: &[BankAccount]) -> Error {
    let ids: Vec<String> = usable.iter().map(|account| account.id.to_string()).collect();
    Error::validation(if ids.is_empty() {
        "An offset is booked on an offline account in euros, and there is none. Tell the user to add a clearing \
         account (Verrechnungskonto) in sevDesk, under Bank. Then call this again."
            .to_owned()
    } else {
        format!(
            "`checkAccountId` must be one of the active offline accounts in euros: {}. sevdesk_bank_accounts_list has \
             their names.",
            ids.join(", ")
        )
    })
}

pub fn about_first_half(plan: &OffsetPlan) -> String {
    format!(
        "The credit note has a booking of {} EUR on an offline account, which is just what is open on its invoice. If \
         that was an offset that stopped half-way, book only the invoice with sevdesk_invoice_book_payment, on that \
         day and account.",
        plan.on_note.booking.amount
    )
}
