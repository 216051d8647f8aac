//! The keys that make an invoice a recurring one, and change its schedule.

use serde_json::{Value, json};

use super::json::german_date;
use crate::books::Recurrence;
use crate::sevdesk::wire::interval_code;

/// Adds what differs from `before` to the head of a recurring invoice.
pub(super) fn add_to_head(head: &mut Value, before: Option<&Recurrence>, after: &Recurrence) {
    let old = before.copied().unwrap_or_default();
    head["invoiceType"] = "WKR".into();
    if before.is_none() || old.is_paused != after.is_paused {
        head["status"] = if after.is_paused { 50 } else { 100 }.into();
    } else if let Some(fields) = head.as_object_mut() {
        fields.shift_remove("status");
    }
    if old.interval != after.interval {
        head["accountIntervall"] = json!(after.interval.map(interval_code));
    }
    // A start makes sevDesk forget its last run, so it is sent only if the next run is meant to be on that day.
    if (old.interval, old.start, old.next) != (after.interval, after.start, after.next) {
        head["accountStartDate"] = json!(after.start.map(german_date));
    }
    if old.end != after.end {
        head["accountEndDate"] = json!(after.end.map(german_date));
    }
    if after.generates && !old.generates {
        head["propertyAutoGenerateRecurringInvoice"] = true.into();
    }
}
