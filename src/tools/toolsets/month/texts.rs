//! Words the questions of a plan, and the tasks that are left for sevDesk's own app.

use crate::books::month::{Doubt, Task};
use crate::tools::toolsets::banking::reconcile_texts::next_step;

pub fn question(doubt: Doubt) -> String {
    let text = match doubt {
        Doubt::Kind(category) => next_step(category),
        Doubt::Match => "Does it pay these documents?",
        Doubt::PayeeHadVat => {
            "Where is the receipt? This payee's vouchers had input VAT or reverse charge, which a self-made one would \
             lose. Under a contract, draft the voucher without a file."
        }
        Doubt::FileMayFit => {
            "Is its receipt among `files`? Read them, and book it with sevdesk_transaction_book_to_account."
        }
        Doubt::AsBefore => "No receipt was found. Book it as before, with a self-made one?",
        Doubt::MayBeEntered(id) => {
            return format!(
                "Is this voucher {id}, which has the same supplier and amount? Then book or correct that one, and make \
                 no second."
            );
        }
        Doubt::UnpaidVoucher(id) => {
            return format!("Voucher {id} is unpaid, and has its payee or its amount. Is this for something else?");
        }
        Doubt::TransferOrPrivate => {
            "Did it go to a business account, or to the owner's own? The first is a Geldbewegung in sevDesk, under \
             Bank; for the second, use sevdesk_transaction_mark_private."
        }
        Doubt::PayoutStatement => {
            "Is `files` this payout's statement? Draft its fee with sevdesk_voucher_create_draft, on Nebenkosten des \
             Geldverkehrs and with its VAT or reverse charge. The next plan then nets it against the invoices."
        }
        Doubt::ReturnOfDirectBooking => {
            "This returns a debit that was booked straight on an account. Book it on that account too, with \
             sevdesk_transaction_book_to_account, which takes the cost back."
        }
        Doubt::PartlyBooked => "A part of it is booked. What is the rest for?",
        Doubt::Interest => "How much of this instalment is interest, by the loan's plan? Only that is a cost.",
        Doubt::OtherHalfIsBooked => {
            "This is one half of a returned debit, and the other is booked otherwise. Reset that one if it is wrong."
        }
        Doubt::BillMayFit => "Does it pay the e-invoice in `files`?",
        Doubt::BillHasWarnings => "The e-invoice gives cause for warnings. Enter it all the same?",
        Doubt::BillAccount => "Which account is this e-invoice for? The supplier's earlier vouchers do not settle it.",
        Doubt::BillMayBeAsset => {
            "The e-invoice is above 800 EUR net. Is it a running cost? One thing that lasts is entered in sevDesk."
        }
        Doubt::BillIsMeal => "What was the occasion of this meal, and who were the guests? Put both in the `name`.",
        Doubt::BooksHaveGaps => "Some records could not be read, so its voucher may exist. Is there none?",
    };
    text.to_owned()
}

pub fn task(task: Task) -> String {
    let text = match task {
        Task::Kind(category) => next_step(category),
        Task::TransferFromService => {
            "The service has its own account, so this is a transfer. Under Bank, open the transaction, choose \
             Geldbewegung and pick that account."
        }
        Task::LoanPrincipal => {
            "The API has no loan accounts. Under Bank, open the transaction and book what is not interest on the loan \
             (0630 in SKR03, 3150 in SKR04). sevDesk's help article 10570020 covers loans."
        }
        Task::Asset => {
            "This is an asset above 800 EUR net, which the API cannot depreciate. Under Ausgaben, upload the file as a \
             voucher, pick an asset account and give the useful life; then assign its payment under Bank."
        }
        Task::Account(number) => {
            return format!(
                "The API cannot book this on account {number}. Under Bank, open the transaction, create a voucher from \
                 it and pick that account. Later ones can then follow it."
            );
        }
        Task::Offset => {
            "It is short by this party's open credit note. If that credits this invoice, sevdesk_credit_note_offset \
             settles it, and the next plan books the payment. Otherwise, under Bank, open the transaction and assign \
             the credit note first and then the invoice, each as Teil einer Sammelbuchung."
        }
        Task::UnusableBankAccount => "Its account is archived or has no statements. Open the transaction under Bank.",
        Task::ReturnLessFee => {
            "This debit came back less a fee. Under Bank, book both transactions on Durchlaufende Posten, and the \
             difference on Nebenkosten des Geldverkehrs."
        }
    };
    text.to_owned()
}

pub const REFUSED_BOOKING: &str = "sevDesk refused to book this through its API. Under Bank, open the transaction and \
                                   assign any fee voucher first and then each document, as Teil einer Sammelbuchung.";

pub const REFUSED_FILE: &str = "sevDesk refused an XML file through its API. Under Ausgaben, upload it as a voucher; \
                                the next plan then books its payment.";

pub fn restricted(rule: &str) -> String {
    format!("The restriction `{rule}` keeps this connector from doing it, so it is done in sevDesk, under Bank.")
}
