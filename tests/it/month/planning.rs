//! What the plan takes for certain, and what it leaves to the owner.

use serde_json::{Value, json};
use sevdesk_mcp::practice::Options;

use super::helpers::{JUNE, bank_line, einvoice, place_of, plan, run_steps, text_pdf};
use crate::support::approving_user::ApprovingUser;
use crate::support::einvoices::edited;
use crate::support::json::{list, text};
use crate::support::records::{create_invoice, create_voucher, pay};
use crate::support::rows::statuses;
use crate::support::{Fault, Setup};

const SUPPLIER: &str = "Prüfwerk Beispiel GmbH";
const SUPPLIER_IN_ASCII: &str = "Hostwerk Beispiel GmbH";

/// Enters a voucher on the account for software, and pays it.
fn earlier_voucher(user: &ApprovingUser, supplier: &str, month: u8, net: u32, rate: u8) {
    let day = format!("05.{month:02}.2026");
    let head = json!({"supplierName": supplier, "description": format!("ALT-{month}"), "voucherDate": day});
    let id = create_voucher(&user.sevdesk, &head, &net.to_string(), rate);
    let cents = net * (100 + u32::from(rate));
    pay(&user.sevdesk, "Voucher", &id, &format!("-{}.{:02}", cents / 100, cents % 100), day);
}

#[test]
fn without_a_receipt_nothing_is_planned_that_could_lose_vat_or_double_a_voucher() {
    let mut user = ApprovingUser::new();
    earlier_voucher(&user, "Beispielbank", 5, 10, 19);
    earlier_voucher(&user, "Schutz Beispiel AG", 5, 80, 0);
    earlier_voucher(&user, "Musterbank", 6, 12, 0);
    for (supplier, net) in [("BKK", "700.00"), ("Bodo Beispielhand", "2000.00")] {
        create_voucher(
            &user.sevdesk,
            &json!({"supplierName": supplier, "voucherDate": "01.06.2026", "account": 4087}),
            net,
            0,
        );
    }
    for (amount, name, purpose, words, has_step) in [
        ("-11.90", "Beispielbank", "Kontoführung", "had input VAT", false),
        ("-80.00", "Schutz Beispiel AG", "Beitrag", "as before", true),
        ("-12.00", "Musterbank", "Kontoführung", "same supplier and amount", false),
        ("-700.00", "Beispiel Krankenkasse", "Betriebsnummer 00012345", "is unpaid", true),
        ("-1500.00", "Bodo Beispielhand", "Gehalt Juni", "is unpaid", true),
        ("-2500.00", "Erika Mustermann", "Gehalt Juni", "employee's pay", false),
        ("-30.00", "Supermarkt Musterkauf", "Kartenzahlung", "ask for the receipt", false),
    ] {
        let id = bank_line(&user.sevdesk, 10, amount, name, purpose);
        let planned = plan(&mut user.server);
        let (place, entry) = place_of(&planned, &id);
        assert!(place == "questions" && text(&entry["question"]).contains(words), "{entry}");
        assert_eq!(entry["ifYes"].is_object(), has_step, "{entry}");
        assert!(!entry.to_string().contains("mark_private"));
    }
    let first_vat_payment = bank_line(&user.sevdesk, 10, "-700.00", "Finanzamt Musterstadt", "UMS.ST 05/2026");
    let planned = plan(&mut user.server);
    let (place, entry) = place_of(&planned, &first_vat_payment);
    assert!(place == "inSevdesk" && text(&entry["how"]).contains("3820"), "{entry}");
}

#[test]
fn a_pdf_is_planned_only_if_it_is_plainly_the_usual_invoice() {
    let mut user = ApprovingUser::new();
    (4..=5).for_each(|month| earlier_voucher(&user, "Softwarehaus Beispiel", month, 40, 19));
    let id = bank_line(&user.sevdesk, 10, "-59.50", "SOFTWAREHAUS BEISPIEL", "Kartenzahlung");
    let usual = "Softwarehaus Beispiel|Rechnungsnummer: S-606|Datum: 28.05.2026|Netto 50,00|USt 9,50|Summe 59,50";
    let with_file = |user: &mut ApprovingUser, written: &str| {
        user.sevdesk.put_file("beleg.pdf", text_pdf(&written.split('|').collect::<Vec<_>>()));
        place_of(&plan(&mut user.server), &id).1.clone()
    };
    for (from, to) in [
        ("Rechnungsnummer", "Mahnung zu Rechnungsnummer"),
        ("USt 9,50", "USt 3,89"),
        ("Summe 59,50", "Summe 119,00|Bezahlt 59,50"),
        ("28.05.2026", "28.01.2026"),
        ("S-606", "ALT-5"),
        ("Netto", "USD"),
        ("28.05.2026", "08.05.2026"),
    ] {
        let entry = with_file(&mut user, &edited(usual, from, to));
        assert!(entry["question"].is_string() && list(&entry["files"]).len() == 1, "{to}: {entry}");
        assert_eq!(entry["bookedBefore"]["taxRate"], "19");
    }
    let step = with_file(&mut user, usual)["arguments"].take();
    assert_eq!([&step["number"], &step["date"], &step["parts"][0]["account"]], ["S-606", "2026-05-28", "6837"]);

    let mut withholding = user.setup.clone().set("WITHHOLD", 1).start();
    assert!(!plan(&mut withholding).to_string().contains("S-606"));
}

#[test]
fn a_pdf_is_not_planned_for_another_bills_payment_or_as_a_cost_if_it_is_an_asset() {
    let mut user = ApprovingUser::new();
    (3..=4).for_each(|month| earlier_voucher(&user, SUPPLIER_IN_ASCII, month, 100, 19));
    let pdf = |number: &str, day: &str, rest: [&str; 3]| {
        let head = [SUPPLIER_IN_ASCII, &format!("Rechnungsnummer {number}"), &format!("Datum {day}")];
        text_pdf(&[head, rest].concat())
    };
    let usual = ["Hosting 100,00", "USt 19,00", "Summe 119,00"];
    user.sevdesk.put_file("H-606.xml", einvoice("H-606", SUPPLIER_IN_ASCII));
    user.sevdesk.put_file("H-606.pdf", pdf("H-606", "02.06.2026", usual));
    user.sevdesk.put_file("H-505.pdf", pdf("H-505", "30.05.2026", usual));
    user.sevdesk
        .put_file("dell.pdf", pdf("H-808", "20.06.2026", ["Latitude 1.800,00", "USt 342,00", "Summe 2.142,00"]));
    user.sevdesk.put_file("nb.pdf", pdf("H-909", "21.06.2026", ["Notebook 1.000,00", "USt 190,00", "Summe 1.190,00"]));
    let lines =
        [(3, "-119.00", "H-606"), (20, "-119.00", "H-707"), (22, "-2142.00", "H-808"), (23, "-1190.00", "H-909")]
            .map(|(day, amount, purpose)| bank_line(&user.sevdesk, day, amount, SUPPLIER_IN_ASCII, purpose));
    let planned = plan(&mut user.server);
    assert_eq!(lines.each_ref().map(|id| place_of(&planned, id).0), ["steps", "questions", "questions", "inSevdesk"]);
    assert_eq!(planned["steps"][0]["arguments"]["file"], "H-606.xml");
}

#[test]
fn a_payouts_statement_with_reverse_charge_becomes_its_fee_voucher() {
    let mut user = ApprovingUser::new();
    for net in [400, 250] {
        create_invoice(&user.sevdesk, &json!({"invoiceNumber": format!("RE-2{net}")}), &[(net, 19)]);
    }
    let file = user.sevdesk.put_file("stripe.pdf", text_pdf(&["Stripe Payments", "Fees 12.11", "VAT reverse charge"]));
    for purpose in ["RE-2400 RE-2250", "PAYOUT A1B2C3"] {
        let id = bank_line(&user.sevdesk, 17, "761.39", "STRIPE PAYMENTS", purpose);
        let question = place_of(&plan(&mut user.server), &id).1.clone();
        assert!(text(&question["question"]).contains("Draft its fee") && question["ifYes"].is_null(), "{question}");
        user.sevdesk.direct("DELETE", &format!("/CheckAccountTransaction/{}", text(&id)), &Value::Null);
    }
    let id = bank_line(&user.sevdesk, 17, "761.39", "STRIPE PAYMENTS", "PAYOUT A1B2C3");
    let fee = json!({
        "supplierName": "Stripe Payments", "number": "S-1", "date": "2026-06-30", "account": "6855", "taxRule": 14,
        "positions": [{"gross": "12.11", "taxRate": 0}], "file": file,
    });
    user.write("voucher_create_draft", fee);
    let step = place_of(&plan(&mut user.server), &id).1["ifYes"].clone();
    run_steps(&mut user, &json!({"steps": [step]}));
    let vat = user.server.call("vat_summary", &json!({"period": JUNE, "basis": "accrual"})).ok();
    assert_eq!(
        (&vat["lines"]["46"]["tax"], statuses(&user.sevdesk, "/Invoice")),
        (&json!("2.30"), vec!["1000".into(); 2])
    );
}

#[test]
fn the_return_of_a_debit_that_was_booked_on_an_account_takes_the_cost_back() {
    let mut user = ApprovingUser::new();
    let (insurer, purpose) = ("Beispiel Krankenkasse", "Beitrag Betriebsnummer 00012345");
    bank_line(&user.sevdesk, 3, "-900.00", insurer, purpose);
    let first = plan(&mut user.server);
    run_steps(&mut user, &first);
    let id = bank_line(&user.sevdesk, 5, "900.00", insurer, &format!("Rücklastschrift {purpose}"));
    bank_line(&user.sevdesk, 25, "-900.00", insurer, purpose);
    let second = plan(&mut user.server);
    let (place, question) = place_of(&second, &id);
    assert!(place == "questions" && text(&question["bookedBefore"]["account"]).starts_with("6110"), "{question}");
    user.write("transaction_book_to_account", json!({"id": id, "parts": [{"account": "6110"}]}));
    run_steps(&mut user, &second);
    assert_eq!(user.server.call("profit_and_loss", &json!({"period": JUNE})).ok()["expenses"], "900.00");
    assert_eq!(plan(&mut user.server)["ready"], true);
}

#[test]
fn an_einvoice_is_entered_once_and_paid_with_its_skonto() {
    let mut user = ApprovingUser::new();
    let xml = einvoice("PW-4410", SUPPLIER);
    user.sevdesk.put_file("a.xml", &xml);
    user.sevdesk.put_file("noch einmal.xml", xml + "\n");
    user.sevdesk.put_file("proforma.xml", edited(&einvoice("PW-9", SUPPLIER), ">380<", ">325<"));
    bank_line(&user.sevdesk, 6, "-116.62", SUPPLIER, "PW-4410");
    let first = plan(&mut user.server);
    assert_eq!((list(&first["steps"]).len(), &first["questions"]), (1, &json!([])), "{first}");
    assert!(text(&first["unusedFiles"][0]["problem"]).contains("pro forma"));
    run_steps(&mut user, &first);

    let second = plan(&mut user.server);
    assert_eq!(second["steps"][0]["arguments"]["allocations"][0]["difference"], "skonto", "{second}");
    run_steps(&mut user, &second);
    assert_eq!(statuses(&user.sevdesk, "/Voucher"), ["1000"]);
    assert_eq!(plan(&mut user.server)["ready"], true);
}

#[test]
fn an_einvoice_with_a_warning_or_a_voucher_like_it_is_a_question() {
    let mut user = ApprovingUser::new();
    user.sevdesk.put_file("a.xml", edited(&einvoice("PW-4410", SUPPLIER), "Übungsfirma Musterwerk", "Andere KG"));
    let id = bank_line(&user.sevdesk, 6, "-119.00", SUPPLIER, "PW-4410");
    let planned = plan(&mut user.server);
    let (place, entry) = place_of(&planned, &id);
    assert!(place == "questions" && text(&entry["warnings"][0]).contains("somebody else"), "{entry}");

    user.write("transaction_book_to_account", json!({"id": id, "parts": [{"account": "6300"}]}));
    let planned = plan(&mut user.server);
    assert!(text(&planned["questions"][0]["question"]).contains("make no second"), "{planned}");
    assert_eq!(planned["steps"], json!([]));
}

#[test]
fn a_file_that_sevdesk_refuses_comes_last_and_is_not_planned_again() {
    let mut user = ApprovingUser::with_options(&Options { contrary: true, ..Options::today() });
    user.sevdesk.put_file("a.xml", einvoice("PW-4410", SUPPLIER));
    user.sevdesk.put_file("b.xml", einvoice("PW-4411", "Zweitwerk Muster GmbH"));
    let paid = bank_line(&user.sevdesk, 3, "-119.00", SUPPLIER, "PW-4410");
    bank_line(&user.sevdesk, 30, "-9.90", "Musterbank", "Kontoführung");
    let planned = plan(&mut user.server);
    user.call_and_approve("batch", json!({"steps": planned["steps"]}));
    assert_eq!(statuses(&user.sevdesk, "/Voucher"), ["1000"]);
    let left = plan(&mut user.server);
    assert_eq!((&left["steps"], list(&left["inSevdesk"]).len()), (&json!([]), 2), "{left}");
    assert!(text(&place_of(&left, &paid).1["how"]).contains("refused an XML file"));
}

#[test]
fn a_restricted_step_is_left_for_sevdesk_so_that_the_rest_runs() {
    let mut user = ApprovingUser::new();
    let wages = bank_line(&user.sevdesk, 28, "-1800.00", "Lotte Beispielfleiß", "Gehalt Juni");
    bank_line(&user.sevdesk, 30, "-9.90", "Musterbank", "Kontoführung");
    user.server = user.setup.clone().restricted("max_amount = '1000.00'").start();
    let planned = plan(&mut user.server);
    assert!(text(&place_of(&planned, &wages).1["how"]).contains("max_amount"));
    run_steps(&mut user, &planned);

    let notes = plan(&mut Setup::new(&user.sevdesk).start())["notes"].to_string();
    assert!(notes.contains("tier or toolset that is off") && notes.contains("No receipts were read"), "{notes}");
}

#[test]
fn with_unreadable_vouchers_no_new_one_is_planned() {
    let mut user = ApprovingUser::new();
    earlier_voucher(&user, "Musterbank", 6, 12, 0);
    let id = bank_line(&user.sevdesk, 10, "-12.00", "Musterbank", "Kontoführung");
    let unreadable = Fault::rewrite(|reply: &mut Value| {
        reply["objects"].as_array_mut().into_iter().flatten().for_each(|row| row["sumGross"] = json!("viel"));
    });
    user.sevdesk.on(move |request| (request.path == "/Voucher").then(|| unreadable.clone()));
    let planned = user.server.call("month_plan", &json!({"period": JUNE})).ok();
    assert_eq!((place_of(&planned, &id).0, &planned["complete"]), ("questions", &json!(false)));
}
