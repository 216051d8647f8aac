//! Receipts: the files in the user's folders, and what becomes of them.

mod accounts;
mod files;
mod import;
mod journey;
mod vouchers;

pub use files::{Pdf, UBL};

use crate::sales::desk::Desk;

/// The contrary company keeps its books in SKR03, and the usual one in SKR04.
fn account(desk: &Desk, skr03: &'static str, skr04: &'static str) -> &'static str {
    if desk.sevdesk.is_contrary() { skr03 } else { skr04 }
}
