//! The toolset `reports`, and the prompts.

mod booking_accounts;
mod books_check;
mod edge_cases;
mod euer;
mod exports;
mod filed_returns;
mod helpers;
mod large_company;
mod overviews;
mod postings;
mod random_records;
mod receivables;
mod totals;
mod uneven_payments;
mod vat;
mod worked_example;
