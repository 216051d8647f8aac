//! The toolset `banking`.

mod accounts_list;
pub mod book_to_account;
pub mod matches;
mod reconcile_suggest;
pub mod reconcile_texts;
mod status_change;
pub mod suggestion;
mod transaction_book;
mod transaction_create;
mod transaction_delete;
mod transaction_enshrine;
mod transaction_get;
mod transaction_mark_private;
pub mod transaction_reset;
pub mod transactions_list;
pub mod view;

use std::sync::Arc;

use super::documents::receipt::attachment::ReceiptAccess;
use crate::settings::Toolset::Banking;
use crate::tier::Tier::Commit;
use crate::tools::framework::tool::{About, Tool};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::read(
            Banking,
            About {
                name: "sevdesk_bank_accounts_list",
                title: "List bank accounts",
                description: "Bank accounts and cash registers (Zahlungskonten), with balances on `date` (default \
                              today).",
            },
            accounts_list::run,
        ),
        Tool::read(
            Banking,
            About {
                name: "sevdesk_transactions_list",
                title: "List transactions",
                description: "Bank transactions (Umsätze) by value date, newest first. Money received is positive.",
            },
            transactions_list::run,
        )
        .listing_records_for_views(),
        Tool::read(
            Banking,
            About {
                name: "sevdesk_transaction_get",
                title: "Get a transaction",
                description: "One transaction, and the documents that it paid.",
            },
            transaction_get::run,
        ),
        Tool::read(
            Banking,
            About {
                name: "sevdesk_reconcile_suggest",
                title: "Match payments",
                description: "Match unassigned transactions to open documents (Bankabgleich), and list those without \
                              one. Pass `allocations` unchanged to sevdesk_transaction_book, in a batch. Ask the user \
                              about any below `high`.",
            },
            reconcile_suggest::run,
        ),
        Tool::write_with(
            Banking,
            Commit,
            About {
                name: "sevdesk_transaction_book",
                title: "Book a transaction",
                description: "Assign a bank transaction to the documents that it pays (zuordnen). Fee vouchers beside \
                              invoices are netted. This finalizes voucher drafts. Asks first.",
            },
            |services| Arc::new(transaction_book::BookTransaction { receipts: ReceiptAccess::of(services) }),
        ),
        Tool::write_with(
            Banking,
            Commit,
            About {
                name: "sevdesk_transaction_book_to_account",
                title: "Book a transaction to an account",
                description: "For a transaction without a document: make its voucher, attach `file`, and book it, in \
                              one step. An e-invoice brings its own rates. A foreign bill is entered at the bank's \
                              euros. Without `file`, an Eigenbeleg is attached and no input VAT claimed. Asks first.",
            },
            |services| Arc::new(book_to_account::BookToAccount { receipts: ReceiptAccess::of(services) }),
        ),
        Tool::write(
            Banking,
            Commit,
            About {
                name: "sevdesk_transaction_mark_private",
                title: "Mark a transaction private",
                description: "Keep a transaction out of the books, only if the user says that it is private. Fees, \
                              taxes, wages and own transfers are not. Asks first.",
            },
            transaction_mark_private::MarkPrivate,
        ),
        Tool::write(
            Banking,
            Commit,
            About {
                name: "sevdesk_transaction_reset",
                title: "Reset a transaction",
                description: "Make a private or booked transaction unassigned again. Asks first.",
            },
            transaction_reset::ResetTransaction,
        ),
        Tool::write(
            Banking,
            Commit,
            About {
                name: "sevdesk_transaction_enshrine",
                title: "Enshrine a transaction",
                description: "Lock a booked transaction for good. Asks first.",
            },
            transaction_enshrine::EnshrineTransaction,
        ),
        Tool::write(
            Banking,
            Commit,
            About {
                name: "sevdesk_transaction_create",
                title: "Enter a transaction",
                description: "Enter a statement line on an import account. Asks first.",
            },
            transaction_create::CreateTransaction,
        ),
        Tool::write(
            Banking,
            Commit,
            About {
                name: "sevdesk_transaction_delete",
                title: "Delete a transaction",
                description: "Delete an unassigned transaction of an import account for good. Asks first.",
            },
            transaction_delete::DeleteTransaction,
        ),
    ]
}
