//! Fees that are withheld from money received: the sale is paid in full, and the fee is an expense of its own.

use serde_json::{Value, json};
use sevdesk_mcp::practice::Options;

use super::bookings_sent::bookings_sent;
use super::payout::Payout;
use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::batch_step;
use crate::support::dates::days_ago;
use crate::support::json::{list, reference, text, with};
use crate::support::rows::{id_where, statuses};
use crate::support::sample_records::{
    BANK_CHARGES_ACCOUNT, CUSTOMER, OFFICE_SUPPLIES_ACCOUNT, STATIONER, create_transaction, untaxed_voucher,
};

/// Books a payout and checks the result. The contrary company refuses the booking, and then only the fee voucher is
/// left, still open.
#[track_caller]
fn book_payout(user: &mut ApprovingUser, tool: &str, arguments: Value, outcome_if_refused: &str) {
    if user.sevdesk.is_contrary() {
        let failed = user.call_and_approve(tool, arguments).error("validation", "Teil einer Sammelbuchung");
        assert_eq!(failed["error"]["outcome"], outcome_if_refused);
        assert_eq!(all_statuses(user), [["200"], ["100"], ["100"]]);
        assert_eq!(bookings_sent(&user.sevdesk), ["Voucher N -40.00"]);
    } else {
        user.write(tool, arguments);
        assert_eq!(all_statuses(user), [["1000"], ["1000"], ["400"]]);
        assert_eq!(bookings_sent(&user.sevdesk), ["Voucher N -40.00", "Invoice N 1190.00"]);
    }
}

/// Does in sevDesk what the user is told to do after a refusal.
fn finish_in_sevdesk(user: &ApprovingUser, payout: &Payout) {
    let voucher = user.sevdesk.rows("/Voucher").remove(0);
    let account = id_where(&user.sevdesk, "/CheckAccount", "type", "online");
    for (object, record, amount) in [("Voucher", &voucher, -40), ("Invoice", &payout.invoice, 1190)] {
        let booking = json!({
            "amount": amount, "date": days_ago(0), "type": "N",
            "checkAccount": reference("CheckAccount", account.clone()),
            "checkAccountTransaction": reference("CheckAccountTransaction", payout.transaction.clone()),
        });
        user.sevdesk.direct("PUT", &format!("/{object}/{}/bookAmount", text(&record["id"])), &booking);
    }
}

fn all_statuses(user: &ApprovingUser) -> [Vec<String>; 3] {
    ["/Invoice", "/Voucher", "/CheckAccountTransaction"].map(|path| statuses(&user.sevdesk, path))
}

/// Returns the only suggestion, as the arguments that book it.
fn suggested_arguments(user: &mut ApprovingUser) -> Value {
    let result = user.server.call("reconcile_suggest", &json!({})).ok();
    let [item] = list(&result["items"]) else { panic!("not one suggestion: {result}") };
    json!({"id": item["transactionId"], "allocations": item["allocations"]})
}

crate::on_both_companies! {
    fn a_suggested_fee_is_netted_with_a_voucher_of_its_own(options) {
        let mut user = ApprovingUser::with_options(&options);
        let payout = Payout::create(&mut user);
        let arguments = suggested_arguments(&mut user);
        assert_eq!(arguments, payout.arguments_with_fees());

        let preview = user.preview("transaction_book", arguments.clone());
        let account = if options.contrary { "4970" } else { "6855" };
        assert!(
            ["1,190.00", "40.00", "new expense voucher"].iter().all(|words| text(&preview["action"]).contains(words))
        );
        for words in
            [&format!("{account} Nebenkosten des Geldverkehrs"), "gross, 0\u{a0}% VAT", "GEB-R", "Input VAT deductible"]
        {
            assert!(preview["facts"].to_string().contains(words), "{words}: {preview}");
        }
        book_payout(&mut user, "transaction_book", arguments, "partly_applied");
        let voucher = user.sevdesk.rows("/Voucher").remove(0);
        assert_eq!([&voucher["sumGross"], &voucher["sumTax"], &voucher["creditDebit"]], ["40", "0", "C"]);
        assert_eq!(text(&user.sevdesk.rows("/VoucherPos")[0]["accountDatev"]["id"]), BANK_CHARGES_ACCOUNT.to_string());
    }

    fn a_withheld_fee_leaves_the_vat_unchanged_and_is_an_expense(options) {
        let mut user = ApprovingUser::with_options(&options);
        let payout = Payout::create(&mut user);
        book_payout(&mut user, "transaction_book", payout.arguments_with_fees(), "partly_applied");
        if options.contrary {
            finish_in_sevdesk(&user, &payout);
        }
        let mut server = user.setup.start();
        let month = &days_ago(0)[..7];
        for basis in ["accrual", "cash"] {
            let vat = server.call("vat_summary", &json!({"period": month, "basis": basis})).ok();
            assert_eq!(vat["lines"]["81"], json!({"base": "1000.00", "tax": "190.00"}), "{vat}");
            assert!(vat["payable"] == "190.00" && vat["complete"] == true, "{vat}");
        }
        let profit = server.call("profit_and_loss", &json!({"period": month})).ok();
        assert_eq!([&profit["income"], &profit["expenses"], &profit["profit"]], ["1000.00", "40.00", "960.00"]);
        assert_eq!(profit["complete"], true, "{profit}");
    }

    fn paying_an_invoice_from_a_transaction_nets_its_fee_too(options) {
        let mut user = ApprovingUser::with_options(&options);
        let Payout { invoice, transaction } = Payout::create(&mut user);
        let arguments = json!({"id": invoice["id"], "transactionId": transaction, "difference": "fees"});
        book_payout(&mut user, "invoice_book_payment", arguments, "partly_applied");
    }

    fn a_fee_voucher_is_booked_first_wherever_it_is_named(options) {
        for (status, outcome_if_refused) in [(100, "not_applied"), (50, "partly_applied")] {
            let mut user = ApprovingUser::with_options(&options);
            let payout = Payout::create(&mut user);
            let voucher = untaxed_voucher(&user.sevdesk, "Musterpay", BANK_CHARGES_ACCOUNT, "40.00", status);
            book_payout(&mut user, "transaction_book", payout.arguments_with_voucher(&voucher), outcome_if_refused);
        }
    }

    fn the_matcher_takes_an_existing_fee_voucher_and_no_other_bill(options) {
        let mut user = ApprovingUser::with_options(&options);
        let payout = Payout::create(&mut user);
        let stamps = untaxed_voucher(&user.sevdesk, STATIONER, OFFICE_SUPPLIES_ACCOUNT, "40.00", 50);
        assert_eq!(suggested_arguments(&mut user), payout.arguments_with_fees());
        let warnings = user.preview("transaction_book", payout.arguments_with_fees())["warnings"].to_string();
        assert!(warnings.contains(text(&stamps)) && warnings.contains("counts twice"), "{warnings}");
        user.write("voucher_delete_draft", json!({"id": stamps}));

        let fee = untaxed_voucher(&user.sevdesk, "Musterpay", BANK_CHARGES_ACCOUNT, "40.00", 100);
        let arguments = suggested_arguments(&mut user);
        let expected = json!([
            {"kind": "voucher", "id": fee, "amount": "40.00"},
            {"kind": "invoice", "id": payout.invoice["id"], "amount": "1190.00"},
        ]);
        assert_eq!(arguments["allocations"], expected);
        book_payout(&mut user, "transaction_book", arguments, "not_applied");
    }

    fn without_a_transaction_the_invoice_and_the_fee_are_two_plain_payments(options) {
        for (account_type, small_business, total, rule) in
            [("offline", false, "1190", "9"), ("register", true, "1000", "10")]
        {
            let mut user = ApprovingUser::with_options(&Options { small_business, ..options.clone() });
            let invoice = user.issue("invoice", 1000, json!({}));
            let account = id_where(&user.sevdesk, "/CheckAccount", "type", account_type);
            let arrived = if small_business { "960" } else { "1150" };
            let arguments =
                json!({"id": invoice["id"], "amount": arrived, "checkAccountId": account, "difference": "fees"});

            let paid = user.write("invoice_book_payment", arguments.clone());
            assert_eq!(
                [&paid["status"], &paid["feeVoucher"]["status"], &paid["feeVoucher"]["gross"]],
                ["paid", "paid", "40.00"]
            );
            let expected = [format!("Invoice FULL_PAYMENT {total}.00"), "Voucher FULL_PAYMENT -40.00".to_owned()];
            assert_eq!(bookings_sent(&user.sevdesk), expected);
            assert_eq!(user.sevdesk.rows("/Voucher")[0]["taxRule"]["id"], rule);
            let balance = format!("/CheckAccount/{}/getBalanceAtDate?date={}", text(&account), days_ago(0));
            assert_eq!(user.sevdesk.direct("GET", &balance, &Value::Null), arrived);

            user.assert_refused("invoice_book_payment", arguments.clone(), "duplicate");
            user.write("invoice_reset", json!({"id": invoice["id"], "to": "open"}));
            let again = with(arguments, "allowDuplicate", true);
            user.assert_refused(
                "invoice_book_payment",
                with(again.clone(), "amount", "955"),
                "has a fee voucher already",
            );
            assert_eq!(user.write("invoice_book_payment", again)["status"], "paid");
            assert_eq!(statuses(&user.sevdesk, "/Voucher"), ["1000"]);
        }
    }
}

#[test]
fn a_revenue_voucher_is_paid_in_full_too() {
    let mut user = ApprovingUser::new();
    let position = json!({"gross": "119.00", "taxRate": 19, "account": "4400"});
    let arguments = json!({
        "type": "revenue", "supplierName": CUSTOMER, "number": "E-1", "date": days_ago(1), "positions": [position],
    });
    let draft = user.write("voucher_create_draft", arguments);
    let id = create_transaction(&user.sevdesk, "116.00", CUSTOMER, "E-1");
    user.write("voucher_book_payment", json!({"id": draft["id"], "transactionId": id, "difference": "fees"}));
    assert_eq!(bookings_sent(&user.sevdesk), ["Voucher N -3.00", "Voucher N 119.00"]);
    assert_eq!(statuses(&user.sevdesk, "/Voucher"), ["1000", "1000"]);
}

#[test]
fn a_netted_payout_can_be_reset_and_booked_again_with_the_same_voucher() {
    let mut user = ApprovingUser::new();
    let payout = Payout::create(&mut user);
    let booked = user.write("transaction_book", payout.arguments_with_fees());
    assert_eq!(
        [&booked["status"], &booked["documents"][0]["gross"], &booked["documents"][1]["gross"]],
        ["booked", "1190.00", "40.00"]
    );
    assert_eq!(user.write("transaction_reset", json!({"id": payout.transaction}))["status"], "unassigned");
    assert_eq!(all_statuses(&user), [["200"], ["100"], ["100"]]);

    let arguments = suggested_arguments(&mut user);
    assert_eq!(arguments["allocations"][0]["id"], booked["documents"][1]["id"]);
    user.write("transaction_book", arguments);
    assert_eq!(all_statuses(&user), [["1000"], ["1000"], ["400"]]);
}

#[test]
fn one_fee_voucher_serves_one_payment_and_the_batch_makes_the_other() {
    let mut user = ApprovingUser::new();
    Payout::create(&mut user);
    let second = user.issue("invoice", 2000, json!({}));
    create_transaction(&user.sevdesk, "2340.00", CUSTOMER, text(&second["number"]));
    untaxed_voucher(&user.sevdesk, "Musterpay", BANK_CHARGES_ACCOUNT, "40.00", 100);
    let items = user.server.all("reconcile_suggest", &json!({}));
    let book = |item: &Value| {
        batch_step("transaction_book", json!({"id": item["transactionId"], "allocations": item["allocations"]}))
    };
    let done = user.call_and_approve("batch", json!({"steps": items.iter().map(book).collect::<Vec<_>>()})).ok();
    assert_eq!(done["succeeded"], 2, "{done}");
    assert_eq!(all_statuses(&user), [["1000"; 2], ["1000"; 2], ["400"; 2]]);
}

#[test]
fn a_fee_voucher_needs_all_that_making_one_needs() {
    let mut user = ApprovingUser::new();
    let payout = Payout::create(&mut user);
    let (arguments, before) = (payout.arguments_with_fees(), user.sevdesk.company.fingerprint());
    for (name, value, words) in [("ALLOW", "commit", "tier `write`"), ("TOOLSETS", "banking", "toolset `vouchers`")] {
        let mut server = user.setup.clone().set(name, value).start();
        server.call("transaction_book", &arguments).error("forbidden", words);
        let result = server.call("reconcile_suggest", &json!({})).ok();
        assert!(result["total"] == 0 && result["undecided"].to_string().contains(words), "{result}");
    }

    let restrict = |content: &str| std::fs::write(user.setup.path("rules.toml"), content).expect("a file");
    restrict("");
    let mut server = user.setup.clone().arguments(&["serve", "--restrictions", "rules.toml"]).start();
    for (rule, value) in [
        ("deny_tiers", "['write']"),
        ("deny_tools", "['sevdesk_voucher_create_draft']"),
        ("deny_tools", "['sevdesk_voucher_finalize']"),
        ("deny_tools", "['sevdesk_voucher_book_payment']"),
        ("only_tools", "['sevdesk_transaction_book']"),
        ("max_amount", "'1189.99'"),
        ("closed_before", &days_ago(-1)),
    ] {
        restrict(&format!("{rule} = {value}"));
        server.call("transaction_book", &arguments).error("forbidden", rule);
    }
    restrict("max_amount = 1190");
    server.call("transaction_book", &with(arguments, "dryRun", true)).with_status("dry_run");
    assert_eq!(user.sevdesk.company.fingerprint(), before);
}

#[test]
fn a_shortfall_that_may_be_a_credit_note_or_skonto_is_not_taken_for_a_fee() {
    let mut user = ApprovingUser::new();
    let payout = Payout::create(&mut user);
    user.issue("credit_note", 20, json!({"invoiceId": payout.invoice["id"]}));
    let result = user.server.call("reconcile_suggest", &json!({})).ok();
    assert!(result["total"] == 0 && result["undecided"].to_string().contains("open credit note"), "{result}");
    let warnings = user.preview("transaction_book", payout.arguments_with_fees())["warnings"].to_string();
    assert!(warnings.contains("Credit notes over 23.80") && !warnings.contains("agreed"), "{warnings}");

    let invoice = user.issue("invoice", 500, json!({"skontoPercent": 2, "skontoDays": 7}));
    let warnings =
        user.preview("invoice_book_payment", with(user.payment_arguments(&invoice, "583.10"), "difference", "fees"));
    assert!(warnings["warnings"].to_string().contains("exactly the agreed"), "{warnings}");
}

#[test]
fn a_fee_voucher_that_stays_behind_is_named() {
    let mut user = ApprovingUser::new();
    let payout = Payout::create(&mut user);
    user.write("transaction_book", payout.arguments_with_fees());
    let assert_named = |user: &mut ApprovingUser, tool: &str, arguments: Value| {
        let warnings = user.preview(tool, arguments)["warnings"].to_string();
        assert!(warnings.contains("Its fee of 40.00") && warnings.contains("GEB-R"), "{tool}: {warnings}");
    };
    assert_named(&mut user, "invoice_reset", json!({"id": payout.invoice["id"], "to": "open"}));
    assert_named(&mut user, "transaction_reset", json!({"id": payout.transaction}));
    user.write("transaction_reset", json!({"id": payout.transaction}));
    assert_named(
        &mut user,
        "invoice_book_payment",
        json!({"id": payout.invoice["id"], "transactionId": payout.transaction}),
    );
}
