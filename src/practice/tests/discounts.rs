//! The tax after a discount on the whole document.

use serde_json::json;

use super::helpers::{empty_company, position, sums};
use crate::practice::database::kind::Kind;

#[test]
fn each_rate_is_taxed_on_the_net_that_remains() {
    let percent = |value: u8| json!({ "discount": true, "percentage": true, "value": value });
    let fixed = |value: &str| json!({ "discount": true, "percentage": false, "value": value, "isNet": true });
    let company = empty_company();
    for (case, net_prices, prices, discounts, expected) in [
        ("measured", true, vec![("26.92", 7), ("76.54", 19)], vec![percent(3)], ["100.36", "15.94", "116.3"]),
        ("measured", true, vec![("60.42", 19), ("142.47", 7)], vec![fixed("9.99")], ["192.9", "20.4", "213.3"]),
        // The shares of 0.075 and 0.025 round up to 0.11 together, and the larger net gets the cent back.
        ("odd cent", true, vec![("3.3", 7), ("1.1", 19)], vec![fixed("0.10")], ["4.3", "0.43", "4.73"]),
        ("only the newest", true, vec![("100", 19)], vec![percent(50), fixed("10")], ["90", "17.1", "107.1"]),
        ("gross", false, vec![("119", 19)], vec![fixed("11.90")], ["90", "17.1", "107.1"]),
    ] {
        for kind in [Kind::Invoice, Kind::Order] {
            let positions = prices.iter().map(|(price, rate)| position("1", price, *rate)).collect();
            let mut body = company.sale_body(kind, positions);
            body[kind.spec().key]["showNet"] = net_prices.into();
            body["discountSave"] = discounts.clone().into();
            let path = company.save(&body);
            assert_eq!(sums(&company.first(&path)), expected, "{case}");
            assert_eq!(company.rows(&format!("{path}/getDiscounts")).len(), discounts.len());
        }
    }
}
