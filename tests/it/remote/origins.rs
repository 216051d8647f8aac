//! Clients that run inside another site's page.

use serde_json::json;

use crate::support::hosted::{Accounts, Connection, Host, OAuthClient, SECRET};
use crate::support::{Setup, Sevdesk};

const CLAUDE: &str = "https://claude.ai";

fn status_from(host: &Host, origin: &str) -> u16 {
    let mut connection = Connection::open(host, SECRET);
    let ping = connection.post_request(&json!({"jsonrpc": "2.0", "id": 9, "method": "ping"}));
    let response = connection.browser.fetch(ping.header("Origin", origin));
    assert_eq!(response.header("access-control-allow-origin"), if response.status == 200 { origin } else { "" });
    response.status
}

#[test]
fn the_operator_says_which_sites_may_be_clients() {
    let (open, other) = (Setup::new(&Sevdesk::empty()), "https://chat.example");
    let with_secret = open.clone().set("REMOTE_SECRET", SECRET);
    for (setup, statuses) in [
        (with_secret.clone(), [200, 403, 403]),
        (with_secret.clone().set("REMOTE_ORIGINS", "http://localhost:6274, https://Chat.example/"), [403, 200, 403]),
        (with_secret.clone().set("REMOTE_ORIGINS", "none"), [403; 3]),
        (open.clone(), [403; 3]),
        (open.set("REMOTE_ORIGINS", other), [403, 200, 403]),
    ] {
        let host = setup.host();
        assert_eq!([CLAUDE, other, "https://claude.ai.example"].map(|origin| status_from(&host, origin)), statuses);
    }
    for list in ["*", "https://*.example", "http://chat.example"] {
        let output = with_secret.clone().set("REMOTE_ORIGINS", list).run(&["serve", "--http", "127.0.0.1:0"], "");
        assert!(String::from_utf8_lossy(&output.stderr).contains("SEVDESK_REMOTE_ORIGINS"), "{list}");
    }
}

#[test]
fn an_allowed_site_reaches_only_the_routes_that_take_no_cookie() {
    let accounts = Accounts::new(1);
    let host = Setup::with_oauth(&accounts).host();
    let mut oauth_client = OAuthClient::register(&host);
    oauth_client.tokens(&Accounts::token(0), &[]);
    let (consent, mut browser) = (oauth_client.consent_page(&[]), oauth_client.browser);
    let mut from_claude = |method, path: &str| {
        let request = browser.request(method, path).header("Access-Control-Request-Headers", "authorization");
        browser.fetch(request.header("Origin", CLAUDE))
    };
    for path in ["/mcp", "/oauth/register", "/oauth/token", "/oauth/revoke", "/.well-known/oauth-authorization-server"]
    {
        let answer = from_claude("OPTIONS", path).says(204, &[]);
        let allowed = ["origin", "headers", "credentials"].map(|name| format!("access-control-allow-{name}"));
        assert_eq!(allowed.map(|name| answer.header(&name)), [CLAUDE, "authorization", ""]);
    }
    let challenge = from_claude("POST", "/mcp").says(401, &[]);
    assert!(challenge.header("access-control-expose-headers").contains("WWW-Authenticate"));
    for path in [&consent, "/approvals", "/approvals/ab", "/uploads/ab", "/downloads/ab", "/sign-in", "/sign-out"] {
        for method in ["OPTIONS", "GET", "POST"] {
            assert_eq!(from_claude(method, path).says(403, &[]).header("access-control-allow-origin"), "");
        }
    }
}
