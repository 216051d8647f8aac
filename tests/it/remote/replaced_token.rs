//! A token that was replaced in sevDesk, and a sevDesk that cannot say whether it was.

use serde_json::{Value, json};

use super::token_status::status_with;
use crate::support::einvoices::UBL;
use crate::support::hosted::{Accounts, Browser, Connection, OAuthClient, SECRET};
use crate::support::json::text;
use crate::support::sample_records::{sample_draft, sample_open_invoice};
use crate::support::{Fault, Setup, Sevdesk, TOKEN, eventually};

/// Returns calls that the server could answer from what it holds, after making each once.
fn calls_that_need_no_sevdesk(
    sevdesk: &Sevdesk,
    connection: &mut Connection,
    browser: &mut Browser,
) -> [(&'static str, Value); 4] {
    browser.upload(&connection.upload_link(), vec![("rechnung.xml".to_owned(), UBL.into())]);
    let file = connection.call("receipts_list", json!({})).ok()["items"][0]["file"].take();
    let pending = connection.call("invoice_finalize", json!({"id": sample_draft(sevdesk)})).ok();
    let calls = [
        ("activity", json!({})),
        ("einvoice_parse", json!({"file": file})),
        ("records_summarize", json!({"of": "revenue"})),
        ("resume", json!({"reference": pending["reference"]})),
    ];
    for (tool, arguments) in &calls {
        connection.call(tool, arguments.clone()).ok();
    }
    calls
}

#[test]
fn the_very_next_call_gets_nothing_and_ends_the_grant_for_good() {
    let accounts = Accounts::new(1);
    let (setup, sevdesk) = (Setup::with_oauth(&accounts), &accounts.all[0]);
    let host = setup.host();
    let mut oauth_client = OAuthClient::register(&host);
    let idle = oauth_client.tokens(&Accounts::token(0), &[]);
    let mut ended = Vec::new();
    for index in 0..4 {
        sevdesk.clear_faults();
        let tokens = oauth_client.tokens(&Accounts::token(0), &["commit"]);
        let mut connection = Connection::with_tokens(&host, &tokens);
        let (tool, arguments) = &calls_that_need_no_sevdesk(sevdesk, &mut connection, &mut oauth_client.browser)[index];
        sevdesk.on(|_| Some(Fault::reply(401, "")));
        connection.call(tool, arguments.clone()).error("auth", "connect again");
        assert_eq!([status_with(&host, &tokens), oauth_client.refresh(&tokens).status], [401, 400], "{tool}");
        ended.push(tokens);
    }
    eventually("the log", || (setup.grant_ends() == ["token_rejected"; 4]).then_some(()));
    oauth_client.browser.get("/approvals").says(401, &["sevDesk no longer accepts the token"]);

    let host = setup.restarted(host);
    assert!(ended.iter().all(|tokens| status_with(&host, tokens) == 401));
    Connection::with_tokens(&host, &idle).call("activity", json!({})).error("auth", "connect again");
}

#[test]
fn a_bearer_client_and_a_signed_in_browser_get_nothing_either() {
    let sevdesk = Sevdesk::empty();
    let host = Setup::new(&sevdesk).set("REMOTE_SECRET", SECRET).set("ALLOW", "all").host();
    let (mut connection, mut browser) = (Connection::open(&host, SECRET), Browser::signed_in(&host, TOKEN));
    let saved = connection.call("document_save", json!({"kind": "invoice", "id": sample_open_invoice(&sevdesk)})).ok();
    let calls = calls_that_need_no_sevdesk(&sevdesk, &mut connection, &mut browser);
    sevdesk.on(|_| Some(Fault::reply(401, "")));
    let sent = sevdesk.requests().len();
    for (tool, arguments) in calls {
        connection.call(tool, arguments).error("auth", "rejected");
    }
    assert_eq!(sevdesk.requests().len(), sent + 1);
    browser.get(text(&saved["link"])).says(401, &["sevDesk no longer accepts the token"]);
}

#[test]
fn during_an_outage_nothing_is_handed_out_and_nothing_ends() {
    let accounts = Accounts::new(1);
    let (setup, sevdesk) = (Setup::with_oauth(&accounts), &accounts.all[0]);
    let host = setup.host();
    let mut oauth_client = OAuthClient::register(&host);
    let mut connection = Connection::with_tokens(&host, &oauth_client.tokens(&Accounts::token(0), &["commit"]));
    let mut browser = oauth_client.browser;
    let saved = connection.call("document_save", json!({"kind": "invoice", "id": sample_open_invoice(sevdesk)})).ok();
    let calls = calls_that_need_no_sevdesk(sevdesk, &mut connection, &mut browser);
    let request = browser.inbox().remove(0);

    sevdesk.on(|_| Some(Fault::retry_after(60)));
    for (tool, arguments) in &calls {
        connection.call(tool, arguments.clone()).error("server", "confirms the token");
    }
    browser.get(text(&saved["link"])).says(503, &["does not answer"]);
    browser.submit(&request, &[("decision", "approve")]).says(503, &["does not answer", "Nothing was saved"]);

    sevdesk.clear_faults();
    for (tool, arguments) in calls {
        connection.call(tool, arguments).ok();
    }
    assert_eq!(browser.get(text(&saved["link"])).status, 200);
    assert_eq!(browser.inbox(), [request]);
    assert!(setup.grant_ends().is_empty() && sevdesk.writes().is_empty());
}

#[test]
fn a_read_that_asks_sevdesk_anyway_costs_no_further_request() {
    let sevdesk = Sevdesk::empty();
    let host = Setup::new(&sevdesk).set("REMOTE_SECRET", SECRET).set("TOOLSETS", "all").host();
    let mut connection = Connection::open(&host, SECRET);
    connection.call("parts_list", json!({})).ok();
    let sent = sevdesk.requests().len();
    connection.call("parts_list", json!({})).ok();
    assert!(sevdesk.requests()[sent..].iter().all(|request| request.path == "/Part"));
}
