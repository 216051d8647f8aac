//! Compares our totals with measured ones, and with those of the practice company, whose arithmetic shares no code with
//! ours.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use rust_decimal::Decimal;
use serde_json::{Value, json};

use crate::support::approving_user::ApprovingUser;
use crate::support::json::{preview_fact, reference};
use crate::support::records::create_invoice_draft;

fn position() -> impl Strategy<Value = Value> {
    (1..40_000_i64, 10_000..9_000_000_i64, prop::sample::select(vec![0, 7, 19]), prop::option::of(1..5000_i64))
        .prop_map(|(quantity, price, rate, discount)| {
            let exact = |number, decimals| format!("{:.4}", Decimal::new(number, decimals));
            json!({
                "name": "Ware", "quantity": exact(quantity + 1000, 3), "price": exact(price, 4), "taxRate": rate,
                "discountPercent": discount.map(|percent| exact(percent, 2)),
            })
        })
}

fn draft() -> impl Strategy<Value = Value> {
    let discount = prop_oneof![
        Just(("discountPercent", Value::Null)),
        (1..3000_i64).prop_map(|percent| ("discountPercent", json!(Decimal::new(percent, 2).to_string()))),
        (1..50_i64).prop_map(|cents| ("discountAmount", json!(Decimal::new(cents, 2).to_string()))),
    ];
    (prop::collection::vec(position(), 1..6), prop::sample::select(vec!["net", "gross"]), discount).prop_map(
        |(positions, prices, (key, discount))| {
            json!({
                "positions": positions, "prices": prices, key: discount, "allowDuplicate": true,
            })
        },
    )
}

/// Returns net, tax and gross.
fn totals(record: &Value) -> [String; 3] {
    ["net", "tax", "gross"].map(|key| record[key].as_str().expect("an amount").to_owned())
}

fn previewed_totals(user: &mut ApprovingUser, tool: &str, arguments: Value) -> [String; 3] {
    let total = preview_fact(&user.preview(tool, arguments), "Total").replace(',', "");
    let amounts: Vec<&str> =
        total.split(|c: char| !c.is_ascii_digit() && c != '.').filter(|part| !part.is_empty()).collect();
    [1, 2, 0].map(|place| amounts[place].to_owned())
}

crate::on_both_companies! {
    fn a_discount_on_the_whole_gives_the_totals_that_were_measured(options) {
        let mut user = ApprovingUser::with_options(&options);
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
                let arguments = user.draft_arguments(0, fields.clone());
                assert_eq!(previewed_totals(&mut user, &format!("{kind}_create_draft"), arguments), expected);
                assert_eq!(totals(&user.create_draft(kind, 0, fields.clone())), expected);
            }
        }
    }

    fn of_several_discounts_only_the_newest_counts(options) {
        let mut user = ApprovingUser::with_options(&options);
        let row = |is_discount: bool, percent: u8| {
            json!({
                "objectName": "Discounts", "mapAll": true, "discount": is_discount, "percentage": true,
                "value": percent,
                "text": "Nachlass",
            })
        };
        let made_in_sevdesk = |user: &ApprovingUser, rows: Value| {
            let head = json!({"discountSave": rows, "addressCountry": reference("StaticCountry", 1)});
            json!({"id": create_invoice_draft(&user.sevdesk, &head, &[(100, 19)])})
        };
        let draft = made_in_sevdesk(&user, json!([row(false, 50), row(true, 10)]));
        let change = json!({"id": draft["id"], "changePositions": [{"number": 1, "price": 200}]});
        let preview = user.preview("invoice_update_draft", change.clone());
        assert!(preview_fact(&preview, "Surcharge, not in the total").starts_with("50"));
        assert!(preview["warnings"].to_string().contains("only the newest"));
        let dearer = user.write("invoice_update_draft", change);
        assert_eq!(totals(&dearer), ["180.00", "34.20", "214.20"]);
        assert_eq!(
            [&dearer["discounts"][0]["notInTotal"], &dearer["discounts"][1]["notInTotal"]],
            [&json!(true), &Value::Null]
        );
        let replaced = user.write("invoice_update_draft", json!({"id": draft["id"], "discountPercent": 20}));
        assert_eq!(
            [&replaced["net"], &replaced["discounts"]],
            [&json!("160.00"), &json!([{"text": "Nachlass", "percent": "20"}])]
        );

        let with_surcharge = made_in_sevdesk(&user, json!([row(false, 50)]));
        user.assert_refused(
            "invoice_update_draft",
            json!({"id": with_surcharge["id"], "discountPercent": 5}),
            "has a surcharge",
        );
    }

    fn a_total_that_sevdesk_rounds_otherwise_is_reported(options) {
        let mut user = ApprovingUser::with_options(&options);
        let positions = json!([{"name": "A", "price": "10.03"}, {"name": "B", "price": "10.03"}]);
        let done = user
            .call_and_approve("invoice_create_draft", user.draft_arguments(0, json!({"positions": positions})))
            .with_status("done");
        assert_eq!(done["record"]["tax"], if options.contrary { "3.81" } else { "3.82" });
        assert_eq!(done["warnings"].to_string().contains("differ from the preview's"), options.contrary);
        let approved = previewed_totals(&mut user, "invoice_finalize", json!({"id": done["record"]["id"]}));
        assert_eq!(approved, totals(&user.finalize("invoice", &done["record"])));
    }
}

#[test]
fn the_previews_totals_are_sevdesks_to_the_cent() {
    let user = RefCell::new(ApprovingUser::new());
    let config = ProptestConfig {
        cases: 80,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..ProptestConfig::default()
    };
    let outcome =
        TestRunner::new(config).run(&(draft(), prop::sample::select(vec!["invoice", "order"])), |(fields, kind)| {
            let user = &mut *user.borrow_mut();
            let shown =
                previewed_totals(user, &format!("{kind}_create_draft"), user.draft_arguments(0, fields.clone()));
            prop_assert_eq!(shown, totals(&user.create_draft(kind, 0, fields)));
            Ok(())
        });
    outcome.expect("the totals agree");
}
