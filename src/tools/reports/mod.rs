//! The toolset `reports`.

mod receivables;

use super::tool::{About, Tool};
use crate::settings::Toolset::Reports;

pub(super) fn tools() -> Vec<Tool> {
    vec![Tool::read(
        Reports,
        About {
            name: "sevdesk_receivables_aging",
            title: "Receivables by age",
            description: "Who owes what today (offene Forderungen): the exact total, age buckets and the unpaid documents, most overdue first.",
        },
        receivables::run,
    )]
}
