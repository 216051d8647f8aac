//! Checks our assumptions about sevDesk against what was read from a real account.
//!
//! The report is meant to be sent to strangers. Its sentences are our own, and take from the books
//! only counts, record ids, names of fields, and short codes. No amount or text is ever formatted here.

mod arithmetic;
mod check_result;
mod evidence;
#[cfg(test)]
mod examples;
mod fixed_ids;
mod links;
mod lists;
mod payments;
mod positions;
mod unread;
mod vat;

use serde::Serialize;

pub use check_result::SelfTestStatus;
pub use evidence::{
    BalanceChange, Evidence, FieldCode, FilterTrial, FixedIdEntry, ListFacts, ListRows, PaymentLogExcerpt,
    PositionListResult, PositionWithAccount, RowCodes,
};
pub use positions::{are_same_positions, shares_of};

pub use unread::{ReadResult, UnreadReason};
pub use vat::{first_day_to_read, older_documents_needed};

use self::check_result::CheckResult;
use super::chart::Chart;

pub const MAX_REQUESTS: usize = 40;

#[derive(Debug, Serialize)]
pub struct SelfTestCheck {
    pub check: &'static str,
    pub status: SelfTestStatus,
    pub message: String,
}

type CheckFunction = fn(&Evidence) -> ReadResult<CheckResult>;

const CHECKS: [(&str, CheckFunction); 16] = [
    ("readable rows", lists::readable_rows),
    ("known codes", lists::known_codes),
    ("counts", lists::counts),
    ("filters", lists::filters),
    ("fixed ids", fixed_ids::fixed_ids),
    ("position lists", positions::position_lists),
    ("account classes", positions::account_classes),
    ("totals", arithmetic::totals),
    ("discounts", arithmetic::discounts),
    ("final invoices", links::final_invoices),
    ("credit notes", links::credit_notes),
    ("cancellations", links::cancellations),
    ("paid amounts", payments::paid_amounts),
    ("transactions", payments::transactions),
    ("balances", payments::balances),
    ("VAT return", vat::vat_return),
];

/// Returns every check in the same order, however much could be read.
pub fn run_checks(evidence: Result<&Evidence, UnreadReason>) -> Vec<SelfTestCheck> {
    let access = match evidence {
        Ok(Evidence { company, .. }) => {
            let chart = if company.chart() == Chart::Skr03 { "SKR03" } else { "SKR04" };
            let scheme = if company.small_business { "as a small business" } else { "with standard VAT" };
            CheckResult::passed(format!("The books are kept in {chart}, {scheme}."))
        }
        Err(unread) => CheckResult::failed(format!("The books cannot be read: {unread}.")),
    };
    let check_result = |run: CheckFunction| match evidence {
        Ok(evidence) => run(evidence).unwrap_or_else(CheckResult::from),
        Err(_) => CheckResult::not_checked("It needs access to the books."),
    };
    let results = [("access", access)].into_iter().chain(CHECKS.map(|(check, run)| (check, check_result(run))));
    results.map(|(check, CheckResult { status, message })| SelfTestCheck { check, status, message }).collect()
}
