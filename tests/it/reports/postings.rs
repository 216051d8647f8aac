//! Breaking a figure down by account, by product, and into its postings.

use serde_json::{Value, json};

use super::booking_accounts::{number, on_account, paid_voucher};
use super::helpers::{both_empty_companies, complete_report, dated, edit_rows, read_only_server, vat_summary};
use crate::support::approving_user::ApprovingUser;
use crate::support::json::{list, merged, reference, text};
use crate::support::records::{create_credit_note, create_invoice};
use crate::support::{Fault, Sevdesk};

fn groups(summary: &Value) -> Vec<String> {
    let group = |own: &Value| format!("{} {} {}", text(&own["key"]), text(&own["net"]), text(&own["tax"]));
    list(&summary["groups"]).iter().map(group).collect()
}

#[test]
fn sales_are_on_derived_accounts_of_the_companys_chart() {
    for sevdesk in both_empty_companies() {
        create_invoice(&sevdesk, &dated("10.03.2026"), &[(1000, 19), (500, 7)]);
        create_invoice(
            &sevdesk,
            &json!({"invoiceDate": "10.03.2026", "taxRule": reference("TaxRule", 21)}),
            &[(80, 0)],
        );
        let summary = complete_report(
            &mut read_only_server(&sevdesk),
            "records_summarize",
            json!({"of": "revenue", "groupBy": "account"}),
        );
        let first = if sevdesk.is_contrary() { 8 } else { 4 };
        let expected =
            ["400 1000.00 190.00", "300 500.00 35.00", "336 80.00 0.00"].map(|rest| format!("{first}{rest}"));
        assert_eq!(groups(&summary), expected);
        assert_eq!(
            [&summary["groups"][0]["name"], &summary["count"]],
            [&json!("Erlöse 19 % USt (derived)"), &json!(2)]
        );
    }
}

#[test]
fn products_share_a_discount_and_an_advance_is_not_counted_twice() {
    for sevdesk in both_empty_companies() {
        let mut user = ApprovingUser::on(sevdesk);
        let positions =
            json!([{"name": "Bau", "price": 2000, "taxRate": 19}, {"name": "Buch", "price": 1000, "taxRate": 7}]);
        let order = user.issue("order", 0, json!({"positions": positions}));
        for more in [json!({"type": "advance", "percent": 30}), json!({"type": "final"})] {
            let draft = user.write("invoice_create_from_order", merged(json!({"orderId": order["id"]}), &more));
            user.finalize("invoice", &draft);
        }
        let discount =
            json!([{"objectName": "Discounts", "mapAll": true, "discount": true, "percentage": true, "value": 10}]);
        create_invoice(&user.sevdesk, &json!({"discountSave": discount}), &[(100, 19), (200, 7)]);

        let summary =
            complete_report(&mut user.server, "records_summarize", json!({"of": "revenue", "groupBy": "product"}));
        assert_eq!(groups(&summary)[..3], ["Bau 2000.00 380.00", "Buch 1000.00 70.00", "Beratung 270.00 29.70"]);
        assert_eq!(summary["net"], "3270.00");
    }
}

#[test]
fn products_that_cancel_each_other_keep_their_tax() {
    let mut user = ApprovingUser::new();
    let position = |name, price, rate| json!({"name": name, "price": price, "taxRate": rate});
    let positions = [position("Kurs", 1000, 19), position("Gutschein", -1000, 19), position("Buch", 50, 7)];
    user.issue("invoice", 0, json!({"positions": positions}));
    let summary =
        complete_report(&mut user.server, "records_summarize", json!({"of": "revenue", "groupBy": "product"}));
    assert_eq!(groups(&summary), ["Gutschein -1000.00 -190.00", "Kurs 1000.00 190.00", "Buch 50.00 3.50"]);
}

#[test]
fn an_account_is_found_as_people_type_it() {
    for sevdesk in both_empty_companies() {
        let id = paid_voucher(&sevdesk, &on_account(6815, 9, "28.10.2026"), 100, 19, Some("03.11.2026"));
        paid_voucher(&sevdesk, &on_account(635, 9, "28.10.2026"), 2000, 19, None);
        let (server, office) = (&mut read_only_server(&sevdesk), number(&sevdesk, 6815));
        let mut list_of = |period: &str, of: Option<&str>, account: Value| {
            complete_report(server, "postings_list", json!({"period": period, "of": of, "account": account}))
        };
        let expected = json!([{
            "date": "2026-10-28", "account": office, "accountName": "Bürobedarf", "class": "cost", "amount": "100.00",
            "taxRule": "9", "taxRate": "19", "objectName": "Voucher", "id": id, "number": "B-100", "name": "Beispiel",
        }]);
        let as_number: u32 = office.parse().expect("a number");
        for typed in [json!(office), json!(as_number), json!(format!("{office} Bürobedarf")), json!("buerobedarf")] {
            assert_eq!(list_of("2026-10", None, typed)["items"], expected);
        }
        assert_eq!(list_of("2026-10", None, json!(format!("0{}", number(&sevdesk, 635))))["balance"], "2000.00");
        assert_eq!(list_of("2026-11", None, json!(office))["total"], 0);
        assert_eq!(list_of("2026-11", Some("payments"), json!(office))["balance"], "100.00");
        assert_eq!(list_of("2026-11", Some("payments"), json!("Bank"))["balance"], "-119.00");
    }
}

#[test]
fn documents_of_system_one_are_read_through_their_tax_set_and_accounting_type() {
    let sevdesk = Sevdesk::empty();
    let [hosting, draw] =
        [100, 500].map(|net| paid_voucher(&sevdesk, &on_account(6815, 9, "10.03.2026"), net, 0, None));
    create_credit_note(
        &sevdesk,
        Some(&create_invoice(&sevdesk, &dated("10.02.2026"), &[(1000, 19)])),
        "10.03.2026",
        40,
    );
    let old = |row: &mut Value, r#type: &str| (row["taxRule"], row["taxType"]) = (Value::Null, json!(r#type));
    edit_rows(&sevdesk, "/Voucher", move |row| {
        old(row, if row["id"] == hosting { "custom" } else { "default" });
        if row["id"] == hosting {
            row["taxSet"] = reference("TaxSet", "31");
        }
    });
    edit_rows(&sevdesk, "/VoucherPos", move |row| {
        let id = if row["voucher"]["id"] == draw { "71" } else { "72" };
        (row["accountDatev"], row["accountingType"]) = (Value::Null, reference("AccountingType", id));
    });
    edit_rows(&sevdesk, "/CreditNote", move |row| {
        old(row, "default");
        (row["bookingCategory"], row["accountingType"]) = (json!("ACCOUNTING_TYPE"), reference("AccountingType", "72"));
    });
    sevdesk.on(|request| {
        let row = match request.path.as_str() {
            "/TaxSet" => json!({"id": "31", "vatReportFieldNet": "46", "vatReportFieldTax": "47,67"}),
            "/AccountingType/71" => json!({"id": "71", "name": "Privatentnahme", "skr03": "1800", "skr04": "2100"}),
            "/AccountingType/72" => json!({"id": "72", "name": "Dienstleister", "skr03": "3100", "skr04": null}),
            _ => return None,
        };
        Some(Fault::reply(200, json!({"objects": [row]})))
    });

    let server = &mut read_only_server(&sevdesk);
    let profit = complete_report(server, "profit_and_loss", json!({"period": "2026-03"}));
    assert_eq!([&profit["expenses"], &profit["notTaxable"][0]["class"]], ["100.00", "private"]);
    assert_eq!(complete_report(server, "records_summarize", json!({"of": "expenses"}))["net"], "140.00");
    let lines = json!({"46": {"base": "100.00", "tax": "19.00"}, "66": {"tax": "7.60"}, "67": {"tax": "19.00"}});
    assert_eq!(vat_summary(server, "2026-03", "accrual")["lines"], lines);
}
