//! Receipts as suppliers and scanners really make them, and the terms that a voucher keeps from them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::voucher_arguments;
use crate::support::einvoices::{UBL, edited};
use crate::support::json::{list, merged, text};
use crate::support::pdf::{Pdf, pdf_stream};

fn import(user: &mut ApprovingUser, xml: &str) -> Value {
    let file = user.sevdesk.put_file("rechnung.xml", xml);
    user.preview("voucher_import_einvoice", json!({"file": file}))
}

/// Returns the result's text, and its pictures.
fn read(user: &mut ApprovingUser, arguments: &Value) -> (Value, Vec<image::DynamicImage>) {
    let call = user.server.begin("receipt_read", arguments);
    let result = user.server.result(call);
    let picture = |part: &Value| image::load_from_memory(&STANDARD.decode(text(&part["data"])).expect("base64"));
    let pictures = list(&result["content"])[1..].iter().map(|part| picture(part).expect("a picture")).collect();
    (serde_json::from_str(text(&result["content"][0]["text"])).expect("JSON"), pictures)
}

#[test]
fn an_einvoice_is_entered_at_what_it_asks_for_or_not_at_all() {
    let mut user = ApprovingUser::new();
    let rounding = r#"<cbc:PayableRoundingAmount currencyID="EUR">-0.01</cbc:PayableRoundingAmount><cbc:PayableAmount"#;
    let rounded = edited(&edited(UBL, "<cbc:PayableAmount", rounding), ">69.00<", ">68.99<");
    assert!(import(&mut user, &rounded).to_string().contains("118.99"));

    let per_line = edited(&edited(UBL, ">19.00<", ">19.03<"), ">119.00<", ">119.03<");
    assert!(import(&mut user, &per_line)["warnings"].to_string().contains("19.03"));

    let file = user.sevdesk.put_file("proforma.xml", edited(UBL, ">380<", ">325<"));
    user.assert_refused("voucher_import_einvoice", json!({"file": file}), "pro forma");
}

#[test]
fn a_pdf_inside_an_einvoice_is_named_and_shown() {
    let mut user = ApprovingUser::new();
    let reference = format!(
        "<cac:AdditionalDocumentReference><cbc:ID>1</cbc:ID><cac:Attachment><cbc:EmbeddedDocumentBinaryObject \
         mimeCode=\"application/pdf\" filename=\"Stundenzettel.pdf\">{}</cbc:EmbeddedDocumentBinaryObject>\
         </cac:Attachment></cac:AdditionalDocumentReference><cac:AccountingSupplierParty>",
        STANDARD.encode(Pdf::plain().bytes())
    );
    let file = user.sevdesk.put_file("a.xml", edited(UBL, "<cac:AccountingSupplierParty>", &reference));
    let parsed = user.server.call("einvoice_parse", &json!({"file": file})).ok();
    assert!(parsed["attachments"].to_string().contains("Stundenzettel.pdf"), "{parsed}");
    let (shown, pictures) = read(&mut user, &json!({"file": file, "attachment": 1}));
    assert_eq!((text(&shown["text"]).trim(), pictures.len()), ("Rechnung", 1));
    user.server.call("receipt_read", &json!({"file": file, "attachment": 2})).error("validation", "");
}

#[test]
fn several_files_come_in_one_call_as_text_where_they_have_it() {
    let mut user = ApprovingUser::new();
    let line = "Rechnung 17 von Beispielhandel, zahlbar sofort und ohne Abzug, insgesamt 119,00 Euro brutto";
    let with_text = Pdf { contents: pdf_stream("", format!("BT /F 9 Tf 20 700 Td ({line}) Tj ET")), ..Pdf::plain() };
    let drawn_only = Pdf { contents: pdf_stream("", "20 20 100 100 re f"), ..Pdf::plain() };
    let till_roll = Pdf { page: "/MediaBox[0 0 200 2400]".into(), ..drawn_only.clone() };
    let files = [
        user.sevdesk.put_file("a.pdf", [b"\xef\xbb\xbf\r\n".to_vec(), with_text.bytes()].concat()),
        "fehlt.pdf",
        user.sevdesk.put_file("b.pdf", drawn_only.bytes()),
    ];
    let (result, pictures) = read(&mut user, &json!({"files": files}));
    let items = list(&result["items"]);
    assert_eq!((text(&items[0]["text"]).trim(), &items[2]["images"], pictures.len()), (line, &json!([1]), 1));
    assert!(items[1]["problem"].is_string());

    let file = user.sevdesk.put_file("bon.pdf", till_roll.bytes());
    let (_, strips) = read(&mut user, &json!({"file": file}));
    assert!(strips.len() > 1 && strips.iter().all(|strip| strip.width() >= 400));
}

#[test]
fn a_progressive_photo_that_is_too_large_is_refused_for_its_size() {
    let mut user = ApprovingUser::new();
    // This is the head of a progressive JPEG of 8000 by 6000 pixels, up to its first scan.
    let head = hex::decode("ffd8ffc20011081770 1f40 03011100021100031100 ffda0008010100000000 ffd9".replace(' ', ""));
    let file = user.sevdesk.put_file("foto.jpg", head.expect("hex digits"));
    let refusal = user
        .server
        .call("receipt_read", &json!({"file": file}))
        .error("validation", "8000 by 6000 pixels, which is too many");
    assert!(!refusal.to_string().contains("damaged"));
}

crate::on_both_companies! {
    fn a_voucher_keeps_its_skonto_and_says_if_sevdesk_drops_its_iban(options) {
        let mut user = ApprovingUser::with_options(&options);
        let terms = json!({"skontoPercent": 2, "skontoDays": 10, "iban": "DE02 1203 0000 0000 2020 51"});
        let done = user.call_and_approve("voucher_create_draft", merged(voucher_arguments("S-1", "119.00"), &terms));
        let done = done.with_status("done");
        user.write("voucher_update_draft", json!({"id": done["record"]["id"], "dueDate": "2026-07-20"}));
        let voucher = user.get("voucher", &done["record"]).to_string();
        assert!(voucher.contains(r#""skonto":{"percent":"2","days":10"#), "{voucher}");
        let is_kept = !user.sevdesk.is_contrary();
        assert_eq!(voucher.contains("DE02120300000000202051"), is_kept);
        assert_eq!(done["warnings"].to_string().contains("did not keep the IBAN"), !is_kept, "{done}");
    }
}
