//! Checks arguments against their schema before any request is made.
//!
//! Hosts send numbers, booleans, lists and objects as strings, so those are converted first.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::choices;
use crate::books::text;
use crate::error::{Error, Result};

pub const DRY_RUN: &str = "dryRun";
pub const ALLOW_DUPLICATE: &str = "allowDuplicate";
const MAX_PROBLEMS: usize = 12;

/// Returns the arguments converted to the types that the schema names, or one error that lists their problems.
pub fn check(schema: &Map<String, Value>, arguments: &Value) -> Result<Value> {
    let mut problems = Vec::new();
    let checked = conform(schema, arguments, "", &mut problems);
    if problems.is_empty() {
        return Ok(checked);
    }
    let more = problems.len().saturating_sub(MAX_PROBLEMS);
    problems.truncate(MAX_PROBLEMS);
    if more > 0 {
        problems.push(format!("There are {more} more problems."));
    }
    Err(Error::validation(problems.join(" ")))
}

pub fn parse<T: DeserializeOwned>(checked: &Value) -> Result<T> {
    parse_naming_field(checked).map_err(|cause| Error::validation(format!("{cause}.")))
}

/// Deserializes a `#[serde(flatten)]` group of arguments. Left to itself, serde would not say which field is wrong.
pub fn group<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    parse_naming_field(&Value::deserialize(deserializer)?).map_err(D::Error::custom)
}

fn parse_naming_field<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let cause = text::truncate(&error.inner().to_string(), 400);
        match error.path().to_string().as_str() {
            "." => cause,
            field => format!("`{field}`: {cause}"),
        }
    })
}

/// Converts `value` to fit `schema`. Where it cannot, it adds to `problems` and returns null.
fn conform(schema: &Map<String, Value>, value: &Value, path: &str, problems: &mut Vec<String>) -> Value {
    let cleaned = value.as_str().map(|typed| Value::from(text::without_soft_hyphens(typed)));
    let value = cleaned.as_ref().unwrap_or(value);
    if let Some(hidden) = value.as_str().and_then(text::first_hidden) {
        problems.push(format!("`{path}` holds the invisible character U+{:04X}. Remove it.", u32::from(hidden)));
        return Value::Null;
    }
    let wanted = schema.get("type").and_then(Value::as_str).unwrap_or_default();
    if let ("string", Some([only @ Value::String(_)])) = (wanted, value.as_array().map(Vec::as_slice)) {
        return conform(schema, only, path, problems);
    }
    let value = convert_to_type(wanted, value);
    let mut complain = |complaint: String| {
        problems.push(if path.is_empty() {
            format!("The arguments {complaint}.")
        } else {
            format!("`{path}` {complaint}.")
        });
        Value::Null
    };
    let bound = |name| schema.get(name).and_then(Value::as_u64);
    match (wanted, value) {
        ("object", Value::Object(fields)) => conform_object(schema, fields, path, problems),
        ("array", Value::Array(items)) => match (bound("maxItems"), schema.get("items").and_then(Value::as_object)) {
            (Some(maximum), _) if items.len() as u64 > maximum => {
                complain(format!("has {} entries, and at most {maximum} are allowed", items.len()))
            }
            (_, Some(each)) => (0..)
                .zip(&items)
                .map(|(index, item)| conform(each, item, &format!("{path}[{index}]"), problems))
                .collect(),
            (_, None) => Value::Array(items),
        },
        ("string", Value::String(typed)) => match schema.get("enum").and_then(Value::as_array) {
            Some(choices) => choices::find(choices, &typed).unwrap_or_else(complain),
            None => Value::String(typed),
        },
        ("integer", number) => {
            let (minimum, maximum) = (bound("minimum").unwrap_or(0), bound("maximum").unwrap_or(u32::MAX.into()));
            match number.as_f64() {
                Some(number) if number.fract() == 0.0 && (minimum as f64..=maximum as f64).contains(&number) => {
                    Value::from(number as u64)
                }
                _ => complain(format!("must be a whole number from {minimum} to {maximum}")),
            }
        }
        ("number", value @ (Value::Number(_) | Value::String(_))) | ("boolean", value @ Value::Bool(_)) => value,
        ("boolean", _) => complain("must be true or false".to_owned()),
        _ => complain(format!("must be of the type {wanted}")),
    }
}

fn convert_to_type(wanted: &str, value: &Value) -> Value {
    match (wanted, value) {
        ("object" | "integer", Value::String(typed)) => serde_json::from_str(typed).unwrap_or_else(|_| value.clone()),
        ("boolean", Value::String(typed)) => {
            typed.trim().to_lowercase().parse().map_or_else(|_| value.clone(), Value::Bool)
        }
        ("array", Value::String(typed)) if typed.trim_start().starts_with(['[', '{']) => {
            serde_json::from_str(typed).map_or_else(|_| value.clone(), |parsed| convert_to_type(wanted, &parsed))
        }
        ("array", Value::String(typed)) => {
            typed.split([',', ';']).map(str::trim).filter(|item| !item.is_empty()).collect()
        }
        ("array", Value::Object(_)) => Value::Array(vec![value.clone()]),
        ("string", Value::Number(number)) => {
            // As text, "1.234" could be German for 1234 and would be refused. The added zero keeps it a decimal
            // fraction.
            let text = number.to_string();
            let has_three_decimals = text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3);
            Value::String(if has_three_decimals { text + "0" } else { text })
        }
        _ => value.clone(),
    }
}

fn conform_object(
    schema: &Map<String, Value>,
    fields: Map<String, Value>,
    path: &str,
    problems: &mut Vec<String>,
) -> Value {
    // An object whose schema lists no properties is checked by its receiver, as the arguments of a batch step are.
    let Some(properties) = schema.get("properties").and_then(Value::as_object) else { return Value::Object(fields) };
    let within = |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
    let mut checked = Map::new();
    for (name, value) in &fields {
        match properties.get(name).and_then(Value::as_object) {
            None => {
                let known: Vec<&str> = properties.keys().map(String::as_str).collect();
                let known = if known.is_empty() {
                    "There are none.".to_owned()
                } else {
                    format!("Known: {}.", known.join(", "))
                };
                problems.push(format!(
                    "Unknown parameter `{}`. {known}",
                    within(&text::truncate(&text::with_hidden_escaped(name), 60))
                ));
            }
            // Models send null or "" for an argument that they mean to leave out. A blank boolean is refused instead,
            // because we must not guess whether a switch such as `dryRun` is on.
            Some(property)
                if value.is_null()
                    || (property.get("type").is_none_or(|wanted| wanted != "boolean") && is_blank(value)) => {}
            Some(property) => {
                checked.insert(name.clone(), conform(property, value, &within(name), problems));
            }
        }
    }
    let required = schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    problems.extend(
        required.filter(|name| !checked.contains_key(*name)).map(|name| format!("`{}` is required.", within(name))),
    );
    Value::Object(checked)
}

fn is_blank(value: &Value) -> bool {
    value
        .as_str()
        .is_some_and(|typed| typed.chars().all(|c| matches!(c, ' ' | '\t' | '\r' | '\n' | '\u{a0}' | '\u{ad}')))
}
