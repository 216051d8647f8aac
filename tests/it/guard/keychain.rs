//! Tokens in a real Secret Service.

use serde_json::json;

use crate::support::arguments::draft_arguments;
use crate::support::sample_records::sample_draft;
use crate::support::{Fault, SecretService, Setup, Sevdesk, TOKEN};

const SECOND_TOKEN: &str = "22222222222222222222222222222222";

/// Returns whether the command succeeded, and all that it printed.
fn run_token_command(setup: &Setup, arguments: &[&str], stdin: &str) -> (bool, String) {
    let output = setup.run(&[&["token"], arguments].concat(), stdin);
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(!printed.contains(TOKEN) && !printed.contains(SECOND_TOKEN));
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
        !run_token_command(&setup, &["check"], "").0
            && !run_token_command(&setup, &["set"], " \n").0
            && !run_token_command(&setup, &["set", TOKEN], "").0
    );

    assert!(run_token_command(&setup, &["set"], "mistyped-token").0);
    assert!(run_token_command(&setup, &["check"], "").1.contains("rejected"));
    server.call("parts_list", &json!({})).error("auth", "rejected");
    for stored in [TOKEN, SECOND_TOKEN] {
        assert!(run_token_command(&setup, &["set"], &format!(" {stored}\r\n")).0);
        server.call("parts_list", &json!({})).ok();
        assert_eq!(sevdesk.requests().pop().expect("a request").token, stored);
    }
    assert!(run_token_command(&setup, &["check", "default"], "").1.contains("Übungsfirma Musterwerk"));
    assert!(run_token_command(&setup, &["delete"], "").0);
    server.call("parts_list", &json!({})).error("auth", "no API token yet");
}

#[test]
fn a_missing_keychain_is_explained() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::new(&sevdesk).set("API_TOKEN", "");
    setup.start().call("parts_list", &json!({})).error("auth", "keychain is not available");
    let (stored, printed) = run_token_command(&setup, &["set"], TOKEN);
    assert!(!stored && printed.contains("keychain is not available"));
}

#[test]
fn a_blocked_keychain_delays_no_handshake_and_is_explained() {
    let Some(keychain) = SecretService::start() else { return };
    let sevdesk = Sevdesk::empty();
    let setup = keychain.serve(Setup::new(&sevdesk));
    assert!(run_token_command(&setup, &["set"], TOKEN).0);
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
    let id = server.call("invoice_create_draft", &draft_arguments(&sevdesk)).with_status("done")["record"]["id"].take();
    let (page, reference) = server.ask("invoice_finalize", &json!({"id": id}));
    assert!(page.html().contains("The second sevDesk user"));

    // The second token is stored only now, so it cannot have been read before the approval.
    assert!(run_token_command(&setup, &["set", "second"], SECOND_TOKEN).0);
    page.approve();
    server.call("resume", &reference).with_status("done");
    assert_eq!(sevdesk.writes().iter().map(|write| write.token.as_str()).collect::<Vec<_>>(), [TOKEN, SECOND_TOKEN]);

    sevdesk.on(|request| {
        (request.token == SECOND_TOKEN).then(|| Fault::rewrite(|reply| reply["objects"][0]["id"] = json!("7002")))
    });
    server
        .call_approved("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}))
        .error("auth", "another sevDesk account");
    assert!(run_token_command(&setup, &["delete", "second"], "").0);
    server.call_approved("invoice_finalize", &json!({"id": sample_draft(&sevdesk)})).error("auth", "token set second");
    assert_eq!(sevdesk.writes().len(), 2);
}
