//! The toolset `banking`.

mod accounts;
mod transactions;

pub(super) use transactions::{Summary, matches};

use super::tool::{About, Tool};
use crate::settings::Toolset::Banking;

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::read(
            Banking,
            About {
                name: "sevdesk_bank_accounts_list",
                title: "List bank accounts",
                description: "Bank accounts and cash registers (Zahlungskonten), with balances on `date` (default today).",
            },
            accounts::list,
        ),
        Tool::read(
            Banking,
            About {
                name: "sevdesk_transactions_list",
                title: "List transactions",
                description: "Bank transactions (Umsätze) by value date, newest first. Money received is positive.",
            },
            transactions::list,
        ),
        Tool::read(
            Banking,
            About {
                name: "sevdesk_transaction_get",
                title: "Get a transaction",
                description: "One transaction, and the documents that it paid.",
            },
            transactions::get,
        ),
    ]
}
