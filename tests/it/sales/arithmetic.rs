//! Our totals against the practice company's, whose arithmetic shares no code with ours.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::desk::Desk;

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
            let preview = desk.preview(&format!("{kind}_create_draft"), desk.order_of(0, fields.clone()));
            let total = preview["facts"]
                .as_array()
                .and_then(|facts| facts.iter().find(|fact| fact["label"] == "Total")?["value"].as_str())
                .expect("a total");
            let saved = desk.draft(kind, 0, fields);
            let [gross, net, tax] = ["gross", "net", "tax"].map(|key| saved[key].as_str().expect("an amount"));
            prop_assert_eq!(total.replace([',', '€', '\u{a0}'], ""), format!("{gross} ({net} net + {tax} VAT)"));
            Ok(())
        });
    outcome.expect("the totals agree");
}
