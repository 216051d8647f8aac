//! Each rule of the VAT return, and the documents that are easy to get wrong.

use serde_json::{Value, json};

use super::booking_accounts::{number, on_account};
use super::helpers::{both_empty_companies, complete_report, dated, edit_rows, read_only_server, vat_summary};
use crate::support::Sevdesk;
use crate::support::approving_user::ApprovingUser;
use crate::support::json::{merged, reference, text};
use crate::support::records::{book_payment, cancel_invoice, create_credit_note, create_invoice, create_voucher, pay};
use crate::support::rows::first_row;

fn with_tax_rule(rule: u8) -> Value {
    merged(dated("10.03.2026"), &json!({"taxRule": reference("TaxRule", rule)}))
}

fn base_and_tax(base: &str, tax: &str) -> Value {
    json!({"base": base, "tax": tax})
}

#[test]
fn every_rule_has_its_line() {
    for sevdesk in both_empty_companies() {
        let dutch = reference(
            "Contact",
            first_row(&sevdesk, "/Contact", |row| text(&row["vatNumber"]).starts_with("NL"))["id"].take(),
        );
        for (rule, net) in [(1, 10), (2, 20), (3, 30), (4, 40), (5, 50), (17, 60), (21, 70)] {
            create_invoice(&sevdesk, &merged(with_tax_rule(rule), &json!({"contact": dutch})), &[(net, 0)]);
        }
        let shop = create_invoice(&sevdesk, &with_tax_rule(1), &[(100, 19)]);
        edit_rows(&sevdesk, "/Invoice", move |row| {
            if row["id"] == shop {
                (row["taxRule"], row["deliveryAddressCountry"]) = (reference("TaxRule", "18"), json!("fr"));
            }
        });
        for (rule, net) in [(14, "200"), (12, "400"), (13, "800")] {
            create_voucher(&sevdesk, &with_tax_rule(rule), net, 0);
        }
        for (rule, account, net) in [(8, 5200, "100"), (15, 3820, "3200"), (16, 2100, "6400")] {
            create_voucher(&sevdesk, &on_account(account, rule, "10.03.2026"), net, 0);
        }
        create_voucher(&sevdesk, &merged(with_tax_rule(13), &json!({"supplier": dutch})), "1000", 0);
        create_voucher(&sevdesk, &on_account(1433, 9, "10.03.2026"), "55", 0);

        let report = vat_summary(&mut read_only_server(&sevdesk), "2026-03", "accrual");
        let expected = json!({
            "87": {"base": "10.00"}, "43": {"base": "20.00"}, "41": {"base": "30.00"}, "48": {"base": "40.00"},
            "60": {"base": "50.00"}, "45": {"base": "60.00"}, "21": {"base": "70.00"},
            "89": base_and_tax("100.00", "19.00"), "61": {"tax": "19.00"}, "46": base_and_tax("1200.00", "228.00"),
            "84": base_and_tax("1200.00", "228.00"), "67": {"tax": "114.00"}, "62": {"tax": "55.00"},
        });
        assert_eq!((&report["lines"], text(&report["payable"])), (&expected, "287.00"));
        assert_eq!(report["oneStopShop"], json!([{"country": "FR", "rate": "19", "base": "100.00", "tax": "19.00"}]));
        assert!(
            text(&report["euSales"][0]["vatId"]).starts_with("NL") && report["euSales"][1]["base"] == "30.00",
            "{report}"
        );
        assert!(["photovoltaic", "19 % is assumed"].iter().all(|words| report["notes"].to_string().contains(words)));
    }
}

#[test]
fn days_are_cut_at_berlin_midnight_in_winter_and_in_summer() {
    for sevdesk in both_empty_companies() {
        // These are the last second of 2025, the last second of March 2026, and the second after each.
        for (instant, net) in [(1_767_221_999, 1), (1_767_222_000, 10), (1_774_994_399, 100), (1_774_994_400, 1000)] {
            let id = create_invoice(&sevdesk, &json!({"invoiceDate": instant}), &[(net * 100, 19)]);
            pay(&sevdesk, "Invoice", &id, &(net * 119).to_string(), instant);
            create_voucher(&sevdesk, &json!({"voucherDate": instant}), &(net * 100).to_string(), 19);
        }
        let server = &mut read_only_server(&sevdesk);
        for basis in ["accrual", "cash"] {
            assert_eq!(
                vat_summary(server, "2026-Q1", basis)["lines"],
                json!({"81": base_and_tax("11000.00", "2090.00"), "66": {"tax": "2090.00"}})
            );
        }
        assert!(vat_summary(server, "2025-12", "cash")["notes"].to_string().contains("line 39"));
    }
}

#[test]
fn a_discount_and_skonto_are_spread_over_the_rates() {
    for sevdesk in both_empty_companies() {
        let discount = json!([{
            "objectName": "Discounts", "mapAll": true, "discount": true, "text": "Rabatt", "percentage": true,
            "value": 10,
        }]);
        let head = json!({"invoiceDate": "25.03.2026", "discount": 2, "discountTime": 14, "discountSave": discount});
        // 900 + 171 and 450 + 31.50 make 1552.50, less 2 %.
        book_payment(
            &sevdesk,
            "Invoice",
            &create_invoice(&sevdesk, &head, &[(1000, 19), (500, 7)]),
            "1521.45",
            "02.04.2026",
            "CB",
        );
        book_payment(
            &sevdesk,
            "Voucher",
            &create_voucher(&sevdesk, &dated("25.03.2026"), "1000", 19),
            "-1154.30",
            "02.04.2026",
            "CB",
        );
        let server = &mut read_only_server(&sevdesk);

        let march = json!({
            "81": base_and_tax("900.00", "171.00"), "86": base_and_tax("450.00", "31.50"), "66": {"tax": "190.00"},
        });
        assert_eq!(vat_summary(server, "2026-03", "accrual")["lines"], march);
        let april = json!({
            "81": base_and_tax("-18.00", "-3.42"), "86": base_and_tax("-9.00", "-0.63"), "66": {"tax": "-5.70"},
        });
        assert_eq!(vat_summary(server, "2026-04", "accrual")["lines"], april);
        let paid = json!({
            "81": base_and_tax("882.00", "167.58"), "86": base_and_tax("441.00", "30.87"), "66": {"tax": "-5.70"},
        });
        assert_eq!(vat_summary(server, "2026-04", "cash")["lines"], paid);
        assert_eq!(complete_report(server, "profit_and_loss", json!({"period": "2026"}))["profit"], "353.00");
    }
}

#[test]
fn a_cancellation_undoes_its_invoice_under_that_invoices_rule() {
    for sevdesk in both_empty_companies() {
        sevdesk.company.set_today(jiff::civil::date(2026, 7, 3));
        cancel_invoice(
            &sevdesk,
            &create_invoice(&sevdesk, &merged(with_tax_rule(21), &json!({"deliveryDate": "15.11.2025"})), &[(800, 0)]),
        );
        cancel_invoice(&sevdesk, &create_invoice(&sevdesk, &with_tax_rule(1), &[(333, 19), (77, 7)]));
        edit_rows(&sevdesk, "/Invoice", |row| {
            if row["invoiceType"] == "SR" {
                (row["taxRule"], row["deliveryDate"]) = (reference("TaxRule", "1"), Value::Null);
            }
        });
        let server = &mut read_only_server(&sevdesk);
        let july = json!({
            "21": {"base": "-800.00"}, "81": base_and_tax("-333.00", "-63.27"), "86": base_and_tax("-77.00", "-5.39"),
        });
        assert_eq!(vat_summary(server, "2026-07", "accrual")["lines"], july);
        assert_eq!(vat_summary(server, "2026-07", "cash")["lines"], json!({"21": {"base": "-800.00"}}));
        for basis in ["accrual", "cash"] {
            let report = complete_report(
                server,
                "vat_summary",
                json!({"from": "2025-01-01", "to": "2026-12-31", "basis": basis}),
            );
            assert_eq!((&report["lines"], &report["euSales"]), (&json!({}), &Value::Null), "{basis}");
        }
        assert_eq!(
            complete_report(server, "records_summarize", json!({"of": "revenue", "period": "2026-03"}))["net"],
            "1210.00"
        );
        assert_eq!(complete_report(server, "records_summarize", json!({"of": "revenue"}))["gross"], "0.00");
    }
}

#[test]
fn a_credit_note_counts_on_its_day_unless_its_invoice_was_paid() {
    for sevdesk in both_empty_companies() {
        let [paid, open] = [0, 1].map(|_| create_invoice(&sevdesk, &dated("10.01.2026"), &[(1000, 19)]));
        pay(&sevdesk, "Invoice", &paid, "1190", "20.01.2026");
        pay(
            &sevdesk,
            "CreditNote",
            &create_credit_note(&sevdesk, Some(&paid), "10.02.2026", 200),
            "-238",
            "10.03.2026",
        );
        create_credit_note(&sevdesk, Some(&open), "10.02.2026", 100);
        // The customer pays the invoice less the credit note, and that difference is not Skonto.
        book_payment(&sevdesk, "Invoice", &open, "1071", "10.04.2026", "O");
        let server = &mut read_only_server(&sevdesk);
        for (month, accrual, cash) in [("02", "-19.00", "0.00"), ("03", "-38.00", "-38.00"), ("04", "0.00", "171.00")] {
            let payable =
                ["accrual", "cash"].map(|basis| vat_summary(server, &format!("2026-{month}"), basis)["payable"].take());
            assert_eq!(payable, [accrual, cash], "{month}");
        }
    }
}

#[test]
fn an_order_billed_in_advance_is_counted_once_whatever_the_final_head_holds() {
    for sevdesk in both_empty_companies() {
        let mut user = ApprovingUser::on(sevdesk);
        let positions =
            json!([{"name": "Bau", "price": 2000, "taxRate": 19}, {"name": "Buch", "price": 1000, "taxRate": 7}]);
        let order = user.issue("order", 0, json!({"positions": positions}));
        let advance =
            user.write("invoice_create_from_order", json!({"orderId": order["id"], "type": "advance", "percent": 30}));
        user.finalize("invoice", &advance);
        pay(&user.sevdesk, "Invoice", &advance["id"], "1035", "10.01.2026");
        let last = user.write("invoice_create_from_order", json!({"orderId": order["id"], "type": "final"}));
        user.finalize("invoice", &last);
        let server = &mut user.server;
        assert_eq!(complete_report(server, "records_summarize", json!({"of": "revenue"}))["net"], "3000.00");
        assert_eq!(
            vat_summary(server, "2026-01", "accrual")["lines"],
            json!({"81": base_and_tax("600.00", "114.00"), "86": base_and_tax("300.00", "21.00")})
        );
        let all = complete_report(
            server,
            "vat_summary",
            json!({"from": "2026-01-01", "to": "2100-01-01", "basis": "accrual"}),
        );
        assert_eq!(
            all["lines"],
            json!({"81": base_and_tax("2000.00", "380.00"), "86": base_and_tax("1000.00", "70.00")})
        );
    }
}

#[test]
fn dollars_count_in_euros_however_their_payment_was_booked() {
    for (booked, expense) in [("-90", "90.00"), ("-100", "90.00"), ("-91.5", "91.50"), ("-98", "88.20")] {
        let sevdesk = Sevdesk::empty();
        let head = merged(with_tax_rule(12), &json!({"currency": "USD", "propertyExchangeRate": "0.9"}));
        pay(&sevdesk, "Voucher", &create_voucher(&sevdesk, &head, "100", 0), "-90", "12.03.2026");
        edit_rows(&sevdesk, "/CheckAccountTransactionLog", move |row| row["amountPaid"] = json!(booked));
        edit_rows(&sevdesk, "/Voucher", |row| row["status"] = json!("1000"));
        let server = &mut read_only_server(&sevdesk);
        assert_eq!(
            vat_summary(server, "2026-03", "cash")["lines"],
            json!({"84": base_and_tax("90.00", "17.10"), "67": {"tax": "17.10"}})
        );
        assert_eq!(complete_report(server, "profit_and_loss", json!({"period": "2026"}))["expenses"], expense);
        let summary = complete_report(server, "records_summarize", json!({"of": "expenses"}));
        assert_eq!(summary["foreign"], json!([{"currency": "USD", "gross": "100.00", "grossInEuros": "90.00"}]));
    }
}

#[test]
fn old_documents_are_read_by_their_tax_type_and_an_unknown_one_is_named() {
    for sevdesk in both_empty_companies() {
        let types = [("default", 19), ("eu", 0), ("noteu", 0), ("ss", 0), ("custom", 19)];
        let invoices =
            types.map(|(r#type, rate)| (create_invoice(&sevdesk, &with_tax_rule(1), &[(100, rate)]), r#type));
        let custom = invoices[4].0.clone();
        create_voucher(&sevdesk, &with_tax_rule(9), "50", 19);
        edit_rows(&sevdesk, "/Invoice", move |row| {
            let r#type = invoices.iter().find(|(id, _)| *id == row["id"]).map(|(_, r#type)| *r#type);
            (row["taxRule"], row["taxType"]) = (Value::Null, json!(r#type));
        });
        edit_rows(&sevdesk, "/Voucher", |row| (row["taxRule"], row["taxType"]) = (Value::Null, json!("default")));

        let report =
            read_only_server(&sevdesk).call("vat_summary", &json!({"period": "2026-03", "basis": "accrual"})).ok();
        let base = json!({"base": "100.00"});
        let lines = json!({
            "81": base_and_tax("100.00", "19.00"), "41": base, "45": base, "48": base, "66": {"tax": "9.50"},
            "unplaced_sales": base_and_tax("100.00", "19.00"),
        });
        assert_eq!(
            [&report["lines"], &report["payable"], &report["complete"]],
            [&lines, &json!("28.50"), &json!(false)]
        );
        assert!(text(&report["notes"][0]).contains(text(&custom)));
    }
}

#[test]
fn assets_taxes_and_import_vat_stand_apart_from_the_profit() {
    for sevdesk in both_empty_companies() {
        for (rule, account, net, rate, gross) in
            [(9, 6815, "100", 19, "-119"), (9, 1433, "55", 0, "-55"), (15, 3820, "700", 0, "-700")]
        {
            let id = create_voucher(&sevdesk, &on_account(account, rule, "10.03.2026"), net, rate);
            pay(&sevdesk, "Voucher", &id, gross, "12.03.2026");
        }
        let asset = create_voucher(&sevdesk, &with_tax_rule(9), "2000", 19);
        pay(&sevdesk, "Voucher", &asset, "-2380", "12.03.2026");
        edit_rows(&sevdesk, "/VoucherPos", move |row| row["isAsset"] = json!(row["voucher"]["id"] == asset));

        let report = complete_report(&mut read_only_server(&sevdesk), "profit_and_loss", json!({"period": "2026"}));
        assert_eq!(
            [&report["profit"], &report["accounts"][0]["number"], &report["vat"]["paid"]],
            ["-100.00", &number(&sevdesk, 6815), "454.00"]
        );
        assert_eq!([&report["fixedAssets"][0]["amount"], &report["notTaxable"][0]["amount"]], ["2000.00", "700.00"]);
    }
}

#[test]
fn a_return_needs_its_basis_its_period_and_a_real_line() {
    let sevdesk = Sevdesk::empty();
    let mut server = read_only_server(&sevdesk);
    server
        .call("vat_summary", &json!({"from": "2026-01-01", "basis": "cash"}))
        .error("validation", "both `from` and `to`");
    server.call("vat_summary", &json!({"period": "2026", "basis": "cash", "line": "99"})).error("validation", "81, 86");
    assert!(sevdesk.requests().is_empty());
    server.call("vat_summary", &json!({"period": "2026"})).error("validation", "`basis` is required");
}
