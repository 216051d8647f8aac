//! Refresh tokens: bursts of honest reuse, theft, and a narrower scope.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::token_status::status_with;
use crate::support::Setup;
use crate::support::hosted::{Accounts, Connection, Host, OAuthClient};
use crate::support::json::text;
use crate::support::runtime::RUNTIME;

fn start(accounts: &Accounts) -> (Setup, Host, OAuthClient) {
    let setup = Setup::with_oauth(accounts);
    let host = setup.host();
    let oauth_client = OAuthClient::register(&host);
    (setup, host, oauth_client)
}

fn let_pass(setup: &Setup, seconds: i64) {
    let age = "UPDATE tokens SET since = since - ?1, expires = expires - ?1";
    setup.grants_database().execute(age, [seconds]).expect("time passing");
}

fn refresh_at_once(oauth_client: &OAuthClient, tokens: &Value, count: usize) -> Vec<Value> {
    let refresh = |_| async {
        let reply = oauth_client.refresh_request(tokens).send().await.and_then(reqwest::Response::error_for_status);
        serde_json::from_slice(&reply.expect("new tokens").bytes().await.expect("a body")).expect("JSON")
    };
    RUNTIME.block_on(join_all((0..count).map(refresh)))
}

#[test]
fn whichever_tokens_a_client_keeps_from_a_burst_work_now_and_an_hour_later() {
    let accounts = Accounts::new(1);
    let (setup, host, mut oauth_client) = start(&accounts);
    for kept in [1, 19, 20, 21] {
        let first = oauth_client.tokens(&Accounts::token(0), &[]);
        let mut burst = refresh_at_once(&oauth_client, &first, 20);
        let_pass(&setup, 76);
        // One straggler still has the old token, and one has a new one already.
        let stragglers = [&first, &burst[0]].map(|tokens| oauth_client.refresh(tokens).json());
        burst.extend(stragglers);
        assert!(burst.iter().all(|tokens| status_with(&host, tokens) == 200));

        let mut tokens = burst.swap_remove(kept);
        for _ in 0..2 {
            let_pass(&setup, 3600);
            assert_eq!(status_with(&host, &tokens), 401);
            tokens = refresh_at_once(&oauth_client, &tokens, 2).remove(0);
            assert_eq!(status_with(&host, &tokens), 200);
        }
    }
    assert!(setup.grant_ends().is_empty());
}

#[test]
fn a_refresh_token_that_is_reused_later_ends_the_grant_and_the_log_says_so() {
    let accounts = Accounts::new(1);
    let (setup, host, mut oauth_client) = start(&accounts);
    let first = oauth_client.tokens(&Accounts::token(0), &[]);
    assert_eq!(status_with(&host, &json!({"access_token": first["refresh_token"]})), 401);
    assert_eq!(oauth_client.refresh(&json!({"refresh_token": first["access_token"]})).status, 400);
    assert_eq!(OAuthClient::register(&host).refresh(&first).status, 400);
    assert_eq!(oauth_client.browser.submit("/sign-in", &[("token", text(&first["access_token"]))]).status, 403);

    let mut connection = Connection::with_tokens(&host, &first);
    let second = oauth_client.refresh(&first).json();
    connection.token = text(&second["access_token"]).to_owned();
    connection.call("account_info", json!({})).ok();
    // Reuse within the grace period does not make that period longer.
    let_pass(&setup, 61);
    assert_eq!(oauth_client.refresh(&first).status, 200);
    let_pass(&setup, 61);
    assert_eq!(oauth_client.refresh(&first).json()["error"], "invalid_grant");
    assert_eq!([status_with(&host, &second), oauth_client.refresh(&second).status], [401, 400]);

    assert_eq!(setup.grant_ends(), ["refresh_token_reused"]);
    assert_eq!(setup.audit()[0]["account"], "7001");
    assert!(setup.run(&["audit", "verify"], "").status.success());
    let mut next = Connection::with_tokens(&host, &oauth_client.tokens(&Accounts::token(0), &[]));
    assert_eq!(next.call("activity", json!({})).ok()["complete"], true);
}

#[test]
fn a_thief_who_joined_a_burst_cannot_keep_a_line_of_tokens_of_their_own() {
    let accounts = Accounts::new(1);
    let (setup, host, mut oauth_client) = start(&accounts);
    let first = oauth_client.tokens(&Accounts::token(0), &[]);
    let [own, stolen] = [(); 2].map(|()| oauth_client.refresh(&first).json());
    let_pass(&setup, 900);
    let stolen = oauth_client.refresh(&stolen).json();
    let_pass(&setup, 121);
    assert_eq!([oauth_client.refresh(&own).status, status_with(&host, &stolen)], [400, 401]);
    assert_eq!(setup.grant_ends(), ["refresh_token_reused"]);
}

#[test]
fn reuse_does_not_grow_the_database_without_end() {
    let accounts = Accounts::new(1);
    let (setup, host, mut oauth_client) = start(&accounts);
    let first = oauth_client.tokens(&Accounts::token(0), &[]);
    let fill = "WITH RECURSIVE counter(n) AS (SELECT 1 UNION SELECT n + 1 FROM counter WHERE n < 1990) INSERT INTO \
                tokens SELECT n, id, 'refresh', unixepoch() + 600, unixepoch(), NULL FROM counter, grants";
    setup.grants_database().execute(fill, []).expect("a long burst");
    let second = oauth_client.refresh(&first).json();
    let burst = refresh_at_once(&oauth_client, &second, 20);
    assert_eq!(setup.grants_database().query_row("SELECT count(*) FROM tokens", [], |row| row.get(0)), Ok(2002));
    assert!(burst.iter().all(|tokens| status_with(&host, tokens) == 200));
}

#[test]
fn a_narrower_scope_binds_that_access_token_alone() {
    let accounts = Accounts::new(1);
    let (_setup, host, mut oauth_client) = start(&accounts);
    let mut tokens = oauth_client.tokens(&Accounts::token(0), &["write", "commit"]);
    let mut connection = Connection::with_tokens(&host, &tokens);
    for (asked, scope) in [("read", "read"), ("write external", "read write"), ("offline_access", "read write commit")]
    {
        let form = [
            ("grant_type", "refresh_token"),
            ("client_id", &oauth_client.client_id),
            ("refresh_token", text(&tokens["refresh_token"])),
            ("scope", asked),
        ];
        tokens = oauth_client.browser.fetch(oauth_client.browser.form("/oauth/token", &form)).json();
        assert_eq!(tokens["scope"], scope);
        connection.token = text(&tokens["access_token"]).to_owned();
        assert_eq!(connection.tool_names().contains(&"contact_create".to_owned()), scope.contains("write"));
        let kind = if scope.contains("commit") { "not_found" } else { "forbidden" };
        connection.call("invoice_finalize", json!({"id": 1})).error(kind, "");
    }
}
