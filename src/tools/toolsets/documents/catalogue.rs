//! Which verbs each kind of document has, and what the model is told about them.

use super::book_payment::BookPayment;
use super::cancel::Cancel;
use super::delete_draft::DeleteDraft;
use super::derived::{CreateDerivedDraft, CreditInvoice, FollowUp, InvoiceOrder, Remind};
use super::drafts::{CreateDraft, UpdateDraft};
use super::enshrine::Enshrine;
use super::finalize::Finalize;
use super::read;
use super::reset::Reset;
use super::send_email::SendEmail;
use super::set_status::SetStatus;
use crate::books::DocumentKind::{self, CreditNote, Invoice, Order, Voucher};
use crate::settings::Toolset;
use crate::tier::Tier::{Commit, External, Write};
use crate::tools::framework::tool::{About, Tool};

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

const fn about(name: &'static str, title: &'static str, description: &'static str) -> About {
    About { name, title, description }
}

fn invoices() -> Vec<Tool> {
    const NOT_ON_INVOICES: &[&str] = &["type", "invoiceId", "paymentTerms", "deliveryTerms"];
    let set = toolset(Invoice);
    vec![
        list(
            Invoice,
            &["draft", "open", "overdue", "partly_paid", "paid", "cancelled"],
            &["invoice", "partial", "advance", "final", "cancellation", "reminder", "template"],
            about(
                "sevdesk_invoices_list",
                "List invoices",
                "Invoices (Rechnungen), newest first. `open` includes partly paid. Reminders and templates come only \
                 by `type`.",
            ),
        ),
        get(Invoice, about("sevdesk_invoice_get", "Get an invoice", "One invoice with its positions and texts.")),
        Tool::write(
            set,
            Write,
            about(
                "sevdesk_invoice_create_draft",
                "Draft an invoice",
                "Create an invoice draft (Entwurf) in EUR, by default with net prices. It has no number and binds \
                 nobody. Address, payment term and VAT default from the contact and the account.",
            ),
            CreateDraft(Invoice),
        )
        .without(NOT_ON_INVOICES),
        Tool::write(
            set,
            Write,
            about(
                "sevdesk_invoice_update_draft",
                "Change an invoice draft",
                "Change only the named parts of an invoice or reminder draft. This may use up an invoice number.",
            ),
            UpdateDraft(Invoice),
        )
        .without(NOT_ON_INVOICES),
        Tool::write(
            set,
            Write,
            about(
                "sevdesk_invoice_create_from_order",
                "Invoice an order",
                "Draft a full, advance (Abschlag), partial or final invoice from a finalized offer or order.",
            ),
            CreateDerivedDraft(InvoiceOrder),
        ),
        Tool::write(
            set,
            Write,
            about(
                "sevdesk_invoice_create_reminder",
                "Draft a reminder",
                "Draft a reminder (Mahnung) for what is open on an overdue invoice. Send it by its own id with \
                 sevdesk_invoice_send_email.",
            ),
            CreateDerivedDraft(Remind),
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_invoice_delete_draft",
                "Delete an invoice draft",
                "Delete an invoice draft for good. The user is asked first.",
            ),
            DeleteDraft(Invoice),
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_invoice_finalize",
                "Finalize an invoice",
                "Give a draft its number and make it binding (fertigstellen). Nothing goes to the customer. The user \
                 is asked first.",
            ),
            Finalize(Invoice),
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_invoice_book_payment",
                "Book an invoice payment",
                "Record a full or partial payment (Zahlung) of an open invoice. No money moves. The user is asked \
                 first.",
            ),
            BookPayment(Invoice),
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_invoice_cancel",
                "Cancel an invoice",
                "Undo an open, unpaid invoice by a cancellation invoice (Storno). Edit a draft, and credit a paid one, \
                 instead. The user is asked first.",
            ),
            Cancel,
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_invoice_enshrine",
                "Enshrine an invoice",
                "Lock a finished invoice for good (festschreiben). The user is asked first.",
            ),
            Enshrine(Invoice),
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_invoice_reset",
                "Reset an invoice",
                "Take back all payments (to open), or turn an open invoice back into a draft. The user is asked \
                 first.",
            ),
            Reset(Invoice),
        ),
        Tool::write(
            set,
            External,
            about(
                "sevdesk_invoice_send_email",
                "E-mail an invoice",
                "Send an invoice or reminder by e-mail. This finalizes a draft. The user is asked first.",
            ),
            SendEmail(Invoice),
        ),
    ]
}

fn credit_notes() -> Vec<Tool> {
    const NOT_ON_CREDIT_NOTES: &[&str] =
        &["timeToPay", "skontoPercent", "skontoDays", "paymentTerms", "deliveryTerms", "leitwegId"];
    const TYPES: &[&str] = &["credit_note", "commission"];
    let set = toolset(CreditNote);
    vec![
        list(
            CreditNote,
            &["draft", "open", "partly_paid", "paid"],
            TYPES,
            about(
                "sevdesk_credit_notes_list",
                "List credit notes",
                "Credit notes (Gutschriften), newest first. `open` includes partly paid.",
            ),
        ),
        get(
            CreditNote,
            about("sevdesk_credit_note_get", "Get a credit note", "One credit note with its positions and texts."),
        ),
        Tool::write(
            set,
            Write,
            about(
                "sevdesk_credit_note_create_draft",
                "Draft a credit note",
                "Draft a credit note over part of an invoice, or for a commission that you pay. Amounts are positive, \
                 and net or gross as on the invoice.",
            ),
            CreateDraft(CreditNote),
        )
        .without(NOT_ON_CREDIT_NOTES)
        .with_choices("type", TYPES),
        Tool::write(
            set,
            Write,
            about(
                "sevdesk_credit_note_update_draft",
                "Change a credit note draft",
                "Change only the named parts of a credit note draft.",
            ),
            UpdateDraft(CreditNote),
        )
        .without(NOT_ON_CREDIT_NOTES),
        Tool::write(
            set,
            Write,
            about(
                "sevdesk_credit_note_create_from_invoice",
                "Credit an invoice",
                "Draft a credit note over a whole invoice: the way to correct a paid one.",
            ),
            CreateDerivedDraft(CreditInvoice),
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_credit_note_delete_draft",
                "Delete a credit note draft",
                "Delete a credit note draft for good. The user is asked first.",
            ),
            DeleteDraft(CreditNote),
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_credit_note_finalize",
                "Finalize a credit note",
                "Make a credit note draft binding. Nothing goes to the customer. The user is asked first.",
            ),
            Finalize(CreditNote),
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_credit_note_book_payment",
                "Book a refund",
                "Record that a credit note was paid out. No money moves. The user is asked first.",
            ),
            BookPayment(CreditNote),
        )
        .without(&["difference"]),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_credit_note_enshrine",
                "Enshrine a credit note",
                "Lock a finished credit note for good. The user is asked first.",
            ),
            Enshrine(CreditNote),
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_credit_note_reset",
                "Reset a credit note",
                "Take back all payments (to open), or turn an open credit note back into a draft. The user is asked \
                 first.",
            ),
            Reset(CreditNote),
        ),
        Tool::write(
            set,
            External,
            about(
                "sevdesk_credit_note_send_email",
                "E-mail a credit note",
                "Send a credit note by e-mail. This finalizes a draft. The user is asked first.",
            ),
            SendEmail(CreditNote),
        )
        .without(&["xml"]),
    ]
}

fn orders() -> Vec<Tool> {
    const NOT_ON_ORDERS: &[&str] = &[
        "invoiceId",
        "deliveryDate",
        "deliveryDateUntil",
        "timeToPay",
        "skontoPercent",
        "skontoDays",
        "eInvoice",
        "leitwegId",
    ];
    const TYPES: &[&str] = &["offer", "confirmation", "delivery_note"];
    let set = toolset(Order);
    vec![
        list(
            Order,
            &["draft", "sent", "rejected", "accepted", "partly_invoiced", "invoiced"],
            TYPES,
            about(
                "sevdesk_orders_list",
                "List offers and orders",
                "Offers (Angebote), order confirmations and delivery notes, newest first.",
            ),
        ),
        get(
            Order,
            about(
                "sevdesk_order_get",
                "Get an offer or order",
                "One offer, confirmation or delivery note with its positions.",
            ),
        ),
        Tool::write(
            set,
            Write,
            about(
                "sevdesk_order_create_draft",
                "Draft an offer or order",
                "Draft an offer (the default), order confirmation or delivery note in EUR, by default with net prices.",
            ),
            CreateDraft(Order),
        )
        .without(NOT_ON_ORDERS)
        .with_choices("type", TYPES),
        Tool::write(
            set,
            Write,
            about(
                "sevdesk_order_update_draft",
                "Change an order draft",
                "Change only the named parts of an offer or order draft.",
            ),
            UpdateDraft(Order),
        )
        .without(NOT_ON_ORDERS),
        Tool::write(
            set,
            Write,
            about(
                "sevdesk_order_create_follow_up",
                "Confirm or deliver an order",
                "Draft an order confirmation (Auftragsbestätigung) or delivery note (Lieferschein) from a finalized \
                 offer or confirmation.",
            ),
            CreateDerivedDraft(FollowUp),
        ),
        Tool::write(
            set,
            Write,
            about(
                "sevdesk_order_set_status",
                "Note the answer to an offer",
                "Mark a finalized offer or order as accepted, rejected, or unanswered again.",
            ),
            SetStatus,
        )
        .with_choices("status", &["sent", "accepted", "rejected"]),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_order_delete_draft",
                "Delete an order draft",
                "Delete an offer or order draft for good. The user is asked first.",
            ),
            DeleteDraft(Order),
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_order_finalize",
                "Finalize an offer or order",
                "Mark an offer or order draft as sent. Nothing goes to the customer. The user is asked first.",
            ),
            Finalize(Order),
        ),
        Tool::write(
            set,
            External,
            about(
                "sevdesk_order_send_email",
                "E-mail an offer or order",
                "Send an offer or order by e-mail. This finalizes a draft. The user is asked first.",
            ),
            SendEmail(Order),
        )
        .without(&["xml"]),
    ]
}

fn vouchers() -> Vec<Tool> {
    let set = toolset(Voucher);
    vec![
        list(
            Voucher,
            &["draft", "open", "overdue", "partly_paid", "paid"],
            &["expense", "revenue", "template"],
            About {
                name: "sevdesk_vouchers_list",
                title: "List vouchers",
                description: "Bills and receipts (Belege), newest first. `open` includes partly paid. Templates come \
                              only by `type`.",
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
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_voucher_delete_draft",
                "Delete a voucher draft",
                "Delete a voucher draft for good. The user is asked first.",
            ),
            DeleteDraft(Voucher),
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_voucher_book_payment",
                "Book a voucher payment",
                "Record a payment on a voucher. This finalizes a draft. No money moves. The user is asked first.",
            ),
            BookPayment(Voucher),
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_voucher_enshrine",
                "Enshrine a voucher",
                "Lock a finished voucher for good. The user is asked first.",
            ),
            Enshrine(Voucher),
        ),
        Tool::write(
            set,
            Commit,
            about(
                "sevdesk_voucher_reset",
                "Reset a voucher",
                "Take back all payments (to open), or make an open voucher a draft. The user is asked first.",
            ),
            Reset(Voucher),
        ),
    ]
}
