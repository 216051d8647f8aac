//! The One Stop Shop, its threshold, and the tax rule that `auto` chooses.

use serde_json::{Value, json};

use crate::on_both_companies;
use crate::support::approving_user::ApprovingUser;
use crate::support::dates::today;
use crate::support::json::{preview_fact, with};
use crate::support::records::create_invoice_draft;

fn auto() -> Value {
    json!({"taxRule": "auto", "allowDuplicate": true})
}

fn hours() -> Value {
    json!({"taxRule": "auto", "positions": [{"name": "Beratung", "price": 90, "quantity": 2, "unit": "hour"}]})
}

fn vat_of_this_year(user: &mut ApprovingUser) -> Value {
    user.server.call("vat_summary", &json!({"period": today().year().to_string(), "basis": "accrual"})).ok()
}

on_both_companies! {
    fn a_one_stop_shop_sale_lands_in_its_country_and_rate_and_not_in_line_81(options) {
        let mut user = ApprovingUser::with_options(&options);
        user.issue("invoice", 50, json!({}));
        user.turn_to_consumer_in("FR");
        let course = user.issue("invoice", 200, json!({"taxRule": 19}));
        assert_eq!((&course["tax"], &course["gross"]), (&json!("40.00"), &json!("240.00")));
        // The goods go to another state than the bill.
        user.issue("invoice", 100, json!({"taxRule": 18, "deliveryCountry": "Finnland"}));
        user.issue("credit_note", 50, json!({"invoiceId": course["id"]}));

        let vat = vat_of_this_year(&mut user);
        assert_eq!(vat["lines"], json!({"81": {"base": "50.00", "tax": "9.50"}}));
        assert_eq!(
            vat["oneStopShop"],
            json!([
                {"country": "FI", "rate": "25.5", "base": "100.00", "tax": "25.50"},
                {"country": "FR", "rate": "20", "base": "150.00", "tax": "30.00"},
            ])
        );
    }

    fn a_draft_that_moves_to_another_state_takes_its_rate(options) {
        let mut user = ApprovingUser::with_options(&options);
        user.turn_to_consumer_in("FR");
        let id = user.create_draft("invoice", 100, json!({}))["id"].take();
        for (change, tax) in [
            (json!({"id": id, "taxRule": 18}), "20.00"),
            (json!({"id": id, "deliveryCountry": "hu"}), "27.00"),
            (json!({"id": id, "changePositions": [{"number": 1, "quantity": 2}]}), "54.00"),
            (json!({"id": id, "taxRule": 1}), "38.00"),
        ] {
            assert_eq!(user.write("invoice_update_draft", change.clone())["tax"], tax, "{change}");
        }
    }

    fn auto_watches_the_threshold_for_consumers_in_the_eu(options) {
        let mut user = ApprovingUser::with_options(&options);
        user.turn_to_consumer_in("AT");
        user.issue("invoice", 9800, auto());
        user.turn_to_consumer_in("FR");
        let at_the_threshold = user.preview("invoice_create_draft", user.draft_arguments(200, auto()));
        assert!(preview_fact(&at_the_threshold, "Total").contains("238.00"));
        assert!(at_the_threshold["warnings"].to_string().contains("10,000.00"), "{at_the_threshold}");

        let above = user.draft_arguments(201, auto());
        user.assert_refused("invoice_create_draft", above, "18 for goods; 19 for a download");
        let with_german_vat = user.warnings_about("invoice_create_draft", user.draft_arguments(201, json!({})));
        assert!(with_german_vat.contains("must carry the VAT of the customer's state"), "{with_german_vat}");
        user.issue("invoice", 201, json!({"taxRule": 19}));
        user.turn_to_consumer_in("IT");
        let next = user.create_draft("invoice", 100, auto());
        assert_eq!((&next["taxRule"], &next["tax"]), (&json!("19"), &json!("22.00")));
    }
}

#[test]
fn auto_goes_by_country_vat_id_and_earlier_invoices_and_leaving_it_out_does_not() {
    let mut user = ApprovingUser::new();
    assert_eq!(user.create_draft("invoice", 100, auto())["taxRule"], "1");

    user.turn_to("AT", json!({"name": "Beispiel Handel GmbH", "vatId": "ATU99999993"}));
    assert_eq!(user.create_draft("invoice", 70, json!({}))["taxRule"], "1");
    let warnings = user.warnings_about("invoice_create_draft", user.draft_arguments(0, hours()));
    assert!(warnings.contains("Nobody asked the tax office"), "{warnings}");
    let service = user.create_draft("invoice", 0, hours());
    assert_eq!((&service["taxRule"], &service["gross"]), (&json!("21"), &json!("180.00")));
    user.assert_refused("invoice_create_draft", user.draft_arguments(100, auto()), "3 for goods");
    user.issue("invoice", 300, json!({"taxRule": 3}));
    assert_eq!(user.create_draft("invoice", 100, auto())["taxRule"], "3");

    user.turn_to("BE", json!({"name": "Voorbeeld BV"}));
    user.assert_refused("invoice_create_draft", user.draft_arguments(0, hours()), "has no VAT id");
    user.turn_to("CH", json!({"name": "Muster Uhren AG"}));
    assert_eq!(user.create_draft("invoice", 0, hours())["taxRule"], "17");
}

#[test]
fn the_one_stop_shop_is_refused_at_home_and_on_an_e_invoice() {
    let mut user = ApprovingUser::new();
    user.assert_refused("invoice_create_draft", user.draft_arguments(100, json!({"taxRule": 19})), "goes to DE");
    user.turn_to_consumer_in("FR");
    let as_e_invoice = json!({"taxRule": 19, "eInvoice": true});
    user.assert_refused("invoice_create_draft", user.draft_arguments(100, as_e_invoice), "no One Stop Shop rule");
    let without_rule = json!({"deliveryCountry": "FR"});
    user.assert_refused("invoice_create_draft", user.draft_arguments(100, without_rule), "Give `taxRule` with it");
}

#[test]
fn a_place_of_delivery_never_moves_a_business_abroad() {
    let mut user = ApprovingUser::new();
    for country in ["CH", "FR"] {
        let delivered = user.draft_arguments(0, with(hours(), "deliveryCountry", country));
        user.assert_refused("invoice_create_draft", delivered, "only for a consumer");
    }
    let from_the_web_app = create_invoice_draft(&user.sevdesk, &json!({"deliveryAddressCountry": "ch"}), &[(100, 19)]);
    let draft = user.write("invoice_update_draft", with(hours(), "id", from_the_web_app));
    assert_eq!((&draft["taxRule"], &draft["tax"]), (&json!("1"), &json!("34.20")));
}

#[test]
fn a_part_gets_its_reduced_rate_back_when_the_sale_comes_home() {
    let mut user = ApprovingUser::new();
    let (at_home, book) = (user.customer.clone(), json!({"name": "Handbuch", "priceNet": 100, "taxRate": 7}));
    let part = user.write("part_create", book);
    user.turn_to("US", json!({"name": "Example Widgets Inc."}));
    let positions = json!([{"partId": part["id"]}, {"name": "Versand", "price": 10}]);
    let export = user.create_draft("invoice", 0, json!({"taxRule": 2, "positions": positions}));
    let moved =
        user.write("invoice_update_draft", json!({"id": export["id"], "contactId": at_home, "taxRule": "auto"}));
    assert_eq!(moved["tax"], "8.90");
}

#[test]
fn an_amount_that_is_not_converted_yet_never_counts_as_surely_above_the_threshold() {
    let mut user = ApprovingUser::new();
    user.turn_to_consumer_in("HU");
    for (currency, net, words) in [("HUF", 40_000, "at most 480.00"), ("USD", 7000, "may take your sales")] {
        let said =
            user.warnings_about("invoice_create_draft", user.draft_arguments(net, json!({"currency": currency})));
        assert!(said.contains(words) && !said.contains("must carry"), "{said}");
    }
}
