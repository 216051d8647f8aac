//! Which verbs each kind of document has, and what the model is told about them.

use super::book_payment::BookPayment;
use super::create_draft::CreateDraft;
use super::delete_draft::DeleteDraft;
use super::enshrine::Enshrine;
use super::finalize::Finalize;
use super::read;
use super::send_email::SendEmail;
use crate::books::DocumentKind::{self, CreditNote, Invoice, Order, Voucher};
use crate::settings::Toolset;
use crate::tier::Tier::{Commit, External, Write};
use crate::tools::tool::{About, Tool};

pub fn tools() -> Vec<Tool> {
    [invoices(), credit_notes(), orders(), vouchers()].into_iter().flatten().collect()
}

fn toolset(kind: DocumentKind) -> Toolset {
    match kind {
        Invoice => Toolset::Invoices,
        CreditNote => Toolset::CreditNotes,
        Order => Toolset::Orders,
        Voucher => Toolset::Vouchers,
    }
}

fn list(kind: DocumentKind, statuses: &'static [&'static str], types: &'static [&'static str], about: About) -> Tool {
    Tool::read(toolset(kind), about, move |context, args| read::list(kind, context, args))
        .with_choices("status", statuses)
        .with_choices("type", types)
}

fn get(kind: DocumentKind, about: About) -> Tool {
    Tool::read(toolset(kind), about, move |context, args| read::get(kind, context, args))
}

fn invoices() -> Vec<Tool> {
    let invoices = toolset(Invoice);
    vec![
        list(
            Invoice,
            &["draft", "open", "overdue", "partly_paid", "paid", "cancelled"],
            &["invoice", "partial", "advance", "final", "cancellation", "reminder", "template"],
            About {
                name: "sevdesk_invoices_list",
                title: "List invoices",
                description: "Invoices (Rechnungen), newest first. `open` includes partly paid. Reminders and templates come only by `type`.",
            },
        ),
        get(
            Invoice,
            About {
                name: "sevdesk_invoice_get",
                title: "Get an invoice",
                description: "One invoice with its positions and texts.",
            },
        ),
        Tool::write(
            invoices,
            Write,
            About {
                name: "sevdesk_invoice_create_draft",
                title: "Draft an invoice",
                description: "Create an invoice draft (Entwurf) in EUR. It has no number and binds nobody. Address, payment term and VAT default from the contact and the account.",
            },
            CreateDraft,
        ),
        Tool::write(
            invoices,
            Commit,
            About {
                name: "sevdesk_invoice_delete_draft",
                title: "Delete an invoice draft",
                description: "Delete an invoice draft for good. The user is asked first.",
            },
            DeleteDraft(Invoice),
        ),
        Tool::write(
            invoices,
            Commit,
            About {
                name: "sevdesk_invoice_finalize",
                title: "Finalize an invoice",
                description: "Give a draft its number and make it binding (fertigstellen). Nothing goes to the customer. The user is asked first.",
            },
            Finalize(Invoice),
        ),
        Tool::write(
            invoices,
            Commit,
            About {
                name: "sevdesk_invoice_book_payment",
                title: "Book an invoice payment",
                description: "Record a full or partial payment (Zahlung) of an open invoice. No money moves. The user is asked first.",
            },
            BookPayment(Invoice),
        ),
        Tool::write(
            invoices,
            Commit,
            About {
                name: "sevdesk_invoice_enshrine",
                title: "Enshrine an invoice",
                description: "Lock a finished invoice for good (festschreiben). The user is asked first.",
            },
            Enshrine(Invoice),
        ),
        Tool::write(
            invoices,
            External,
            About {
                name: "sevdesk_invoice_send_email",
                title: "E-mail an invoice",
                description: "Send an invoice as a PDF by e-mail. This finalizes a draft. The user is asked first.",
            },
            SendEmail(Invoice),
        ),
    ]
}

fn credit_notes() -> Vec<Tool> {
    vec![
        list(
            CreditNote,
            &["draft", "open", "partly_paid", "paid"],
            &["credit_note", "commission"],
            About {
                name: "sevdesk_credit_notes_list",
                title: "List credit notes",
                description: "Credit notes (Gutschriften), newest first. `open` includes partly paid.",
            },
        ),
        get(
            CreditNote,
            About {
                name: "sevdesk_credit_note_get",
                title: "Get a credit note",
                description: "One credit note with its positions and texts.",
            },
        ),
    ]
}

fn orders() -> Vec<Tool> {
    vec![
        list(
            Order,
            &["draft", "sent", "rejected", "accepted", "partly_invoiced", "invoiced"],
            &["offer", "confirmation", "delivery_note"],
            About {
                name: "sevdesk_orders_list",
                title: "List offers and orders",
                description: "Offers (Angebote), order confirmations and delivery notes, newest first.",
            },
        ),
        get(
            Order,
            About {
                name: "sevdesk_order_get",
                title: "Get an offer or order",
                description: "One offer, confirmation or delivery note with its positions.",
            },
        ),
    ]
}

fn vouchers() -> Vec<Tool> {
    vec![
        list(
            Voucher,
            &["draft", "open", "overdue", "partly_paid", "paid"],
            &["expense", "revenue", "template"],
            About {
                name: "sevdesk_vouchers_list",
                title: "List vouchers",
                description: "Bills and receipts (Belege), newest first. `open` includes partly paid. Templates come only by `type`.",
            },
        ),
        get(
            Voucher,
            About {
                name: "sevdesk_voucher_get",
                title: "Get a voucher",
                description: "One voucher with its positions and booking accounts.",
            },
        ),
    ]
}
