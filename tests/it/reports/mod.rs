//! The toolset `reports`, and the prompts.

mod booking_accounts;
mod books_check;
mod edge_cases;
mod euer;
mod exports;
mod filed_returns;
mod forecast;
mod helpers;
mod large_company;
mod overview;
mod postings;
mod random_records;
mod receivables;
mod small_reports;
mod totals;
mod uneven_payments;
mod vat;
mod worked_example;
