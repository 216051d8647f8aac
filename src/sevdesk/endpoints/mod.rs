//! Every request that we may send, with the lowest tier that it needs.
//!
//! Whatever is not listed is refused, down to single parameters and body keys, because some GETs finalize documents
//! and sevDesk silently ignores a misspelled key.

#[cfg(test)]
mod departures;
mod endpoint;
mod reads;
#[cfg(test)]
mod spec;
mod writes;

use std::sync::LazyLock;

pub use endpoint::Endpoint;
pub(super) use endpoint::path_matches;

use super::request::Request;
use crate::tier::Tier;

/// Returns the lowest tier that may send the request, or `None` if the table does not list it.
pub(super) fn required_tier(request: &Request) -> Option<Tier> {
    all().iter().filter(|endpoint| endpoint.admits(request)).map(|endpoint| endpoint.tier).min()
}

pub fn all() -> &'static [Endpoint] {
    static TABLE: LazyLock<Vec<Endpoint>> =
        LazyLock::new(|| [reads::all(), writes::all()].into_iter().flatten().collect());
    &TABLE
}

#[cfg(test)]
mod tests {
    use reqwest::Method;
    use serde_json::{Value, json};

    use super::*;

    fn save_invoice(invoice: Value) -> Request {
        Request::new(Method::POST, "/Invoice/Factory/saveInvoice").body(json!({ "invoice": invoice }))
    }

    #[test]
    fn known_requests_have_their_lowest_tier() {
        assert_eq!(required_tier(&Request::get("/Invoice/12").param("embed", "contact")), Some(Tier::Read));
        assert_eq!(required_tier(&save_invoice(json!({"status": 100}))), Some(Tier::Write));
        assert_eq!(required_tier(&Request::new(Method::DELETE, "/Invoice/12")), Some(Tier::Commit));
        assert_eq!(required_tier(&Request::new(Method::POST, "/Invoice/12/sendViaEmail")), Some(Tier::External));
    }

    #[test]
    fn a_recurring_invoice_needs_commit_and_nothing_switches_on_its_sending() {
        for head in [json!({"invoiceType": "WKR", "status": 100}), json!({"invoiceType": "WKR", "id": 12})] {
            assert_eq!(required_tier(&save_invoice(head)), Some(Tier::Commit));
        }
        let sending = json!({"sendType": "VM", "timeValue": "P0D", "timeValueIsDate": false});
        for request in [
            Request::new(Method::POST, "/Invoice/12/activateAutoSending"),
            Request::new(Method::POST, "/Invoice/12/activateAutoSending").body(sending.clone()),
            save_invoice(json!({"invoiceType": "WKR", "status": 100, "autoSendConfiguration": sending})),
            save_invoice(json!({"invoiceType": "WKR", "status": 200})),
            save_invoice(json!({"id": 12, "status": 100, "propertyAutoGenerateRecurringInvoice": true})),
        ] {
            assert_eq!(required_tier(&request), None, "{request:?}");
        }
    }

    #[test]
    fn reads_with_side_effects_and_unlisted_requests_have_no_tier() {
        for request in [
            Request::get("/Invoice/12/getPdf"),
            Request::get("/CreditNote/12/sendByWithRender"),
            Request::get("/Export/datevCSV").param("enshrine", true),
            Request::get("/Invoice/12/../12/getPdf"),
            Request::new(Method::POST, "/Invoice/12/render").body(json!({"forceReload": true})),
            Request::get("/Invoice/"),
            Request::get("/Invoice").param("staus", 200),
            save_invoice(json!({"status": 200})),
            save_invoice(json!({"header": "no status"})),
            save_invoice(json!({"status": 100, "enshrined": "2026-01-01"})),
        ] {
            assert_eq!(required_tier(&request), None, "{request:?}");
        }
    }
}
