//! A hosted server with one secret for one account, and what holds for any hosted server.

use std::time::Duration;

use serde_json::json;

use crate::support::catalogue::everything_on;
use crate::support::hosted::{Accounts, Browser, Connection, OAuthClient, SECRET};
use crate::support::sample_records::sample_draft;
use crate::support::{Fault, RecordedRequest, Setup, Sevdesk, TOKEN, eventually};

fn with_secret(sevdesk: &Sevdesk) -> Setup {
    Setup::new(sevdesk).set("REMOTE_SECRET", SECRET)
}

#[test]
fn unsafe_settings_keep_it_from_starting() {
    let accounts = Accounts::new(1);
    let (open, oauth) = (Setup::new(&accounts.all[0]), Setup::with_oauth(&accounts));
    let (secret, tls) = (with_secret(&accounts.all[0]), "https://books.example");
    for (setup, address, words) in [
        (open.clone(), "0.0.0.0:0", "needs authentication"),
        (open.clone().set("REMOTE_URL", tls), "127.0.0.1:0", "needs authentication"),
        (secret.clone(), "0.0.0.0:0", "needs a TLS proxy"),
        (secret.clone().set("REMOTE_URL", "http://books.example"), "0.0.0.0:0", "must use HTTPS"),
        (secret.clone().set("REMOTE_URL", "https://books.example/sevdesk"), "127.0.0.1:0", "no path"),
        (secret.clone().with_home_as_output_folder(), "127.0.0.1:0", "SEVDESK_OUTPUT_DIR"),
        (open.clone().set("REMOTE_SECRET", "short"), "127.0.0.1:0", "at least 32"),
        (open.clone().set("REMOTE_SECRET", TOKEN), "127.0.0.1:0", "must differ"),
        (secret.clone().set("AUDIT_LOG", secret.path("").display()), "127.0.0.1:0", "audit log"),
        (secret.clone().set("API_TOKEN", ""), "127.0.0.1:0", "token"),
        (oauth.clone().set("REMOTE_ACCOUNTS", ","), "127.0.0.1:0", "must list"),
        (open.set("REMOTE_ACCOUNTS", "1"), "127.0.0.1:0", "SEVDESK_REMOTE_KEY_FILE"),
        (oauth.clone().set("REMOTE_SECRET", SECRET), "127.0.0.1:0", "only one"),
        (oauth.clone().set("REMOTE_STATE_DIR", oauth.path("").display()), "127.0.0.1:0", "outside the state folder"),
        (oauth.set("CONFIRM", "off").set("I_UNDERSTAND_NO_CONFIRM", 1), "127.0.0.1:0", "cannot be used with OAuth"),
    ] {
        let output = setup.run(&["serve", "--http", address], "");
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains(words), "{words}: {said}");
    }
    assert_eq!(secret.run(&["extension", "--http", "127.0.0.1:0"], "").status.code(), Some(2));
}

#[test]
fn the_secret_opens_the_same_catalogue_and_only_reading_by_default() {
    let sevdesk = Sevdesk::empty();
    let host = with_secret(&sevdesk).host();
    for wrong in ["", TOKEN, &SECRET[1..]] {
        assert_eq!(Connection::unopened(&host, wrong).initialize().status, 401);
    }
    let mut connection = Connection::open(&host, SECRET);
    connection.call("invoice_finalize", json!({"id": 1})).error("forbidden", "SEVDESK_ALLOW");
    connection.call("connect", json!({})).error("validation", "hosted");
    assert_eq!(connection.browser.get("/healthz").text, "ok\n");

    let host = with_secret(&sevdesk).set("ALLOW", "all").set("TOOLSETS", "all").host();
    assert_eq!(Connection::open(&host, SECRET).tool_names(), everything_on().start().tool_names());
}

#[test]
fn the_secret_cannot_sign_in_and_the_owner_approves_in_the_inbox() {
    let sevdesk = Sevdesk::empty();
    // The practice company would take this secret for a token.
    let secret = "abcdef".repeat(5) + "ab";
    let setup = with_secret(&sevdesk).set("REMOTE_SECRET", &secret).set("ALLOW", "all");
    let host = setup.host();
    let mut connection = Connection::open(&host, &secret);
    let pending =
        connection.call("invoice_finalize", json!({"id": sample_draft(&sevdesk)})).with_status("approval_pending");
    assert!(pending["message"].to_string().contains(&format!("{}/approvals", host.origin)));

    let mut owner = Browser::signed_in(&host, TOKEN);
    let request = owner.inbox().remove(0);
    let mut client = Browser::new(&host);
    assert_eq!(client.submit("/sign-in", &[("token", &secret)]).status, 403);
    let approve = [("decision", "approve")];
    assert_eq!(
        client.fetch(client.form(&request, &approve).header("Origin", &host.origin).bearer_auth(&secret)).status,
        401
    );
    assert_eq!(owner.fetch(owner.form(&request, &approve).header("Origin", "https://elsewhere.example")).status, 403);
    assert_eq!(owner.fetch(owner.form(&request, &approve)).status, 403);
    let resume = json!({"reference": pending["reference"]});
    connection.call("resume", resume.clone()).with_status("approval_pending");

    assert!(sevdesk.writes().is_empty());
    owner.submit(&request, &approve);
    crate::support::eventually("the write", || sevdesk.writes().pop());
    connection.call("resume", resume).with_status("done");
    for line in setup.audit() {
        let keys: Vec<&String> = line.as_object().expect("a line").keys().take(5).collect();
        assert_eq!(keys, ["ts", "v", "event", "account", "grant"]);
        assert_eq!([&line["account"], &line["grant"]], ["9000000001", "bearer"]);
    }

    let cookie = owner.cookie.clone();
    owner.submit("/sign-out", &[]);
    assert_eq!(Browser { cookie, ..owner }.get("/approvals").status, 401);
}

#[test]
fn foreign_origins_and_hosts_and_large_bodies_are_refused() {
    let host = with_secret(&Sevdesk::empty()).host();
    let mut connection = Connection::open(&host, SECRET);
    let ping = json!({"jsonrpc": "2.0", "id": 9, "method": "ping"});
    for (name, value, status) in [
        ("Origin", host.origin.as_str(), 200),
        ("Origin", "https://elsewhere.example", 403),
        ("Origin", "null", 403),
        ("Host", "elsewhere.example", 403),
    ] {
        assert_eq!(
            connection.browser.fetch(connection.post_request(&ping).header(name, value)).status,
            status,
            "{name}: {value}"
        );
    }
    assert_eq!(connection.send("ping", json!({"padding": "x".repeat(1 << 20)})).status, 413);
    let many_values = json!({"name": "sevdesk_search", "arguments": {"query": vec![1; 25_000]}});
    let refusal = connection.send("tools/call", many_values);
    assert!(refusal.status == 200 && refusal.text.contains("25000 values"), "{refusal:?}");
    let half_an_emoji = r#"{"jsonrpc":"2.0","method":"ping","params":{"a":"\ud83d"},"id":7}"#;
    let refusal = connection.browser.fetch(connection.post_request(&ping).body(half_an_emoji));
    assert!(refusal.status == 400 && refusal.text.contains(r#""id":7,"error":{"code":-32700"#), "{refusal:?}");
    assert_eq!(connection.browser.submit("/sign-in", &[("token", &"x".repeat(20_000))]).status, 413);
    assert_eq!(
        connection.browser.submit("/sign-in", &[("token", TOKEN), ("next", "//elsewhere.example")]).header("location"),
        "/approvals"
    );
}

#[test]
fn requests_and_failed_sign_ins_are_limited() {
    let accounts = Accounts::new(2);
    let host = with_secret(&accounts.all[0]).set("BASE_URL", &accounts.url).set("API_TOKEN", Accounts::token(0)).host();
    let mut browser = Browser::new(&host);
    let mut sign_in = |place| browser.submit("/sign-in", &[("token", &Accounts::token(place))]).status;
    assert_eq!([0; 12].map(&mut sign_in), [303; 12]);
    // The first is another account's token, and the rest are tokens that sevDesk does not know.
    assert_eq!([1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map(&mut sign_in), [403; 10]);
    // A new token is held up, a rejected one is not sent again, and the owner's gets through.
    assert_eq!([11, 2, 0].map(sign_in), [429, 403, 303]);

    let mut connection = Connection::open(&host, SECRET);
    assert!((0..2500).any(|_| connection.send("ping", json!({})).status == 429));
}

#[test]
fn behind_a_proxy_the_cookie_is_secure_and_attempts_count_by_the_forwarded_address() {
    let accounts = Accounts::new(1);
    let address =
        std::net::TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).expect("a port").to_string();
    let host = Setup::with_oauth(&accounts).set("REMOTE_URL", "https://books.example/").host_at(&address);
    let mut proxy = Browser { origin: format!("http://{address}"), ..Browser::new(&host) };
    let mut sign_in = |place, from: &str| {
        let request = proxy.form("/sign-in", &[("token", &Accounts::token(place))]).header("X-Forwarded-For", from);
        proxy.fetch(request.header("Host", "books.example").header("Origin", "https://books.example"))
    };
    let attempts: Vec<u16> =
        (0..11).map(|forged| sign_in(5 + forged, &format!("198.51.100.{forged}, 192.0.2.1")).status).collect();
    assert_eq!(attempts[9..], [403, 429]);
    let cookie = sign_in(0, "192.0.2.2").header("set-cookie").to_owned();
    assert!(cookie.starts_with("__Host-") && cookie.contains("HttpOnly") && cookie.ends_with("Secure"), "{cookie}");
}

#[test]
fn a_shutdown_lets_a_running_write_finish() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk).set("REMOTE_SECRET", SECRET);
    let mut host = setup.host();
    let (mut connection, id) = (Connection::open(&host, SECRET), sample_draft(&sevdesk));
    sevdesk.once(RecordedRequest::is_write, Fault::Delay(Duration::from_secs(3)));
    let call = std::thread::spawn(move || connection.call("invoice_finalize", json!({"id": id})));
    eventually("the write", || sevdesk.writes().pop());
    host.terminate();
    call.join().expect("a result").with_status("done");
    assert!(host.has_exited_successfully());
    assert_eq!(setup.events(), ["executing", "executed"]);
}

#[test]
fn an_outage_locks_nobody_out_and_a_replaced_token_can_no_longer_approve() {
    let accounts = Accounts::new(1);
    let (sevdesk, token) = (&accounts.all[0], Accounts::token(0));
    let host = Setup::with_oauth(&accounts).host();
    let mut oauth_client = OAuthClient::register(&host);
    sevdesk
        .on(|_| Some(Fault::Reply { status: 503, headers: vec![("Retry-After", "60".to_owned())], body: Vec::new() }));
    assert!((0..12).all(|_| oauth_client.consent(&token, &[]).status == 503));
    sevdesk.clear_faults();

    let mut connection = Connection::with_tokens(&host, &oauth_client.tokens(&token, &["commit"]));
    connection.call("invoice_finalize", json!({"id": sample_draft(sevdesk)})).with_status("approval_pending");
    let request = oauth_client.browser.inbox().remove(0);
    sevdesk.on(|_| Some(Fault::reply(401, "")));
    assert_eq!(oauth_client.browser.submit(&request, &[("decision", "approve")]).status, 401);
}
