//! Runs the self-test in the chat and in a terminal, and checks what it promises of every run.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::json::{list, text};
use crate::support::{Setup, Sevdesk};

#[derive(Debug)]
pub struct Report(pub Value);

impl Report {
    pub fn with_status(&self, status: &str) -> Vec<&str> {
        let checks = list(&self.0["checks"]).iter().filter(|check| check["status"] == status);
        checks.map(|check| text(&check["check"])).collect()
    }

    /// Returns the status and the message of the check with this name.
    pub fn result_of(&self, name: &str) -> String {
        let check = list(&self.0["checks"]).iter().find(|check| check["check"] == name).expect("the check");
        format!("{}: {}", text(&check["status"]), text(&check["message"]))
    }
}

/// Asserts what the self-test promises of every run: it only reads, in at most 40 requests.
#[track_caller]
fn within_limits<T>(sevdesk: &Sevdesk, run: impl FnOnce() -> T) -> (T, usize) {
    let (before, fingerprint) = (sevdesk.requests().len(), sevdesk.company.fingerprint());
    let outcome = run();
    let requests = sevdesk.requests().len() - before;
    assert!(requests <= 40, "{requests} requests");
    assert!(sevdesk.writes().is_empty() && sevdesk.company.fingerprint() == fingerprint);
    (outcome, requests)
}

#[track_caller]
pub fn run_in_chat(sevdesk: &Sevdesk) -> Report {
    run_as_tool(&Setup::new(sevdesk), sevdesk)
}

/// A check that ran out of time would not pass, so this also shows that the self-test fits into one call.
#[track_caller]
pub fn run_at_default_rate_limit(sevdesk: &Sevdesk) -> Report {
    run_as_tool(&Setup::new(sevdesk).set("RATE_LIMIT", ""), sevdesk)
}

#[track_caller]
fn run_as_tool(setup: &Setup, sevdesk: &Sevdesk) -> Report {
    let mut server = setup.start();
    let (mut info, requests) = within_limits(sevdesk, || server.call("account_info", &json!({"selfTest": true})).body);
    assert_eq!(info["selfTest"]["requests"], requests, "{info}");
    assert!(text(&info["selfTestNote"]).starts_with("Only `selfTest`"));
    Report(info["selfTest"].take())
}

/// Returns whether the command succeeded, and all that it printed.
#[track_caller]
pub fn run_in_terminal(sevdesk: &Sevdesk) -> (bool, String) {
    let (output, _) = within_limits(sevdesk, || Setup::new(sevdesk).run(&["doctor", "--books"], ""));
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).expect("text"))
}

/// Returns the names, numbers and texts in this company's records.
pub fn private_texts(sevdesk: &Sevdesk) -> BTreeSet<String> {
    let mut texts = BTreeSet::new();
    for (path, keys) in [
        ("/SevClient", "name vatNumber taxNumber"),
        ("/Contact", "name familyname"),
        ("/CheckAccount", "name iban"),
        ("/Invoice", "invoiceNumber header"),
        ("/CreditNote", "creditNoteNumber"),
        ("/Voucher", "description supplierName"),
        ("/CheckAccountTransaction", "payeePayerName paymtPurpose"),
    ] {
        for row in sevdesk.rows(&format!("{path}?limit=1000")) {
            texts.extend(keys.split(' ').filter_map(|key| row[key].as_str()).map(str::to_owned));
        }
    }
    texts.retain(|text| text.len() >= 5);
    assert!(texts.len() > 100);
    texts
}

#[track_caller]
pub fn assert_anonymous(report: &str, private: &BTreeSet<String>) {
    let report = report.replace(env!("CARGO_PKG_VERSION"), "");
    assert_eq!(private.iter().find(|text| report.contains(*text)), None, "{report}");
    let is_amount = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b'.' | b',', b'0'..=b'9']);
    assert!(!report.as_bytes().windows(3).any(is_amount), "{report}");
}
