//! The figures by which the tests of payments see what a booking did to the books.

use serde_json::{Value, json};

use crate::support::approving_user::ApprovingUser;
use crate::support::dates::today;

/// Calls a report on this month, and asserts that it is complete.
#[track_caller]
pub fn report(user: &mut ApprovingUser, tool: &str, mut arguments: Value) -> Value {
    arguments["period"] = json!(today().strftime("%Y-%m").to_string());
    let report = user.server.call(tool, &arguments).ok();
    assert_eq!(report["complete"], true, "{report}");
    report
}

/// The sum of all accounts.
pub fn balance(user: &mut ApprovingUser) -> Value {
    user.server.call("cash_position", &json!({})).ok()["balance"].take()
}
