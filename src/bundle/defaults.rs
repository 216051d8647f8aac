//! The panel defaults that an edition may change, and the values that they may take.

use std::collections::BTreeMap;

use serde_json::Value;

use super::plain_text::{self, printable};
use crate::settings::panel::{self, FIELDS, Field, FieldKind};
use crate::settings::proxy_address;

pub(super) type Defaults = BTreeMap<&'static str, Value>;

const NO_TOKEN: &str = "a token cannot be part of a bundle, because everyone who has the file could read it; \
    each user enters their own";

/// What the server expands at the start of a folder.
const USER_FOLDERS: [&str; 5] = ["~", "${HOME}", "${DOCUMENTS}", "${DESKTOP}", "${DOWNLOADS}"];

/// Reads `KEY=VALUE` pairs. Only a list of folders may be named more than once.
pub(super) fn parse(assignments: &[String]) -> Result<Defaults, String> {
    let mut defaults = Defaults::new();
    for assignment in assignments {
        let (key, value) = assignment.split_once('=').ok_or("write --set as KEY=VALUE, such as allow_write=true")?;
        let field = field_named(key)?;
        match (defaults.get_mut(field.key), value_for(field, value.trim())?) {
            (Some(Value::Array(folders)), Value::Array(more)) => folders.extend(more),
            (Some(_), _) => return Err(format!("{} is set twice", field.key)),
            (None, value) => drop(defaults.insert(field.key, value)),
        }
    }
    Ok(defaults)
}

/// Whether `--set` could have given the field this default.
pub(super) fn is_allowed(field: &Field, default: &Value) -> bool {
    match (field.kind, default) {
        (FieldKind::Switch { .. }, Value::Bool(_)) => true,
        (FieldKind::Text | FieldKind::Folder, Value::String(text)) => value_for(field, text).is_ok(),
        (FieldKind::Folders, Value::Array(folders)) => {
            folders.iter().all(|folder| folder.as_str().is_some_and(|folder| check_folder(folder).is_ok()))
        }
        _ => false,
    }
}

fn field_named(name: &str) -> Result<&'static Field, String> {
    let key = name.trim().to_lowercase().replace('-', "_");
    panel::field(&key).ok_or_else(|| {
        if key.contains("token") {
            return NO_TOKEN.to_owned();
        }
        let closest = FIELDS.iter().map(|field| field.key).min_by_key(|known| strsim::levenshtein(known, &key));
        let reason = if key.contains("confirm") || key.contains("approv") {
            ", and no setting switches off the approval of binding steps and e-mails".to_owned()
        } else {
            format!("; the closest is {}", closest.unwrap_or(""))
        };
        format!("`{}` is not in the settings panel{reason}", printable(name))
    })
}

fn value_for(field: &Field, text: &str) -> Result<Value, String> {
    let value = match field.kind {
        FieldKind::Token => return Err(NO_TOKEN.to_owned()),
        FieldKind::Switch { .. } => switch(text).map(Value::from),
        FieldKind::Text | FieldKind::Folder if text.is_empty() => Ok(text.into()),
        FieldKind::Folders if text.is_empty() => Ok(Value::Array(Vec::new())),
        FieldKind::Text => check_text(field, text).map(|()| text.into()),
        FieldKind::Folder => check_folder(text).map(|()| text.into()),
        FieldKind::Folders => check_folder(text).map(|()| vec![text].into()),
    };
    value.map_err(|cause| format!("the value of {} {cause}", field.key))
}

fn switch(text: &str) -> Result<bool, String> {
    match text.to_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "0" | "false" | "no" | "off" => Ok(false),
        _ => Err("must be true or false".to_owned()),
    }
}

/// A mistake here would otherwise show only on each user's computer.
fn check_text(field: &Field, text: &str) -> Result<(), String> {
    plain_text::check(text)?;
    let cause = match field.key {
        "language" if !matches!(text, "de" | "en" | "auto") => "must be de, en or auto",
        "proxy" if text.contains('@') => "holds a user name or password, and everyone who has the bundle could read it",
        "proxy" if proxy_address(text).is_none() => "must be an address such as proxy.example:8080",
        _ => return Ok(()),
    };
    Err(cause.to_owned())
}

/// A folder is an argument of its own, so anything but a full path could be taken for a flag.
/// The bundle serves every system, whichever one customizes it.
fn check_folder(folder: &str) -> Result<(), String> {
    let (start, rest) = folder.split_once(['/', '\\']).unwrap_or((folder, ""));
    let has_drive = matches!(folder.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    if USER_FOLDERS.contains(&start) || has_drive || folder.starts_with('/') || folder.starts_with("\\\\") {
        plain_text::check(rest)
    } else {
        Err(format!("must be a full path, or start with one of {}", USER_FOLDERS.join(", ")))
    }
}
