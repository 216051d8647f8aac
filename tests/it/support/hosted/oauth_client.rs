//! An OAuth client that goes through the steps of authorization.

use serde_json::{Value, json};

use super::browser::{Browser, HttpResponse, Pairs, encoded};
use super::host::Host;

/// This verifier and its challenge are the example in RFC 7636.
pub const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";
const REDIRECT: &str = "https://client.example/back";

/// Each pair in `changes` replaces the pair of the same name.
fn with_changes<'a>(pairs: Pairs<'a>, changes: Pairs<'a>) -> Vec<(&'a str, &'a str)> {
    pairs.iter().filter(|(name, _)| changes.iter().all(|(other, _)| other != name)).chain(changes).copied().collect()
}

/// A registered client, and its user's browser.
#[derive(Clone)]
pub struct OAuthClient {
    pub browser: Browser,
    pub client_id: String,
}

impl OAuthClient {
    pub fn register(host: &Host) -> Self {
        let mut browser = Browser::new(host);
        let metadata = json!({"client_name": "<b>Probe</b>", "redirect_uris": [REDIRECT, "http://127.0.0.1:1/back"]});
        let registered = browser.fetch(browser.request("POST", "/oauth/register").body(metadata.to_string()));
        Self { client_id: registered.json()["client_id"].as_str().expect("an id").to_owned(), browser }
    }

    pub fn consent_page(&self, changes: Pairs) -> String {
        let resource = format!("{}/mcp", self.browser.origin);
        let usual = [
            ("response_type", "code"),
            ("client_id", &self.client_id),
            ("redirect_uri", REDIRECT),
            ("state", "a b&c"),
            ("code_challenge", CHALLENGE),
            ("code_challenge_method", "S256"),
            ("resource", &resource),
        ];
        format!("/oauth/authorize?{}", encoded(&with_changes(&usual, changes)))
    }

    pub fn consent(&mut self, token: &str, tiers: &[&str]) -> HttpResponse {
        let mut form = vec![("decision", "approve"), ("token", token)];
        form.extend(tiers.iter().map(|tier| (*tier, "on")));
        self.browser.submit(&self.consent_page(&[]), &form)
    }

    pub fn code(&mut self, token: &str, tiers: &[&str]) -> String {
        self.consent(token, tiers).redirect_parameter("code").expect("a code")
    }

    pub fn redeem(&mut self, code: &str, changes: Pairs) -> HttpResponse {
        let usual = [
            ("grant_type", "authorization_code"),
            ("client_id", &self.client_id),
            ("code", code),
            ("code_verifier", VERIFIER),
            ("redirect_uri", REDIRECT),
        ];
        self.browser.fetch(self.browser.form("/oauth/token", &with_changes(&usual, changes)))
    }

    pub fn tokens(&mut self, token: &str, tiers: &[&str]) -> Value {
        let code = self.code(token, tiers);
        self.redeem(&code, &[]).json()
    }

    pub fn refresh_request(&self, tokens: &Value) -> reqwest::RequestBuilder {
        let token = tokens["refresh_token"].as_str().expect("a refresh token");
        self.browser.form(
            "/oauth/token",
            &[("grant_type", "refresh_token"), ("client_id", &self.client_id), ("refresh_token", token)],
        )
    }

    pub fn revoke(&mut self, tokens: &Value) -> HttpResponse {
        let token = tokens["refresh_token"].as_str().expect("a refresh token");
        self.browser.fetch(self.browser.form("/oauth/revoke", &[("token", token)]))
    }

    pub fn refresh(&mut self, tokens: &Value) -> HttpResponse {
        self.browser.fetch(self.refresh_request(tokens))
    }
}
