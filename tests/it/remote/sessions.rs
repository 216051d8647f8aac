//! A browser's session: when it ends, and what its pages say then.

use serde_json::json;

use crate::support::einvoices::UBL;
use crate::support::hosted::{Accounts, Browser, Connection, OAuthClient};
use crate::support::json::text;
use crate::support::runtime::RUNTIME;
use crate::support::sample_records::{sample_draft, sample_open_invoice};
use crate::support::{Fault, Setup, Sevdesk, eventually};

/// Returns the links to a request for approval, an upload page and a download.
fn links(sevdesk: &Sevdesk, connection: &mut Connection, browser: &mut Browser) -> [String; 3] {
    connection.call("invoice_finalize", json!({"id": sample_draft(sevdesk)})).with_status("approval_pending");
    let saved = connection.call("document_save", json!({"kind": "invoice", "id": sample_open_invoice(sevdesk)})).ok();
    [&browser.inbox()[0], &connection.upload_link(), text(&saved["link"])]
        .map(|link| link.trim_start_matches(&browser.origin).to_owned())
}

#[test]
fn a_clients_revocation_ends_its_users_sessions_and_its_links() {
    let accounts = Accounts::new(1);
    let (setup, token) = (Setup::with_oauth(&accounts), Accounts::token(0));
    let host = setup.host();
    let [mut revoking, mut other] = [(); 2].map(|()| OAuthClient::register(&host));
    let (tokens, mut phone) = (revoking.tokens(&token, &["commit"]), Browser::signed_in(&host, &token));
    let other_link = Connection::with_tokens(&host, &other.tokens(&token, &[])).upload_link();
    let links = links(&accounts.all[0], &mut Connection::with_tokens(&host, &tokens), &mut phone);
    assert_eq!(links.each_ref().map(|link| other.browser.get(link).status), [200; 3]);

    revoking.revoke(&tokens);
    for browser in [&mut revoking.browser, &mut phone] {
        browser.get("/approvals").says(401, &["has ended its connection"]);
    }
    assert_eq!(links.each_ref().map(|link| other.browser.get(link).status), [404; 3]);
    other.browser.upload(&links[1], vec![("a.xml".to_owned(), UBL.into())]).says(404, &["Nothing was saved"]);
    assert_eq!(other.browser.get(&other_link).status, 200);
    assert_eq!(setup.grant_ends(), ["revoked_by_client"]);
}

#[test]
fn a_button_on_an_ended_session_says_why_and_that_nothing_was_saved() {
    let accounts = Accounts::new(1);
    let (setup, sevdesk, token) = (Setup::with_oauth(&accounts), &accounts.all[0], Accounts::token(0));
    let host = setup.host();
    let mut oauth_client = OAuthClient::register(&host);
    let mut connection = Connection::with_tokens(&host, &oauth_client.tokens(&token, &["commit"]));
    let [request, upload, _] = links(sevdesk, &mut connection, &mut oauth_client.browser);
    let press_all = |browser: &mut Browser, why| {
        let [to_request, to_upload] = [&request, &upload].map(|page| format!(r#"name="next" value="{page}""#));
        for decision in ["approve", "reject", "stop"] {
            browser.submit(&request, &[("decision", decision)]).says(401, &[why, "Nothing was saved", &to_request]);
        }
        let large = vec![("scan.pdf".to_owned(), vec![0; 15 << 20])];
        browser.upload(&upload, large).says(401, &[why, "Nothing was saved", &to_upload]);
        browser.submit(&format!("{upload}/remove"), &[("id", "x")]).says(401, &[why, "Nothing was saved", &to_upload]);
    };

    let mut browser = Browser::new(&host);
    assert!(!browser.get(&request).text.contains("no longer"));
    press_all(&mut browser, "after eight hours");
    browser = Browser::signed_in(&host, &token);
    sevdesk.once(|_| true, Fault::reply(401, ""));
    press_all(&mut browser, "sevDesk no longer accepts");
    assert!(sevdesk.writes().is_empty() && oauth_client.browser.inbox() == [request.clone()]);
    assert!(setup.run(&["grants", "revoke", "--account", "7001"], "").status.success());
    press_all(&mut oauth_client.browser, "operator has ended");

    let cookie = Browser::signed_in(&host, &token).cookie;
    let host = setup.restarted(host);
    press_all(&mut Browser { cookie, ..Browser::new(&host) }, "when it restarts");
}

#[test]
fn a_link_of_another_account_offers_to_switch_and_looks_like_one_that_never_existed() {
    let accounts = Accounts::new(2);
    let host = Setup::with_oauth(&accounts).host();
    let mut oauth_client = OAuthClient::register(&host);
    let mut connection = Connection::with_tokens(&host, &oauth_client.tokens(&Accounts::token(0), &["commit"]));
    for link in links(&accounts.all[0], &mut connection, &mut oauth_client.browser) {
        let mut browser = Browser::signed_in(&host, &Accounts::token(1));
        let page = browser.get(&link).says(404, &["Firma 7002", "Switch to another company", &link]);
        let invented = format!("{link}0");
        assert_eq!(browser.get(&invented).text.replace(&invented, &link), page.text);
        browser.submit("/sign-in", &[("token", &Accounts::token(0)), ("next", &link)]);
        assert_eq!(browser.get(&link).status, 200);
    }
    oauth_client.browser.get("/approvals").says(200, &[r#"href="/sign-in?next=/approvals""#]);
    oauth_client.browser.get("/sign-in?next=//elsewhere.example").says(200, &[r#"name="next" value="/approvals""#]);
}

#[test]
fn pages_and_reject_do_not_wait_for_a_sevdesk_that_hangs() {
    let accounts = Accounts::new(1);
    let sevdesk = &accounts.all[0];
    let host = Setup::with_oauth(&accounts).set("TIMEOUT_MS", 120_000).host();
    let mut oauth_client = OAuthClient::register(&host);
    let mut connection = Connection::with_tokens(&host, &oauth_client.tokens(&Accounts::token(0), &["commit"]));
    let mut browser = oauth_client.browser;
    let [request, upload, _] = links(sevdesk, &mut connection, &mut browser);
    browser.upload(&upload, vec![("a.xml".to_owned(), UBL.into())]);

    sevdesk.on(|_| Some(Fault::Stall));
    // This is shorter than the wait for sevDesk, so a page that waits fails.
    let mut impatiently = |method, page: &str, form: &str| {
        let sent = browser.request(method, page).timeout(std::time::Duration::from_secs(60)).body(form.to_owned());
        browser.fetch(sent.header("Origin", &host.origin).header("Content-Type", "application/x-www-form-urlencoded"))
    };
    for page in ["/approvals", &request, &upload] {
        impatiently("GET", page, "").says(200, &[]);
    }
    impatiently("POST", &request, "decision=reject").says(200, &["Rejected"]);
}

#[test]
fn sign_ins_that_hang_for_one_account_do_not_hold_up_the_approvals_of_another() {
    let accounts = Accounts::new(2);
    let host = Setup::with_oauth(&accounts).set("TIMEOUT_MS", 120_000).host();
    let mut oauth_client = OAuthClient::register(&host);
    let mut connection = Connection::with_tokens(&host, &oauth_client.tokens(&Accounts::token(1), &["commit"]));
    let [request, ..] = links(&accounts.all[1], &mut connection, &mut oauth_client.browser);

    accounts.all[0].on(|_| Some(Fault::Stall));
    for _ in 0..4 {
        let sign_in = oauth_client.browser.request("POST", "/sign-in").header("Origin", &host.origin);
        let sign_in = sign_in.header("Content-Type", "application/x-www-form-urlencoded");
        RUNTIME.spawn(sign_in.body(format!("token={}", Accounts::token(0))).send());
    }
    eventually("the sign-ins", || (accounts.all[0].requests().len() == 4).then_some(()));
    oauth_client.browser.submit(&request, &[("decision", "approve")]).says(200, &[]);
}
