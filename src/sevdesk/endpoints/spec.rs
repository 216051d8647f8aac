//! Tests the endpoint table against sevDesk's OpenAPI description.

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::Value;

use super::endpoint::Endpoint;
use super::{all, departures};
use crate::tier::Tier;

/// The spec's introduction grants these to every GET, and few operations repeat them.
const COMMON_PARAMS: [&str; 4] = ["limit", "offset", "countAll", "embed"];

struct Spec(Value);

impl Spec {
    fn load() -> Option<Self> {
        let text = std::fs::read_to_string(crate::test_data::shared("sevdesk/openapi.yaml")?).expect("the spec");
        let yaml: serde_norway::Value = serde_norway::from_str(&text).expect("YAML");
        Some(Self(serde_json::to_value(yaml).expect("plain data")))
    }

    /// Follows references, and goes from a list to its items.
    fn resolved<'a>(&'a self, node: &'a Value) -> &'a Value {
        match (node["$ref"].as_str(), node.get("items")) {
            (Some(target), _) => self.resolved(self.0.pointer(&target[1..]).expect("a reference that resolves")),
            (None, Some(items)) => self.resolved(items),
            (None, None) => node,
        }
    }

    fn operation(&self, endpoint: &Endpoint) -> Option<&Value> {
        let with_plain_ids = |path: &str| {
            path.split('/')
                .map(|piece| if piece.starts_with('{') { "{id}" } else { piece })
                .collect::<Vec<_>>()
                .join("/")
        };
        let mut paths = self.0["paths"].as_object()?.iter().filter(|(path, _)| with_plain_ids(path) == endpoint.path);
        paths.find_map(|(_, methods)| methods.get(endpoint.method.as_str().to_lowercase()))
    }

    fn has_param(&self, operation: &Value, name: &str) -> bool {
        let mut params = operation["parameters"].as_array().into_iter().flatten().map(|param| self.resolved(param));
        params.any(|param| param["in"] == "query" && param["name"] == name)
    }

    /// Returns the schema of the body's field at this dotted path, or null if there is none.
    fn body_field<'a>(&'a self, operation: &'a Value, key: &str) -> &'a Value {
        let body = self.resolved(&self.resolved(&operation["requestBody"])["content"]["application/json"]["schema"]);
        key.split_terminator('.').fold(body, |schema, name| self.resolved(&schema["properties"][name]))
    }

    /// The required keys that we never send, in the body and in each object that we fill.
    fn omitted_keys(&self, operation: &Value, endpoint: &Endpoint) -> Vec<String> {
        let filled: BTreeSet<&str> =
            endpoint.body_keys.iter().filter_map(|key| Some(&key[..=key.rfind('.')?])).chain([""]).collect();
        let required_in = |prefix: &&str| {
            let names = self.body_field(operation, prefix)["required"].as_array().into_iter().flatten();
            names.filter_map(Value::as_str).map(|name| format!("{prefix}{name}")).collect::<Vec<_>>()
        };
        let is_sent = |key: &String| endpoint.body_keys.contains(key) || filled.contains(format!("{key}.").as_str());
        filled.iter().flat_map(required_in).filter(|key| !is_sent(key)).collect()
    }

    fn departures(&self, endpoint: &Endpoint) -> Vec<String> {
        let route = format!("{} {}", endpoint.method, endpoint.path);
        let Some(operation) = self.operation(endpoint) else { return vec![route] };
        let is_common = |name: &str| endpoint.method == Method::GET && COMMON_PARAMS.contains(&name);
        let is_writable = |piece: &Value| !piece.is_null() && piece["readOnly"] != true;
        let params = endpoint.params.iter().filter(|name| !is_common(name) && !self.has_param(operation, name));
        let keys = endpoint.body_keys.iter().filter(|key| !is_writable(self.body_field(operation, key)));
        params
            .map(|name| format!("{route} ?{name}"))
            .chain(keys.map(|key| format!("{route} sends {key}")))
            .chain(self.omitted_keys(operation, endpoint).iter().map(|key| format!("{route} omits {key}")))
            .collect()
    }
}

#[test]
fn the_table_departs_from_the_spec_exactly_where_listed() {
    let Some(spec) = Spec::load() else { return };
    let introduction = spec.0["info"]["description"].as_str().expect("an introduction");
    assert!(COMMON_PARAMS.iter().all(|name| introduction.contains(name)));

    let found: BTreeSet<String> = all().iter().flat_map(|endpoint| spec.departures(endpoint)).collect();
    let listed: BTreeSet<String> = departures::listed().collect();
    let (unlisted, needless): (Vec<_>, Vec<_>) =
        (found.difference(&listed).collect(), listed.difference(&found).collect());
    assert!(unlisted.is_empty(), "not in the spec, and not listed with a reason: {unlisted:#?}");
    assert!(needless.is_empty(), "listed, but no longer needed: {needless:#?}");
}

#[test]
fn each_kind_of_mistake_is_noticed() {
    let Some(spec) = Spec::load() else { return };
    let send_by = |method| Endpoint::new(Tier::Commit, method, "/Invoice/{id}/sendBy");
    assert_eq!(spec.departures(&Endpoint::read("/Invoices")), ["GET /Invoices"]);
    assert_eq!(spec.departures(&send_by(Method::POST)), ["POST /Invoice/{id}/sendBy"]);
    assert_eq!(spec.departures(&Endpoint::list("/Invoice").params("staus")), ["GET /Invoice ?staus"]);
    assert_eq!(
        spec.departures(&send_by(Method::PUT).body("", "sendTyp sendDraft")),
        ["PUT /Invoice/{id}/sendBy sends sendTyp", "PUT /Invoice/{id}/sendBy omits sendType"]
    );
}
