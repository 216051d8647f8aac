//! `reference_lookup`, which lists tax rules, units, countries and the like.

use serde_json::json;

use crate::support::json::{list, sorted_ids, text};
use crate::support::rows::rows;
use crate::support::{Setup, Sevdesk};

#[test]
fn every_list_holds_all_of_sevdesks_rows() {
    let sevdesk = Sevdesk::start();
    let mut server = Setup::new(&sevdesk).start();
    let tool = server.tools().into_iter().find(|tool| tool["name"] == "sevdesk_reference_lookup").expect("the tool");
    for kind in list(&tool["inputSchema"]["properties"]["kind"]["enum"]) {
        let path = match text(kind) {
            "tax_rules" => "/TaxRule",
            "booking_accounts" => "/ReceiptGuidance/forAllAccounts",
            "units" => "/Unity",
            "countries" => "/StaticCountry",
            "categories" => "/Category",
            "payment_methods" => "/PaymentMethod",
            "cost_centres" => "/CostCentre",
            "tags" => "/Tag",
            "users" => "/SevUser",
            _ => panic!("no expectation for {kind}"),
        };
        let mut expected = rows(&sevdesk, path);
        for row in expected.iter_mut().filter(|row| row["id"].is_null()) {
            row["id"] = row["accountDatevId"].to_string().into();
        }
        let items = server.all("reference_lookup", &json!({"kind": kind}));
        assert_eq!(sorted_ids(&items), sorted_ids(&expected), "{kind}");
        assert!(!items.is_empty() && items.iter().all(|item| item["name"].is_string()), "{kind}");
    }
}

#[test]
fn a_query_narrows_a_list_in_either_language() {
    let mut server = Setup::new(&Sevdesk::empty()).start();
    for (kind, query, id) in [
        ("tax_rules", "kleinunternehmer", "11"),
        ("tax_rules", "small business", "11"),
        ("units", "hour", "9"),
        ("countries", "Germany", "1"),
        ("countries", "deutschland", "1"),
        ("booking_accounts", "kautionen", "2571"),
    ] {
        assert_eq!(
            sorted_ids(&server.all("reference_lookup", &json!({"kind": kind, "query": query}))),
            [id],
            "{query}"
        );
    }
}
