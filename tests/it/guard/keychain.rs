//! Tokens in a real Secret Service.

use serde_json::json;

use super::samples::{draft, new_draft};
use crate::support::{Fault, SecretService, Setup, Sevdesk, TOKEN};

const SECOND: &str = "22222222222222222222222222222222";

/// Whether the command succeeded, and all that it printed.
fn token(setup: &Setup, arguments: &[&str], stdin: &str) -> (bool, String) {
    let output = setup.run(&[&["token"], arguments].concat(), stdin);
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(!printed.contains(TOKEN) && !printed.contains(SECOND));
    (output.status.success(), printed)
}

#[test]
fn a_running_server_follows_set_replace_and_delete() {
    let Some(keychain) = SecretService::start() else { return };
    let sevdesk = Sevdesk::empty();
    let setup = keychain.serve(Setup::new(&sevdesk));
    let mut server = setup.start();
    server.call("parts_list", &json!({})).error("auth", "no API token yet");
    assert!(
        !token(&setup, &["check"], "").0 && !token(&setup, &["set"], " \n").0 && !token(&setup, &["set", TOKEN], "").0
    );

    assert!(token(&setup, &["set"], "mistyped-token").0);
    assert!(token(&setup, &["check"], "").1.contains("rejected"));
    server.call("parts_list", &json!({})).error("auth", "rejected");
    for stored in [TOKEN, SECOND] {
        assert!(token(&setup, &["set"], &format!(" {stored}\r\n")).0);
        server.call("parts_list", &json!({})).ok();
        assert_eq!(sevdesk.requests().pop().expect("a request").token, stored);
    }
    assert!(token(&setup, &["check", "default"], "").1.contains("Übungsfirma Musterwerk"));
    assert!(token(&setup, &["delete"], "").0);
    server.call("parts_list", &json!({})).error("auth", "no API token yet");
}

#[test]
fn a_missing_keychain_is_explained() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::new(&sevdesk).set("API_TOKEN", "");
    setup.start().call("parts_list", &json!({})).error("auth", "keychain is not available");
    let (stored, printed) = token(&setup, &["set"], TOKEN);
    assert!(!stored && printed.contains("keychain is not available"));
}

#[test]
fn a_blocked_keychain_delays_no_handshake_and_is_explained() {
    let Some(keychain) = SecretService::start() else { return };
    let sevdesk = Sevdesk::empty();
    let setup = keychain.serve(Setup::new(&sevdesk));
    assert!(token(&setup, &["set"], TOKEN).0);
    keychain.signal("STOP");
    let mut server = setup.start();
    assert!(!server.tools().is_empty());
    server.call("parts_list", &json!({})).error("auth", "Look for a dialog");
    keychain.signal("CONT");
    server.call("parts_list", &json!({})).ok();
}

#[test]
fn the_second_token_is_read_after_the_approval_and_sends_only_binding_writes() {
    let Some(keychain) = SecretService::start() else { return };
    let sevdesk = Sevdesk::empty();
    let setup =
        keychain.serve(Setup::with_page(&sevdesk)).set("API_TOKEN", TOKEN).set("COMMIT_TOKEN_KEYCHAIN", "second");
    let mut server = setup.start();
    let id = server.call("invoice_create_draft", &new_draft(&sevdesk)).with_status("done")["record"]["id"].take();
    let (page, reference) = server.ask("invoice_finalize", &json!({"id": id}));
    assert!(page.approve().contains("The second sevDesk user"));

    // Stored only now, so it cannot have been read before.
    assert!(token(&setup, &["set", "second"], SECOND).0);
    server.call("resume", &reference).with_status("done");
    assert_eq!(sevdesk.writes().iter().map(|write| write.token.as_str()).collect::<Vec<_>>(), [TOKEN, SECOND]);

    sevdesk
        .on(|seen| (seen.token == SECOND).then(|| Fault::rewrite(|reply| reply["objects"][0]["id"] = json!("7002"))));
    server.call_approved("invoice_finalize", &json!({"id": draft(&sevdesk)})).error("auth", "another sevDesk account");
    assert!(token(&setup, &["delete", "second"], "").0);
    server.call_approved("invoice_finalize", &json!({"id": draft(&sevdesk)})).error("auth", "token set second");
    assert_eq!(sevdesk.writes().len(), 2);
}
