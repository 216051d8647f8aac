//! The toolset `reports`.

mod aging;
mod archive_export;
mod balances;
mod books_check;
mod cash_position;
mod changed_since;
pub mod checked_books;
mod csv_export;
mod datev_export;
mod finding_accept;
mod fixes;
mod forecast_result;
mod forecast_sources;
mod label_groups;
mod overview;
mod party_balances;
mod postings_list;
mod profit_and_loss;
mod records_summarize;
pub mod report;
mod report_open;
mod skonto_offers;
mod small_business_check;
mod sources;
mod unpaid;
mod vat_basis;
mod vat_summary;

use std::sync::Arc;

use crate::settings::Toolset::Reports;
use crate::tier::Tier;
use crate::tools::framework::tool::{About, Tool};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::read(
            Reports,
            About {
                name: "sevdesk_overview",
                title: "Overview",
                description: "How the business is doing: money, profit, overdue, VAT, deadlines.",
            },
            overview::run,
        )
        .with_view(),
        Tool::read(
            Reports,
            About {
                name: "sevdesk_records_summarize",
                title: "Totals",
                description: "Exact totals of revenue (Umsatz), expenses or bank transactions, by document date.",
            },
            records_summarize::run,
        )
        .with_view(),
        Tool::read(
            Reports,
            About {
                name: "sevdesk_receivables_aging",
                title: "Receivables by age",
                description: "Who owes what today (offene Forderungen): exact total, age buckets, unpaid documents.",
            },
            aging::receivables,
        )
        .with_view(),
        Tool::read(
            Reports,
            About {
                name: "sevdesk_payables_aging",
                title: "Payables by age",
                description: "What the user owes today (Verbindlichkeiten), likewise by age.",
            },
            aging::payables,
        )
        .with_view(),
        Tool::read(
            Reports,
            About {
                name: "sevdesk_cash_position",
                title: "Cash position",
                description: "Balances and a 13-week forecast (Liquidität): will the money last?",
            },
            cash_position::run,
        )
        .with_view(),
        Tool::read(
            Reports,
            About {
                name: "sevdesk_changed_since",
                title: "What changed",
                description: "Records made or changed since a day or time, by anyone.",
            },
            changed_since::run,
        ),
        Tool::read(
            Reports,
            About {
                name: "sevdesk_vat_summary",
                title: "VAT return",
                description: "The lines of the VAT return (UStVA), beside the return that was filed.",
            },
            vat_summary::run,
        )
        .with_view(),
        Tool::read(
            Reports,
            About {
                name: "sevdesk_profit_and_loss",
                title: "Profit and loss",
                description: "Money received less money paid, by booking account; the EÜR; and where the rest of the \
                              money went.",
            },
            profit_and_loss::run,
        )
        .with_view(),
        Tool::read(
            Reports,
            About {
                name: "sevdesk_postings_list",
                title: "Postings",
                description: "The postings behind a report's figure (Kontenblatt).",
            },
            postings_list::run,
        )
        .listing_records_for_views(),
        Tool::read(
            Reports,
            About {
                name: "sevdesk_small_business_check",
                title: "Small-business limits",
                description: "Receipts against the limits for a Kleinunternehmer (§19 UStG).",
            },
            small_business_check::run,
        ),
        Tool::read(
            Reports,
            About {
                name: "sevdesk_books_check",
                title: "Check the books",
                description: "What to fix before a period (default: last month) goes to the adviser, gravest first.",
            },
            books_check::run,
        ),
        Tool::write_with(
            Reports,
            Tier::Commit,
            About {
                name: "sevdesk_finding_accept",
                title: "Accept a finding",
                description: "Mark a finding of the check as right, such as rent under a contract, only if the user \
                              says so. Asks first.",
            },
            |services| Arc::new(finding_accept::AcceptFinding(services.guard.clone())),
        ),
        Tool::read(
            Reports,
            About {
                name: "sevdesk_report_open",
                title: "Open a report",
                description: "Show a report as charts in the browser, or `save` it as an HTML file.",
            },
            report_open::run,
        )
        .opening_pages()
        .saving_files_on_request(),
        Tool::read(
            Reports,
            About {
                name: "sevdesk_csv_export",
                title: "Export as CSV",
                description: "Save records as a CSV file for Excel.",
            },
            csv_export::run,
        )
        .saving_files(),
        Tool::write_with(
            Reports,
            Tier::Write,
            About {
                name: "sevdesk_datev_export",
                title: "DATEV export",
                description: "Save a period as a DATEV archive for the tax adviser. It locks nothing.",
            },
            |services| Arc::new(datev_export::ExportToDatev(services.clone())),
        )
        .saving_files(),
        Tool::write_with(
            Reports,
            Tier::Write,
            About {
                name: "sevdesk_archive_export",
                title: "Archive of documents",
                description: "Save a period's invoice PDFs and receipts as one ZIP, with an index.",
            },
            |services| Arc::new(archive_export::ExportArchive(services.clone())),
        )
        .saving_files(),
    ]
}
