//! Voucher drafts from typed figures, and their life afterwards.

use serde_json::{Value, json};
use sevdesk_mcp::practice::Company;

use super::chart::account_number;
use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::voucher_arguments;
use crate::support::json::{text, with};
use crate::support::pdf::Pdf;
use crate::support::sample_records::stationer_voucher;
use crate::support::{Fault, Page, Sevdesk};

fn with_scan(user: &ApprovingUser, number: &str) -> Value {
    with(voucher_arguments(number, "119.00"), "file", user.sevdesk.put_file("Beleg März.PDF", Pdf::plain().bytes()))
}

crate::on_both_companies! {
    fn a_draft_has_several_rates_and_the_original_file(options) {
        let mut user = ApprovingUser::with_options(&options);
        let (supplies, literature) = (account_number(&user, "4930", "6815"), account_number(&user, "4940", "6820"));
        let positions = json!([
            {"gross": "119,00", "taxRate": 19, "account": supplies},
            {"net": 50, "taxRate": 7, "account": literature.parse::<u16>().expect("a number")},
        ]);
        let draft = user.write("voucher_create_draft", with(with_scan(&user, "B-1"), "positions", positions));
        assert_eq!(
            [&draft["status"], &draft["net"], &draft["tax"], &draft["gross"]],
            ["draft", "150.00", "22.50", "172.50"]
        );
        assert!(
            draft["contactId"].is_string() && text(&draft["positions"][1]["bookingAccount"]).starts_with(literature)
        );

        let saved = user.server.call("document_save", &json!({"kind": "voucher", "id": draft["id"]})).ok();
        assert_eq!(std::fs::read(text(&saved["path"])).expect("the file"), Pdf::plain().bytes());
    }

    fn account_and_rule_come_from_the_suppliers_earlier_vouchers(options) {
        let mut user = ApprovingUser::on(Sevdesk::serving(Company::new(&options)));
        let licence = json!({
            "supplierName": "Example Design Tools", "number": "X-1", "date": "2026-06-20",
            "positions": [{"net": 31, "taxRate": 0}],
        });
        let draft = user.write("voucher_create_draft", licence);
        assert_eq!(draft["taxRule"], "14");
        let licences = account_number(&user, "4964", "6837");
        assert!(text(&draft["positions"][0]["bookingAccount"]).starts_with(licences), "{draft}");
    }

    fn what_sevdesk_would_refuse_only_later_is_refused_now(options) {
        let mut user = ApprovingUser::with_options(&options);
        for (key, value, words) in [
            ("account", json!(account_number(&user, "8400", "4400")), "is not for expenses"),
            ("account", json!("4266"), "an id is no number"),
            ("taxRule", json!(1), "not for expenses"),
            ("taxRule", json!(8), "allows the rates"),
            ("taxRule", json!(14), "allows the rates"),
            ("positions", json!([]), "no `positions`"),
            ("positions", json!([{"net": 100, "gross": 107, "taxRate": 19}]), "do not fit"),
            ("exchangeRate", json!("0,9"), "foreign `currency`"),
        ] {
            user.assert_refused("voucher_create_draft", with(voucher_arguments("B-1", "119.00"), key, value), words);
        }
    }

    fn the_same_supplier_and_number_is_a_duplicate_and_the_same_amount_and_day_a_warning(options) {
        let mut user = ApprovingUser::with_options(&options);
        stationer_voucher(&user.sevdesk, "B-17", "119.00", 100);
        user.assert_refused("voucher_create_draft", voucher_arguments("b 17", "50.00"), "same supplier and number");
        let look_alike = with(voucher_arguments("B-18", "119.00"), "date", "15.06.2026");
        let preview = user.preview("voucher_create_draft", look_alike);
        assert!(preview["warnings"].to_string().contains("same amount and date"));
        user.write("voucher_create_draft", with(voucher_arguments("B-17", "50.00"), "allowDuplicate", true));
    }

    fn a_voucher_goes_from_draft_to_locked_and_back_where_it_can(options) {
        let mut user = ApprovingUser::with_options(&options);
        let id = user.write("voucher_create_draft", voucher_arguments("B-1", "119.00"))["id"].take();
        let moved = user.write("voucher_update_draft", json!({"id": id, "date": "2026-06-21"}));
        assert_eq!([&moved["date"], &moved["gross"]], ["2026-06-21", "119.00"]);
        let changed =
            user.write("voucher_update_draft", json!({"id": id, "positions": [{"gross": 238, "taxRate": 19}]}));
        assert_eq!([&changed["net"], &changed["gross"]], ["200.00", "238.00"]);
        assert_eq!(user.finalize("voucher", &changed)["open"], "238.00");

        let attach = json!({"id": id, "file": with_scan(&user, "")["file"]});
        user.assert_refused("voucher_update_draft", attach.clone(), "Use sevdesk_voucher_correct");
        assert_eq!(user.pay("voucher", &changed, "")["status"], "paid");
        user.assert_refused("voucher_reset", json!({"id": id, "to": "draft"}), "payments must be taken back first");
        assert_eq!(user.write("voucher_reset", json!({"id": id, "to": "open"}))["status"], "open");
        assert_eq!(user.write("voucher_reset", json!({"id": id, "to": "draft"}))["status"], "draft");
        assert_eq!(user.write("voucher_update_draft", attach)["hasFile"], true);
        user.finalize("voucher", &changed);
        assert_eq!(user.write("voucher_enshrine", json!({"id": id}))["enshrined"], true);
        user.assert_refused("voucher_delete_draft", json!({"id": id}), "");
    }

    fn a_failed_upload_saves_no_voucher(options) {
        let mut user = ApprovingUser::with_options(&options);
        user.sevdesk.once(|request| request.path.ends_with("uploadTempFile"), Fault::Drop);
        let failed = user
            .call_and_approve("voucher_create_draft", with_scan(&user, "B-1"))
            .error("network", "no voucher was saved");
        assert!(failed["error"]["outcome"] == "not_applied" && user.sevdesk.rows("/Voucher").is_empty());
        user.write("voucher_create_draft", with_scan(&user, "B-1"));
    }

    fn an_approval_covers_the_file_as_it_was(options) {
        let user = ApprovingUser::with_options(&options);
        let mut server = user.setup.clone().set("CONFIRM_WRITES", 1).start();
        let (page, reference) = server.ask("voucher_create_draft", &with_scan(&user, "B-1"));
        user.sevdesk.put_file("Beleg März.PDF", [Pdf::plain().bytes(), b"\n".to_vec()].concat());
        page.approve();
        let asked_again = server.call("resume", &reference).with_status("approval_pending");
        assert_ne!(asked_again["reference"], reference["reference"]);
        assert!(user.sevdesk.writes().is_empty());
    }

    fn the_approval_page_shows_a_picture_of_the_receipt(options) {
        let mut user = ApprovingUser::with_options(&options);
        let draft = user.write("voucher_create_draft", with_scan(&user, "B-1"));
        let (page, _) = user.server.ask("voucher_finalize", &json!({"id": draft["id"]}));
        assert!(page.html().contains("/0/0\" loading"));
        let picture = Page::at(&format!("{}/0/0", page.link)).send("GET", &[], "");
        assert!(picture.status == 200 && picture.headers["content-type"].as_bytes().starts_with(b"image/"));
        assert_eq!(Page::at(&format!("{}/approve/guess/0/0", page.origin())).send("GET", &[], "").status, 404);
    }
}
