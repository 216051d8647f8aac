//! A tool that does the work of several is allowed only where each of them is.

use serde_json::json;

use super::helpers::{bank_line, einvoice, paid_voucher};
use crate::support::approving_user::ApprovingUser;
use crate::support::json::with;

#[test]
fn no_tool_gets_round_a_restriction_on_one_that_it_stands_in_for() {
    let mut user = ApprovingUser::new();
    let (voucher, _) = paid_voucher(&mut user);
    let id = bank_line(&user.sevdesk, 20, "-119.00", "Prüfwerk Beispiel GmbH", "PW-1");
    let file = user.sevdesk.put_file("a.xml", einvoice("PW-1", "Prüfwerk Beispiel GmbH"));
    let on = |account: &str| json!({"id": id, "parts": [{"account": account}]});
    let calls = [
        ("transaction_book_to_account", on("6300")),
        ("transaction_book_to_account", with(on("6300"), "file", file)),
        ("transaction_book_to_account", on("2100")),
        ("voucher_correct", json!({"id": voucher["id"], "account": "6600"})),
    ];
    let setup = user.setup.clone().restricted("");
    let (mut server, before) = (setup.start(), user.sevdesk.company.fingerprint());
    let deny = |tool: &str| format!("deny_tools = ['sevdesk_{tool}']");
    for (rules, forbidden) in [
        (String::new(), "----"),
        (deny("voucher_create_draft"), "xxx-"),
        (deny("voucher_import_einvoice"), "-x--"),
        (deny("voucher_finalize"), "xxxx"),
        (deny("voucher_book_payment"), "xxxx"),
        (deny("transaction_book"), "xxxx"),
        (deny("transaction_mark_private"), "--x-"),
        (deny("voucher_reset"), "---x"),
        (deny("voucher_update_draft"), "---x"),
        ("deny_tiers = ['write']".to_owned(), "xxxx"),
        ("only_tools = ['sevdesk_transaction_book_to_account', 'sevdesk_voucher_correct']".to_owned(), "xxxx"),
        ("max_amount = '118.99'".to_owned(), "xxxx"),
        // The e-invoice is of the second of June, and the voucher of the tenth.
        ("closed_before = '2026-06-11'".to_owned(), "-x-x"),
    ] {
        setup.restrict(&rules);
        let mut mark = |(tool, arguments): &(&str, _)| {
            let reply = server.call(tool, &with(json!(arguments), "dryRun", true));
            assert!(!reply.is_error || reply["error"]["kind"] == "forbidden", "{}", reply.body);
            if reply.is_error { 'x' } else { '-' }
        };
        assert_eq!(calls.iter().map(&mut mark).collect::<String>(), forbidden, "{rules}");
    }
    for (name, value, call) in [("TOOLSETS", "banking", 0), ("TOOLSETS", "vouchers", 3), ("ALLOW", "commit", 0)] {
        let (tool, arguments) = &calls[call];
        user.setup.clone().set(name, value).start().call(tool, arguments).error("forbidden", name);
    }
    assert_eq!(user.sevdesk.company.fingerprint(), before);
}
