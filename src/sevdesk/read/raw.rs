//! Sends any read from the endpoint table and returns sevDesk's own JSON, without secrets and file contents.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::endpoints::{self, Endpoint};
use crate::sevdesk::request::Request;
use crate::tier::Tier;

const DEFAULT_LIMIT: u32 = 25;
/// The names that `embed` may hold, which are all references to records. Nobody knows what sevDesk
/// does for another name, such as `pdf`.
const EMBEDDABLE: &str = "accountDatev addressCountry category checkAccount checkAccountTransaction contact \
                          contactPerson costCentre country createUser creditNote document invoice key order origin \
                          parent part paymentMethod sevClient supplier tag taxRule unity voucher";
const SECRET_KEY_WORDS: [&str; 8] =
    ["password", "smtp", "token", "secret", "apikey", "credential", "loginip", "username"];
const FILE_KEYS: [&str; 4] = ["content", "img", "thumb", "thumbs"];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RawReply {
    total: Option<usize>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    left_out: BTreeSet<String>,
    objects: Value,
}

impl Reader {
    pub async fn get_raw(&self, path: &str, query: Vec<(String, String)>) -> Result<RawReply> {
        let mut request = Request { query, ..Request::get(path).for_file() };
        let endpoint = admitting_endpoint(&request)?;
        check_embeds(&request)?;
        for (name, default) in [("limit", DEFAULT_LIMIT.to_string()), ("countAll", true.to_string())] {
            if endpoint.params.iter().any(|known| known == name) && request.query.iter().all(|(sent, _)| sent != name) {
                request = request.param(name, default);
            }
        }
        let reply = self.get(&request).await?;
        let mut raw = RawReply { total: reply.total, left_out: BTreeSet::new(), objects: Value::Null };
        if reply.raw_file.is_some() || path.ends_with("/getXml") {
            raw.left_out.insert("content".to_owned());
        } else {
            raw.objects = reply.objects()?;
            remove_private(&mut raw.objects, &mut raw.left_out);
        }
        Ok(raw)
    }
}

fn admitting_endpoint(request: &Request) -> Result<&'static Endpoint> {
    let reads =
        || endpoints::all().iter().filter(|endpoint| endpoint.tier == Tier::Read && endpoint.method == request.method);
    if let Some(endpoint) = reads().find(|endpoint| endpoint.admits(request)) {
        return Ok(endpoint);
    }
    let Some(endpoint) = reads().find(|endpoint| endpoints::path_matches(&endpoint.path, &request.path)) else {
        let known = Vec::from_iter(reads().map(|endpoint| endpoint.path.as_str()).collect::<BTreeSet<_>>()).join(", ");
        return Err(Error::forbidden(format!(
            "This path is not known to be a harmless read, so nothing was sent. Known: {known}."
        )));
    };
    let params = if endpoint.params.is_empty() { "no parameters".to_owned() } else { endpoint.params.join(", ") };
    let pinned = endpoint.pinned.iter().map(|(name, value)| format!(" `{name}` must be {value}.")).collect::<String>();
    Err(Error::validation(format!("Nothing was sent. {} takes {params}.{pinned}", endpoint.path)))
}

fn check_embeds(request: &Request) -> Result<()> {
    let known: Vec<&str> = EMBEDDABLE.split_whitespace().collect();
    let embeds = request.query.iter().filter(|(name, _)| name == "embed");
    if embeds.flat_map(|(_, names)| names.split([',', '.'])).all(|name| known.contains(&name)) {
        return Ok(());
    }
    Err(Error::validation(format!("Nothing was sent. `embed` takes {}.", known.join(", "))))
}

/// Removes secrets and file contents at any depth, because `embed` can put a user or an account inside any record.
fn remove_private(value: &mut Value, left_out: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => {
            for item in items {
                remove_private(item, left_out);
            }
        }
        Value::Object(fields) => {
            let is_user = fields.get("objectName").is_some_and(|name| name == "SevUser");
            fields.retain(|key, inner| {
                // A user signs in with their e-mail address.
                let is_left_out = is_private(key) || (is_user && key == "email");
                if is_left_out && !inner.is_null() {
                    left_out.insert(key.clone());
                }
                remove_private(inner, left_out);
                !is_left_out
            });
        }
        _ => {}
    }
}

fn is_private(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    key == "pin" || FILE_KEYS.contains(&key.as_str()) || SECRET_KEY_WORDS.iter().any(|word| key.contains(word))
}
