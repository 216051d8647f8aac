//! The toolset `credit-notes`. The tools that other kinds of document have too are implemented in `documents`.

mod create_from_invoice;
mod offset;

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
use crate::books::DocumentKind::CreditNote;
use crate::settings::Toolset::CreditNotes;
use crate::tier::Tier::{Commit, External, Write};
use crate::tools::framework::tool::{About, Tool};

pub(super) fn tools() -> Vec<Tool> {
    const NOT_ON_CREDIT_NOTES: &[&str] =
        &["timeToPay", "skontoPercent", "skontoDays", "paymentTerms", "deliveryTerms", "leitwegId", "deliveryCountry"];
    const TYPES: &[&str] = &["credit_note", "commission"];
    vec![
        list::tool(
            CreditNotes,
            CreditNote,
            &["draft", "open", "partly_paid", "paid"],
            TYPES,
            About {
                name: "sevdesk_credit_notes_list",
                title: "List credit notes",
                description: "Credit notes (Gutschriften), newest first. `open` includes partly paid.",
            },
        ),
        get::tool(
            CreditNotes,
            CreditNote,
            About {
                name: "sevdesk_credit_note_get",
                title: "Get a credit note",
                description: "One credit note with its positions and texts.",
            },
        ),
        Tool::write(
            CreditNotes,
            Write,
            About {
                name: "sevdesk_credit_note_create_draft",
                title: "Draft a credit note",
                description: "Draft a credit note over part of an invoice, or for a commission that you pay. Amounts \
                              are positive, and net or gross as on the invoice.",
            },
            CreateDraft { kind: CreditNote },
        )
        .without(NOT_ON_CREDIT_NOTES)
        .with_choices("type", TYPES),
        Tool::write(
            CreditNotes,
            Write,
            About {
                name: "sevdesk_credit_note_update_draft",
                title: "Change a credit note draft",
                description: "Change only the named parts of a credit note draft.",
            },
            UpdateDraft { kind: CreditNote },
        )
        .without(NOT_ON_CREDIT_NOTES),
        Tool::write(
            CreditNotes,
            Write,
            About {
                name: "sevdesk_credit_note_create_from_invoice",
                title: "Credit an invoice",
                description: "Draft a credit note over a whole invoice: the way to correct a paid one.",
            },
            CreateDerivedDraft(create_from_invoice::CreditNoteFromInvoice),
        ),
        Tool::write(
            CreditNotes,
            Commit,
            About {
                name: "sevdesk_credit_note_delete_draft",
                title: "Delete a credit note draft",
                description: "Delete a credit note draft for good. Asks first.",
            },
            DeleteDraft { kind: CreditNote },
        ),
        Tool::write(
            CreditNotes,
            Commit,
            About {
                name: "sevdesk_credit_note_finalize",
                title: "Finalize a credit note",
                description: "Make a credit note draft binding. Nothing goes to the customer. Asks first.",
            },
            Finalize { kind: CreditNote },
        ),
        Tool::write(
            CreditNotes,
            Commit,
            About {
                name: "sevdesk_credit_note_book_payment",
                title: "Book a refund",
                description: "Record that a credit note was paid out. No money moves. Asks first.",
            },
            BookPayment { kind: CreditNote },
        )
        .with_choices("difference", &["exchange_rate"]),
        Tool::write(
            CreditNotes,
            Commit,
            About {
                name: "sevdesk_credit_note_offset",
                title: "Offset a credit note",
                description: "Offset a finished credit note against its unpaid invoice. Asks first.",
            },
            offset::Offset,
        ),
        Tool::write(
            CreditNotes,
            Commit,
            About {
                name: "sevdesk_credit_note_enshrine",
                title: "Enshrine a credit note",
                description: "Lock a finished credit note for good. Asks first.",
            },
            Enshrine { kind: CreditNote },
        ),
        Tool::write(
            CreditNotes,
            Commit,
            About {
                name: "sevdesk_credit_note_reset",
                title: "Reset a credit note",
                description: "Take back all payments (to open), or turn an open credit note back into a draft. \
                              Asks first.",
            },
            Reset { kind: CreditNote },
        ),
        Tool::write(
            CreditNotes,
            External,
            About {
                name: "sevdesk_credit_note_send_email",
                title: "E-mail a credit note",
                description: "Send a credit note by e-mail. This finalizes a draft. Asks first.",
            },
            SendEmail { kind: CreditNote },
        )
        .without(&["xml"]),
    ]
}
