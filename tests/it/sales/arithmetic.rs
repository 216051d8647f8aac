//! Our totals against measured ones, and against the practice company's, whose arithmetic shares no code with ours.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::desk::{Desk, fact};
use crate::guard::samples::reference;
use crate::product::entries::invoice_draft;

fn position() -> impl Strategy<Value = Value> {
    (1..40_000_i64, 10_000..9_000_000_i64, prop::sample::select(vec![0, 7, 19]), prop::option::of(1..5000_i64)).prop_map(|(quantity, price, rate, discount)| {
        let exact = |number, decimals| format!("{:.4}", Decimal::new(number, decimals));
        json!({"name": "Ware", "quantity": exact(quantity + 1000, 3), "price": exact(price, 4), "taxRate": rate, "discountPercent": discount.map(|percent| exact(percent, 2))})
    })
}

fn draft() -> impl Strategy<Value = Value> {
    let discount = prop_oneof![
        Just(("discountPercent", Value::Null)),
        (1..3000_i64).prop_map(|percent| ("discountPercent", json!(Decimal::new(percent, 2).to_string()))),
        (1..50_i64).prop_map(|cents| ("discountAmount", json!(Decimal::new(cents, 2).to_string()))),
    ];
    (prop::collection::vec(position(), 1..6), prop::sample::select(vec!["net", "gross"]), discount)
        .prop_map(|(positions, prices, (key, discount))| json!({"positions": positions, "prices": prices, key: discount, "allowDuplicate": true}))
}

/// Net, tax and gross.
fn totals(record: &Value) -> [String; 3] {
    ["net", "tax", "gross"].map(|key| record[key].as_str().expect("an amount").to_owned())
}

fn previewed(desk: &mut Desk, tool: &str, arguments: Value) -> [String; 3] {
    let total = fact(&desk.preview(tool, arguments), "Total").replace(',', "");
    let amounts: Vec<&str> =
        total.split(|c: char| !c.is_ascii_digit() && c != '.').filter(|part| !part.is_empty()).collect();
    [1, 2, 0].map(|place| amounts[place].to_owned())
}

crate::on_both_companies! {
    fn a_discount_on_the_whole_gives_the_totals_that_were_measured(options) {
        let mut desk = Desk::with(&options);
        let positions = |lines: &[(&str, u8)]| -> Vec<Value> {
            lines.iter().map(|(price, rate)| json!({"name": "Ware", "price": price, "taxRate": rate})).collect()
        };
        for (fields, expected) in [
            (
                json!({"positions": positions(&[("26.92", 7), ("76.54", 19)]), "discountPercent": 3}),
                ["100.36", "15.94", "116.30"],
            ),
            (
                json!({"positions": positions(&[("60.42", 19), ("142.47", 7)]), "discountAmount": "9.99"}),
                ["192.90", "20.40", "213.30"],
            ),
            (
                json!({"positions": positions(&[("119", 19)]), "discountAmount": "11.90", "prices": "gross"}),
                ["90.00", "17.10", "107.10"],
            ),
        ] {
            for kind in ["invoice", "order"] {
                let arguments = desk.order_of(0, fields.clone());
                assert_eq!(previewed(&mut desk, &format!("{kind}_create_draft"), arguments), expected);
                assert_eq!(totals(&desk.draft(kind, 0, fields.clone())), expected);
            }
        }
    }

    fn of_several_discounts_only_the_newest_counts(options) {
        let mut desk = Desk::with(&options);
        let row = |is_discount: bool, percent: u8| json!({"objectName": "Discounts", "mapAll": true, "discount": is_discount, "percentage": true, "value": percent, "text": "Nachlass"});
        let made_in_sevdesk = |desk: &Desk, rows: Value| {
            let head = json!({"discountSave": rows, "addressCountry": reference("StaticCountry", 1)});
            json!({"id": invoice_draft(&desk.sevdesk, &head, &[(100, 19)])})
        };
        let draft = made_in_sevdesk(&desk, json!([row(false, 50), row(true, 10)]));
        let change = json!({"id": draft["id"], "changePositions": [{"number": 1, "price": 200}]});
        let preview = desk.preview("invoice_update_draft", change.clone());
        assert!(fact(&preview, "Surcharge, not in the total").starts_with("50"));
        assert!(preview["warnings"].to_string().contains("only the newest"));
        let dearer = desk.done("invoice_update_draft", change);
        assert_eq!(totals(&dearer), ["180.00", "34.20", "214.20"]);
        assert_eq!(
            [&dearer["discounts"][0]["notInTotal"], &dearer["discounts"][1]["notInTotal"]],
            [&json!(true), &Value::Null]
        );
        let replaced = desk.done("invoice_update_draft", json!({"id": draft["id"], "discountPercent": 20}));
        assert_eq!(
            [&replaced["net"], &replaced["discounts"]],
            [&json!("160.00"), &json!([{"text": "Nachlass", "percent": "20"}])]
        );

        let with_surcharge = made_in_sevdesk(&desk, json!([row(false, 50)]));
        desk.refused(
            "invoice_update_draft",
            json!({"id": with_surcharge["id"], "discountPercent": 5}),
            "has a surcharge",
        );
    }

    fn a_total_that_sevdesk_rounds_otherwise_is_reported(options) {
        let mut desk = Desk::with(&options);
        let positions = json!([{"name": "A", "price": "10.03"}, {"name": "B", "price": "10.03"}]);
        let done =
            desk.attempt("invoice_create_draft", desk.order_of(0, json!({"positions": positions}))).with_status("done");
        assert_eq!(done["record"]["tax"], if options.contrary { "3.81" } else { "3.82" });
        assert_eq!(done["warnings"].to_string().contains("differ from the preview's"), options.contrary);
        let approved = previewed(&mut desk, "invoice_finalize", json!({"id": done["record"]["id"]}));
        assert_eq!(approved, totals(&desk.finalize("invoice", &done["record"])));
    }
}

#[test]
fn the_previews_totals_are_sevdesks_to_the_cent() {
    let desk = RefCell::new(Desk::new());
    let config = ProptestConfig {
        cases: 80,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..ProptestConfig::default()
    };
    let outcome =
        TestRunner::new(config).run(&(draft(), prop::sample::select(vec!["invoice", "order"])), |(fields, kind)| {
            let desk = &mut *desk.borrow_mut();
            let shown = previewed(desk, &format!("{kind}_create_draft"), desk.order_of(0, fields.clone()));
            prop_assert_eq!(shown, totals(&desk.draft(kind, 0, fields)));
            Ok(())
        });
    outcome.expect("the totals agree");
}
