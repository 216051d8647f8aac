//! Voucher drafts from an e-invoice alone.

use serde_json::{Value, json};
use sevdesk_mcp::practice::Options;

use crate::support::approving_user::ApprovingUser;
use crate::support::einvoices::{CII, UBL, edited};
use crate::support::json::{amount, reference, with};
use crate::support::pdf::{Pdf, pdf_stream};

/// The contrary company takes no bare XML, so there the invoice arrives inside a PDF.
fn einvoice_arguments(user: &ApprovingUser, edits: &[(&str, &str)]) -> Value {
    let xml = edits.iter().fold(UBL.to_owned(), |xml, (from, to)| edited(&xml, from, to));
    if user.sevdesk.is_contrary() {
        let pdf = Pdf::with_attachments(&[("(xrechnung.xml)", pdf_stream("", xml))]);
        return json!({"file": user.sevdesk.put_file("rechnung.pdf", pdf.bytes())});
    }
    json!({"file": user.sevdesk.put_file("rechnung.xml", xml)})
}

fn figures(voucher: &Value) -> [&Value; 4] {
    ["net", "tax", "gross", "taxRule"].map(|key| &voucher[key])
}

const UNTAXED: [(&str, &str); 4] =
    [(">19.00<", ">0.00<"), (">19<", ">0<"), (">119.00<", ">100.00<"), (">69.00<", ">50.00<")];

crate::on_both_companies! {
    fn an_invoice_becomes_a_draft_once(options) {
        let mut user = ApprovingUser::with_options(&options);
        let draft = user.write("voucher_import_einvoice", einvoice_arguments(&user, &[]));
        assert_eq!(figures(&draft), ["100.00", "19.00", "119.00", "9"]);
        assert_eq!(
            ["number", "contact", "date", "due", "deliveryDateUntil"].map(|key| &draft[key]),
            ["R-77", "Weiß & Söhne GmbH", "2026-03-02", "2026-04-01", "2026-02-28"]
        );
        assert_eq!(draft["hasFile"], true);
        let copy = json!({"file": user.sevdesk.put_file("kopie.xml", CII)});
        user.assert_refused("voucher_import_einvoice", copy, "allowDuplicate");
    }

    fn a_credit_note_is_negative(options) {
        let mut user = ApprovingUser::with_options(&options);
        let draft = user.write("voucher_import_einvoice", einvoice_arguments(&user, &[(">380<", ">381<")]));
        assert_eq!(figures(&draft), ["-100.00", "-19.00", "-119.00", "9"]);
        user.finalize("voucher", &draft);
        assert_eq!(user.pay("voucher", &draft, "")["status"], "paid");
    }

    fn the_tax_rule_follows_the_category_the_seller_and_the_regime(options) {
        for (small_business, category, vat_id, rule) in [
            (false, ">AE<", "IE1234567X", "14"),
            (false, ">AE<", "CHE123456789", "12"),
            (false, ">K<", "ATU12345678", "8"),
            (true, ">AE<", "IE1234567X", "13"),
        ] {
            let mut user = ApprovingUser::with_options(&Options { small_business, ..options.clone() });
            let edits = [&UNTAXED[..], &[(">S<", category), ("DE123456789", vat_id)]].concat();
            assert_eq!(
                figures(&user.write("voucher_import_einvoice", einvoice_arguments(&user, &edits))),
                ["100.00", "0.00", "100.00", rule]
            );
        }
        let mut small = ApprovingUser::with_options(&Options { small_business: true, ..options.clone() });
        let draft = small.write("voucher_import_einvoice", einvoice_arguments(&small, &[]));
        assert_eq!(figures(&draft), ["119.00", "0.00", "119.00", "10"]);
    }

    fn a_foreign_currency_keeps_its_own_amount_beside_the_euros(options) {
        let mut user = ApprovingUser::with_options(&options);
        let mut arguments = einvoice_arguments(&user, &[&UNTAXED[..], &[("EUR", "USD")]].concat());
        arguments["exchangeRate"] = json!("0,9");
        let draft = user.write("voucher_import_einvoice", arguments);
        assert_eq!(
            [&draft["gross"], &draft["foreign"]["gross"], &draft["foreign"]["currency"]],
            ["90.00", "100.00", "USD"]
        );
        assert_eq!(user.finalize("voucher", &draft)["gross"], "90.00");
    }

    fn another_iban_than_the_suppliers_is_warned_of(options) {
        for (known, warns) in [("DE02120300000000202051", false), ("DE89370400440532013000", true)] {
            let mut user = ApprovingUser::with_options(&options);
            let supplier =
                json!({"name": "Weiss und Soehne", "bankAccount": known, "category": reference("Category", 2)});
            user.sevdesk.direct("POST", "/Contact", &supplier);
            let done =
                user.call_and_approve("voucher_import_einvoice", einvoice_arguments(&user, &[])).with_status("done");
            assert_eq!(done["warnings"].to_string().contains("not the supplier's known one"), warns, "{done}");
            let finalizing = user.preview("voucher_finalize", json!({"id": done["record"]["id"]}));
            let warnings = finalizing["warnings"].to_string();
            assert_eq!(warnings.contains("not the supplier's known one"), warns, "{finalizing}");
        }
    }
}

#[test]
fn every_published_einvoice_is_imported_at_its_total_or_refused_with_advice() {
    let Some(folder) = crate::test_data::shared("einvoices") else { return };
    let user = ApprovingUser::new();
    let mut server = user.setup.clone().set("FILE_DIRS", folder.display()).start();
    let (mut imported, mut refused) = (0, Vec::new());
    for item in server.all("receipts_list", &json!({})).iter().filter(|item| item["eInvoice"] == true) {
        let arguments = json!({"file": item["file"], "allowDuplicate": true});
        let mut reply = server.call("voucher_import_einvoice", &arguments);
        if reply["error"]["detail"].to_string().contains("No exchange rate") {
            reply.error("validation", "give `exchangeRate`");
            reply = server.call("voucher_import_einvoice", &with(arguments, "exchangeRate", "0.13"));
        }
        if reply.is_error {
            refused.push(reply.error("validation", "sevdesk_voucher_create_draft")["error"]["message"].take());
            continue;
        }
        let record = &reply["record"];
        let own = if item["currency"] == "EUR" { &record["gross"] } else { &record["foreign"]["gross"] };
        let rounding = server.call("einvoice_parse", &json!({"file": item["file"]})).ok()["rounding"].take();
        let rounding = if rounding.is_null() { 0.into() } else { amount(&rounding) };
        assert_eq!(amount(own).abs(), (amount(&item["gross"]) + rounding).abs(), "{item}");
        assert!(!reply["warnings"].to_string().contains("Tell the user"), "{item}: {}", reply.body);
        imported += 1;
    }
    eprintln!("{imported} imported; refused: {refused:#?}");
    assert!(imported >= 60);
}

#[test]
fn a_german_address_makes_the_vat_german_whatever_the_vat_id() {
    let Some(file) = crate::test_data::shared("einvoices/xrechnung-testsuite/03.01a-INVOICE_ubl.xml") else { return };
    let mut user = ApprovingUser::new();
    let name = user.sevdesk.put_file("miete.xml", std::fs::read(file).expect("the file"));
    assert_eq!(user.write("voucher_import_einvoice", json!({"file": name}))["tax"], "117.58");
}

#[test]
fn xml_that_sevdesk_does_not_take_saves_nothing_and_names_an_alternative() {
    let mut user = ApprovingUser::with_options(&Options { contrary: true, ..Options::today() });
    let import = json!({"file": user.sevdesk.put_file("rechnung.xml", UBL)});
    // The second try is not taken for a repeat, as the first left nothing behind.
    for _ in 0..2 {
        user.assert_refused("voucher_import_einvoice", import.clone(), "sevdesk_voucher_create_draft without `file`");
    }
    assert!(user.sevdesk.rows("/Voucher").is_empty());
}
