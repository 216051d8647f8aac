//! Lists the payment bookings that the product sent to sevDesk.

use crate::support::json::text;
use crate::support::{RecordedRequest, Sevdesk};

/// Each booking is given as its object, type and amount.
pub fn bookings_sent(sevdesk: &Sevdesk) -> Vec<String> {
    let bookings = sevdesk.writes().into_iter().filter(|write| write.path.ends_with("/bookAmount"));
    let words = |write: RecordedRequest| {
        let object = write.path.split('/').nth(1).expect("an object");
        format!("{object} {} {}", text(&write.body["type"]), text(&write.body["amount"]))
    };
    bookings.map(words).collect()
}
