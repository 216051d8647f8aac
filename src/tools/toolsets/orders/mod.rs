//! The toolset `orders`, for offers, order confirmations and delivery notes. The tools that other kinds of document
//! have too are implemented in `documents`.

mod create_follow_up;
mod set_status;

use super::documents::delete_draft::DeleteDraft;
use super::documents::derived_draft::CreateDerivedDraft;
use super::documents::drafts::create::CreateDraft;
use super::documents::drafts::update::UpdateDraft;
use super::documents::finalize::Finalize;
use super::documents::send_email::SendEmail;
use super::documents::{get, list};
use crate::books::DocumentKind::Order;
use crate::settings::Toolset::Orders;
use crate::tier::Tier::{Commit, External, Write};
use crate::tools::framework::tool::{About, Tool};

pub(super) fn tools() -> Vec<Tool> {
    const NOT_ON_ORDERS: &[&str] = &[
        "invoiceId",
        "deliveryDate",
        "deliveryDateUntil",
        "timeToPay",
        "skontoPercent",
        "skontoDays",
        "eInvoice",
        "leitwegId",
        "costCentre",
    ];
    const TYPES: &[&str] = &["offer", "confirmation", "delivery_note"];
    vec![
        list::tool(
            Orders,
            Order,
            &["draft", "sent", "rejected", "accepted", "partly_invoiced", "invoiced"],
            TYPES,
            About {
                name: "sevdesk_orders_list",
                title: "List offers and orders",
                description: "Offers (Angebote), order confirmations and delivery notes, newest first.",
            },
        ),
        get::tool(
            Orders,
            Order,
            About {
                name: "sevdesk_order_get",
                title: "Get an offer or order",
                description: "One offer, confirmation or delivery note with its positions.",
            },
        ),
        Tool::write(
            Orders,
            Write,
            About {
                name: "sevdesk_order_create_draft",
                title: "Draft an offer or order",
                description: "Draft an offer (the default), order confirmation or delivery note in EUR, by default \
                              with net prices.",
            },
            CreateDraft { kind: Order },
        )
        .without(NOT_ON_ORDERS)
        .with_choices("type", TYPES),
        Tool::write(
            Orders,
            Write,
            About {
                name: "sevdesk_order_update_draft",
                title: "Change an order draft",
                description: "Change only the named parts of an offer or order draft.",
            },
            UpdateDraft { kind: Order },
        )
        .without(NOT_ON_ORDERS)
        .without_item("clear", "costCentre"),
        Tool::write(
            Orders,
            Write,
            About {
                name: "sevdesk_order_create_follow_up",
                title: "Confirm or deliver an order",
                description: "Draft an order confirmation (Auftragsbestätigung) or delivery note (Lieferschein) from a \
                              finalized offer or confirmation.",
            },
            CreateDerivedDraft(create_follow_up::FollowUp),
        ),
        Tool::write(
            Orders,
            Write,
            About {
                name: "sevdesk_order_set_status",
                title: "Note the answer to an offer",
                description: "Mark a finalized offer or order as accepted, rejected, or unanswered again.",
            },
            set_status::SetStatus,
        )
        .with_choices("status", &["sent", "accepted", "rejected"]),
        Tool::write(
            Orders,
            Commit,
            About {
                name: "sevdesk_order_delete_draft",
                title: "Delete an order draft",
                description: "Delete an offer or order draft for good. Asks first.",
            },
            DeleteDraft { kind: Order },
        ),
        Tool::write(
            Orders,
            Commit,
            About {
                name: "sevdesk_order_finalize",
                title: "Finalize an offer or order",
                description: "Mark an offer or order draft as sent. Nothing goes to the customer. Asks first.",
            },
            Finalize { kind: Order },
        ),
        Tool::write(
            Orders,
            External,
            About {
                name: "sevdesk_order_send_email",
                title: "E-mail an offer or order",
                description: "Send an offer or order by e-mail. This finalizes a draft. Asks first.",
            },
            SendEmail { kind: Order },
        )
        .without(&["xml"]),
    ]
}
