//! The self-test, in the terminal and in the chat, and the VAT basis that `account_info` reports.

mod basis;
mod clean;
mod faults;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::product::raw::{list, text};
use crate::support::{Setup, Sevdesk};

#[derive(Debug)]
struct Report(Value);

impl Report {
    fn with_status(&self, status: &str) -> Vec<&str> {
        let checks = list(&self.0["checks"]).iter().filter(|check| check["status"] == status);
        checks.map(|check| text(&check["check"])).collect()
    }

    /// Its status and its message.
    fn of(&self, name: &str) -> String {
        let check = list(&self.0["checks"]).iter().find(|check| check["check"] == name).expect("the check");
        format!("{}: {}", text(&check["status"]), text(&check["message"]))
    }
}

/// Holds every run to what the self-test promises: it only reads, in at most 40 requests.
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
fn in_the_chat(sevdesk: &Sevdesk) -> Report {
    asking(&Setup::new(sevdesk), sevdesk)
}

/// A check that found no time would not pass, so this also shows that the self-test fits into a call.
#[track_caller]
fn at_the_default_pace(sevdesk: &Sevdesk) -> Report {
    asking(&Setup::new(sevdesk).set("RATE_LIMIT", ""), sevdesk)
}

#[track_caller]
fn asking(setup: &Setup, sevdesk: &Sevdesk) -> Report {
    let mut server = setup.start();
    let (mut info, requests) = within_limits(sevdesk, || server.call("account_info", &json!({"selfTest": true})).body);
    assert_eq!(info["selfTest"]["requests"], requests, "{info}");
    assert!(text(&info["selfTestNote"]).starts_with("Only `selfTest`"));
    Report(info["selfTest"].take())
}

/// Whether it exited with success, and all that it printed.
#[track_caller]
fn in_a_terminal(sevdesk: &Sevdesk) -> (bool, String) {
    let (output, _) = within_limits(sevdesk, || Setup::new(sevdesk).run(&["doctor", "--books"], ""));
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).expect("text"))
}

/// The names, numbers and texts in these books.
fn private_texts(sevdesk: &Sevdesk) -> BTreeSet<String> {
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
fn assert_anonymous(report: &str, private: &BTreeSet<String>) {
    let report = report.replace(env!("CARGO_PKG_VERSION"), "");
    assert_eq!(private.iter().find(|text| report.contains(*text)), None, "{report}");
    let is_amount = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b'.' | b',', b'0'..=b'9']);
    assert!(!report.as_bytes().windows(3).any(is_amount), "{report}");
}
