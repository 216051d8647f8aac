//! The plan for a generated statement with lines of every kind, whose right answers are known.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Value, json};
use sevdesk_mcp::practice::Options;

use crate::support::json::{list, reference, text};
use crate::support::records::create_voucher;
use crate::support::{Setup, Sevdesk, bank_statement};

const LINES: usize = 1050;
/// These are the ids of the accounts for VAT prepayments and trade tax.
const TAX_ACCOUNTS: [u32; 2] = [3492, 4461];

/// The accounts on which a line of this case may be booked without asking. Any other step for it is wrong.
fn right_accounts(case: &str, payee: &str) -> &'static [&'static str] {
    match case {
        "bank fee" => &["6855"],
        "tax" if payee.starts_with("Stadt") => &["7610"],
        "tax" => &["3820"],
        "wage tax" => &["6000"],
        "wages" if payee.contains("kasse") || payee.contains("AOK") => &["6110"],
        "wages" => &["6000", "6020", "6035"],
        "returned" => &["1370", "6855"],
        _ => &[],
    }
}

#[test]
fn no_planned_step_and_no_high_match_is_wrong() {
    let (today, sevdesk) = (Options::today().today, Sevdesk::empty());
    let seed = std::env::var("STATEMENT_SEED").map_or(1, |seed| seed.parse().expect("a number"));
    let statement = bank_statement::generate_with_every_kind(seed, LINES, today);
    let ids = bank_statement::enter(&sevdesk, &statement);
    for account in TAX_ACCOUNTS {
        let head = json!({"account": account, "taxRule": reference("TaxRule", 15), "voucherDate": "10.01.2024"});
        create_voucher(&sevdesk, &head, "0.07", 0);
    }
    let lines: HashMap<&str, _> = ids.transactions.iter().map(text).zip(&statement.transactions).collect();
    let is_right_match = |id: &Value, allocations: &Value| {
        let line = lines[text(id)];
        let expected =
            line.expected_shares.iter().map(|(own, share)| (text(&ids.documents[*own]), format!("{share:.2}")));
        let given = list(allocations).iter().map(|own| (text(&own["id"]), text(&own["amount"]).to_owned()));
        line.is_decidable && expected.collect::<BTreeSet<_>>() == given.collect()
    };

    let mut server = Setup::new(&sevdesk).set("RECHECK_MS", 5000).start();
    for item in server.all("reconcile_suggest", &json!({})).iter().filter(|item| item["confidence"] == "high") {
        assert!(is_right_match(&item["transactionId"], &item["allocations"]), "{item}");
    }
    let (mut arguments, mut places) = (json!({"from": "2025-01-01", "to": today.to_string()}), BTreeMap::new());
    loop {
        let plan = server.call("month_plan", &arguments).ok();
        for step in list(&plan["steps"]) {
            let (given, line) = (&step["arguments"], lines[text(&step["arguments"]["id"])]);
            let is_on_right_account =
                |part: &Value| right_accounts(line.case, &line.payer).contains(&text(&part["account"]));
            let is_right = match text(&step["tool"]) {
                "sevdesk_transaction_book" => is_right_match(&given["id"], &given["allocations"]),
                "sevdesk_transaction_book_to_account" => list(&given["parts"]).iter().all(is_on_right_account),
                _ => false,
            };
            assert!(is_right, "{line:?} got {step}");
            assert_eq!(places.insert(text(&given["id"]).to_owned(), "steps"), None);
        }
        for name in ["questions", "inSevdesk"] {
            for id in list(&plan[name]).iter().filter_map(|entry| entry["transactionId"].as_str()) {
                places.entry(id.to_owned()).or_insert(name);
            }
        }
        if plan["nextOffset"].is_null() {
            break;
        }
        arguments["offset"] = plan["nextOffset"].clone();
    }
    let count = |name| places.values().filter(|place| **place == name).count();
    let [steps, questions, in_sevdesk] = ["steps", "questions", "inSevdesk"].map(count);
    eprintln!("{LINES} lines: {steps} planned, {questions} questions, {in_sevdesk} for sevDesk");
    assert!(places.len() == LINES && steps * 2 > LINES);
}
