//! Voucher drafts from typed figures, and their life afterwards.

use serde_json::{Value, json};
use sevdesk_mcp::practice::Company;

use super::{Pdf, account};
use crate::banking::records::{new_voucher, voucher};
use crate::guard::samples::with;
use crate::product::raw::text;
use crate::sales::desk::Desk;
use crate::support::{Fault, Page, Sevdesk};

fn with_scan(desk: &Desk, number: &str) -> Value {
    with(new_voucher(number, "119.00"), "file", desk.sevdesk.put_file("Beleg März.PDF", Pdf::plain().bytes()))
}

crate::on_both_companies! {
    fn a_draft_has_several_rates_and_the_original_file(options) {
        let mut desk = Desk::with(&options);
        let (supplies, books) = (account(&desk, "4930", "6815"), account(&desk, "4940", "6820"));
        let positions = json!([
            {"gross": "119,00", "taxRate": 19, "account": supplies},
            {"net": 50, "taxRate": 7, "account": books.parse::<u16>().expect("a number")},
        ]);
        let draft = desk.done("voucher_create_draft", with(with_scan(&desk, "B-1"), "positions", positions));
        assert_eq!(
            [&draft["status"], &draft["net"], &draft["tax"], &draft["gross"]],
            ["draft", "150.00", "22.50", "172.50"]
        );
        assert!(draft["contactId"].is_string() && text(&draft["positions"][1]["bookingAccount"]).starts_with(books));

        let saved = desk.server.call("document_save", &json!({"kind": "voucher", "id": draft["id"]})).ok();
        assert_eq!(std::fs::read(text(&saved["path"])).expect("the file"), Pdf::plain().bytes());
    }

    fn account_and_rule_come_from_the_suppliers_earlier_vouchers(options) {
        let mut desk = Desk::at(Sevdesk::of(Company::new(&options)));
        let licence = json!({
            "supplierName": "Example Design Tools", "number": "X-1", "date": "2026-06-20",
            "positions": [{"net": 31, "taxRate": 0}],
        });
        let draft = desk.done("voucher_create_draft", licence);
        assert_eq!(draft["taxRule"], "14");
        let licences = account(&desk, "4964", "6837");
        assert!(text(&draft["positions"][0]["bookingAccount"]).starts_with(licences), "{draft}");
    }

    fn what_sevdesk_would_refuse_only_later_is_refused_now(options) {
        let mut desk = Desk::with(&options);
        for (key, value, words) in [
            ("account", json!(account(&desk, "8400", "4400")), "is not for expenses"),
            ("account", json!("4266"), "an id is no number"),
            ("taxRule", json!(1), "not for expenses"),
            ("taxRule", json!(8), "allows the rates"),
            ("taxRule", json!(14), "allows the rates"),
            ("positions", json!([]), "no `positions`"),
            ("positions", json!([{"net": 100, "gross": 107, "taxRate": 19}]), "do not fit"),
            ("exchangeRate", json!("0,9"), "foreign `currency`"),
        ] {
            desk.refused("voucher_create_draft", with(new_voucher("B-1", "119.00"), key, value), words);
        }
    }

    fn the_same_supplier_and_number_is_a_duplicate_and_the_same_amount_and_day_a_warning(options) {
        let mut desk = Desk::with(&options);
        voucher(&desk.sevdesk, "B-17", "119.00", 100);
        desk.refused("voucher_create_draft", new_voucher("b 17", "50.00"), "same supplier and number");
        let look_alike = with(new_voucher("B-18", "119.00"), "date", "15.06.2026");
        let preview = desk.preview("voucher_create_draft", look_alike);
        assert!(preview["warnings"].to_string().contains("same amount and date"));
        desk.done("voucher_create_draft", with(new_voucher("B-17", "50.00"), "allowDuplicate", true));
    }

    fn a_voucher_goes_from_draft_to_locked_and_back_where_it_can(options) {
        let mut desk = Desk::with(&options);
        let id = desk.done("voucher_create_draft", new_voucher("B-1", "119.00"))["id"].take();
        let moved = desk.done("voucher_update_draft", json!({"id": id, "date": "2026-06-21"}));
        assert_eq!([&moved["date"], &moved["gross"]], ["2026-06-21", "119.00"]);
        let changed =
            desk.done("voucher_update_draft", json!({"id": id, "positions": [{"gross": 238, "taxRate": 19}]}));
        assert_eq!([&changed["net"], &changed["gross"]], ["200.00", "238.00"]);
        assert_eq!(desk.finalize("voucher", &changed)["open"], "238.00");

        let attach = json!({"id": id, "file": with_scan(&desk, "")["file"]});
        desk.refused("voucher_update_draft", attach.clone(), "drop the file on it");
        assert_eq!(desk.pay("voucher", &changed, "")["status"], "paid");
        desk.refused("voucher_reset", json!({"id": id, "to": "draft"}), "payments must be taken back first");
        assert_eq!(desk.done("voucher_reset", json!({"id": id, "to": "open"}))["status"], "open");
        assert_eq!(desk.done("voucher_reset", json!({"id": id, "to": "draft"}))["status"], "draft");
        assert_eq!(desk.done("voucher_update_draft", attach)["hasFile"], true);
        desk.finalize("voucher", &changed);
        assert_eq!(desk.done("voucher_enshrine", json!({"id": id}))["enshrined"], true);
        desk.refused("voucher_delete_draft", json!({"id": id}), "");
    }

    fn a_failed_upload_saves_no_voucher(options) {
        let mut desk = Desk::with(&options);
        desk.sevdesk.once(|seen| seen.path.ends_with("uploadTempFile"), Fault::Drop);
        let failed =
            desk.attempt("voucher_create_draft", with_scan(&desk, "B-1")).error("network", "no voucher was saved");
        assert!(failed["error"]["outcome"] == "not_applied" && desk.sevdesk.rows("/Voucher").is_empty());
        desk.done("voucher_create_draft", with_scan(&desk, "B-1"));
    }

    fn an_approval_covers_the_file_as_it_was(options) {
        let desk = Desk::with(&options);
        let mut server = desk.setup.clone().set("CONFIRM_WRITES", 1).start();
        let (page, reference) = server.ask("voucher_create_draft", &with_scan(&desk, "B-1"));
        page.approve();
        desk.sevdesk.put_file("Beleg März.PDF", [Pdf::plain().bytes(), b"\n".to_vec()].concat());
        let asked_again = server.call("resume", &reference).with_status("approval_pending");
        assert_ne!(asked_again["reference"], reference["reference"]);
        assert!(desk.sevdesk.writes().is_empty());
    }

    fn the_approval_page_shows_a_picture_of_the_receipt(options) {
        let mut desk = Desk::with(&options);
        let draft = desk.done("voucher_create_draft", with_scan(&desk, "B-1"));
        let (page, _) = desk.server.ask("voucher_finalize", &json!({"id": draft["id"]}));
        assert!(page.html().contains("/0/0\" loading"));
        let picture = Page::at(&format!("{}/0/0", page.link)).send("GET", &[], "");
        assert!(picture.status == 200 && picture.headers["content-type"].as_bytes().starts_with(b"image/"));
        assert_eq!(Page::at(&format!("{}/approve/guess/0/0", page.origin())).send("GET", &[], "").status, 404);
    }
}
