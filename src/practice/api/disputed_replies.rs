//! Changes the form of a finished reply where our sources about sevDesk disagree on it.

use serde_json::Value;

use super::reply::Reply;
use crate::practice::error::Result;
use crate::practice::guesses::ApiGuesses;
use crate::practice::wire::number;

pub fn reshape(guesses: &ApiGuesses, is_get_by_id: bool, mut reply: Result<Reply>) -> Result<Reply> {
    if let (Ok(Reply::Json(_, body)), false) = (&mut reply, guesses.shows_delivery_country) {
        hide_delivery_country(body);
    }
    match reply {
        Err(refusal) if refusal.is_not_found() && !guesses.unknown_id_is_404 => {
            if is_get_by_id {
                Ok(Reply::objects(Vec::<Value>::new()))
            } else {
                Err(refusal.as_bad_request())
            }
        }
        Ok(Reply::Json(status, mut body)) if guesses.uses_claimed_types => {
            if let Some(total) = body.get_mut("total") {
                *total = total.to_string().into();
            }
            match body.get_mut("objects") {
                Some(Value::Array(rows)) => rows.iter_mut().for_each(use_claimed_types),
                Some(row) => use_claimed_types(row),
                None => {}
            }
            Ok(Reply::Json(status, body))
        }
        reply => reply,
    }
}

fn hide_delivery_country(value: &mut Value) {
    match value {
        Value::Array(rows) => rows.iter_mut().for_each(hide_delivery_country),
        Value::Object(fields) => {
            fields.shift_remove("deliveryAddressCountry");
            fields.values_mut().for_each(hide_delivery_country);
        }
        _ => {}
    }
}

fn use_claimed_types(row: &mut Value) {
    if row["objectName"] == "CheckAccountTransaction"
        && let Some(amount) = row["amount"].as_str().and_then(|text| text.parse().ok())
    {
        row["amount"] = number(amount);
    }
    if row["sendType"] == "0" {
        row["sendType"] = "".into();
    }
}
