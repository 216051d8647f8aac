//! A minimal browser for a hosted server: plain HTTP with one cookie.

use reqwest::header::HeaderMap;
use reqwest::multipart::{Form, Part};
use serde_json::Value;

use super::host::Host;
use crate::support::runtime::RUNTIME;

#[derive(Clone)]
pub struct Browser {
    pub origin: String,
    pub cookie: String,
    pub http: reqwest::Client,
}

#[derive(Debug)]
pub struct HttpResponse {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

pub type Pairs<'a> = &'a [(&'a str, &'a str)];

pub fn encoded(pairs: Pairs) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

impl HttpResponse {
    /// Asserts the status, and that the text holds each of `phrases`.
    #[track_caller]
    pub fn says(self, status: u16, phrases: &[&str]) -> Self {
        assert!(
            self.status == status && phrases.iter().all(|phrase| self.text.contains(phrase)),
            "{phrases:?}: {self:?}"
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("no JSON in {self:?}"))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    /// Returns a query parameter of the address to which the response redirects.
    pub fn redirect_parameter(&self, name: &str) -> Option<String> {
        let address = url::Url::parse(self.header("location")).ok()?;
        address.query_pairs().find(|(own, _)| own == name).map(|(_, value)| value.into_owned())
    }
}

impl Browser {
    pub fn new(host: &Host) -> Self {
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).redirect(reqwest::redirect::Policy::none());
        Self { origin: host.origin.clone(), cookie: String::new(), http: http.build().expect("an HTTP client") }
    }

    pub fn signed_in(host: &Host, token: &str) -> Self {
        let mut browser = Self::new(host);
        assert_eq!(browser.submit("/sign-in", &[("token", token)]).status, 303);
        browser
    }

    /// `target` is a path or one of the server's own links.
    pub fn request(&self, method: &str, target: &str) -> reqwest::RequestBuilder {
        let address = format!("{}{}", self.origin, target.trim_start_matches(&self.origin));
        self.http.request(method.parse().expect("a method"), address).header("Cookie", &self.cookie)
    }

    pub fn fetch(&mut self, request: reqwest::RequestBuilder) -> HttpResponse {
        let response = RUNTIME.block_on(async {
            let response = request.send().await.expect("a response");
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            HttpResponse {
                status,
                headers,
                text: String::from_utf8_lossy(&response.bytes().await.expect("its body")).into_owned(),
            }
        });
        if let Some((cookie, _)) = response.header("set-cookie").split_once(';') {
            self.cookie = cookie.to_owned();
        }
        response
    }

    pub fn get(&mut self, target: &str) -> HttpResponse {
        self.fetch(self.request("GET", target))
    }

    pub fn form(&self, target: &str, pairs: Pairs) -> reqwest::RequestBuilder {
        self.request("POST", target).header("Content-Type", "application/x-www-form-urlencoded").body(encoded(pairs))
    }

    pub fn submit(&mut self, target: &str, pairs: Pairs) -> HttpResponse {
        self.fetch(self.form(target, pairs).header("Origin", &self.origin))
    }

    pub fn upload(&mut self, link: &str, files: Vec<(String, Vec<u8>)>) -> HttpResponse {
        let form = files
            .into_iter()
            .fold(Form::new(), |form, (name, content)| form.part("file", Part::bytes(content).file_name(name)));
        self.fetch(self.request("POST", link).header("Origin", &self.origin).multipart(form))
    }

    /// Returns the addresses of the approval requests in the inbox.
    pub fn inbox(&mut self) -> Vec<String> {
        let page = self.get("/approvals");
        assert_eq!(page.status, 200);
        let links = page.text.split("href=\"").filter(|rest| rest.starts_with("/approvals/"));
        links.filter_map(|rest| rest.split('"').next()).map(str::to_owned).collect()
    }
}
