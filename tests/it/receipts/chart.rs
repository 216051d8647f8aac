//! Picks the number that a booking account has in the chart of the company under test.

use crate::support::approving_user::ApprovingUser;

/// The contrary company uses the chart of accounts SKR03, and the usual one SKR04.
pub fn account_number(user: &ApprovingUser, skr03: &'static str, skr04: &'static str) -> &'static str {
    if user.sevdesk.is_contrary() { skr03 } else { skr04 }
}
