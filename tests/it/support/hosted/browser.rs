//! Plain HTTP with one cookie, and the steps of OAuth on top of it.

use reqwest::header::HeaderMap;
use reqwest::multipart::{Form, Part};
use serde_json::{Value, json};

use super::Host;
use crate::support::RUNTIME;

/// The example of RFC 7636.
pub const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";
const REDIRECT: &str = "https://client.example/back";

#[derive(Clone)]
pub struct Browser {
    pub origin: String,
    pub cookie: String,
    pub http: reqwest::Client,
}

#[derive(Debug)]
pub struct Fetched {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

type Pairs<'a> = &'a [(&'a str, &'a str)];

fn encoded(pairs: Pairs) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

/// `changes` replace pairs of the same name.
fn changed<'a>(pairs: Pairs<'a>, changes: Pairs<'a>) -> Vec<(&'a str, &'a str)> {
    pairs.iter().filter(|(name, _)| changes.iter().all(|(other, _)| other != name)).chain(changes).copied().collect()
}

impl Fetched {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("no JSON in {self:?}"))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    /// A parameter of the address that it redirects to.
    pub fn returned(&self, name: &str) -> Option<String> {
        let address = url::Url::parse(self.header("location")).ok()?;
        address.query_pairs().find(|(own, _)| own == name).map(|(_, value)| value.into_owned())
    }
}

impl Browser {
    pub fn of(host: &Host) -> Self {
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).redirect(reqwest::redirect::Policy::none());
        Self { origin: host.origin.clone(), cookie: String::new(), http: http.build().expect("an HTTP client") }
    }

    pub fn signed_in(host: &Host, token: &str) -> Self {
        let mut browser = Self::of(host);
        assert_eq!(browser.submit("/sign-in", &[("token", token)]).status, 303);
        browser
    }

    /// `target` is a path or one of the server's own links.
    pub fn request(&self, method: &str, target: &str) -> reqwest::RequestBuilder {
        let address = format!("{}{}", self.origin, target.trim_start_matches(&self.origin));
        self.http.request(method.parse().expect("a method"), address).header("Cookie", &self.cookie)
    }

    pub fn fetch(&mut self, request: reqwest::RequestBuilder) -> Fetched {
        let fetched = RUNTIME.block_on(async {
            let response = request.send().await.expect("a response");
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            Fetched {
                status,
                headers,
                text: String::from_utf8_lossy(&response.bytes().await.expect("its body")).into_owned(),
            }
        });
        if let Some((cookie, _)) = fetched.header("set-cookie").split_once(';') {
            self.cookie = cookie.to_owned();
        }
        fetched
    }

    pub fn get(&mut self, target: &str) -> Fetched {
        self.fetch(self.request("GET", target))
    }

    pub fn form(&self, target: &str, pairs: Pairs) -> reqwest::RequestBuilder {
        self.request("POST", target).header("Content-Type", "application/x-www-form-urlencoded").body(encoded(pairs))
    }

    pub fn submit(&mut self, target: &str, pairs: Pairs) -> Fetched {
        self.fetch(self.form(target, pairs).header("Origin", &self.origin))
    }

    pub fn upload(&mut self, link: &str, files: Vec<(String, Vec<u8>)>) -> Fetched {
        let form = files
            .into_iter()
            .fold(Form::new(), |form, (name, content)| form.part("file", Part::bytes(content).file_name(name)));
        self.fetch(self.request("POST", link).header("Origin", &self.origin).multipart(form))
    }

    /// The addresses of the requests in the inbox.
    pub fn inbox(&mut self) -> Vec<String> {
        let page = self.get("/approvals");
        assert_eq!(page.status, 200);
        let links = page.text.split("href=\"").filter(|rest| rest.starts_with("/approvals/"));
        links.filter_map(|rest| rest.split('"').next()).map(str::to_owned).collect()
    }
}

/// A registered client, and its user's browser.
#[derive(Clone)]
pub struct Flow {
    pub browser: Browser,
    pub client_id: String,
}

impl Flow {
    pub fn register(host: &Host) -> Self {
        let mut browser = Browser::of(host);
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
        format!("/oauth/authorize?{}", encoded(&changed(&usual, changes)))
    }

    pub fn consent(&mut self, token: &str, tiers: &[&str]) -> Fetched {
        let mut form = vec![("decision", "approve"), ("token", token)];
        form.extend(tiers.iter().map(|tier| (*tier, "on")));
        self.browser.submit(&self.consent_page(&[]), &form)
    }

    pub fn code(&mut self, token: &str, tiers: &[&str]) -> String {
        self.consent(token, tiers).returned("code").expect("a code")
    }

    pub fn redeem(&mut self, code: &str, changes: Pairs) -> Fetched {
        let usual = [
            ("grant_type", "authorization_code"),
            ("client_id", &self.client_id),
            ("code", code),
            ("code_verifier", VERIFIER),
            ("redirect_uri", REDIRECT),
        ];
        self.browser.fetch(self.browser.form("/oauth/token", &changed(&usual, changes)))
    }

    pub fn tokens(&mut self, token: &str, tiers: &[&str]) -> Value {
        let code = self.code(token, tiers);
        self.redeem(&code, &[]).json()
    }

    pub fn refreshing(&self, tokens: &Value) -> reqwest::RequestBuilder {
        let token = tokens["refresh_token"].as_str().expect("a refresh token");
        self.browser.form(
            "/oauth/token",
            &[("grant_type", "refresh_token"), ("client_id", &self.client_id), ("refresh_token", token)],
        )
    }

    pub fn refresh(&mut self, tokens: &Value) -> Fetched {
        self.browser.fetch(self.refreshing(tokens))
    }
}
