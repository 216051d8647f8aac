//! The advance VAT return, as sums over the journal. `vat_rules` decides what is posted on which day and line.

mod filed;
mod sums;

pub use super::vat_rules::form::{Basis, LINES, ONE_STOP_SHOP, TAX_LINES, VatFigures, VatLines};
pub use filed::{Comparison, FiledReturn, FiledTotals, LineDifference, compare, filed_payable, newest_return};
pub use sums::{VatItem, add_remarks, eu_sales, items, lines, needs_parties, one_stop_shop, totals};
