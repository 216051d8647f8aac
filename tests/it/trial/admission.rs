//! Decides, by reading alone, whether the journey may write to an account.
//!
//! Only one trial's `type` has been recorded, and that of no paid account, so no single proof is trusted.

use serde_json::{Value, json};

use super::account::Account;
use crate::support::json::{list, text};

/// The name of every customer and supplier that the journey makes begins with this.
pub const NAME_PREFIX: &str = "sevdesk-mcp Probelauf";

/// The booking account for office supplies has this id in every sevDesk account and in both charts.
const EXPENSE_ACCOUNT_ID: &str = "4266";

/// An account that may be written to, and what the journey needs of it.
pub struct AdmittedAccount {
    pub account: Account,
    pub today: Value,
    pub offline_account: Value,
    pub expense_account: Value,
}

/// The error has one line for each objection. A read that fails is a refusal too.
pub fn admit(account: Account, named_id: &str) -> Result<AdmittedAccount, String> {
    let info = account.call("account_info", json!({}))?;
    let client = account.call("api_get", json!({"path": "/SevClient"}))?["objects"][0].take();
    let mut objections = Vec::new();
    if client["type"] != "TRIAL" {
        objections.push(format!("sevDesk does not call it a trial: its type is {}.", client["type"]));
    }
    if client["id"] != named_id {
        let id = client["id"].as_str().unwrap_or("none");
        objections.push(format!("The account {} has the id {id}, not {named_id}.", client["name"]));
    }
    for kind in ["invoices", "credit_notes", "orders", "vouchers"] {
        if has_foreign_document(&account, kind)? {
            objections.push(format!("It holds finished {kind} that this journey did not make."));
        }
    }
    if info["company"]["smallBusiness"] != false {
        objections.push("The journey's figures hold VAT, so the account must not be a small business.".to_owned());
    }
    if !objections.is_empty() {
        return Err(objections.join("\n"));
    }

    let bank_accounts = account.call("bank_accounts_list", json!({}))?;
    let offline = list(&bank_accounts["items"]).iter().find(|own| own["type"] == "offline" && own["active"] == true);
    let offline = offline.ok_or("It has no offline payment account. Add one in sevDesk.")?;
    let found = account.call("reference_lookup", json!({"kind": "booking_accounts", "query": "Bürobedarf"}))?;
    let expense = list(&found["items"]).iter().find(|own| own["id"] == EXPENSE_ACCOUNT_ID);
    let expense = expense.ok_or("sevDesk does not offer the booking account for office supplies.")?;
    Ok(AdmittedAccount {
        account: account.allow_writes(),
        today: info["today"].clone(),
        offline_account: offline["id"].clone(),
        expense_account: expense["number"].clone(),
    })
}

fn has_foreign_document(account: &Account, kind: &str) -> Result<bool, String> {
    let is_foreign = |document: &Value| {
        text(&document["status"]) != "draft"
            && !document["contact"].as_str().is_some_and(|name| name.starts_with(NAME_PREFIX))
    };
    let mut offset = json!(0);
    while !offset.is_null() {
        let mut page = account.call(&format!("{kind}_list"), json!({"limit": 100, "offset": offset}))?;
        if page["complete"] != true {
            return Err(format!("Its {kind} could not be read whole."));
        }
        if list(&page["items"]).iter().any(is_foreign) {
            return Ok(true);
        }
        offset = page["nextOffset"].take();
    }
    Ok(false)
}
