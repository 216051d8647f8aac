//! Argument schemas in the plain form that every host accepts: no references, no unions, no
//! formats, and one `type` for each property.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

const KEPT_KEYWORDS: [&str; 9] =
    ["type", "description", "enum", "properties", "required", "items", "maxItems", "minimum", "maximum"];

pub fn of<Args: JsonSchema>() -> Value {
    let generator = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = generator.into_root_schema_for::<Args>().to_value();
    simplify(&mut schema);
    let required = schema.get("required").cloned();
    let mut root =
        json!({"type": "object", "properties": schema.get("properties").cloned().unwrap_or_else(|| json!({}))});
    if let Some(required) = required {
        root["required"] = required;
    }
    root
}

fn simplify(schema: &mut Value) {
    let Some(fields) = schema.as_object_mut() else { return };
    fields.retain(|key, value| KEPT_KEYWORDS.contains(&key.as_str()) && !(key == "minimum" && *value == 0));
    // An optional argument is one that may be left out, not one that may be null.
    if let Some(Value::Array(types)) = fields.get("type") {
        let only = types.iter().find(|name| *name != "null").cloned().unwrap_or_default();
        fields["type"] = only;
    }
    if let Some(Value::Array(choices)) = fields.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(items) = fields.get_mut("items") {
        simplify(items);
    }
    if let Some(Value::Object(properties)) = fields.get_mut("properties") {
        for property in properties.values_mut() {
            simplify(property);
        }
    }
}
