//! The schedule and the switches of a recurring invoice, in requests and in replies.

use serde_json::{Value, json};

use super::body::{Fields, overwrite};
use super::reply::Reply;
use crate::practice::database::Database;
use crate::practice::database::document::Head;
use crate::practice::database::kind::Kind;
use crate::practice::database::recurrence::Recurrence;
use crate::practice::error::{Refusal, Result};
use crate::practice::guesses::ScheduleGuesses;
use crate::practice::id::Id;

const GENERATION: &str = "propertyAutoGenerateRecurringInvoice";
const SENDING: &str = "autoSendConfiguration";
const ARREARS: &str = "propertyIsDeferred";

/// The next and the last run cannot be set.
pub fn patch_schedule(head: &mut Head, fields: Fields, guesses: ScheduleGuesses) -> Result<()> {
    if fields.0["accountEndDate"] == "" {
        return Err(Refusal::new(500, "Call to a member function format() on string"));
    }
    let (interval, start) = (fields.text("accountIntervall"), fields.moment("accountStartDate")?);
    let new = Recurrence { start: head.date, next: Some(head.date), ..Recurrence::default() };
    let recurrence = head.recurrence.get_or_insert(new);
    if let Some(start) = start.filter(|start| *start != recurrence.start || guesses.same_start_restarts) {
        (recurrence.start, recurrence.next, recurrence.last) = (start, Some(start), None);
    }
    if let Some(interval) = interval.filter(|interval| *interval != recurrence.interval) {
        recurrence.interval = interval;
        if guesses.new_interval_counts_from_start {
            recurrence.recount(guesses);
        }
    }
    overwrite(&mut recurrence.generates, fields.flag(GENERATION));
    fields.patch("accountEndDate", &mut recurrence.end, Fields::moment)
}

pub fn activate_sending(database: &mut Database, id: Id, body: Fields) -> Result<Reply> {
    body.require_all(&["sendType", "timeValue"])?;
    body.require_reference("textTemplate", "TextTemplate")?;
    database.change_recurrence(id, |recurrence| recurrence.sends = true)?;
    Ok(Reply::objects(Value::Null))
}

pub fn deactivate_sending(database: &mut Database, id: Id) -> Result<Reply> {
    database.change_recurrence(id, |recurrence| recurrence.sends = false)?;
    Ok(Reply::objects(Value::Null))
}

/// Returns the value of a key that an invoice has only if it is embedded, and `None` for any other key or record.
pub fn switch(database: &Database, record: &Value, key: &str) -> Option<Value> {
    if ![GENERATION, SENDING, ARREARS].contains(&key) || record["objectName"] != Kind::Invoice.model() {
        return None;
    }
    let invoice = database.documents(Kind::Invoice).get(&record["id"].as_str()?.parse().ok()?)?;
    Some(match (key, &invoice.head.recurrence) {
        (GENERATION, Some(recurrence)) => if recurrence.generates { "1" } else { "" }.into(),
        (SENDING, Some(recurrence)) if recurrence.sends && database.api.shows_sending_as_record => {
            json!({ "objectName": "AutoSendConfiguration", "sendType": "VM", "timeValue": "P0D" })
        }
        (SENDING, Some(Recurrence { sends: true, .. }))
        | (ARREARS, Some(Recurrence { bills_in_arrears: true, .. })) => "1".into(),
        _ => Value::Null,
    })
}
