//! The language of a hosted server's pages.

use serde_json::json;

use crate::support::Setup;
use crate::support::hosted::{Accounts, Connection, OAuthClient};
use crate::support::sample_records::sample_draft;

#[test]
fn pages_and_previews_follow_the_browser_unless_the_operator_names_a_language() {
    let accounts = Accounts::new(1);
    let id = sample_draft(&accounts.all[0]);
    for (setting, accepted, code, action) in [
        ("auto", "en-GB,de;q=0.5", "en", "Finalize"),
        ("", "de-AT,en;q=0.8", "de", "Rechnung"),
        ("en", "de", "en", "Finalize"),
    ] {
        let host = Setup::with_oauth(&accounts).set("LANGUAGE", setting).host();
        let mut oauth_client = OAuthClient::register(&host);
        let headers = [(reqwest::header::ACCEPT_LANGUAGE, accepted.parse().expect("a header"))].into_iter().collect();
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).redirect(reqwest::redirect::Policy::none());
        oauth_client.browser.http = http.default_headers(headers).build().expect("an HTTP client");
        let in_language = format!(r#"<html lang="{code}">"#);
        oauth_client.browser.get("/approvals").says(401, &[&in_language]);

        let mut connection = Connection::with_tokens(&host, &oauth_client.tokens(&Accounts::token(0), &["commit"]));
        connection.call("invoice_finalize", json!({"id": id})).with_status("approval_pending");
        let request = oauth_client.browser.inbox().remove(0);
        oauth_client.browser.get(&request).says(200, &[&in_language, action]);
        let [consent, upload] = [oauth_client.consent_page(&[]), connection.upload_link()];
        for page in [&consent, &upload, "/approvals", "/oauth/authorize", "/downloads/ab", "/nothing"] {
            assert!(oauth_client.browser.get(page).text.contains(&in_language), "{page} for {accepted}");
        }
    }
}
