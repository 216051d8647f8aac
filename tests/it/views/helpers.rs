//! What the tests of the views share.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::json::text;
use crate::support::{Page, Server, eventually};

/// The tools that have a view, without their prefix.
pub const WITH_VIEW: [&str; 8] = [
    "month_plan",
    "overview",
    "records_summarize",
    "receivables_aging",
    "payables_aging",
    "cash_position",
    "vat_summary",
    "profit_and_loss",
];

/// What a page tells its script. Like a browser, it takes the first `</script` for the end of the element.
pub fn setup_in(html: &str) -> Value {
    let (_, rest) = html.split_once(r#"<script type="application/json" id="setup">"#).expect("the setup");
    serde_json::from_str(rest.split_once("</script").expect("its end").0).expect("JSON")
}

/// The smallest arguments that a tool with a view takes.
pub fn arguments_for(tool: &str) -> Value {
    match tool {
        "records_summarize" => json!({"of": "revenue", "period": "2026", "groupBy": "month"}),
        "vat_summary" => json!({"period": "2026-06", "basis": "accrual"}),
        "profit_and_loss" | "postings_list" => json!({"period": "2026-06"}),
        _ => json!({}),
    }
}

/// The policy that admits the page's own script and style, and nothing else.
pub fn policy_for(html: &str) -> String {
    let hash = |element: &str| {
        let (_, rest) = html.split_once(&format!("<{element}>")).expect("the element");
        BASE64_STANDARD.encode(Sha256::digest(rest.split_once(&format!("</{element}>")).expect("its end").0))
    };
    let (script, style) = (hash("script"), hash("style"));
    format!(
        "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; form-action 'none'; \
         base-uri 'none'"
    )
}

pub fn printed_report_links(server: &Server) -> Vec<String> {
    server.stderr().lines().filter_map(|line| line.strip_prefix("See the report: ")).map(str::to_owned).collect()
}

/// Returns the result, and the page whose link the server prints.
#[track_caller]
pub fn open(server: &mut Server, tool: &str, arguments: &Value) -> (Value, Page) {
    let earlier = printed_report_links(server).len();
    let result = server.call("report_open", &json!({"tool": tool, "arguments": arguments})).with_status("not_opened");
    (result, Page::at(&eventually("the link", || printed_report_links(server).get(earlier).cloned())))
}

/// Returns the result, and the file's content.
#[track_caller]
pub fn save(server: &mut Server, tool: &str, arguments: &Value) -> (Value, String) {
    let result = server.call("report_open", &json!({"tool": tool, "arguments": arguments, "save": true}));
    let result = result.with_status("saved");
    let html = std::fs::read_to_string(text(&result["path"])).expect("the file");
    (result, html)
}

pub fn call_url(page: &Page) -> Page {
    Page::at(&format!("{}{}", page.origin(), text(&setup_in(&page.html())["callUrl"])))
}

/// Calls a tool as the page's script does.
pub fn call_from(call_url: &Page, tool: &str, arguments: &Value) -> Value {
    let call = json!({"name": format!("sevdesk_{tool}"), "arguments": arguments});
    serde_json::from_str(&call_url.submit(&call.to_string())).expect("JSON")
}

/// A report without what differs from one call to the next.
pub fn timeless(mut report: Value) -> Value {
    report.as_object_mut().expect("an object").retain(|key, _| !matches!(key.as_str(), "dataAsOf" | "dataAgeSeconds"));
    report
}
