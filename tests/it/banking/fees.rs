//! Fees that are withheld from money received: the sale is paid in full, and the fee is an expense of its own.

use serde_json::{Value, json};
use sevdesk_mcp::practice::Options;

use super::records::{
    BANK_CHARGES, CUSTOMER, OFFICE_SUPPLIES, STATIONER, bookings_sent, charge, statuses, transaction,
};
use crate::guard::samples::{id_where, reference, step, with};
use crate::product::raw::{list, text};
use crate::sales::desk::{Desk, days_ago};

/// An invoice over 1,190.00 of which 1,150.00 reached the bank.
pub struct Payout {
    pub invoice: Value,
    pub transaction: Value,
}

impl Payout {
    pub fn at(desk: &mut Desk) -> Self {
        let invoice = desk.issue("invoice", 1000, json!({}));
        Self { transaction: transaction(&desk.sevdesk, "1150.00", CUSTOMER, text(&invoice["number"])), invoice }
    }

    pub fn less_fees(&self) -> Value {
        let allocation =
            json!({"kind": "invoice", "id": self.invoice["id"], "amount": "1150.00", "difference": "fees"});
        json!({"id": self.transaction, "allocations": [allocation]})
    }

    /// The invoice comes first, which is not the order in which they are booked.
    pub fn beside(&self, voucher: &Value) -> Value {
        let allocations = json!([{"kind": "invoice", "id": self.invoice["id"]}, {"kind": "voucher", "id": voucher}]);
        json!({"id": self.transaction, "allocations": allocations})
    }
}

/// Books a payout, which the contrary company refuses. Then only the fee voucher is there, and it is open.
#[track_caller]
fn net(desk: &mut Desk, tool: &str, arguments: Value, outcome_if_refused: &str) {
    if desk.sevdesk.is_contrary() {
        let failed = desk.attempt(tool, arguments).error("validation", "Teil einer Sammelbuchung");
        assert_eq!(failed["error"]["outcome"], outcome_if_refused);
        assert_eq!(states(desk), [["200"], ["100"], ["100"]]);
        assert_eq!(bookings_sent(&desk.sevdesk), ["Voucher N -40.00"]);
    } else {
        desk.done(tool, arguments);
        assert_eq!(states(desk), [["1000"], ["1000"], ["400"]]);
        assert_eq!(bookings_sent(&desk.sevdesk), ["Voucher N -40.00", "Invoice N 1190.00"]);
    }
}

/// What the user is told to do after a refusal.
fn finish_in_sevdesk(desk: &Desk, payout: &Payout) {
    let voucher = desk.sevdesk.rows("/Voucher").remove(0);
    let account = id_where(&desk.sevdesk, "/CheckAccount", "type", "online");
    for (object, record, amount) in [("Voucher", &voucher, -40), ("Invoice", &payout.invoice, 1190)] {
        let booking = json!({
            "amount": amount, "date": days_ago(0), "type": "N", "checkAccount": reference("CheckAccount", account.clone()),
            "checkAccountTransaction": reference("CheckAccountTransaction", payout.transaction.clone()),
        });
        desk.sevdesk.direct("PUT", &format!("/{object}/{}/bookAmount", text(&record["id"])), &booking);
    }
}

fn states(desk: &Desk) -> [Vec<String>; 3] {
    ["/Invoice", "/Voucher", "/CheckAccountTransaction"].map(|path| statuses(&desk.sevdesk, path))
}

/// The one suggestion, as the arguments that book it.
fn suggested(desk: &mut Desk) -> Value {
    let result = desk.server.call("reconcile_suggest", &json!({})).ok();
    let [item] = list(&result["items"]) else { panic!("not one suggestion: {result}") };
    json!({"id": item["transactionId"], "allocations": item["allocations"]})
}

crate::on_both_companies! {
    fn a_suggested_fee_is_netted_with_a_voucher_of_its_own(options) {
        let mut desk = Desk::with(&options);
        let payout = Payout::at(&mut desk);
        let arguments = suggested(&mut desk);
        assert_eq!(arguments, payout.less_fees());

        let preview = desk.preview("transaction_book", arguments.clone());
        let account = if options.contrary { "4970" } else { "6855" };
        assert!(
            ["1,190.00", "40.00", "new expense voucher"].iter().all(|words| text(&preview["action"]).contains(words))
        );
        for words in
            [&format!("{account} Nebenkosten des Geldverkehrs"), "gross, 0\u{a0}% VAT", "GEB-R", "Input VAT deductible"]
        {
            assert!(preview["facts"].to_string().contains(words), "{words}: {preview}");
        }
        net(&mut desk, "transaction_book", arguments, "partly_applied");
        let voucher = desk.sevdesk.rows("/Voucher").remove(0);
        assert_eq!([&voucher["sumGross"], &voucher["sumTax"], &voucher["creditDebit"]], ["40", "0", "C"]);
        assert_eq!(text(&desk.sevdesk.rows("/VoucherPos")[0]["accountDatev"]["id"]), BANK_CHARGES.to_string());
    }

    fn a_withheld_fee_leaves_the_vat_whole_and_is_an_expense(options) {
        let mut desk = Desk::with(&options);
        let payout = Payout::at(&mut desk);
        net(&mut desk, "transaction_book", payout.less_fees(), "partly_applied");
        if options.contrary {
            finish_in_sevdesk(&desk, &payout);
        }
        let mut server = desk.setup.start();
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
        let mut desk = Desk::with(&options);
        let Payout { invoice, transaction } = Payout::at(&mut desk);
        let arguments = json!({"id": invoice["id"], "transactionId": transaction, "difference": "fees"});
        net(&mut desk, "invoice_book_payment", arguments, "partly_applied");
    }

    fn a_fee_voucher_is_booked_first_wherever_it_is_named(options) {
        for (status, outcome_if_refused) in [(100, "not_applied"), (50, "partly_applied")] {
            let mut desk = Desk::with(&options);
            let payout = Payout::at(&mut desk);
            let voucher = charge(&desk.sevdesk, "Musterpay", BANK_CHARGES, "40.00", status);
            net(&mut desk, "transaction_book", payout.beside(&voucher), outcome_if_refused);
        }
    }

    fn the_matcher_takes_an_existing_fee_voucher_and_no_other_bill(options) {
        let mut desk = Desk::with(&options);
        let payout = Payout::at(&mut desk);
        let stamps = charge(&desk.sevdesk, STATIONER, OFFICE_SUPPLIES, "40.00", 50);
        assert_eq!(suggested(&mut desk), payout.less_fees());
        let warnings = desk.preview("transaction_book", payout.less_fees())["warnings"].to_string();
        assert!(warnings.contains(text(&stamps)) && warnings.contains("counts twice"), "{warnings}");
        desk.done("voucher_delete_draft", json!({"id": stamps}));

        let fee = charge(&desk.sevdesk, "Musterpay", BANK_CHARGES, "40.00", 100);
        let arguments = suggested(&mut desk);
        let expected = json!([
            {"kind": "voucher", "id": fee, "amount": "40.00"},
            {"kind": "invoice", "id": payout.invoice["id"], "amount": "1190.00"},
        ]);
        assert_eq!(arguments["allocations"], expected);
        net(&mut desk, "transaction_book", arguments, "not_applied");
    }

    fn without_a_transaction_the_invoice_and_the_fee_are_two_plain_payments(options) {
        for (account_type, small_business, total, rule) in
            [("offline", false, "1190", "9"), ("register", true, "1000", "10")]
        {
            let mut desk = Desk::with(&Options { small_business, ..options.clone() });
            let invoice = desk.issue("invoice", 1000, json!({}));
            let account = id_where(&desk.sevdesk, "/CheckAccount", "type", account_type);
            let arrived = if small_business { "960" } else { "1150" };
            let arguments =
                json!({"id": invoice["id"], "amount": arrived, "checkAccountId": account, "difference": "fees"});

            let paid = desk.done("invoice_book_payment", arguments.clone());
            assert_eq!(
                [&paid["status"], &paid["feeVoucher"]["status"], &paid["feeVoucher"]["gross"]],
                ["paid", "paid", "40.00"]
            );
            let expected = [format!("Invoice FULL_PAYMENT {total}.00"), "Voucher FULL_PAYMENT -40.00".to_owned()];
            assert_eq!(bookings_sent(&desk.sevdesk), expected);
            assert_eq!(desk.sevdesk.rows("/Voucher")[0]["taxRule"]["id"], rule);
            let balance = format!("/CheckAccount/{}/getBalanceAtDate?date={}", text(&account), days_ago(0));
            assert_eq!(desk.sevdesk.direct("GET", &balance, &Value::Null), arrived);

            desk.refused("invoice_book_payment", arguments.clone(), "duplicate");
            desk.done("invoice_reset", json!({"id": invoice["id"], "to": "open"}));
            let again = with(arguments, "allowDuplicate", true);
            desk.refused("invoice_book_payment", with(again.clone(), "amount", "955"), "has a fee voucher already");
            assert_eq!(desk.done("invoice_book_payment", again)["status"], "paid");
            assert_eq!(statuses(&desk.sevdesk, "/Voucher"), ["1000"]);
        }
    }
}

#[test]
fn a_revenue_voucher_is_paid_in_full_too() {
    let mut desk = Desk::new();
    let position = json!({"gross": "119.00", "taxRate": 19, "account": "4400"});
    let arguments = json!({"type": "revenue", "supplierName": CUSTOMER, "number": "E-1", "date": days_ago(1), "positions": [position]});
    let draft = desk.done("voucher_create_draft", arguments);
    let id = transaction(&desk.sevdesk, "116.00", CUSTOMER, "E-1");
    desk.done("voucher_book_payment", json!({"id": draft["id"], "transactionId": id, "difference": "fees"}));
    assert_eq!(bookings_sent(&desk.sevdesk), ["Voucher N -3.00", "Voucher N 119.00"]);
    assert_eq!(statuses(&desk.sevdesk, "/Voucher"), ["1000", "1000"]);
}

#[test]
fn a_netted_payout_can_be_reset_and_booked_again_with_the_same_voucher() {
    let mut desk = Desk::new();
    let payout = Payout::at(&mut desk);
    let booked = desk.done("transaction_book", payout.less_fees());
    assert_eq!(
        [&booked["status"], &booked["documents"][0]["gross"], &booked["documents"][1]["gross"]],
        ["booked", "1190.00", "40.00"]
    );
    assert_eq!(desk.done("transaction_reset", json!({"id": payout.transaction}))["status"], "unassigned");
    assert_eq!(states(&desk), [["200"], ["100"], ["100"]]);

    let arguments = suggested(&mut desk);
    assert_eq!(arguments["allocations"][0]["id"], booked["documents"][1]["id"]);
    desk.refused("transaction_book", arguments.clone(), "duplicate");
    desk.done("transaction_book", with(arguments, "allowDuplicate", true));
    assert_eq!(states(&desk), [["1000"], ["1000"], ["400"]]);
}

#[test]
fn one_fee_voucher_serves_one_payment_and_the_batch_makes_the_other() {
    let mut desk = Desk::new();
    Payout::at(&mut desk);
    let second = desk.issue("invoice", 2000, json!({}));
    transaction(&desk.sevdesk, "2340.00", CUSTOMER, text(&second["number"]));
    charge(&desk.sevdesk, "Musterpay", BANK_CHARGES, "40.00", 100);
    let items = desk.server.all("reconcile_suggest", &json!({}));
    let book = |item: &Value| {
        step("transaction_book", json!({"id": item["transactionId"], "allocations": item["allocations"]}))
    };
    let done = desk.attempt("batch", json!({"steps": items.iter().map(book).collect::<Vec<_>>()})).ok();
    assert_eq!(done["succeeded"], 2, "{done}");
    assert_eq!(states(&desk), [["1000"; 2], ["1000"; 2], ["400"; 2]]);
}

#[test]
fn a_fee_voucher_needs_all_that_making_one_needs() {
    let mut desk = Desk::new();
    let payout = Payout::at(&mut desk);
    let (arguments, before) = (payout.less_fees(), desk.sevdesk.company.fingerprint());
    for (name, value, words) in [("ALLOW", "commit", "tier `write`"), ("TOOLSETS", "banking", "toolset `vouchers`")] {
        let mut server = desk.setup.clone().set(name, value).start();
        server.call("transaction_book", &arguments).error("forbidden", words);
        let result = server.call("reconcile_suggest", &json!({})).ok();
        assert!(result["total"] == 0 && result["undecided"].to_string().contains(words), "{result}");
    }

    let restrict = |content: &str| std::fs::write(desk.setup.path("rules.toml"), content).expect("a file");
    restrict("");
    let mut server = desk.setup.clone().arguments(&["serve", "--restrictions", "rules.toml"]).start();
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
    assert_eq!(desk.sevdesk.company.fingerprint(), before);
}

#[test]
fn a_shortfall_that_may_be_a_credit_note_or_skonto_is_not_taken_for_a_fee() {
    let mut desk = Desk::new();
    let payout = Payout::at(&mut desk);
    desk.issue("credit_note", 20, json!({"invoiceId": payout.invoice["id"]}));
    let result = desk.server.call("reconcile_suggest", &json!({})).ok();
    assert!(result["total"] == 0 && result["undecided"].to_string().contains("open credit note"), "{result}");
    let warnings = desk.preview("transaction_book", payout.less_fees())["warnings"].to_string();
    assert!(warnings.contains("Credit notes over 23.80") && !warnings.contains("agreed"), "{warnings}");

    let invoice = desk.issue("invoice", 500, json!({"skontoPercent": 2, "skontoDays": 7}));
    let warnings = desk.preview("invoice_book_payment", with(desk.payment(&invoice, "583.10"), "difference", "fees"));
    assert!(warnings["warnings"].to_string().contains("exactly the agreed"), "{warnings}");
}

#[test]
fn a_fee_voucher_that_stays_behind_is_named() {
    let mut desk = Desk::new();
    let payout = Payout::at(&mut desk);
    desk.done("transaction_book", payout.less_fees());
    let assert_named = |desk: &mut Desk, tool: &str, arguments: Value| {
        let warnings = desk.preview(tool, arguments)["warnings"].to_string();
        assert!(warnings.contains("Its fee of 40.00") && warnings.contains("GEB-R"), "{tool}: {warnings}");
    };
    assert_named(&mut desk, "invoice_reset", json!({"id": payout.invoice["id"], "to": "open"}));
    assert_named(&mut desk, "transaction_reset", json!({"id": payout.transaction}));
    desk.done("transaction_reset", json!({"id": payout.transaction}));
    assert_named(
        &mut desk,
        "invoice_book_payment",
        json!({"id": payout.invoice["id"], "transactionId": payout.transaction}),
    );
}
