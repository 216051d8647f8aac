//! One of our pages, as a browser would request it.

use reqwest::header::HeaderMap;

use super::runtime::{RUNTIME, http_client};
use super::wait::eventually;

pub struct Page {
    pub link: String,
}

pub struct PageResponse {
    pub status: u16,
    pub headers: HeaderMap,
    pub html: String,
}

impl Page {
    pub fn at(link: &str) -> Self {
        Self { link: link.trim().to_owned() }
    }

    pub fn origin(&self) -> String {
        self.link.splitn(4, '/').take(3).collect::<Vec<_>>().join("/")
    }

    pub fn html(&self) -> String {
        self.send("GET", &[], "").html
    }

    /// The HTTP status that the page's script gets when it asks for news.
    pub fn state_status(&self) -> u16 {
        Self::at(&format!("{}/state", self.link)).send("GET", &[], "").status
    }

    pub fn approve(&self) -> String {
        self.submit("decision=approve")
    }

    /// Approves, and returns the page once it shows how the request has ended.
    #[track_caller]
    pub fn carry_out(&self) -> String {
        self.approve();
        self.outcome()
    }

    #[track_caller]
    pub fn outcome(&self) -> String {
        let is_running =
            |html: &String| html.contains(r#"version="running""#) || html.contains(r#"version="stopping""#);
        eventually("the outcome", || Some(self.html()).filter(|html| !is_running(html)))
    }

    pub fn stop(&self) -> String {
        self.submit("decision=stop")
    }

    pub fn reject(&self) -> String {
        self.submit("decision=reject")
    }

    pub fn submit(&self, form: &str) -> String {
        self.send("POST", &[("Origin", &self.origin())], form).html
    }

    pub fn send(&self, method: &str, headers: &[(&str, &str)], form: &str) -> PageResponse {
        let request = http_client()
            .request(method.parse().expect("a method"), &self.link)
            .header("Content-Type", "application/x-www-form-urlencoded");
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value)).body(form.to_owned());
        RUNTIME.block_on(async {
            let response = request.send().await.expect("the page");
            PageResponse {
                status: response.status().as_u16(),
                headers: response.headers().clone(),
                html: response.text().await.expect("its text"),
            }
        })
    }
}
