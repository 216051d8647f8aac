//! The last step of every result: no hidden characters, no nulls, no withheld data, and a size that hosts accept.

use serde::Serialize;
use serde_json::{Value, json};

use crate::books::{Link, text};
use crate::personal::{Filter, PersonalKind, PersonalKinds};

const MAX_RESULT_BYTES: usize = 39_000;
/// Strings are cut to each of these lengths in turn until the result fits. The first is the longest text that an
/// argument can hold, so whatever a tool wrote can be read back whole.
const STRING_LIMITS: [usize; 4] = [10_000, 2000, 500, 200];

/// `not_searched` holds what was withheld from the call's search, if it had one.
pub fn render(body: &Value, mut filter: Filter, not_searched: PersonalKinds) -> String {
    // Hidden characters go first and the cutting comes last, since either could keep the filter from seeing an IBAN.
    let mut body = filter.value(cleaned(body, usize::MAX));
    for (field, kinds) in
        [("withheld", filter.replaced()), ("notSearched", not_searched.without(PersonalKind::Pictures))]
    {
        if !kinds.is_empty() {
            body[field] = json!(kinds);
        }
    }
    let mut result = Value::Null;
    for limit in STRING_LIMITS {
        result = cleaned(&body, limit);
        if size(&result) <= MAX_RESULT_BYTES {
            break;
        }
    }
    let mut left_out = 0;
    while size(&result) > MAX_RESULT_BYTES {
        let Some((_, list)) = longest_list(&mut result) else { break };
        left_out += list.split_off(list.len() * 3 / 4).len();
    }
    if left_out > 0 {
        result["truncated"] =
            format!("The last {left_out} entries of the longest list are left out, to keep this result under 40 KB.")
                .into();
    }
    result.to_string()
}

/// Takes out every link into sevDesk. The id of an invented record would lead to nothing, or to a real one.
pub fn remove_links(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_links),
        Value::Object(fields) => {
            fields.retain(|key, inner| key != "link" || !inner.as_str().is_some_and(Link::leads_into_sevdesk));
            fields.values_mut().for_each(remove_links);
        }
        _ => {}
    }
}

pub fn size_in_result(item: &impl Serialize) -> usize {
    serde_json::to_value(item).map_or(0, |item| size(&cleaned(&Filter::reveal(item), STRING_LIMITS[0])) + 1)
}

fn size(value: &Value) -> usize {
    value.to_string().len()
}

fn cleaned(value: &Value, limit: usize) -> Value {
    match value {
        Value::String(string) => text::truncate(&text::strip_hidden(string), limit).into(),
        Value::Array(items) => items.iter().map(|item| cleaned(item, limit)).collect(),
        Value::Object(fields) => Value::Object(
            fields
                .iter()
                .filter(|(_, inner)| !inner.is_null())
                .map(|(key, inner)| (text::strip_hidden(key), cleaned(inner, limit)))
                .collect(),
        ),
        other => other.clone(),
    }
}

fn longest_list(value: &mut Value) -> Option<(usize, &mut Vec<Value>)> {
    let bytes = size(value);
    match value {
        Value::Array(items) if !items.is_empty() => Some((bytes, items)),
        Value::Object(fields) => fields.values_mut().filter_map(longest_list).max_by_key(|(bytes, _)| *bytes),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(body: &Value) -> String {
        super::render(body, Filter::withholding(PersonalKinds::all()), PersonalKinds::default())
    }

    #[test]
    fn an_iban_is_withheld_despite_a_hidden_character_or_a_cut() {
        let padding = ".".repeat(STRING_LIMITS[0] - 15);
        let rendered = render(&json!({"a": "DE021203\u{200b}00000000202051", "b": padding + "DE02120300000000202051"}));
        assert!(!rendered.contains("1203") && rendered.ends_with(r#""withheld":["bank_details"]}"#), "{rendered}");
    }

    #[test]
    fn outside_text_is_stripped_and_nulls_are_dropped() {
        assert_eq!(render(&json!({"name": "a\u{202e}b", "none": null})), r#"{"name":"ab"}"#);
    }

    #[test]
    fn an_oversized_result_fits_and_says_what_it_left_out() {
        let rendered = render(&json!({"gross": "1.00", "record": {"positions": vec!["ü".repeat(3000); 400]}}));
        let result: Value = serde_json::from_str(&rendered).expect("JSON");
        let kept = result["record"]["positions"].as_array().expect("a list").len();
        assert!(rendered.len() < 40_000 && kept > 0);
        assert_eq!(result["gross"], "1.00");
        assert!(result["truncated"].as_str().is_some_and(|note| note.contains(&(400 - kept).to_string())));
    }
}
