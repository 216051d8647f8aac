//! What the consent page offers, and what its choices mean for the grant.

use serde_json::json;

use crate::support::hosted::{Accounts, Browser, Connection, OAuthClient, SECRET};
use crate::support::sample_records::sample_draft;
use crate::support::{Fault, Setup, Sevdesk, TOKEN};

#[test]
fn a_grant_that_chose_the_inbox_is_asked_there_whatever_its_client_declares() {
    let accounts = Accounts::new(1);
    let setup = Setup::with_oauth(&accounts);
    let host = setup.host();
    let mut oauth_client = OAuthClient::register(&host);
    oauth_client.browser.get(&oauth_client.consent_page(&[])).says(200, &[r#"name="inbox" checked>"#]);
    oauth_client.consent(&Accounts::token(9), &[]).says(403, &[r#"name="inbox">"#]);
    let [with, without] =
        [&["commit", "inbox"][..], &["commit"]].map(|ticked| oauth_client.tokens(&Accounts::token(0), ticked));

    let host = setup.restarted(host);
    let info = Connection::with_dialogs(&host, &without).call("account_info", json!({})).ok();
    assert_eq!(info["confirmation"]["mode"], "elicit");
    let mut connection = Connection::with_dialogs(&host, &with);
    assert_eq!(connection.call("account_info", json!({})).ok()["confirmation"]["mode"], "browser");
    connection.call("invoice_finalize", json!({"id": sample_draft(&accounts.all[0])})).with_status("approval_pending");

    let mut browser = Browser::signed_in(&host, &Accounts::token(0));
    let request = browser.inbox().remove(0);
    let page = browser.get(&request).says(200, &["Probe&#60;/b&#62; (client.example)</bdi> asks for your approval"]);
    assert!(!page.text.contains("Claude"));
}

#[test]
fn a_box_that_the_operator_has_fixed_stays_ticked_when_the_setting_goes() {
    let accounts = Accounts::new(1);
    let setup = Setup::with_oauth(&accounts);
    let host = setup.clone().set("CONFIRM", "browser").host();
    let tokens = OAuthClient::register(&host).tokens(&Accounts::token(0), &["commit"]);
    let info = Connection::with_dialogs(&setup.restarted(host), &tokens).call("account_info", json!({})).ok();
    assert_eq!(info["confirmation"]["mode"], "browser");
}

#[test]
fn without_a_consent_page_the_client_is_named_as_it_names_itself() {
    let sevdesk = Sevdesk::empty();
    let host = Setup::new(&sevdesk).set("REMOTE_SECRET", SECRET).set("ALLOW", "all").host();
    Connection::open(&host, SECRET).call("invoice_finalize", json!({"id": sample_draft(&sevdesk)})).ok();
    let mut browser = Browser::signed_in(&host, TOKEN);
    browser.get("/approvals").says(200, &["From <bdi>test-client</bdi>"]);
    let request = browser.inbox().remove(0);
    browser.get(&request).says(200, &["<bdi>test-client</bdi> asks for your approval"]);
}

#[test]
fn a_client_gets_no_tier_beyond_the_scope_that_it_asked_for() {
    let accounts = Accounts::new(1);
    let host = Setup::with_oauth(&accounts).host();
    let mut oauth_client = OAuthClient::register(&host);
    let form = [("decision", "approve"), ("token", &Accounts::token(0)), ("write", "on"), ("commit", "on")];
    for (asked, scope) in [
        ("read", "read"),
        ("Read,write", "read write"),
        ("commit external", "read commit"),
        ("mcp", "read write commit"),
    ] {
        let address = oauth_client.consent_page(&[("scope", asked)]);
        assert_eq!(oauth_client.browser.get(&address).text.contains(r#"name="write""#), scope.contains("write"));
        let code = oauth_client.browser.submit(&address, &form).redirect_parameter("code").expect("a code");
        assert_eq!(oauth_client.redeem(&code, &[]).json()["scope"], scope);
    }
}

#[test]
fn a_rejected_token_may_be_tried_again_at_once_but_not_without_end() {
    let accounts = Accounts::new(1);
    let (sevdesk, token) = (&accounts.all[0], Accounts::token(0));
    let host = Setup::with_oauth(&accounts).host();
    let mut oauth_client = OAuthClient::register(&host);
    sevdesk.once(|_| true, Fault::reply(401, ""));
    assert_eq!([(); 2].map(|()| oauth_client.consent(&token, &[]).status), [403, 303]);

    sevdesk.on(|_| Some(Fault::reply(401, "")));
    assert_eq!([(); 2].map(|()| oauth_client.consent(&token, &[]).status), [403, 403]);
    oauth_client.consent(&token, &[]).says(403, &["wait a minute"]);
    assert_eq!(sevdesk.requests().len(), 4);
}
