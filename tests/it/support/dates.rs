//! Days relative to today, by the practice company's calendar.

use jiff::civil::Date;
use sevdesk_mcp::practice::Options;

pub fn today() -> Date {
    Options::today().today
}

pub fn days_ago(days: i64) -> String {
    (Options::today().today - jiff::Span::new().days(days)).to_string()
}
