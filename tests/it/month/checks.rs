//! The checks that a tax adviser would make, and the owner's word that a finding is right.

use serde_json::{Value, json};

use super::helpers::{JUNE, account, bank_line, findings, plan, text_pdf};
use crate::support::approving_user::ApprovingUser;
use crate::support::json::{list, reference, text, with};
use crate::support::records::{create_invoice, create_voucher};
use crate::support::rows::{customer_id, id_where};

const FARES_ACCOUNT: u32 = 4249;
const MEALS_ACCOUNT: u32 = 4236;
const LOW_VALUE_ASSETS_ACCOUNT: u32 = 2244;

fn voucher(user: &ApprovingUser, head: Value, net: &str, rate: u8) -> Value {
    create_voucher(&user.sevdesk, &with(head, "voucherDate", "05.06.2026"), net, rate)
}

fn records(findings: &[Value]) -> Vec<&Value> {
    findings.iter().map(|finding| &finding["records"][0]["id"]).collect()
}

crate::on_both_companies! {
    fn a_dear_thing_on_a_cost_account_is_queried_on_the_page_and_in_the_check(options) {
        let mut user = ApprovingUser::with_options(&options);
        let id = bank_line(&user.sevdesk, 10, "-2142.00", "Technik Beispiel", "Kartenzahlung");
        let part = json!({"account": account(&user.sevdesk, "6815", "4930"), "taxRate": 19, "name": "Laptop"});
        let file = user.sevdesk.put_file("a.pdf", text_pdf(&["Laptop"]));
        let arguments = json!({"id": id, "parts": [part], "file": file});
        assert!(user.server.ask("transaction_book_to_account", &arguments).0.html().contains("above 800"));
        user.server = user.setup.start();
        let laptop = user.write("transaction_book_to_account", arguments);
        let on_gwg = |net, number| {
            voucher(&user, json!({"account": LOW_VALUE_ASSETS_ACCOUNT, "description": number}), net, 19)
        };
        let (just_above, _) = (on_gwg("800.01", "G-1"), on_gwg("800.00", "G-2"));
        voucher(&user, json!({"description": "Lizenzen"}), "5000.00", 19);
        assert_eq!(records(&findings(&mut user, "asset_as_cost")), [&laptop["id"], &just_above]);
    }

    fn foreign_suppliers_meals_vat_ids_and_cash_are_queried(options) {
        let mut user = ApprovingUser::with_options(&options);
        let abroad = voucher(&user, json!({"supplierName": "Example Tools Ltd"}), "30.00", 0);
        voucher(&user, json!({"supplierName": "Example Apps Inc.", "taxRule": reference("TaxRule", 12)}), "31.00", 0);
        voucher(&user, json!({"supplierName": "Example Air Ltd", "account": FARES_ACCOUNT}), "32.00", 0);
        assert_eq!(records(&findings(&mut user, "tax_rule")), [&abroad]);

        let meal = voucher(&user, json!({"account": MEALS_ACCOUNT, "description": "E-1"}), "50.00", 19);
        assert_eq!(records(&findings(&mut user, "meal_details")), [&meal]);
        let position = json!({"gross": "59.50", "taxRate": 19, "name": "Messeplanung mit Paula Probe"});
        user.write("voucher_correct", json!({"id": meal, "positions": [position]}));
        assert!(findings(&mut user, "meal_details").is_empty());

        create_invoice(&user.sevdesk, &json!({}), &[(100, 19)]);
        assert!(findings(&mut user, "invalid_vat_id").is_empty());
        let contact = format!("/Contact/{}", text(&customer_id(&user.sevdesk)));
        user.sevdesk.direct("PUT", &contact, &json!({"vatNumber": "DE12345678"}));
        assert_eq!(findings(&mut user, "invalid_vat_id").len(), 1);

        let register = id_where(&user.sevdesk, "/CheckAccount", "type", "register");
        user.write("voucher_book_payment", json!({"id": meal, "checkAccountId": register, "date": "2026-06-07"}));
        let cash = findings(&mut user, "negative_cash").remove(0);
        assert_eq!([&cash["records"][0]["date"], &cash["records"][0]["amount"]], ["2026-06-07", "-59.50"]);

        let check = user.server.call("books_check", &json!({"period": JUNE, "severity": "note"})).ok();
        let severities: Vec<&str> = list(&check["groups"]).iter().map(|group| text(&group["severity"])).collect();
        assert_eq!((&check["total"], &check["ready"]), (&json!(0), &json!(false)));
        assert_eq!(severities, ["high", "high", "medium", "medium"]);
    }
}

#[test]
fn an_accepted_finding_stays_listed_outlives_the_server_and_lapses_with_a_change() {
    let mut user = ApprovingUser::new();
    let rent = voucher(&user, json!({"supplierName": "Vermieter Beispiel"}), "850.00", 19);
    let id = plan(&mut user.server)["questions"][0]["finding"]["id"].take();
    let (page, reference) = user.server.ask("finding_accept", &json!({"id": id, "reason": "Mietvertrag"}));
    assert!(page.html().contains("without a receipt file") && page.html().contains("Vermieter Beispiel"));
    assert_eq!(plan(&mut user.server)["ready"], false);
    page.approve();
    user.server.call("resume", &reference).with_status("done");

    user.server = user.setup.start();
    let (planned, listed) = (plan(&mut user.server), findings(&mut user, "voucher_without_file"));
    assert_eq!([&planned["ready"], &listed[0]["accepted"]], [true; 2]);
    assert!(list(&planned["questions"]).is_empty() && user.sevdesk.writes().is_empty());

    user.write("voucher_correct", json!({"id": rent, "positions": [{"gross": "1190.00", "taxRate": 19}]}));
    assert_eq!(plan(&mut user.server)["ready"], false);
    user.assert_refused("finding_accept", json!({"id": "alles"}), "not the id of a finding");
}
