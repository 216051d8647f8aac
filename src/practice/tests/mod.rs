//! Tests that the practice company behaves as sevDesk is known to, and that its history is sound.

mod abroad;
mod accounts;
mod assets;
mod banking;
mod contrary;
mod credits;
mod derived;
mod discounts;
mod exports;
mod files;
mod helpers;
mod history;
mod labels;
mod lifecycle;
mod master_data;
mod reads;
mod receipts;
mod recurring;
mod saving;
mod shapes;
mod vat_returns;
mod vouchers;
mod writes;
