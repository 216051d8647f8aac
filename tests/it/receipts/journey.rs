//! A folder of receipts and a month of transactions, from start to end.

use serde_json::{Value, json};

use crate::support::Setup;
use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::batch_step;
use crate::support::einvoices::{CII, UBL, edited};
use crate::support::json::{list, text};
use crate::support::pdf::{Pdf, pdf_stream};
use crate::support::sample_records::{STATIONER, create_transaction, sample_open_invoice};

fn photo(shade: u8, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::GrayImage::from_pixel(40, 60, [shade].into()).write_to(&mut bytes, format).expect("an image");
    bytes.into_inner()
}

fn fill_the_folder(user: &ApprovingUser) {
    for place in 10..30 {
        let numbered = |xml| edited(xml, ">R-77<", &format!(">R-77{place}<"));
        let (extension, content) = match place % 6 {
            // The contrary company takes no bare XML.
            0 | 1 if user.sevdesk.is_contrary() => {
                ("pdf", Pdf::with_attachments(&[("(xrechnung.xml)", pdf_stream("", numbered(UBL)))]).bytes())
            }
            0 => ("xml", numbered(UBL).into_bytes()),
            1 => ("XML", numbered(CII).into_bytes()),
            2 => ("pdf", Pdf::with_attachments(&[("(factur-x.xml)", pdf_stream("", numbered(CII)))]).bytes()),
            3 => {
                ("PDF", Pdf { contents: pdf_stream("", format!("BT /F 9 Tf ({place}) Tj ET")), ..Pdf::plain() }.bytes())
            }
            4 => ("jpg", photo(place * 8, image::ImageFormat::Jpeg)),
            _ => ("png", photo(place * 8, image::ImageFormat::Png)),
        };
        user.sevdesk.put_file(&format!("{place}.{extension}"), content);
    }
}

/// Returns the batch step that a model would write for one listed file.
fn draft_from(item: &Value) -> Value {
    if item["eInvoice"] == true {
        return batch_step("voucher_import_einvoice", json!({"file": item["file"]}));
    }
    let place = &text(&item["file"])[..2];
    let positions = json!([{"gross": format!("{place}.90"), "taxRate": 19}]);
    let (file, number) = (&item["file"], format!("Q-50{place}"));
    batch_step(
        "voucher_create_draft",
        json!({
            "file": file, "supplierName": STATIONER, "number": number, "date": "2026-06-20", "positions": positions,
        }),
    )
}

crate::on_both_companies! {
    fn twenty_receipts_become_drafts_once_and_sixty_transactions_take_three_approvals(options) {
        from_folder_to_booked(ApprovingUser::with_options(&options));
    }

    fn receipts_and_transactions_are_booked_with_everything_withheld(options) {
        from_folder_to_booked(ApprovingUser::with_options(&options).withholding_everything());
    }
}

fn from_folder_to_booked(mut user: ApprovingUser) {
    fill_the_folder(&user);
    let steps: Vec<Value> = user.server.all("receipts_list", &json!({})).iter().map(draft_from).collect();
    assert_eq!(user.server.call("batch", &json!({"steps": steps})).with_status("done")["succeeded"], 20);

    // The duplicates must also be refused on a computer that remembers nothing of the first run.
    let mut elsewhere = Setup::with_page(&user.sevdesk).with_files_of(&user.sevdesk).start();
    for step in &steps {
        let tool = text(&step["tool"]).trim_start_matches("sevdesk_");
        user.assert_refused(tool, step["arguments"].clone(), "allowDuplicate");
        elsewhere.call(tool, &step["arguments"]).error("validation", "allowDuplicate");
    }
    assert!(user.server.all("receipts_list", &json!({})).iter().all(|item| item["inSevdesk"]["status"] == "draft"));
    let drafts = user.server.all("vouchers_list", &json!({}));
    assert!(drafts.len() == 20 && drafts.iter().all(|draft| draft["hasFile"] == true));

    for draft in &drafts {
        create_transaction(
            &user.sevdesk,
            &format!("-{}", text(&draft["gross"])),
            text(&draft["contact"]),
            text(&draft["number"]),
        );
    }
    (0..40).for_each(|_| drop(sample_open_invoice(&user.sevdesk)));
    for invoice in user.sevdesk.rows("/Invoice") {
        create_transaction(
            &user.sevdesk,
            "119.00",
            "MUELLER + SOEHNE",
            &format!("Rechnung {}", text(&invoice["invoiceNumber"])),
        );
    }
    for expected in [25, 25, 10] {
        let suggestions = user.server.call("reconcile_suggest", &json!({})).ok();
        let book = |item: &Value| {
            batch_step("transaction_book", json!({"id": item["transactionId"], "allocations": item["allocations"]}))
        };
        let steps: Vec<Value> = list(&suggestions["items"]).iter().map(book).collect();
        assert_eq!(
            user.server.call_approved("batch", &json!({"steps": steps})).with_status("done")["succeeded"],
            expected
        );
    }
    assert_eq!(user.setup.events().iter().filter(|event| *event == "approval_decided").count(), 3);
    for (path, settled) in [("/Voucher", "1000"), ("/Invoice", "1000"), ("/CheckAccountTransaction", "400")] {
        assert!(user.sevdesk.rows(path).iter().all(|row| row["status"] == settled), "{path}");
    }
}
