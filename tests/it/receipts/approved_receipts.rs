//! An approval covers the receipt that its page showed, and that page repeats what the import warned of.

use serde_json::{Value, json};

use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::voucher_arguments;
use crate::support::einvoices::{CII, UBL, edited};
use crate::support::json::{list, text, with};
use crate::support::pdf::{Pdf, pdf_stream};
use crate::support::{Fault, Page};

fn draft_with(user: &mut ApprovingUser, number: &str, content: impl AsRef<[u8]>) -> Value {
    let file = format!("{number}.pdf");
    user.sevdesk.put_file(&file, content);
    user.write("voucher_create_draft", with(voucher_arguments(number, "59.50"), "file", file))
}

fn other_pdf(number: usize) -> Vec<u8> {
    [Pdf::plain().bytes(), vec![b'\n'; number]].concat()
}

crate::on_both_companies! {
    fn a_replaced_receipt_leads_to_a_new_question(options) {
        let mut user = ApprovingUser::with_options(&options);
        let mut asking = user.setup.clone().set("CONFIRM_WRITES", 1).start();
        for (place, tool) in ["finalize", "book_payment", "delete_draft", "update_draft"].into_iter().enumerate() {
            let draft = draft_with(&mut user, &format!("B-{place}"), other_pdf(place));
            let arguments = match tool {
                "book_payment" => user.payment_arguments(&draft, ""),
                "update_draft" => json!({"id": draft["id"], "dueDate": "2026-07-15"}),
                _ => json!({"id": draft["id"]}),
            };
            let (page, reference) = asking.ask(&format!("voucher_{tool}"), &arguments);
            let file = user.sevdesk.put_file("anders.pdf", other_pdf(place + 10));
            user.write("voucher_update_draft", json!({"id": draft["id"], "file": file}));

            let writes = user.sevdesk.writes().len();
            page.approve();
            let renewed = asking.call("resume", &reference).with_status("approval_pending");
            assert_eq!(renewed["changes"][0]["now"], "The file was replaced.", "{tool}");
            assert_eq!(user.sevdesk.writes().len(), writes, "{tool}");
        }
    }

    fn the_warnings_of_an_import_are_on_the_page_that_makes_it_binding(options) {
        let mut user = ApprovingUser::with_options(&options);
        let pdf = Pdf::with_attachments(&[("(factur-x.xml)", pdf_stream("", CII))]).bytes();
        let file = user.sevdesk.put_file("rechnung.pdf", pdf);
        let imported = user.call_and_approve("voucher_import_einvoice", json!({"file": file})).with_status("done");
        assert!(imported["warnings"].to_string().contains("addressed to somebody else"));

        let draft = &imported["record"];
        let calls = [("finalize", json!({"id": draft["id"]})), ("book_payment", user.payment_arguments(draft, ""))];
        for (tool, arguments) in calls {
            let html = user.server.ask(&format!("voucher_{tool}"), &arguments).0.html();
            let is_about_the_invoice = |warning: &&Value| *warning != "sevDesk did not keep the IBAN.";
            for warning in list(&imported["warnings"]).iter().filter(is_about_the_invoice) {
                assert!(html.contains(&format!("R-77:</strong> {}", text(warning))), "{tool}: {warning}");
            }
        }
    }
}

#[test]
fn an_xml_invoice_is_shown_as_a_sheet_before_and_after_its_import() {
    let mut user = ApprovingUser::new();
    let import = json!({"file": user.sevdesk.put_file("rechnung.xml", edited(UBL, "Prüfung", "&lt;b&gt;Prüfung"))});
    let mut asking = user.setup.clone().set("CONFIRM_WRITES", 1).start();
    let before = asking.ask("voucher_import_einvoice", &import).0.html();
    let draft = user.write("voucher_import_einvoice", import);
    for html in [before, user.server.ask("voucher_finalize", &json!({"id": draft["id"]})).0.html()] {
        let sheet = html.split_once("receipt sheet").expect("a sheet").1;
        let stated = ["Beispiel KG", "&#60;b&#62;Prüfung", "1.5 × 80.00", "119.00", "DE02120300000000202051"];
        assert!(stated.iter().all(|words| sheet.contains(words)), "{sheet}");
        assert!(sheet.contains("2\u{a0}% Skonto within 7 days") && !sheet.contains("#SKONTO#"));
    }
}

/// The practice company gives a new file a new id, but nobody knows whether sevDesk does.
#[test]
fn other_content_under_the_same_id_is_neither_drawn_nor_booked() {
    let mut user = ApprovingUser::new();
    let draft = draft_with(&mut user, "B-1", Pdf::plain().bytes());
    user.finalize("voucher", &draft);
    for (tool, arguments) in
        [("enshrine", json!({"id": draft["id"]})), ("book_payment", user.payment_arguments(&draft, ""))]
    {
        let (page, reference) = user.server.ask(&format!("voucher_{tool}"), &arguments);
        let other = String::from_utf8(other_pdf(1)).expect("text");
        user.sevdesk.on(move |request| request.path.ends_with("/download").then(|| Fault::reply(200, &other)));
        assert!(Page::at(&format!("{}/0/0", page.link)).html().contains("the file has changed"));
        page.approve();
        let renewed = user.server.call("resume", &reference).with_status("approval_pending");
        assert_eq!(renewed["changes"][0]["now"], "The file was replaced.");
        user.sevdesk.clear_faults();
    }
}

#[test]
fn a_receipt_that_cannot_be_checked_is_a_warning() {
    let mut user = ApprovingUser::new();
    let draft = json!({"id": draft_with(&mut user, "B-1", "%PDF-1.7 kaputt")["id"]});
    let warnings = |user: &mut ApprovingUser| user.preview("voucher_finalize", draft.clone())["warnings"].to_string();
    assert!(warnings(&mut user).contains("could not be read, so an e-invoice in it was not checked"));
    user.sevdesk.on(|request| request.path.ends_with("/download").then(|| Fault::reply(403, r#"{"message":"No"}"#)));
    assert!(warnings(&mut user).contains("could not be loaded"));
}
