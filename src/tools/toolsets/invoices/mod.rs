//! The toolset `invoices`. The tools that other kinds of document have too are implemented in `documents`.

mod cancel;
mod create_from_invoice;
mod create_from_order;
mod create_reminder;
mod einvoice_preflight;
mod recurring;
mod send_reminder;

use super::documents::book_payment::BookPayment;
use super::documents::delete_draft::DeleteDraft;
use super::documents::derived_draft::CreateDerivedDraft;
use super::documents::drafts::create::CreateDraft;
use super::documents::drafts::update::UpdateDraft;
use super::documents::enshrine::Enshrine;
use super::documents::finalize::Finalize;
use super::documents::reset::Reset;
use super::documents::send_email::SendEmail;
use super::documents::{get, list};
use crate::books::DocumentKind::Invoice;
use crate::settings::Toolset::Invoices;
use crate::tier::Tier::{Commit, External, Write};
use crate::tools::framework::tool::{About, Tool};
use recurring::NOT_ON_RECURRING_INVOICES;

pub(super) fn tools() -> Vec<Tool> {
    const NOT_ON_INVOICES: &[&str] = &["type", "invoiceId", "paymentTerms", "deliveryTerms"];
    // Every argument is paid for in each conversation, so a copy takes only those that change from month to month.
    const KEPT_BY_A_COPY: &[&str] = &[
        "contactId",
        "positions",
        "clear",
        "prices",
        "timeToPay",
        "skontoPercent",
        "skontoDays",
        "discountPercent",
        "discountAmount",
        "deliveryCountry",
        "currency",
        "language",
        "paymentTerms",
        "deliveryTerms",
        "costCentre",
        "leitwegId",
    ];
    vec![
        list::tool(
            Invoices,
            Invoice,
            &["draft", "open", "overdue", "partly_paid", "paid", "cancelled"],
            &["invoice", "partial", "advance", "final", "cancellation", "reminder", "template"],
            About {
                name: "sevdesk_invoices_list",
                title: "List invoices",
                description: "Invoices (Rechnungen), newest first. `open` includes partly paid. Reminders and \
                              recurring invoices (template) come only by `type`.",
            },
        ),
        get::tool(
            Invoices,
            Invoice,
            About {
                name: "sevdesk_invoice_get",
                title: "Get an invoice",
                description: "One invoice with its positions and texts.",
            },
        ),
        Tool::write(
            Invoices,
            Write,
            About {
                name: "sevdesk_invoice_create_draft",
                title: "Draft an invoice",
                description: "Create an invoice draft (Entwurf), by default in EUR with net prices. It has no number \
                              and binds nobody. Address and payment term come from the contact. Prefer `taxRule`: \
                              \"auto\", which goes by the customer's country, VAT id and earlier invoices.",
            },
            CreateDraft { kind: Invoice },
        )
        .without(NOT_ON_INVOICES),
        Tool::write(
            Invoices,
            Write,
            About {
                name: "sevdesk_invoice_update_draft",
                title: "Change an invoice draft",
                description: "Change only the named parts of an invoice or reminder draft. This may use up an invoice \
                              number.",
            },
            UpdateDraft { kind: Invoice },
        )
        .without(NOT_ON_INVOICES),
        Tool::write(
            Invoices,
            Write,
            About {
                name: "sevdesk_invoice_create_from_invoice",
                title: "Copy an invoice",
                description: "Draft an invoice like an earlier one, dated today, for the next service period. Name \
                              only what differs.",
            },
            create_from_invoice::CopyInvoice,
        )
        .without(KEPT_BY_A_COPY),
        Tool::write(
            Invoices,
            Write,
            About {
                name: "sevdesk_invoice_create_from_order",
                title: "Invoice an order",
                description: "Draft a full, advance (Abschlag), partial or final invoice from a finalized offer or \
                              order.",
            },
            CreateDerivedDraft(create_from_order::InvoiceFromOrder),
        ),
        Tool::write(
            Invoices,
            Write,
            About {
                name: "sevdesk_invoice_create_reminder",
                title: "Draft a reminder",
                description: "Only draft a reminder (Mahnung) for an overdue invoice, to print it or look at it first.",
            },
            CreateDerivedDraft(create_reminder::Reminder),
        ),
        Tool::write(
            Invoices,
            Commit,
            About {
                name: "sevdesk_invoice_delete_draft",
                title: "Delete an invoice draft",
                description: "Delete an invoice draft for good. Asks first.",
            },
            DeleteDraft { kind: Invoice },
        ),
        Tool::write(
            Invoices,
            Commit,
            About {
                name: "sevdesk_invoice_finalize",
                title: "Finalize an invoice",
                description: "Give a draft its number and make it binding (fertigstellen). Nothing goes to the \
                              customer. Asks first.",
            },
            Finalize { kind: Invoice },
        ),
        Tool::write(
            Invoices,
            Commit,
            About {
                name: "sevdesk_invoice_book_payment",
                title: "Book an invoice payment",
                description: "Record a full or partial payment (Zahlung) of an open invoice. No money moves. \
                              Asks first.",
            },
            BookPayment { kind: Invoice },
        ),
        Tool::write(
            Invoices,
            Commit,
            About {
                name: "sevdesk_invoice_cancel",
                title: "Cancel an invoice",
                description: "Undo an open, unpaid invoice by a cancellation invoice (Storno). Edit a draft, and \
                              credit a paid one, instead. Asks first.",
            },
            cancel::CancelInvoice,
        ),
        Tool::write(
            Invoices,
            Commit,
            About {
                name: "sevdesk_invoice_enshrine",
                title: "Enshrine an invoice",
                description: "Lock a finished invoice for good (festschreiben). Asks first.",
            },
            Enshrine { kind: Invoice },
        ),
        Tool::write(
            Invoices,
            Commit,
            About {
                name: "sevdesk_invoice_reset",
                title: "Reset an invoice",
                description: "Take back all payments (to open), or turn an open invoice back into a draft. Asks first.",
            },
            Reset { kind: Invoice },
        ),
        Tool::write(
            Invoices,
            External,
            About {
                name: "sevdesk_invoice_send_email",
                title: "E-mail an invoice",
                description: "Send an invoice or reminder by e-mail. This finalizes a draft. Asks first.",
            },
            SendEmail { kind: Invoice },
        ),
        Tool::write(
            Invoices,
            External,
            About {
                name: "sevdesk_invoice_send_reminder",
                title: "Remind a customer",
                description: "Draft and e-mail the next reminder (Mahnung) for an overdue invoice. Address and text \
                              have defaults. Remind several in one batch. Asks first.",
            },
            send_reminder::SendReminder,
        ),
        Tool::write(
            Invoices,
            Commit,
            About {
                name: "sevdesk_recurring_invoice_create",
                title: "Set up a recurring invoice",
                description: "Have sevDesk draft an invoice at every interval (wiederkehrende Rechnung). It sends \
                              nothing. Asks first.",
            },
            recurring::create::CreateRecurringInvoice,
        )
        .without(NOT_ON_RECURRING_INVOICES),
        Tool::write(
            Invoices,
            Commit,
            About {
                name: "sevdesk_recurring_invoice_update",
                title: "Change a recurring invoice",
                description: "Change, pause, resume or end a recurring invoice. Missed periods are not billed. \
                              Asks first.",
            },
            recurring::update::UpdateRecurringInvoice,
        )
        .without(NOT_ON_RECURRING_INVOICES),
        Tool::read(
            Invoices,
            About {
                name: "sevdesk_invoice_einvoice_preflight",
                title: "Check for e-invoicing",
                description: "What an invoice lacks to be an XRechnung (E-Rechnung), and how to fix it.",
            },
            einvoice_preflight::run,
        ),
    ]
}
