//! The errors with which several tools refuse a step on a document.

use super::naming;
use crate::books::Document;
use crate::books::sales::orders::OrderRefusal;
use crate::error::Error;

pub const RULE_ALLOWS_NO_ADVANCES: &str =
    "sevDesk allows advance and partial invoices only under the tax rules 1 and 11.";

/// Refuses a step because of the document's status. `advice` says what to do instead.
pub fn wrong_status(document: &Document, advice: &str) -> Error {
    Error::validation(format!("The {} is {}. {advice}", naming::for_model(document), document.status.description()))
}

pub fn about_order(order: &Document, reason: OrderRefusal) -> Error {
    let advice = match reason {
        OrderRefusal::IsDraft => "Finalize it first, with sevdesk_order_finalize.",
        OrderRefusal::IsRejected => {
            "If the customer has changed their mind, set it to accepted with sevdesk_order_set_status."
        }
        OrderRefusal::HasThatStatus => "There is nothing to do.",
        OrderRefusal::IsInvoiced => "Its status follows its invoices now.",
    };
    wrong_status(order, advice)
}
