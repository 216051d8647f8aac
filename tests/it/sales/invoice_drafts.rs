//! `invoice_create_draft`, checked against what sevDesk then holds.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rust_decimal::Decimal;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use crate::support::dates::today;
use crate::support::json::{amount, day, list, merged, text};
use crate::support::rows::{contact_id, first_row, row_by_id, rows};
use crate::support::{Fault, Reply, Server, Setup, Sevdesk};

/// A user who may write drafts and nothing else.
struct DraftingUser {
    sevdesk: Sevdesk,
    server: Server,
}

impl DraftingUser {
    fn on(sevdesk: Sevdesk) -> Self {
        Self { server: Setup::new(&sevdesk).set("ALLOW", "write").start(), sevdesk }
    }

    fn call(&mut self, customer: &str, changes: &Value) -> Reply {
        let usual = json!({
            "contactId": contact_id(&self.sevdesk, customer), "positions": [{"name": "Beratung", "price": 100}],
            "allowDuplicate": true,
        });
        self.server.call("invoice_create_draft", &merged(usual, changes))
    }

    /// Creates a draft, and returns the row that sevDesk holds afterwards.
    #[track_caller]
    fn create_draft(&mut self, customer: &str, changes: &Value) -> Value {
        let foreseen = self.preview(customer, changes)["warnings"].take();
        let result = self.call(customer, changes).with_status("done");
        assert_eq!(result.get("warnings").unwrap_or(&json!([])), &foreseen, "reading back found more: {result}");
        row_by_id(&self.sevdesk, "Invoice", &result["record"]["id"])
    }

    #[track_caller]
    fn preview(&mut self, customer: &str, changes: &Value) -> Value {
        self.call(customer, &merged(json!({"dryRun": true}), changes)).with_status("dry_run")["preview"].take()
    }

    fn positions(&self, invoice: &Value) -> Vec<Value> {
        rows(&self.sevdesk, &format!("/InvoicePos?invoice[id]={}&invoice[objectName]=Invoice", text(&invoice["id"])))
    }

    fn part_id(&self, number: &str) -> Value {
        first_row(&self.sevdesk, "/Part", |row| row["partNumber"] == number)["id"].take()
    }

    fn rewrite_first_row(&self, path: &'static str, key: &'static str, value: &'static str) {
        let edit = move |reply: &mut Value| {
            let objects = &mut reply["objects"];
            let row = if objects.is_array() { &mut objects[0] } else { objects };
            row[key] = value.into();
        };
        self.sevdesk.on(move |request| (request.path == path).then(|| Fault::rewrite(edit)));
    }
}

fn sums(row: &Value) -> [&str; 3] {
    ["sumNet", "sumTax", "sumGross"].map(|key| text(&row[key]))
}

#[test]
fn a_bare_draft_is_for_today_at_19_percent_and_has_no_number() {
    let mut user = DraftingUser::on(Sevdesk::empty());
    let row = user.create_draft("Bäckerei", &json!({}));
    assert_eq!(
        [&row["status"], &row["invoiceType"], &row["taxRule"]["id"], &row["currency"]],
        ["100", "RE", "1", "EUR"]
    );
    assert_eq!([day(&row["invoiceDate"]), day(&row["deliveryDate"])], [today(); 2]);
    assert_eq!((sums(&row), &row["invoiceNumber"]), (["100", "19", "119"], &Value::Null));
    assert_eq!(user.positions(&row)[0]["unity"]["id"], "1");
    assert_eq!(user.sevdesk.writes().len(), 1);
}

#[test]
fn the_payment_term_comes_from_the_call_then_the_contact_then_the_account() {
    let mut user = DraftingUser::on(Sevdesk::empty());
    user.rewrite_first_row("/SevClient", "invoiceTimeToPay", "21");
    assert_eq!(user.create_draft("Maschinenbau", &json!({"timeToPay": 0}))["timeToPay"], "0");
    assert_eq!(user.create_draft("Maschinenbau", &json!({}))["timeToPay"], "30");
    assert_eq!(user.create_draft("Bäckerei", &json!({}))["timeToPay"], "21");
}

#[test]
fn the_billing_address_is_printed() {
    let mut user = DraftingUser::on(Sevdesk::empty());
    for (customer, printed) in [
        ("Maschinenbau", "Beispiel Maschinenbau AG\nBeispielplatz 2\n67890 Musterfurt"),
        ("Mustermann", "Max Mustermann\nMusterweg 8\n12347 Musterstadt"),
        ("Musterfreund", "Müller & Söhne GmbH\nMoritz Musterfreund\nPostfach 10 20 30\n12340 Musterstadt"),
        ("Alpenmuster", "Alpenmuster Handels GmbH\nMustergasse 9\n1234 Musterdorf\nÖsterreich"),
    ] {
        let row = user.create_draft(customer, &json!({}));
        assert_eq!(row["address"], printed);
        for key in ["addressName", "addressStreet", "addressZip", "addressCity"] {
            assert!(row[key].as_str().is_some_and(|field| printed.contains(field)), "{customer}: {key}");
        }
        assert_eq!(row["addressCountry"]["id"] == "1", customer != "Alpenmuster");
    }
}

#[test]
fn dates_and_texts_arrive_as_given() {
    let mut user = DraftingUser::on(Sevdesk::empty());
    let row = user.create_draft(
        "Müller",
        &json!({
            "date": "01.07.2026", "deliveryDate": "2026-06-01", "deliveryDateUntil": "30.06.2026", "header": "Juni",
            "reference": "PO-7", "headText": "Guten Tag,\n<b>A & B</b>", "footText": "Danke",
        }),
    );
    let days = ["invoiceDate", "deliveryDate", "deliveryDateUntil"].map(|key| day(&row[key]).to_string());
    assert_eq!(days, ["2026-07-01", "2026-06-01", "2026-06-30"]);
    assert_eq!([&row["header"], &row["customerInternalNote"], &row["footText"]], ["Juni", "PO-7", "Danke"]);
    assert_eq!(row["headText"], "Guten Tag,<br>&lt;b&gt;A &amp; B&lt;/b&gt;");
}

#[test]
fn a_part_fills_in_what_the_position_leaves_out() {
    let mut user = DraftingUser::on(Sevdesk::empty());
    let (design, handbook) = (user.part_id("L-100"), user.part_id("W-220"));
    let positions = json!([
        {"partId": design, "quantity": 2},
        {"partId": handbook},
        {"partId": design, "name": "Skizze", "price": 50, "unit": "pauschal"},
    ]);
    let row = user.create_draft("Müller", &json!({"positions": positions}));
    let stored = user.positions(&row);
    let stored: Vec<_> = stored
        .iter()
        .map(|row| [&row["name"], &row["price"], &row["taxRate"], &row["unity"]["id"], &row["part"]["id"]].map(text))
        .collect();
    assert_eq!(
        stored,
        [
            ["Grafikdesign", "85", "19", "9", text(&design)],
            ["Handbuch Gestaltung", "27.94", "7", "1", text(&handbook)],
            ["Skizze", "50", "19", "7", text(&design)],
        ]
    );
}

#[test]
fn units_are_understood_in_both_languages() {
    let mut user = DraftingUser::on(Sevdesk::empty());
    let units =
        [("hours", "9"), ("Std.", "9"), ("Stück", "1"), ("Tage", "13"), ("flat rate", "7"), ("qm", "2"), ("km", "10")];
    let row = user.create_draft(
        "Müller",
        &json!({"positions": units.map(|(unit, _)| json!({"name": unit, "price": 1, "unit": unit}))}),
    );
    let stored = user.positions(&row);
    assert_eq!(stored.iter().map(|row| (text(&row["name"]), text(&row["unity"]["id"]))).collect::<Vec<_>>(), units);
}

#[test]
fn gross_prices_hold_their_vat() {
    let mut user = DraftingUser::on(Sevdesk::empty());
    assert_eq!(sums(&user.create_draft("Müller", &json!({"prices": "gross"}))), ["84.03", "15.97", "100"]);
    let of_part = json!({"prices": "gross", "positions": [{"partId": user.part_id("L-100")}]});
    assert_eq!(sums(&user.create_draft("Müller", &of_part)), ["85", "16.15", "101.15"]);
    let untaxed = merged(of_part, &json!({"taxRule": 21}));
    assert_eq!(sums(&user.create_draft("Voorbeeld", &untaxed)), ["85", "0", "85"]);
}

#[test]
fn a_small_business_charges_no_vat() {
    let mut user =
        DraftingUser::on(Sevdesk::serving(Company::empty(&Options { small_business: true, ..Options::today() })));
    user.call("Müller", &json!({"taxRule": 1})).error("validation", "small business");
    user.call("Müller", &json!({"positions": [{"name": "A", "price": 1, "taxRate": 19}]}))
        .error("validation", "not 19 %");
    assert!(user.sevdesk.writes().is_empty());
    let row = user.create_draft("Müller", &json!({}));
    assert_eq!((sums(&row), text(&row["taxRule"]["id"])), (["100", "0", "100"], "11"));
    assert!(text(&row["taxText"]).contains("§19"));
}

#[test]
fn doubtful_taxes_are_pointed_out() {
    let mut user = DraftingUser::on(Sevdesk::empty());
    for (customer, changes, words) in [
        ("Alpenmuster", json!({}), "abroad"),
        ("Bäckerei", json!({"taxRule": 21}), "VAT id"),
        ("Bäckerei", json!({"positions": [{"name": "A", "price": 1, "taxRate": 0}]}), "0 % VAT"),
    ] {
        let preview = user.preview(customer, &changes);
        assert!(preview["warnings"].to_string().contains(words), "{preview}");
    }
    let warnings = user.preview("Alpenmuster", &json!({"taxRule": 21}))["warnings"].take();
    assert!(text(&warnings[0]).contains("Nobody asked the tax office") && warnings[1].is_null(), "{warnings}");
}

#[test]
fn an_unfit_draft_is_refused_and_nothing_is_written() {
    let mut user = DraftingUser::on(Sevdesk::empty());
    let position = |changes: Value| json!({"positions": [merged(json!({"name": "A", "price": 1}), &changes)]});
    for (changes, kind, words) in [
        (json!({"positions": []}), "validation", "at least one"),
        (json!({"positions": vec![json!({"name": "A", "price": 1}); 101]}), "validation", "at most 100"),
        (position(json!({"name": null})), "validation", "`name` or `partId`"),
        (position(json!({"price": null})), "validation", "`price` is required"),
        (position(json!({"price": "1.234"})), "validation", "ambiguous"),
        (position(json!({"price": -1})), "validation", "credit note"),
        (position(json!({"price": 999_999_999, "quantity": 999_999_999})), "validation", "must stay below"),
        (position(json!({"quantity": 0})), "validation", "`quantity` is zero"),
        (position(json!({"unit": "Eimer"})), "validation", "`unit` must be one of"),
        (position(json!({"taxRate": 16})), "validation", "not 16 %"),
        (
            merged(position(json!({"taxRate": -100})), &json!({"prices": "gross"})),
            "validation",
            "`taxRate` must be from 0 to 100",
        ),
        (position(json!({"partId": 1})), "not_found", "no part"),
        (json!({"contactId": 1001}), "not_found", "customer number is not an id"),
        (json!({"taxRule": 9}), "validation", "not for sales"),
        (json!({"taxRule": 11}), "validation", "this account is not one"),
        (json!({"taxRule": 18}), "validation", "One Stop Shop"),
        (json!({"deliveryDate": "2026-06-02", "deliveryDateUntil": "2026-06-01"}), "validation", "is before"),
    ] {
        user.call("Müller", &changes).error(kind, words);
    }
    user.rewrite_first_row("/SevClient", "defaultCurrency", "CHF");
    user.call("Müller", &json!({})).error("validation", "kept in euros");
    user.rewrite_first_row("/Tools/bookkeepingSystemVersion", "version", "1.0");
    user.call("Müller", &json!({})).error("validation", "system 2.0");
    assert!(user.sevdesk.writes().is_empty());
}

#[test]
fn the_previewed_total_is_the_one_that_sevdesk_computes() {
    let user = RefCell::new(DraftingUser::on(Sevdesk::empty()));
    // Round quantities times whole cents often land on half a cent, where roundings differ.
    let quantity = prop_oneof![(1..40_i64).prop_map(|quarters| quarters * 2500), 1..1_000_000_i64];
    let price = prop_oneof![(1..50_000_i64).prop_map(|cents| cents * 100), 1..5_000_000_i64];
    let position = (quantity, price, prop::sample::select(vec![0, 7, 19])).prop_map(|(quantity, price, rate)| {
        let [quantity, price] = [quantity, price].map(|number| Decimal::new(number, 4).to_string());
        json!({"name": "A", "quantity": quantity, "price": price, "taxRate": rate})
    });
    let drafts = (prop::collection::vec(position, 1..8), prop::sample::select(vec!["net", "gross"]));
    let config = Config { cases: 20, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&drafts, |(positions, prices)| {
        let (mut user, arguments) = (user.borrow_mut(), json!({"positions": positions, "prices": prices}));
        let preview = user.preview("Müller", &arguments);
        let total = list(&preview["facts"]).iter().find(|fact| fact["label"] == "Total").expect("a total");
        let shown = text(&total["value"]).replace(',', "");
        let shown: Vec<Decimal> = shown.split(|c: char| !c.is_ascii_digit() && c != '.').flat_map(str::parse).collect();
        let row = user.create_draft("Müller", &arguments);
        prop_assert_eq!(shown, ["sumGross", "sumNet", "sumTax"].map(|key| amount(&row[key])));
        Ok(())
    });
    assert_eq!(outcome, Ok(()));
}
