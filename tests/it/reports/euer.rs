//! The Anlage EÜR (the profit statement in the tax return), and the steps that lead from the profit to the change of
//! the bank balances.

use jiff::civil::date;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Asset, Company, Options};

use super::booking_accounts::{on_account, paid_voucher};
use super::helpers::{both_empty_companies, complete_report, dated, edit_rows, read_only_server};
use crate::support::json::{list, merged, reference, text};
use crate::support::records::{create_invoice, create_voucher, pay};
use crate::support::rows::first_row;
use crate::support::{Fault, RecordedRequest, Server, Sevdesk};

fn adjustments(report: &Value) -> Vec<String> {
    let line = |own: &Value| format!("{} {} {}", text(&own["side"]), text(&own["reason"]), text(&own["amount"]));
    list(&report["euer"]["adjustments"]).iter().map(line).collect()
}

fn profit(server: &mut Server, period: &str) -> Value {
    complete_report(server, "profit_and_loss", json!({"period": period}))
}

fn plotter(sold: Option<jiff::civil::Date>) -> Asset {
    Asset { name: "Plotter".into(), acquired: date(2024, 7, 10), net_price: 3600.into(), useful_life: 3, sold }
}

#[test]
fn each_adjustment_is_a_line_of_its_own() {
    for sevdesk in both_empty_companies() {
        pay(
            &sevdesk,
            "Invoice",
            &create_invoice(&sevdesk, &dated("01.03.2025"), &[(10_000, 19)]),
            "11900",
            "10.03.2025",
        );
        let [machine, ..] =
            [(635, 9, 3600, 19), (6640, 9, 100, 19), (6645, 9, 50, 0), (3820, 15, 700, 0), (7610, 15, 90, 0)].map(
                |(account, rule, net, rate)| {
                    paid_voucher(&sevdesk, &on_account(account, rule, "10.03.2025"), net, rate, None)
                },
            );
        assert!(sevdesk.company.set_useful_life(text(&machine), 3));
        let refund = merged(on_account(3820, 15, "10.05.2025"), &json!({"creditDebit": "D"}));
        paid_voucher(&sevdesk, &refund, 60, 0, None);

        let server = &mut read_only_server(&sevdesk);
        let report = profit(server, "2025");
        assert_eq!([&report["income"], &report["expenses"]], ["10000.00", "150.00"]);
        let expected = [
            "income vat_received 1900.00",
            "income vat_refunded 60.00",
            "expense vat_paid 703.00",
            "expense vat_remitted 700.00",
            "expense depreciation 1000.00",
            "expense entertainment -30.00",
            "expense not_deductible -50.00",
        ];
        assert_eq!(adjustments(&report), expected);
        let euer = &report["euer"];
        assert_eq!([&euer["income"], &euer["expenses"], &euer["profit"]], ["11960.00", "2473.00", "9487.00"]);
        assert!(euer["missing"].to_string().contains("home office"));

        let behind = complete_report(
            server,
            "postings_list",
            json!({"period": "2025", "of": "euer", "account": "Abschreibungen"}),
        );
        assert_eq!(
            json!([behind["balance"], behind["total"], behind["items"][0]["objectName"]]),
            json!(["1000.00", 10, "Asset"])
        );
    }
}

#[test]
fn depreciation_is_counted_once() {
    for sevdesk in both_empty_companies() {
        sevdesk.company.register_asset(&plotter(None));
        paid_voucher(&sevdesk, &on_account(6220, 9, "31.12.2025"), 1200, 0, None);
        paid_voucher(&sevdesk, &on_account(670, 9, "10.03.2024"), 500, 0, None);
        paid_voucher(&sevdesk, &on_account(6260, 9, "10.03.2024"), 300, 0, None);
        let server = &mut read_only_server(&sevdesk);
        let expenses = ["2024", "2025", "2025-06"].map(|period| profit(server, period)["euer"]["expenses"].take());
        assert_eq!(expenses, ["1400.00", "1200.00", "0.00"]);

        // This voucher stays open, because no money moves for a depreciation.
        create_voucher(&sevdesk, &on_account(6220, 9, "30.12.2025"), "400", 0);
        let report = server.call("profit_and_loss", &json!({"period": "2025", "refresh": true})).ok();
        assert_eq!(json!([report["euer"]["expenses"], report["complete"]]), json!(["1600.00", false]));
        assert!(text(&report["notes"][0]).contains("asset register 1200.00"), "{report}");
    }
}

#[test]
fn what_is_left_of_a_sold_asset_is_an_expense() {
    let sevdesk = Sevdesk::empty();
    sevdesk.company.register_asset(&plotter(Some(date(2025, 4, 20))));
    paid_voucher(&sevdesk, &on_account(4845, 1, "20.04.2025"), 3000, 19, None);
    let report = profit(&mut read_only_server(&sevdesk), "2025");
    let expected =
        ["income vat_received 570.00", "expense depreciation 300.00", "expense book_value_of_assets_sold 2700.00"];
    assert_eq!(adjustments(&report), expected);
    assert_eq!(report["euer"]["profit"], "570.00");
}

#[test]
fn a_sale_that_the_register_lacks_and_input_vat_on_a_gift_are_named() {
    for (account, rule, words) in [(4845, 1, "shows no sale"), (6620, 9, "38.00 EUR input VAT")] {
        let sevdesk = Sevdesk::empty();
        sevdesk.company.register_asset(&plotter(None));
        paid_voucher(&sevdesk, &on_account(account, rule, "20.04.2025"), 200, 19, None);
        let report = read_only_server(&sevdesk).call("profit_and_loss", &json!({"period": "2025"})).ok();
        assert!(report["complete"] == false && text(&report["notes"][0]).contains(words), "{report}");
    }
}

#[test]
fn a_register_that_cannot_be_read_is_named() {
    let sevdesk = Sevdesk::empty();
    let refusal = Fault::reply(403, json!({"objects": null, "error": {"message": "No."}}));
    sevdesk.once(|request| request.path == "/Asset", refusal);
    let server = &mut read_only_server(&sevdesk);
    let report = server.call("profit_and_loss", &json!({"period": "2025"})).ok();
    assert!(report["complete"] == false && text(&report["notes"][0]).contains("asset register"), "{report}");
    profit(server, "2025");
}

#[test]
fn the_ten_day_rule_moves_recurring_payments_into_their_year() {
    for sevdesk in both_empty_companies() {
        let january =
            json!({"deliveryDate": "01.01.2026", "deliveryDateUntil": "31.01.2026", "paymentDeadline": "03.01.2026"});
        paid_voucher(&sevdesk, &merged(on_account(6310, 9, "29.12.2025"), &january), 1000, 19, None);
        paid_voucher(&sevdesk, &merged(on_account(6815, 9, "29.12.2025"), &january), 10, 0, None);
        paid_voucher(&sevdesk, &on_account(3820, 15, "09.01.2026"), 500, 0, None);
        let late = paid_voucher(&sevdesk, &on_account(3820, 15, "13.01.2026"), 70, 0, None);
        paid_voucher(&sevdesk, &on_account(7100, 22, "31.12.2025"), 8, 0, Some("02.01.2026"));

        let server = &mut read_only_server(&sevdesk);
        let [old, new] = ["2025", "2026"].map(|year| profit(server, year));
        assert_eq!([&old["profit"], &new["profit"]], ["-1010.00", "8.00"]);
        assert_eq!(
            adjustments(&old),
            ["income ten_day_rule 8.00", "expense vat_paid 190.00", "expense ten_day_rule -690.00"]
        );
        assert_eq!([&old["euer"]["profit"], &new["euer"]["profit"]], ["-502.00", "-1260.00"]);
        for report in [old, new] {
            assert!(report["notes"].to_string().contains(&format!("{}: If the tax office", text(&late))), "{report}");
        }
    }
}

#[test]
fn a_small_business_counts_gross_and_its_vat_payments_are_a_cost() {
    let sevdesk = Sevdesk::serving(Company::empty(&Options { small_business: true, ..Options::today() }));
    paid_voucher(&sevdesk, &on_account(6837, 13, "10.03.2025"), 100, 0, None);
    paid_voucher(&sevdesk, &on_account(3820, 15, "10.04.2025"), 19, 0, None);
    let report = profit(&mut read_only_server(&sevdesk), "2025");
    assert_eq!([&report["expenses"], &report["euer"]["expenses"]], ["119.00", "119.00"]);
}

#[test]
fn money_without_a_document_has_its_step_in_the_bridge() {
    for sevdesk in both_empty_companies() {
        let account =
            reference("CheckAccount", first_row(&sevdesk, "/CheckAccount", |row| row["type"] == "online")["id"].take());
        let [late, _, private, loan] = ["119", "-7", "-30", "5000"].map(|amount| {
            let row = json!({
                "valueDate": "2026-03-31T12:00:00+02:00", "amount": amount, "payeePayerName": "Beispiel", "status": 100,
                "checkAccount": account,
            });
            sevdesk.direct("POST", "/CheckAccountTransaction", &row)["id"].take()
        });
        sevdesk.direct("PUT", &format!("/CheckAccountTransaction/{}", text(&private)), &json!({"status": 300}));
        let body = json!({
            "amount": "119", "date": "01.04.2026", "type": "N", "checkAccount": account,
            "checkAccountTransaction": reference("CheckAccountTransaction", late),
        });
        let id = create_invoice(&sevdesk, &dated("01.03.2026"), &[(100, 19)]);
        sevdesk.direct("PUT", &format!("/Invoice/{}/bookAmount", text(&id)), &body);
        edit_rows(&sevdesk, "/CheckAccountTransactionLog", |row| {
            row["bookingDate"] = json!("2026-04-01T12:00:00+02:00")
        });
        edit_rows(&sevdesk, "/CheckAccountTransaction", move |row| {
            if row["id"] == loan {
                row["status"] = json!("400");
            }
        });

        let server = &mut read_only_server(&sevdesk);
        let mut steps = |period| {
            let step = |own: &Value| format!("{} {}", text(&own["step"]), text(&own["amount"]));
            list(&profit(server, period)["bridge"]).iter().map(step).collect::<Vec<_>>().join(", ")
        };
        let march = "profit 0.00, private -30.00, transfers 5000.00, unassigned -7.00, booked_on_another_day 119.00";
        assert_eq!(steps("2026-03"), march);
        assert_eq!(steps("2026-04"), "profit 100.00, output_vat 19.00, booked_on_another_day -119.00");
        let behind =
            complete_report(server, "postings_list", json!({"period": "2026", "of": "payments", "account": "private"}));
        assert_eq!([&behind["items"][0]["id"], &behind["balance"]], [&private, &json!("30.00")]);
    }
}

#[test]
fn balances_that_the_transactions_do_not_explain_make_the_report_incomplete() {
    let sevdesk = Sevdesk::empty();
    paid_voucher(&sevdesk, &on_account(6815, 9, "10.03.2026"), 100, 0, None);
    let is_closing = |request: &RecordedRequest| request.query == "date=2026-03-31";
    sevdesk.once(is_closing, Fault::rewrite(|reply| reply["objects"] = json!("12345")));
    let report = read_only_server(&sevdesk).call("profit_and_loss", &json!({"period": "2026-03"})).ok();
    let last = list(&report["bridge"]).last().expect("a step");
    assert_eq!([&last["step"], &last["subtotal"]], [&json!("unexplained"), &report["balances"]["change"]]);
    assert_eq!(report["complete"], false);

    sevdesk.once(is_closing, Fault::reply(403, json!({"objects": null, "error": {"message": "No."}})));
    let report = read_only_server(&sevdesk).call("profit_and_loss", &json!({"period": "2026-03"})).ok();
    assert_eq!(json!([report["profit"], report["balances"], report["complete"]]), json!(["-100.00", null, false]));
}
