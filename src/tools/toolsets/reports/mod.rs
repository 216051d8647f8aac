//! The toolset `reports`.

mod aging;
mod cash;
mod changes;
mod check;
mod csv;
mod datev;
mod postings;
mod profit;
mod report;
mod small_business;
mod sources;
mod summarize;
mod vat;

use std::sync::Arc;

use crate::settings::Toolset::Reports;
use crate::tier::Tier;
use crate::tools::framework::tool::{About, Tool};

pub(super) fn tools() -> Vec<Tool> {
    let about = |name, title, description| About { name, title, description };
    vec![
        Tool::read(
            Reports,
            about(
                "sevdesk_records_summarize",
                "Totals",
                "Exact totals of revenue (Umsatz), expenses or bank transactions, by document date.",
            ),
            summarize::run,
        ),
        Tool::read(
            Reports,
            about(
                "sevdesk_receivables_aging",
                "Receivables by age",
                "Who owes what today (offene Forderungen): exact total, age buckets, unpaid documents.",
            ),
            aging::receivables,
        ),
        Tool::read(
            Reports,
            about(
                "sevdesk_payables_aging",
                "Payables by age",
                "What the user owes today (Verbindlichkeiten), likewise by age.",
            ),
            aging::payables,
        ),
        Tool::read(
            Reports,
            about(
                "sevdesk_cash_position",
                "Cash position",
                "Balances, and what falls due in 30, 60 and 90 days (Liquidität).",
            ),
            cash::run,
        ),
        Tool::read(
            Reports,
            about("sevdesk_changed_since", "What changed", "Records made or changed since a day or time, by anyone."),
            changes::run,
        ),
        Tool::read(
            Reports,
            about(
                "sevdesk_vat_summary",
                "VAT return",
                "The lines of the VAT return (UStVA), beside the return that was filed.",
            ),
            vat::run,
        ),
        Tool::read(
            Reports,
            about(
                "sevdesk_profit_and_loss",
                "Profit and loss",
                "Money received less money paid, by booking account; the EÜR; and where the rest of the money went.",
            ),
            profit::run,
        ),
        Tool::read(
            Reports,
            about("sevdesk_postings_list", "Postings", "The postings behind a report's figure (Kontenblatt)."),
            postings::run,
        ),
        Tool::read(
            Reports,
            about(
                "sevdesk_small_business_check",
                "Small-business limits",
                "Receipts against the limits for a Kleinunternehmer (§19 UStG).",
            ),
            small_business::run,
        ),
        Tool::read(
            Reports,
            about(
                "sevdesk_books_check",
                "Check the books",
                "What to fix before a period (default: last month) goes to the tax adviser.",
            ),
            check::run,
        ),
        Tool::read(
            Reports,
            about("sevdesk_csv_export", "Export as CSV", "Save records as a CSV file for Excel."),
            csv::run,
        )
        .saving_files(),
        Tool::write_with(
            Reports,
            Tier::Write,
            about(
                "sevdesk_datev_export",
                "DATEV export",
                "Save a period as a DATEV archive for the tax adviser. It locks nothing.",
            ),
            |services| Arc::new(datev::ExportToDatev(services.clone())),
        )
        .saving_files(),
    ]
}
