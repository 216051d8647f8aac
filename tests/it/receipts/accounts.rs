//! Vouchers on sevDesk's real booking accounts, in both charts.

use serde_json::{Value, json};
use sevdesk_mcp::practice::Options;

use super::chart::account_number;
use crate::support::Fault;
use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::voucher_arguments;
use crate::support::json::{reference, text, with};
use crate::support::sample_records::STATIONER;

fn on_account(number: &str, account: &str, rate: u8) -> Value {
    with(voucher_arguments(number, ""), "positions", json!([{"gross": 119, "taxRate": rate, "account": account}]))
}

fn account_of(voucher: &Value) -> &str {
    text(&voucher["positions"][0]["bookingAccount"]).split(' ').next().expect("a number")
}

/// Creates a voucher as somebody would in the web app, which offers every account.
fn entered_in_sevdesk(user: &ApprovingUser, account_id: u32, rule: u8, rate: u8, status: u8) -> Value {
    let body = json!({
        "voucher": {
            "objectName": "Voucher", "mapAll": true, "status": status, "voucherType": "VOU", "creditDebit": "C",
            "supplierName": STATIONER, "taxRule": reference("TaxRule", rule), "voucherDate": "15.06.2026",
            "description": format!("W-{account_id}"),
        },
        "voucherPosSave": [{
            "objectName": "VoucherPos", "mapAll": true, "accountDatev": reference("AccountDatev", account_id),
            "taxRate": rate, "net": false, "sumGross": 119,
        }],
    });
    json!({"id": user.sevdesk.direct("POST", "/Voucher/Factory/saveVoucher", &body)["voucher"]["id"]})
}

crate::on_both_companies! {
    fn the_default_rule_is_one_that_the_account_allows(options) {
        let mut user = ApprovingUser::with_options(&options);
        for (skr03, skr04, r#type, rule) in [
            ("4194", "6036", "expense", "16"),
            ("4120", "6020", "expense", "9"),
            ("2650", "7100", "revenue", "22"),
            ("1590", "1370", "expense", "16"),
            ("3425", "5425", "expense", "8"),
        ] {
            let number = account_number(&user, skr03, skr04);
            let draft = user.write("voucher_create_draft", with(on_account(number, number, 0), "type", r#type));
            let open = user.finalize("voucher", &draft);
            assert_eq!([text(&open["status"]), text(&open["taxRule"]), account_of(&open)], ["open", rule, number]);
        }
    }

    fn a_new_account_brings_its_own_rule(options) {
        let mut user = ApprovingUser::with_options(&options);
        let draft = user.write("voucher_create_draft", on_account("B-1", account_number(&user, "4120", "6020"), 0));
        let change = json!({"id": draft["id"], "account": account_number(&user, "4194", "6036")});
        assert_eq!(user.write("voucher_update_draft", change)["taxRule"], "16");
    }

    fn a_rule_or_rate_that_the_account_does_not_allow_is_refused(options) {
        let mut user = ApprovingUser::with_options(&options);
        for (skr03, skr04, rate, rule, words) in [
            ("4930", "6815", 19, json!(10), "give the gross amount at 0 % under rule 9"),
            ("4120", "6020", 0, json!(16), "allows the tax rules 9, not 16"),
            ("4360", "6400", 19, Value::Null, "allows 0 % under tax rule 9"),
            ("4650", "6640", 19, Value::Null, "The user must enter the first such voucher in sevDesk"),
            ("1780", "3820", 0, json!(15), "offers no booking account"),
        ] {
            let voucher = with(on_account("B-1", account_number(&user, skr03, skr04), rate), "taxRule", rule);
            user.assert_refused("voucher_create_draft", voucher, words);
        }
    }

    fn a_small_business_enters_and_pays_its_costs(options) {
        let mut user = ApprovingUser::with_options(&Options { small_business: true, ..options });
        let wages = on_account("B-2", account_number(&user, "4120", "6020"), 0);
        for (voucher, skr03, skr04) in [(voucher_arguments("B-1", "119.00"), "4900", "6300"), (wages, "4120", "6020")] {
            let draft = user.write("voucher_create_draft", voucher);
            assert_eq!([&draft["taxRule"], &draft["net"], &draft["tax"]], ["10", "119.00", "0.00"]);
            assert_eq!(account_of(&draft), account_number(&user, skr03, skr04));
            assert_eq!(user.pay("voucher", &draft, "")["status"], "paid");
        }
    }

    fn a_draft_on_an_account_that_is_not_offered_is_changed_finalized_and_paid(options) {
        let mut user = ApprovingUser::with_options(&options);
        let meal = entered_in_sevdesk(&user, 4236, 9, 19, 50);
        let change = with(meal.clone(), "positions", json!([{"gross": 238, "taxRate": 19}]));
        let changed = user.write("voucher_update_draft", change);
        assert_eq!([account_of(&changed), text(&changed["gross"])], [account_number(&user, "4650", "6640"), "238.00"]);
        assert_eq!(user.finalize("voucher", &meal)["open"], "238.00");
        assert_eq!(user.pay("voucher", &meal, "")["status"], "paid");

        let vat_payment = entered_in_sevdesk(&user, 3492, 15, 0, 50);
        assert_eq!(user.pay("voucher", &vat_payment, "")["status"], "paid");
    }

    fn a_tax_payment_does_not_become_a_general_cost(options) {
        let mut user = ApprovingUser::with_options(&options);
        entered_in_sevdesk(&user, 3492, 15, 0, 100);
        let next = with(voucher_arguments("B-2", ""), "positions", json!([{"gross": 500, "taxRate": 0}]));
        user.assert_refused("voucher_create_draft", next, "which sevDesk's API does not offer");
    }
}

#[test]
fn a_small_business_needs_no_guidance_of_its_own() {
    let standard = ApprovingUser::new().sevdesk.rows("/ReceiptGuidance/forAllAccounts");
    let mut user = ApprovingUser::with_options(&Options { small_business: true, ..Options::today() });
    let guidance = Fault::reply(200, json!({"objects": standard}));
    user.sevdesk.on(move |request| request.path.starts_with("/ReceiptGuidance").then(|| guidance.clone()));
    let draft = user.write("voucher_create_draft", on_account("B-1", "6815", 19));
    assert_eq!(user.finalize("voucher", &draft)["taxRule"], "10");
}
