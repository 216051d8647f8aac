//! Drafts in another currency and another language.

use serde_json::{Value, json};

use crate::on_both_companies;
use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::voucher_arguments;
use crate::support::json::{preview_fact, text, with};
use crate::support::{Fault, RecordedRequest};

fn with_american_customer(mut user: ApprovingUser) -> ApprovingUser {
    user.turn_to("US", json!({"name": "Example Widgets Inc.", "email": "pay@widgets.example"}));
    user
}

fn in_dollars_and_english() -> Value {
    json!({"currency": "usd", "language": "English", "taxRule": 17})
}

fn printed_language(user: &ApprovingUser, model: &str, record: &Value) -> String {
    let path = format!("/{model}/{}/render", text(&record["id"]));
    let rendered = user.sevdesk.direct("POST", &path, &json!({"forceReload": false}));
    let language = rendered["parameters"].as_array().and_then(|all| all.iter().find(|one| one["key"] == "language"));
    text(&language.expect("a language")["value"])[..2].to_owned()
}

on_both_companies! {
    fn a_dollar_invoice_is_printed_and_sent_in_english(options) {
        let mut user = with_american_customer(ApprovingUser::with_options(&options));
        let preview = user.preview("invoice_create_draft", user.draft_arguments(1200, in_dollars_and_english()));
        let total = preview_fact(&preview, "Total");
        assert!(total.contains("1,200.00") && total.contains("USD"), "{total}");
        assert_eq!(preview_fact(&preview, "Language"), "English");

        let draft = user.create_draft("invoice", 1200, in_dollars_and_english());
        assert_eq!((&draft["foreign"]["currency"], &draft["foreign"]["gross"]), (&json!("USD"), &json!("1200.00")));
        assert_eq!((&draft["language"], &draft["header"]), (&json!("en"), &json!("Invoice")));
        assert_eq!(printed_language(&user, "Invoice", &draft), "en");
        let euros = draft["gross"].clone();
        assert_ne!(euros, "1200.00");

        user.write("invoice_send_email", json!({"id": draft["id"], "subject": "Invoice", "text": "Thank you."}));
        assert_eq!(user.sevdesk.company.sent_emails()[0].to, "pay@widgets.example");
        assert_eq!(user.receivables_total(), euros);
    }

    fn offers_and_credit_notes_keep_the_currency_and_take_a_language(options) {
        let mut user = with_american_customer(ApprovingUser::with_options(&options));
        let offer = user.issue("order", 1000, in_dollars_and_english());
        assert_eq!(printed_language(&user, "Order", &offer), "en");
        let said = user.warnings_about("invoice_create_from_order", json!({"orderId": offer["id"]}));
        assert!(said.contains("The original is in English"), "{said}");
        let invoice = user.write("invoice_create_from_order", json!({"orderId": offer["id"]}));
        assert_eq!(invoice["foreign"]["gross"], "1000.00");
        user.finalize("invoice", &invoice);

        let credit = |net| user.draft_arguments(net, json!({"invoiceId": invoice["id"], "language": "fr"}));
        let (too_much, a_part) = (credit(1001), credit(400));
        user.assert_refused("credit_note_create_draft", too_much, "1000.00 USD");
        let note = user.write("credit_note_create_draft", a_part);
        assert_eq!((&note["foreign"]["currency"], &note["foreign"]["gross"]), (&json!("USD"), &json!("400.00")));
        assert_eq!((printed_language(&user, "CreditNote", &note).as_str(), &note["header"]), ("fr", &json!("Avoir")));
    }

    fn a_draft_changes_its_currency_only_with_all_its_prices(options) {
        let mut user = with_american_customer(ApprovingUser::with_options(&options));
        let draft = user.create_draft("invoice", 100, json!({"taxRule": 17}));
        user.assert_refused("invoice_update_draft", json!({"id": draft["id"], "currency": "USD"}), "all `positions`");
        let in_currency = |code, price| {
            json!({"id": draft["id"], "currency": code, "positions": [{"name": "Beratung", "price": price}]})
        };
        assert_eq!(user.write("invoice_update_draft", in_currency("USD", 120))["foreign"]["gross"], "120.00");
        let doubled = json!({"id": draft["id"], "changePositions": [{"number": 1, "quantity": 2}]});
        assert_eq!(user.write("invoice_update_draft", doubled)["foreign"]["gross"], "240.00");
        let translated = user.write("invoice_update_draft", json!({"id": draft["id"], "language": "en"}));
        assert_eq!((&translated["header"], &translated["foreign"]["gross"]), (&json!("Invoice"), &json!("240.00")));
        user.turn_to("CH", json!({"name": "Muster Uhren AG"}));
        let moved = user.write("invoice_update_draft", json!({"id": draft["id"], "contactId": user.customer}));
        assert!(text(&moved["address"]).ends_with("Switzerland"), "{moved}");
        let back = user.write("invoice_update_draft", in_currency("EUR", 90));
        assert_eq!((&back["gross"], &back["foreign"]), (&json!("90.00"), &Value::Null));
    }
}

#[test]
fn an_unknown_currency_language_or_country_lists_the_choices_and_sends_nothing() {
    let mut user = ApprovingUser::new();
    for (more, choices) in [
        (json!({"currency": "Taler"}), "USD"),
        (json!({"currency": "XYZ"}), "CHF"),
        (json!({"language": "Klingonisch"}), "fr"),
        (json!({"taxRule": 19, "deliveryCountry": "Atlantis"}), "AT, BE, BG"),
        (json!({"taxRule": 19, "deliveryCountry": "Schweiz"}), "AT, BE, BG"),
        (json!({"taxRule": "automatisch"}), "\"auto\""),
    ] {
        user.assert_refused("invoice_create_draft", user.draft_arguments(100, more), choices);
    }
    assert!(user.sevdesk.writes().is_empty());
}

#[test]
fn a_part_needs_a_price_of_its_own_in_dollars() {
    let mut user = with_american_customer(ApprovingUser::new());
    let part = user.write("part_create", json!({"name": "Probestück", "priceNet": "12.50"}));
    let more = json!({"currency": "USD", "taxRule": 2, "positions": [{"partId": part["id"]}]});
    user.assert_refused("invoice_create_draft", user.draft_arguments(0, more), "give its `price` in USD");
}

#[test]
fn a_language_that_could_not_be_set_leaves_the_draft_and_says_how_to_finish() {
    let mut user = with_american_customer(ApprovingUser::new());
    let sets_language = |request: &RecordedRequest| request.path.ends_with("/changeParameter");
    user.sevdesk.once(sets_language, Fault::reply(422, json!({"objects": null, "error": {"message": "No."}})));
    let reply = user.server.call("invoice_create_draft", &user.draft_arguments(100, in_dollars_and_english()));
    let error = reply.error("validation", "Give it its `language` with sevdesk_invoice_update_draft");
    assert!(error.to_string().contains("partly_applied"), "{error}");

    let draft = user.sevdesk.rows("/Invoice").remove(0);
    assert_eq!(user.write("invoice_update_draft", json!({"id": draft["id"], "language": "en"}))["language"], "en");
    assert_eq!(user.sevdesk.rows("/Invoice").len(), 1);
}

#[test]
fn an_amount_may_name_its_documents_currency_and_no_other() {
    let mut user = with_american_customer(ApprovingUser::new());
    let priced =
        |currency, price| json!({"currency": currency, "taxRule": 17, "positions": [{"name": "A", "price": price}]});
    for price in ["$1,200.00", "1.200,00 USD", "1200 Dollar"] {
        let preview = user.preview("invoice_create_draft", user.draft_arguments(0, priced("USD", price)));
        assert!(preview_fact(&preview, "Total").starts_with("1,200.00\u{a0}USD"), "{preview}");
    }
    for (currency, price) in [("USD", "100 €"), ("EUR", "$100"), ("CHF", "100 USD")] {
        user.assert_refused("invoice_create_draft", user.draft_arguments(0, priced(currency, price)), "is converted");
    }
    let voucher = with(with(voucher_arguments("A-1", "100 Euro"), "currency", "USD"), "exchangeRate", "0.92");
    user.assert_refused("voucher_create_draft", voucher, "is in EUR, but the `currency` is USD");
}
