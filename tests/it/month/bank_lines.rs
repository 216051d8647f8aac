//! Bank lines that mislead a matcher, each of a kind that users of bookkeeping software have met.

use serde_json::{Value, json};

use super::helpers::{bank_line, place_of, plan, postings, run_steps};
use crate::support::approving_user::ApprovingUser;
use crate::support::json::{list, text};
use crate::support::records::{create_invoice, create_voucher};
use crate::support::rows::statuses;
use crate::support::sample_records::CUSTOMER;

fn suggestion_for(user: &mut ApprovingUser, id: &Value) -> Value {
    let result = user.server.call("reconcile_suggest", &json!({})).ok();
    let mut entries = ["items", "undecided", "withoutDocument"].iter().flat_map(|name| list(&result[name]));
    entries.find(|entry| entry["transactionId"] == *id).expect("an entry").clone()
}

fn only_suggestion(user: &mut ApprovingUser, amount: &str, name: &str, purpose: &str) -> Value {
    let id = bank_line(&user.sevdesk, 8, amount, name, purpose);
    let suggestion = suggestion_for(user, &id);
    user.sevdesk.direct("DELETE", &format!("/CheckAccountTransaction/{}", text(&id)), &Value::Null);
    suggestion
}

/// Invoices over 357.00 EUR, with the numbers RE-2210 and up.
fn equal_invoices(user: &ApprovingUser, count: u32) {
    for number in 2210..2210 + count {
        create_invoice(&user.sevdesk, &json!({"invoiceNumber": format!("RE-{number}")}), &[(300, 19)]);
    }
}

#[test]
fn stray_digits_do_not_choose_between_equal_invoices() {
    let mut user = ApprovingUser::new();
    equal_invoices(&user, 4);
    for purpose in ["Plakate MREF+2211", "IBAN DE02 1203 2211 0000 2020 51", "Plakate Juni K d-Nr. 2211"] {
        let entry = only_suggestion(&mut user, "357.00", CUSTOMER, purpose);
        assert!(entry["allocations"].is_null() && list(&entry["documents"]).len() == 4, "{entry}");
    }
    let range = only_suggestion(&mut user, "1071.00", CUSTOMER, "RE-2210 bis 2212");
    let numbers: Vec<&str> = list(&range["documents"]).iter().map(|document| text(&document["number"])).collect();
    assert_eq!(numbers, ["RE-2210", "RE-2211", "RE-2212"]);
    let with_customer_number = only_suggestion(&mut user, "357.00", CUSTOMER, "RE-2213/10077");
    assert_eq!(with_customer_number["documents"][0]["number"], "RE-2213");
    assert_ne!(with_customer_number["confidence"], "low");
    let skonto = only_suggestion(&mut user, "349.86", CUSTOMER, "RE-2210 ./. 2% Skonto");
    assert_eq!([&skonto["allocations"][0]["difference"], &skonto["confidence"]], ["skonto", "medium"]);
}

#[test]
fn names_fit_without_their_accents() {
    let mut user = ApprovingUser::new();
    let head = json!({"supplierName": "Crêperie Noël S.à r.l.", "voucherDate": "01.06.2026"});
    create_voucher(&user.sevdesk, &head, "20.00", 19);
    let entry = only_suggestion(&mut user, "-23.80", "CREPERIE NOEL S.A R.L.", "Kartenzahlung");
    assert_eq!(entry["reasons"][0], "name fits");
}

#[test]
fn each_kind_has_its_own_advice_in_all_three_tools() {
    let mut user = ApprovingUser::new();
    for (amount, name, purpose, kind, place) in [
        ("612.40", "Stripe Payments Europe", "STRIPE Q4M8", "payout", "questions"),
        ("250.00", "PayPal Europe", "PP.77.PP ABBUCHUNG VOM PAYPAL-KONTO", "payout", "questions"),
        ("-7.90", "Sparkasse", "KOSTEN KONTO 2. QUARTAL", "fees", "steps"),
        ("-300.00", "Musterbank", "Geldautomat Hauptstraße", "cash_withdrawal", "inSevdesk"),
        ("-900.00", "Übungsfirma Musterwerk", "Rücklage", "own_transfer", "inSevdesk"),
        ("-800.00", "ERIKA MUSTERMANN", "UEBERTRAG WEIHNACHTEN", "own_transfer", "questions"),
        ("-410.00", "Musterkrankenkasse", "Beitrag Juni", "social_insurance", "questions"),
        ("-350.00", "Musterbank", "Darlehen 12 Tilgung", "loan", "inSevdesk"),
        ("-80.00", "Erika Mustermann", "privat", "private", "questions"),
    ] {
        let id = bank_line(&user.sevdesk, 8, amount, name, purpose);
        let (suggestion, planned) = (suggestion_for(&mut user, &id), plan(&mut user.server));
        let check = user.server.call("books_check", &json!({"period": "2026-06"})).ok();
        let finding = list(&check["items"]).iter().find(|item| item["records"][0]["id"] == id).expect("a finding");
        let (found_in, entry) = place_of(&planned, &id);
        assert_eq!((text(&suggestion["looksLike"]), found_in), (kind, place), "{purpose}");
        assert_eq!(finding["fix"], suggestion["nextStep"]);
        assert!(!text(&finding["fix"]).contains("ask for the receipt"));
        if place == "inSevdesk" && kind != "loan" {
            assert_eq!(entry["how"], finding["fix"]);
        }
    }
}

crate::on_both_companies! {
    fn a_returned_debit_leaves_its_invoice_to_the_later_payment(options) {
        let mut user = ApprovingUser::with_options(&options);
        equal_invoices(&user, 1);
        let bounced = bank_line(&user.sevdesk, 8, "357.00", CUSTOMER, "RE-2210 Einzug");
        let returned = bank_line(&user.sevdesk, 11, "-361.50", CUSTOMER, "Rücklastschrift AM04 RE-2210");
        let entry = suggestion_for(&mut user, &returned);
        assert_eq!([&entry["looksLike"], &entry["fee"]], ["returned_debit", "4.50"]);
        assert_eq!(entry["pairedWith"], bounced);
        let planned = plan(&mut user.server);
        run_steps(&mut user, &planned);
        assert_eq!(statuses(&user.sevdesk, "/Invoice"), ["200"]);
        let profit = user.server.call("profit_and_loss", &json!({"period": "2026-06"})).ok();
        assert_eq!([&profit["income"], &profit["expenses"]], ["0.00", "4.50"]);
        assert_eq!(profit["unassignedOutgoing"]["total"], "0.00");

        let paid = bank_line(&user.sevdesk, 18, "357.00", CUSTOMER, "RE-2210");
        assert_eq!(suggestion_for(&mut user, &paid)["confidence"], "high");
    }

    fn our_own_returned_debit_leaves_the_bill_open(options) {
        let mut user = ApprovingUser::with_options(&options);
        let head = json!({"supplierName": "Netzwerk Beispiel", "description": "N-8812", "voucherDate": "01.06.2026"});
        let bill = json!({"id": create_voucher(&user.sevdesk, &head, "50.00", 19)});
        bank_line(&user.sevdesk, 8, "-59.50", "Netzwerk Beispiel GmbH", "Rechnung N-8812");
        bank_line(&user.sevdesk, 9, "59.50", "Netzwerk Beispiel GmbH", "Rücklastschrift Rechnung N-8812");
        let planned = plan(&mut user.server);
        run_steps(&mut user, &planned);
        assert_eq!((&user.get("voucher", &bill)["status"], postings(&mut user, &bill).len()), (&json!("open"), 1));
        assert_eq!(user.server.call("reconcile_suggest", &json!({})).ok()["withoutDocumentTotal"], 0);
        assert_eq!(user.server.call("profit_and_loss", &json!({"period": "2026-06"})).ok()["profit"], "0.00");
    }
}
