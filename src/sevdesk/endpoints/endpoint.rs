//! One entry of the endpoint table, and the test of whether a request matches it.

use reqwest::Method;
use serde_json::{Map, Value};

use crate::sevdesk::request::Request;
use crate::tier::Tier;

pub struct Endpoint {
    pub method: Method,
    /// The path, in which `{id}` stands for digits.
    pub path: String,
    pub tier: Tier,
    pub params: Vec<String>,
    /// The allowed keys of the body, as dotted paths. A reference (`id` and `objectName`) counts as one value.
    pub body_keys: Vec<String>,
    /// Parameters and body keys that must have exactly this value, because another would make the request do more.
    pub pinned: Vec<(String, String)>,
    /// Body keys that must not have this value, because it needs a higher tier.
    barred: Vec<(String, String)>,
}

impl Endpoint {
    pub(super) fn new(tier: Tier, method: Method, path: &str) -> Self {
        let (params, body_keys, pinned, barred) = Default::default();
        Self { method, path: path.to_owned(), tier, params, body_keys, pinned, barred }
    }

    pub(super) fn read(path: &str) -> Self {
        Self::new(Tier::Read, Method::GET, path)
    }

    pub(super) fn list(path: &str) -> Self {
        Self::read(path).params("limit offset countAll embed")
    }

    pub(super) fn needing(self, tier: Tier) -> Self {
        Self { tier, ..self }
    }

    pub(super) fn params(mut self, names: &str) -> Self {
        self.params.extend(names.split_whitespace().map(str::to_owned));
        self
    }

    pub(super) fn filter_by(self, reference: &str) -> Self {
        self.params(&format!("{reference}[id] {reference}[objectName]"))
    }

    pub(super) fn body(mut self, prefix: &str, keys: &str) -> Self {
        self.body_keys.extend(keys.split_whitespace().map(|key| format!("{prefix}{key}")));
        self
    }

    pub(super) fn pin(mut self, key: &str, value: &str) -> Self {
        self.pinned.push((key.to_owned(), value.to_owned()));
        self
    }

    pub(super) fn bar(mut self, key: &str, value: &str) -> Self {
        self.barred.push((key.to_owned(), value.to_owned()));
        self
    }

    pub fn admits(&self, request: &Request) -> bool {
        let mut fields = Vec::new();
        if let Some(body) = &request.body {
            flatten("", body, &mut fields);
        }
        let has_pinned_value = |(key, pinned): &(String, String)| {
            let mut values = request.query.iter().chain(&fields).filter(|(name, _)| name == key).peekable();
            values.peek().is_some() && values.all(|(_, value)| value == pinned)
        };
        self.method == request.method
            && path_matches(&self.path, &request.path)
            && request.query.iter().all(|(name, _)| self.params.contains(name))
            && fields.iter().all(|(key, _)| self.body_keys.contains(key))
            && self.pinned.iter().all(has_pinned_value)
            && !fields.iter().any(|field| self.barred.contains(field))
    }
}

pub fn path_matches(pattern: &str, path: &str) -> bool {
    let segment_matches = |(expected, actual): (&str, &str)| match expected {
        "{id}" => !actual.is_empty() && actual.bytes().all(|byte| byte.is_ascii_digit()),
        _ => expected == actual,
    };
    pattern.split('/').count() == path.split('/').count()
        && pattern.split('/').zip(path.split('/')).all(segment_matches)
}

/// Adds every value inside `value` to `fields`, under its dotted path.
fn flatten(key: &str, value: &Value, fields: &mut Vec<(String, String)>) {
    match value {
        Value::Object(map) if key.is_empty() || !is_reference(map) => {
            for (name, inner) in map {
                flatten(format!("{key}.{name}").trim_start_matches('.'), inner, fields);
            }
        }
        Value::Array(items) => {
            for item in items {
                flatten(key, item, fields);
            }
        }
        _ => fields.push((key.to_owned(), value.to_string())),
    }
}

fn is_reference(object: &Map<String, Value>) -> bool {
    object.len() == 2 && object.contains_key("id") && object.contains_key("objectName")
}
