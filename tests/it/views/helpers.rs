//! What the tests of the views share.

use serde_json::Value;

/// The tools that have a view, without their prefix.
pub const WITH_VIEW: [&str; 7] = [
    "month_plan",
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
