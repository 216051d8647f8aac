//! Cash, changes, and the limits for a small business.

use rust_decimal::Decimal;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::helpers::{both_empty_companies, complete_report, dated, edit_rows, read_only_server};
use crate::support::Sevdesk;
use crate::support::dates::today;
use crate::support::json::{amount, list, merged, reference, text};
use crate::support::records::{create_invoice, create_voucher, pay};
use crate::support::rows::row_by_id;
use crate::support::sample_records::create_transaction;

fn in_days(days: i64) -> String {
    (today() + jiff::Span::new().days(days)).strftime("%d.%m.%Y").to_string()
}

#[test]
fn the_outlook_stands_apart_from_the_balances() {
    for sevdesk in both_empty_companies() {
        for (days, net) in [(-1, 100), (0, 200), (30, 400), (31, 800), (90, 1600), (91, 3200)] {
            create_invoice(&sevdesk, &json!({"invoiceDate": in_days(days - 100), "timeToPay": 100}), &[(net, 0)]);
        }
        create_voucher(&sevdesk, &json!({"voucherDate": in_days(0), "paymentDeadline": in_days(45)}), "50", 0);
        create_transaction(&sevdesk, "70.00", "Max Mustermann", "");

        let server = &mut read_only_server(&sevdesk);
        let cash = complete_report(server, "cash_position", json!({}));
        let nets: Vec<&str> = list(&cash["outlook"]).iter().map(|stretch| text(&stretch["net"])).collect();
        assert_eq!(nets, ["100.00", "600.00", "750.00", "1600.00", "3200.00"]);
        assert_eq!([&cash["balance"], &cash["unassignedIncoming"]["total"]], ["70.00", "70.00"]);
        assert_eq!(
            list(&cash["accounts"]).iter().map(|account| amount(&account["balance"])).sum::<Decimal>(),
            70.into()
        );
    }
}

#[test]
fn an_item_that_was_probably_paid_is_marked_under_any_filter() {
    for sevdesk in both_empty_companies() {
        let [paid, _] = [100, 200].map(|net| create_invoice(&sevdesk, &dated(&in_days(-30)), &[(net, 19)]));
        let row = row_by_id(&sevdesk, "Invoice", &paid);
        let payment = create_transaction(&sevdesk, "119.00", "Müller", text(&row["invoiceNumber"]));
        for filter in [json!({}), json!({"contactId": row["contact"]["id"]})] {
            let aging = complete_report(&mut read_only_server(&sevdesk), "receivables_aging", filter);
            let marks: Vec<_> = list(&aging["items"]).iter().map(|item| &item["probablyPaidBy"]).collect();
            assert_eq!((marks, text(&aging["total"])), (vec![&payment, &Value::Null], "357.00"));
        }
    }
}

#[test]
fn changes_are_listed_even_if_sevdesk_ignores_the_filter() {
    for sevdesk in both_empty_companies() {
        let [old, edited, new] = [1, 2, 3].map(|net| create_invoice(&sevdesk, &dated("01.06.2026"), &[(net, 19)]));
        let movement = create_transaction(&sevdesk, "70.00", "Max Mustermann", "");
        let stamps = [(old, "09:00", "09:59"), (edited.clone(), "09:00", "10:00"), (new.clone(), "11:00", "11:00")];
        edit_rows(&sevdesk, "/Invoice", move |row| {
            let (_, created, updated) = stamps.iter().find(|(id, ..)| *id == row["id"]).expect("an invoice");
            [row["create"], row["update"]] =
                [created, updated].map(|time| json!(format!("2020-06-01T{time}:00+02:00")));
        });
        let changes = complete_report(
            &mut read_only_server(&sevdesk),
            "changed_since",
            json!({"since": "01.06.2020 10:00", "limit": 100}),
        );
        let seen = |kind: &str| -> Vec<(&Value, &str)> {
            list(&changes["items"])
                .iter()
                .filter(|item| item["kind"] == kind)
                .map(|item| (&item["id"], text(&item["change"])))
                .collect()
        };
        assert_eq!(seen("invoice"), [(&new, "created"), (&edited, "updated")]);
        assert_eq!(seen("transaction"), [(&movement, "created")]);
        assert!(changes["counts"]["contact"].as_u64() > Some(5));
        assert_eq!(
            complete_report(&mut read_only_server(&sevdesk), "changed_since", json!({"since": in_days(30)}))["total"],
            0
        );
    }
}

#[test]
fn the_sale_that_crosses_the_limit_is_named() {
    let sevdesk = Sevdesk::serving(Company::empty(&Options { small_business: true, ..Options::today() }));
    let (year, head) =
        (today().year(), |date: &str| merged(dated(date), &json!({"taxRule": reference("TaxRule", 11)})));
    let sale = |net: i32, billed: String, paid: String| {
        let id = create_invoice(&sevdesk, &head(&billed), &[(net, 0)]);
        pay(&sevdesk, "Invoice", &id, &net.to_string(), paid);
        id
    };
    let (december, new_year) = (format!("31.12.{}", year - 1), format!("01.01.{year}"));
    sale(25_000, december.clone(), december.clone());
    sale(25_000, december.clone(), new_year.clone());
    let crossing = sale(1, new_year.clone(), new_year.clone());
    create_invoice(&sevdesk, &head(&new_year), &[(75_000, 0)]);
    let server = &mut read_only_server(&sevdesk);

    let limits = complete_report(server, "small_business_check", json!({}));
    assert_eq!([&limits["lastYear"]["receipts"], &limits["thisYear"]["receipts"]], ["25000.00", "25001.00"]);
    assert_eq!(
        [&limits["withinLimits"], &limits["withinLimitForNextYear"], &limits["outlook"]["withinLimit"]],
        [true, false, false]
    );
    let founding = complete_report(server, "small_business_check", json!({"foundingYear": true}));
    assert_eq!((&founding["withinLimits"], &founding["thisYear"]["crossedBy"]["id"]), (&json!(false), &crossing));
    assert_eq!(complete_report(server, "profit_and_loss", json!({"period": year}))["amounts"], "gross");
    server.call("small_business_check", &json!({"year": 2024})).error("validation", "Other limits");
}
