//! A batch that several tests run, and what its result says of each step.

use serde_json::{Value, json};

use crate::support::Sevdesk;
use crate::support::arguments::{batch_step, email_arguments};
use crate::support::json::{list, text, with};
use crate::support::sample_records::sample_open_invoice;

/// Each step e-mails a new invoice, to an address that holds the step's number.
pub fn batch_of_emails(sevdesk: &Sevdesk, count: usize) -> Value {
    let step = |number| {
        let email = with(email_arguments(&sample_open_invoice(sevdesk)), "to", format!("kasse{number}@kunde.example"));
        batch_step("invoice_send_email", email)
    };
    json!({"steps": (1..=count).map(step).collect::<Vec<_>>()})
}

pub fn statuses(result: &Value) -> Vec<&str> {
    list(&result["items"]).iter().map(|item| text(&item["status"])).collect()
}
