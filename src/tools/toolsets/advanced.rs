//! The toolset `advanced`, whose one tool `sevdesk_api_get` passes a raw GET request to sevDesk.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::error::Result;
use crate::settings::Toolset::Advanced;
use crate::sevdesk::RawReply;
use crate::tools::framework::context::Context;
use crate::tools::framework::tool::{About, Tool};

pub(super) fn tools() -> Vec<Tool> {
    vec![Tool::read(
        Advanced,
        About {
            name: "sevdesk_api_get",
            title: "Raw API read",
            description: "A raw GET on sevDesk's API, for fields that no other tool shows. Path `/` lists the known \
                          paths. sevDesk may ignore filters and lose rows between pages: never sum from it.",
        },
        get,
    )
    .showing_raw_replies()]
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// Such as /Invoice/1042
    path: String,
    query: Option<Map<String, Value>>,
}

async fn get(context: Context, Args { path, query }: Args) -> Result<RawReply> {
    let (path, inline_query) = path.trim().split_once('?').unwrap_or((path.trim(), ""));
    let path = format!("/{}", path.strip_prefix("/api/v1").unwrap_or(path).trim_matches('/'));
    let mut pairs = form_urlencoded::parse(inline_query.as_bytes()).into_owned().collect();
    for (name, value) in query.unwrap_or_default() {
        add_pairs(name, value, &mut pairs);
    }
    context.sevdesk().await?.get_raw(&path, pairs).await
}

/// `{"contact": {"id": 1}}` becomes `contact[id]=1`.
fn add_pairs(name: String, value: Value, pairs: &mut Vec<(String, String)>) {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match value {
        Value::Null => {}
        Value::Object(fields) => {
            for (key, inner) in fields {
                add_pairs(format!("{name}[{key}]"), inner, pairs);
            }
        }
        Value::Array(items) => pairs.push((name, items.iter().map(plain).collect::<Vec<_>>().join(","))),
        _ => pairs.push((name, plain(&value))),
    }
}
