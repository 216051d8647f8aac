//! Single cases that are easy to get wrong, each with its right figures.

use jiff::civil::date;
use serde_json::{Value, json};

use super::booking_accounts::{number, on_account, paid_voucher};
use super::helpers::{both_empty_companies, complete_report, dated, edit_rows, read_only_server, vat_summary};
use crate::support::Sevdesk;
use crate::support::json::{list, merged, reference, text};
use crate::support::records::{book_payment, cancel_invoice, create_credit_note, create_invoice, create_voucher, pay};
use crate::support::rows::first_row;

fn with_tax_rule(rule: u8, head: Value) -> Value {
    merged(head, &json!({"taxRule": reference("TaxRule", rule)}))
}

/// Lists the months of 2026 that have anything on this line of the VAT return, each with its base, or else its tax.
fn months_with(sevdesk: &Sevdesk, line: &str, basis: &str) -> String {
    let server = &mut read_only_server(sevdesk);
    let figure = |month: u8| {
        let figures = vat_summary(server, &format!("2026-{month}"), basis)["lines"][line].take();
        let figure = figures["base"].as_str().or(figures["tax"].as_str())?;
        Some(format!("{month}: {figure}"))
    };
    (1..=12).filter_map(figure).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_shortfall_lowers_nothing_on_a_sale_and_is_named() {
    for sevdesk in both_empty_companies() {
        let id = create_invoice(&sevdesk, &dated("01.04.2026"), &[(1000, 19)]);
        book_payment(&sevdesk, "Invoice", &id, "1150", "10.04.2026", "MTC");
        let server = &mut read_only_server(&sevdesk);
        let mut named = |tool: &str, more: Value| {
            let report = server.call(tool, &merged(json!({"period": "2026-04"}), &more)).ok();
            let note = text(&report["notes"][0]);
            assert!([text(&id), "40.00", "6.39"].iter().all(|words| note.contains(words)), "{report}");
            assert_eq!(report["complete"], false);
            report
        };
        for basis in ["accrual", "cash"] {
            let report = named("vat_summary", json!({"basis": basis}));
            assert_eq!(report["lines"], json!({"81": {"base": "1000.00", "tax": "190.00"}}));
        }
        let profit = named("profit_and_loss", json!({}));
        assert_eq!(
            [&profit["income"], &profit["vat"]["received"], &profit["balances"]["change"]],
            ["960.00", "190.00", "1150.00"]
        );
    }
}

#[test]
fn a_shortfall_on_a_purchase_lowers_the_input_vat_and_is_named() {
    for sevdesk in both_empty_companies() {
        let id = create_voucher(&sevdesk, &dated("01.04.2026"), "1000", 19);
        book_payment(&sevdesk, "Voucher", &id, "-1150", "10.04.2026", "O");
        for basis in ["accrual", "cash"] {
            let report =
                read_only_server(&sevdesk).call("vat_summary", &json!({"period": "2026-04", "basis": basis})).ok();
            assert_eq!([&report["lines"], &report["complete"]], [&json!({"66": {"tax": "183.61"}}), &json!(false)]);
            assert!(text(&report["notes"][0]).contains("40.00"), "{report}");
        }
    }
}

#[test]
fn skonto_is_the_agreed_percentage_or_two_or_three_to_the_cent() {
    // Each case has the agreed percentage and the payment, and then the expected base, tax and completeness.
    for (agreed, paid, base, tax, complete) in [
        (0, "1166.20", "980.00", "186.20", true),
        (0, "1154.30", "970.00", "184.30", true),
        (5, "1130.50", "950.00", "180.50", true),
        (0, "1130.50", "1000.00", "190.00", false),
        (2, "1166.19", "1000.00", "190.00", false),
        (2, "595.00", "1000.00", "190.00", false),
    ] {
        for sevdesk in both_empty_companies() {
            let head = json!({"invoiceDate": "01.04.2026", "discount": agreed, "discountTime": 14});
            book_payment(
                &sevdesk,
                "Invoice",
                &create_invoice(&sevdesk, &head, &[(1000, 19)]),
                paid,
                "10.04.2026",
                "CB",
            );
            let server = &mut read_only_server(&sevdesk);
            for basis in ["accrual", "cash"] {
                let report = server.call("vat_summary", &json!({"period": "2026-04", "basis": basis})).ok();
                let expected = json!([{"81": {"base": base, "tax": tax}}, complete]);
                assert_eq!(json!([report["lines"], report["complete"]]), expected, "{paid} {basis}");
            }
        }
    }
}

#[test]
fn a_fee_with_its_own_voucher_leaves_the_vat_unchanged() {
    for sevdesk in both_empty_companies() {
        let id = create_invoice(&sevdesk, &dated("01.04.2026"), &[(1000, 19)]);
        let fee = create_voucher(&sevdesk, &on_account(6855, 9, "10.04.2026"), "40", 0);
        let account = first_row(&sevdesk, "/CheckAccount", |row| row["type"] == "online")["id"].take();
        let account = reference("CheckAccount", account);
        let payout = json!({
            "valueDate": "2026-04-10T12:00:00+02:00", "amount": "1150", "payeePayerName": "Zahlungsdienst",
            "status": 100, "checkAccount": account,
        });
        let payout = sevdesk.direct("POST", "/CheckAccountTransaction", &payout)["id"].take();
        for (model, id, amount) in [("Voucher", &fee, "-40"), ("Invoice", &id, "1190")] {
            let body = json!({
                "amount": amount, "date": "10.04.2026", "type": "N", "checkAccount": account,
                "checkAccountTransaction": reference("CheckAccountTransaction", payout.clone()),
            });
            sevdesk.direct("PUT", &format!("/{model}/{}/bookAmount", text(id)), &body);
        }
        let server = &mut read_only_server(&sevdesk);
        for basis in ["accrual", "cash"] {
            assert_eq!(vat_summary(server, "2026-04", basis)["payable"], "190.00");
        }
        let profit = complete_report(server, "profit_and_loss", json!({"period": "2026-04"}));
        assert_eq!(
            [&profit["income"], &profit["expenses"], &profit["balances"]["change"]],
            ["1000.00", "40.00", "1150.00"]
        );
    }
}

#[test]
fn a_cancellation_counts_on_its_own_day_and_is_netted_with_a_reissue() {
    let september = json!({"invoiceDate": "10.09.2026", "deliveryDate": "10.09.2026"});
    // Each case has the day, the service day and the net sum of a later invoice, and then line 81 by month.
    for (later, expected) in [
        (None, "9: 1000.00, 12: -1000.00"),
        (Some(("03.12.2026", "10.09.2026", 900)), "9: 1000.00, 12: -100.00"),
        (Some(("03.12.2026", "10.09.2026", 1100)), "9: 1100.00"),
        (Some(("01.02.2027", "10.09.2026", 1000)), "9: 1000.00"),
        (Some(("02.02.2027", "10.09.2026", 1000)), "9: 2000.00, 12: -1000.00"),
        (Some(("02.12.2026", "10.09.2026", 900)), "9: 1900.00, 12: -1000.00"),
        (Some(("03.12.2026", "11.09.2026", 900)), "9: 1900.00, 12: -1000.00"),
    ] {
        for sevdesk in both_empty_companies() {
            let id = create_invoice(&sevdesk, &september, &[(1000, 19)]);
            sevdesk.company.set_today(date(2026, 12, 3));
            cancel_invoice(&sevdesk, &id);
            if let Some((day, service, net)) = later {
                create_invoice(&sevdesk, &json!({"invoiceDate": day, "deliveryDate": service}), &[(net, 19)]);
            }
            assert_eq!(months_with(&sevdesk, "81", "accrual"), expected, "{later:?}");
            let server = &mut read_only_server(&sevdesk);
            assert_eq!(vat_summary(server, "2026", "cash")["lines"], json!({}));
            let taxes = ["2026-09", "2026-12"].map(|month| vat_summary(server, month, "accrual")["payable"].take());
            match later {
                None => assert_eq!(taxes, ["190.00", "-190.00"]),
                Some(("03.12.2026", "10.09.2026", 900)) => assert_eq!(taxes, ["190.00", "-19.00"]),
                Some((_, _, 1100)) => assert_eq!(taxes, ["209.00", "0.00"]),
                Some(_) => {}
            }
        }
    }
}

#[test]
fn nothing_is_taken_back_before_its_tax_has_arisen() {
    for sevdesk in both_empty_companies() {
        let head =
            json!({"invoiceDate": "10.01.2026", "deliveryDate": "01.01.2026", "deliveryDateUntil": "30.06.2026"});
        let id = create_invoice(&sevdesk, &head, &[(1000, 19)]);
        sevdesk.company.set_today(date(2026, 2, 3));
        cancel_invoice(&sevdesk, &id);
        assert_eq!(months_with(&sevdesk, "81", "accrual"), "");
    }
}

#[test]
fn goods_to_the_eu_count_when_invoiced_and_at_the_latest_a_month_after_delivery() {
    for invoiced in ["03.11.2026", "05.12.2026"] {
        for sevdesk in both_empty_companies() {
            create_invoice(
                &sevdesk,
                &with_tax_rule(3, json!({"invoiceDate": invoiced, "deliveryDate": "28.10.2026"})),
                &[(500, 0)],
            );
            for basis in ["accrual", "cash"] {
                assert_eq!(months_with(&sevdesk, "41", basis), "11: 500.00");
            }
        }
    }
}

#[test]
fn a_purchase_counts_by_its_service_its_voucher_and_its_payment() {
    // Each case has the tax rule, the voucher's day, its service period and its payments, and then a line of the return
    // with its figures by month.
    let cases = [
        (14, "04.11.2026", ["01.10.2026", "31.10.2026"], &[][..], "46", "10: 100.00"),
        (14, "01.11.2026", ["01.11.2026", "31.10.2027"], &[("-100", "02.11.2026")], "46", "11: 100.00"),
        (14, "01.11.2026", ["01.11.2026", "31.10.2027"], &[], "46", ""),
        (9, "28.10.2026", ["15.11.2026", ""], &[("-119", "20.11.2026")], "66", "11: 19.00"),
        (9, "28.10.2026", ["15.11.2026", ""], &[("-59.50", "30.10.2026")], "66", "10: 9.50, 11: 9.50"),
        (9, "02.10.2026", ["15.11.2026", ""], &[("-119", "28.09.2026")], "66", "10: 19.00"),
        (12, "04.11.2026", ["15.10.2026", ""], &[], "84", "11: 100.00"),
        (12, "04.11.2026", ["15.07.2026", ""], &[], "84", "8: 100.00"),
        (12, "04.11.2026", ["15.10.2026", ""], &[("-100", "01.10.2026")], "84", "10: 100.00"),
        (8, "04.11.2026", ["15.10.2026", ""], &[("-100", "01.10.2026")], "89", "11: 100.00"),
    ];
    for (rule, day, [from, until], payments, line, expected) in cases {
        for sevdesk in both_empty_companies() {
            let service = json!({"deliveryDate": from, "deliveryDateUntil": (!until.is_empty()).then_some(until)});
            let head = merged(on_account(6815, rule, day), &service);
            let id = create_voucher(&sevdesk, &head, "100", if rule == 9 { 19 } else { 0 });
            payments.iter().for_each(|(amount, day)| pay(&sevdesk, "Voucher", &id, amount, *day));
            assert_eq!(months_with(&sevdesk, line, "accrual"), expected, "rule {rule}, {day}, {payments:?}");
        }
    }
}

#[test]
fn a_credit_note_counts_at_once_as_far_as_it_lowers_what_is_open() {
    for sevdesk in both_empty_companies() {
        let id = create_invoice(&sevdesk, &dated("10.01.2026"), &[(1000, 19)]);
        pay(&sevdesk, "Invoice", &id, "1071", "20.01.2026");
        pay(&sevdesk, "CreditNote", &create_credit_note(&sevdesk, Some(&id), "10.02.2026", 300), "-238", "10.03.2026");
        assert_eq!(months_with(&sevdesk, "81", "accrual"), "1: 1000.00, 2: -100.00, 3: -200.00");
        assert_eq!(months_with(&sevdesk, "81", "cash"), "1: 900.00, 3: -200.00");
    }
}

#[test]
fn a_deducted_credit_note_lowers_only_its_own_rate() {
    for booking_type in ["N", "O"] {
        for sevdesk in both_empty_companies() {
            let id = create_invoice(&sevdesk, &dated("10.01.2026"), &[(1000, 19), (1000, 7)]);
            create_credit_note(&sevdesk, Some(&id), "15.01.2026", 1000);
            book_payment(&sevdesk, "Invoice", &id, "1070", "20.01.2026", booking_type);
            let server = &mut read_only_server(&sevdesk);
            for basis in ["accrual", "cash"] {
                assert_eq!(
                    vat_summary(server, "2026-01", basis)["lines"],
                    json!({"86": {"base": "1000.00", "tax": "70.00"}})
                );
            }
            let bridge = complete_report(server, "profit_and_loss", json!({"period": "2026-01"}))["bridge"].take();
            assert_eq!(
                list(&bridge).iter().map(|step| text(&step["amount"])).collect::<Vec<_>>(),
                ["1000.00", "70.00"]
            );
        }
    }
}

#[test]
fn a_payment_that_the_tables_do_not_cover_is_named() {
    let for_the_year =
        json!({"invoiceDate": "02.01.2026", "deliveryDateUntil": "31.12.2026", "deliveryDate": "01.01.2026"});
    for (head, paid, basis, words) in [
        (dated("02.01.2026"), "1195", "cash", "5.00 EUR more"),
        (dated("02.01.2026"), "1195", "accrual", "5.00 EUR more"),
        (for_the_year, "1190", "accrual", "received in advance"),
    ] {
        let sevdesk = Sevdesk::empty();
        book_payment(&sevdesk, "Invoice", &create_invoice(&sevdesk, &head, &[(1000, 19)]), paid, "10.01.2026", "OF");
        let report = read_only_server(&sevdesk).call("vat_summary", &json!({"period": "2026-01", "basis": basis})).ok();
        assert!(report["complete"] == false && text(&report["notes"][0]).contains(words), "{report}");
    }
}

#[test]
fn private_use_is_taxed_on_the_cash_basis_though_nobody_pays() {
    for sevdesk in both_empty_companies() {
        create_voucher(&sevdesk, &on_account(4645, 1, "31.03.2026"), "400", 19);
        create_voucher(&sevdesk, &on_account(4400, 1, "31.03.2026"), "50", 19);
        assert_eq!(months_with(&sevdesk, "81", "cash"), "3: 400.00");
        assert_eq!(months_with(&sevdesk, "81", "accrual"), "3: 450.00");
    }
}

#[test]
fn a_sale_that_is_reissued_without_vat_is_reported_when_it_was_performed() {
    let sevdesk = Sevdesk::empty();
    let id =
        create_invoice(&sevdesk, &json!({"invoiceDate": "10.09.2026", "deliveryDate": "10.09.2026"}), &[(1000, 19)]);
    sevdesk.company.set_today(date(2026, 12, 3));
    cancel_invoice(&sevdesk, &id);
    create_invoice(
        &sevdesk,
        &with_tax_rule(21, json!({"invoiceDate": "03.12.2026", "deliveryDate": "10.09.2026"})),
        &[(1000, 0)],
    );
    assert_eq!(months_with(&sevdesk, "21", "accrual"), "9: 1000.00");
    assert_eq!(months_with(&sevdesk, "81", "accrual"), "9: 1000.00, 12: -1000.00");
}

#[test]
fn open_credit_notes_lower_the_outlook_of_a_small_business() {
    let sevdesk = Sevdesk::empty();
    create_credit_note(
        &sevdesk,
        Some(&create_invoice(&sevdesk, &dated("10.01.2026"), &[(2000, 19)])),
        "15.01.2026",
        1500,
    );
    assert_eq!(
        complete_report(&mut read_only_server(&sevdesk), "small_business_check", json!({}))["outlook"]["openInvoices"],
        "500.00"
    );
}

#[test]
fn only_turnover_that_is_taxable_in_germany_counts_against_the_small_business_limit() {
    for sevdesk in both_empty_companies() {
        let mut small = Value::Null;
        for (rule, net) in [(17, 30_000), (4, 20_000), (21, 700), (2, 5000), (1, 10_000)] {
            small = create_invoice(&sevdesk, &with_tax_rule(rule, dated("10.03.2026")), &[(net, 0)]);
            pay(&sevdesk, "Invoice", &small, &net.to_string(), "12.03.2026");
        }
        // No account can finalize invoices under all of these rules, so rule 11 is put into the replies instead.
        edit_rows(&sevdesk, "/Invoice", move |row| {
            if row["id"] == small {
                row["taxRule"] = reference("TaxRule", "11");
            }
        });
        paid_voucher(&sevdesk, &on_account(4845, 1, "10.03.2026"), 9000, 19, None);
        paid_voucher(&sevdesk, &on_account(7100, 22, "10.03.2026"), 80, 0, None);
        let limits = complete_report(&mut read_only_server(&sevdesk), "small_business_check", json!({"year": 2026}));
        assert_eq!(limits["thisYear"]["receipts"], "15000.00");
        assert!(limits["notes"].to_string().contains("§4 UStG"));
    }
}

#[test]
fn the_account_decides_what_is_in_the_profit() {
    for sevdesk in both_empty_companies() {
        for (account, rule, net) in [
            (6036, 16, 1),
            (7685, 16, 2),
            (7100, 22, 4),
            (1370, 16, 10),
            (1370, 22, 30),
            (2100, 16, 100),
            (7610, 15, 200),
            (3820, 15, 400),
            (1350, 16, 800),
            (2180, 22, 5000),
        ] {
            paid_voucher(&sevdesk, &on_account(account, rule, "10.03.2026"), net, 0, None);
        }
        let server = &mut read_only_server(&sevdesk);
        let profit = complete_report(server, "profit_and_loss", json!({"period": "2026-03"}));
        assert_eq!([&profit["income"], &profit["expenses"], &profit["profit"]], ["4.00", "3.00", "1.00"]);
        let numbers: Vec<_> = list(&profit["accounts"]).iter().map(|line| text(&line["number"])).collect();
        assert_eq!(numbers, [7100, 7685, 6036].map(|account| number(&sevdesk, account)));
        let bridge: Vec<_> =
            list(&profit["bridge"]).iter().map(|own| (text(&own["step"]), text(&own["amount"]))).collect();
        let expected = [
            ("profit", "1.00"),
            ("vat_payments", "-400.00"),
            ("private", "4900.00"),
            ("income_taxes", "-200.00"),
            ("pass_through", "20.00"),
            ("deposits_and_equity", "-800.00"),
        ];
        assert_eq!(bridge, expected);
        assert_eq!([&profit["bridge"][5]["subtotal"], &profit["balances"]["change"]], ["3521.00", "3521.00"]);

        let [revenue, expenses] = ["revenue", "expenses"]
            .map(|of| complete_report(server, "records_summarize", json!({"of": of, "period": "2026"})));
        assert_eq!([&revenue["net"], &expenses["net"]], ["0.00", "3.00"]);
        assert_eq!(revenue["leftOut"][0], json!({"class": "other_income", "gross": "4.00"}));
        assert_eq!(vat_summary(server, "2026-03", "cash")["lines"], json!({}));
    }
}

#[test]
fn an_account_of_no_class_is_named_and_counted_apart() {
    for sevdesk in both_empty_companies() {
        let id = paid_voucher(&sevdesk, &on_account(6815, 9, "10.03.2026"), 100, 0, None);
        edit_rows(&sevdesk, "/VoucherPos", |row| {
            row["accountDatev"] = json!({"id": "1", "number": "1300", "number03": "1500", "name": "Sonstiges"});
        });
        let server = &mut read_only_server(&sevdesk);
        let profit = server.call("profit_and_loss", &json!({"period": "2026"})).ok();
        assert_eq!([&profit["profit"], &profit["bridge"][1]["step"]], ["0.00", "unclassified"]);
        let expenses = server.call("records_summarize", &json!({"of": "expenses"})).ok();
        assert_eq!([&expenses["net"], &expenses["leftOut"][0]["gross"]], ["0.00", "100.00"]);
        for report in [profit, expenses] {
            let note = text(&report["notes"][0]);
            assert!(
                report["complete"] == false && note.contains(text(&id)) && note.contains("fits no class"),
                "{note}"
            );
        }
    }
}
