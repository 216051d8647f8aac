//! Authorization, and each way in which it must fail.

use serde_json::json;

use super::token_status::status_with;
use crate::support::arguments::batch_step;
use crate::support::hosted::{Accounts, Browser, Connection, OAuthClient, VERIFIER};
use crate::support::sample_records::sample_draft;
use crate::support::{Fault, RecordedRequest, Setup, eventually};

#[test]
fn the_consent_page_says_who_asks_and_takes_only_sound_requests() {
    let accounts = Accounts::new(2);
    let host = Setup::with_oauth(&accounts).set("REMOTE_ACCOUNTS", Accounts::id(0)).host();
    let mut oauth_client = OAuthClient::register(&host);
    let page = oauth_client.browser.get(&oauth_client.consent_page(&[]));
    assert!(
        page.text.contains("Probe") && !page.text.contains("<b>") && page.text.contains("https://client.example/back")
    );
    assert_eq!(page.header("x-frame-options"), "DENY");
    assert_eq!(
        oauth_client.browser.get(&oauth_client.consent_page(&[("redirect_uri", "http://127.0.0.1:4711/back")])).status,
        200
    );

    let form = [("decision", "approve"), ("token", &Accounts::token(0))];
    for change in [
        ("redirect_uri", "https://elsewhere.example/back"),
        ("redirect_uri", "https://client.example/back/other"),
        ("redirect_uri", "https://client.example:444/back"),
        ("resource", "https://elsewhere.example/mcp"),
        ("code_challenge_method", "plain"),
        ("code_challenge", ""),
        ("response_type", "token"),
        ("client_id", &oauth_client.client_id[1..]),
    ] {
        let refused = oauth_client.browser.submit(&oauth_client.consent_page(&[change]), &form);
        assert_eq!((refused.status, refused.header("location")), (400, ""), "{change:?}");
    }
    let foreign =
        oauth_client.browser.form(&oauth_client.consent_page(&[]), &form).header("Origin", "https://client.example");
    assert_eq!(oauth_client.browser.fetch(foreign).status, 403);
    assert!(accounts.all[0].requests().is_empty());

    let unlisted = oauth_client.consent(&Accounts::token(1), &[]);
    assert!(
        unlisted.status == 403
            && unlisted.text.contains("may not use this server")
            && !unlisted.text.contains(&Accounts::token(1))
    );
    let denied = oauth_client.browser.submit(&oauth_client.consent_page(&[]), &[("decision", "reject")]);
    let returned = ["error", "state", "iss", "code"].map(|name| denied.redirect_parameter(name));
    assert_eq!(returned, [Some("access_denied".to_owned()), Some("a b&c".to_owned()), Some(host.origin.clone()), None]);

    for uri in ["http://client.example/back", "javascript:alert(1)", "https://client.example/#x"] {
        let request =
            oauth_client.browser.request("POST", "/oauth/register").body(json!({"redirect_uris": [uri]}).to_string());
        assert_eq!(oauth_client.browser.fetch(request).json()["error"], "invalid_redirect_uri");
    }
}

#[test]
fn a_code_works_once_and_only_with_all_that_it_was_issued_for() {
    let accounts = Accounts::new(1);
    let setup = Setup::with_oauth(&accounts);
    let host = setup.host();
    let (mut oauth_client, other, token) =
        (OAuthClient::register(&host), OAuthClient::register(&host), Accounts::token(0));
    for (change, error) in [
        (("code_verifier", &*VERIFIER.to_lowercase()), "invalid_grant"),
        (("code_verifier", ""), "invalid_grant"),
        (("redirect_uri", "http://127.0.0.1:1/back"), "invalid_grant"),
        (("client_id", &other.client_id), "invalid_grant"),
        (("resource", "https://elsewhere.example/mcp"), "invalid_target"),
    ] {
        let code = oauth_client.code(&token, &[]);
        assert_eq!(oauth_client.redeem(&code, &[change]).json()["error"], error, "{change:?}");
    }
    let code = oauth_client.code(&token, &[]);
    let tokens = oauth_client.redeem(&code, &[]).json();
    assert_eq!(status_with(&host, &tokens), 200);
    assert_eq!(oauth_client.redeem(&code, &[]).json()["error"], "invalid_grant");
    assert_eq!(status_with(&host, &tokens), 401);
    assert_eq!(setup.grant_ends(), ["code_reused"]);
}

#[test]
fn a_grant_has_what_was_ticked_and_no_more_than_the_operator_allows() {
    let accounts = Accounts::new(1);
    for (allowed, ticked, scope) in [
        ("all", &["commit"][..], "read commit"),
        ("write", &["write", "commit", "external"], "read write"),
        ("", &["write"], "read"),
    ] {
        let host = Setup::with_oauth(&accounts).set("ALLOW", allowed).host();
        let tokens = OAuthClient::register(&host).tokens(&Accounts::token(0), ticked);
        assert_eq!(tokens["scope"], scope);
        let mut connection = Connection::with_tokens(&host, &tokens);
        let listed = connection.tool_names();
        for (tier, tool) in
            [("write", "invoice_create_draft"), ("commit", "invoice_finalize"), ("external", "invoice_send_email")]
        {
            assert_eq!(listed.iter().any(|name| name == tool), scope.contains(tier), "{tool} in {scope}");
            if !scope.contains(tier) {
                connection.call(tool, json!({"id": 1})).error("forbidden", "consent page");
            }
        }
    }
}

#[test]
fn a_revoked_grant_is_refused_at_once_and_its_request_leaves_the_inbox() {
    let accounts = Accounts::new(1);
    let setup = Setup::with_oauth(&accounts);
    let host = setup.host();
    let mut oauth_client = OAuthClient::register(&host);
    let by_client = oauth_client.tokens(&Accounts::token(0), &[]);
    assert_eq!([oauth_client.revoke(&by_client).status, status_with(&host, &by_client)], [200, 401]);

    let by_operator = oauth_client.tokens(&Accounts::token(0), &["commit"]);
    let mut connection = Connection::with_tokens(&host, &by_operator);
    connection.call("invoice_finalize", json!({"id": sample_draft(&accounts.all[0])})).with_status("approval_pending");
    let request = oauth_client.browser.inbox().remove(0);
    let listed = String::from_utf8(setup.run(&["grants", "list"], "").stdout).expect("text");
    let columns: Vec<&str> = listed.lines().skip(1).flat_map(str::split_whitespace).collect();
    assert_eq!((&columns[1..3], listed.lines().count()), (&["7001", "read,commit"][..], 2));
    assert!(setup.run(&["grants", "revoke", columns[0]], "").status.success());
    assert!(!setup.run(&["grants", "revoke", columns[0]], "").status.success());

    assert_eq!([connection.send("ping", json!({})).status, oauth_client.refresh(&by_operator).status], [401, 400]);
    assert_eq!(oauth_client.browser.get("/approvals").status, 401);
    assert_eq!(Browser::signed_in(&host, &Accounts::token(0)).submit(&request, &[("decision", "approve")]).status, 404);
}

#[test]
fn a_revocation_stops_a_running_batch() {
    let accounts = Accounts::new(1);
    let (setup, sevdesk) = (Setup::with_oauth(&accounts), &accounts.all[0]);
    let host = setup.host();
    let mut oauth_client = OAuthClient::register(&host);
    let mut connection = Connection::with_tokens(&host, &oauth_client.tokens(&Accounts::token(0), &["commit"]));
    let batch =
        json!({"steps": ([(); 3].map(|()| batch_step("invoice_finalize", json!({"id": sample_draft(sevdesk)}))))});
    connection.call("batch", batch.clone()).with_status("approval_pending");
    let request = oauth_client.browser.inbox().remove(0);
    sevdesk.once(RecordedRequest::is_write, Fault::Delay(std::time::Duration::from_secs(5)));
    oauth_client.browser.submit(&request, &[("decision", "approve")]);

    let call =
        std::thread::spawn(move || connection.send("tools/call", json!({"name": "sevdesk_batch", "arguments": batch})));
    eventually("the first write", || sevdesk.writes().pop());
    assert!(setup.run(&["grants", "revoke", "--account", "7001"], "").status.success());
    call.join().expect("the call's end");
    eventually("its outcome", || setup.events().contains(&"executed".to_owned()).then_some(()));
    // The next step would have begun by now.
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(sevdesk.writes().len(), 1);
}
