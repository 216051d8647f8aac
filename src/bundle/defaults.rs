//! Parses and checks the defaults that an edition gives to the fields of the panel.

use std::collections::BTreeMap;

use serde_json::Value;

use super::plain_text::{self, printable};
use crate::settings::definitions::panel_fields;
use crate::settings::panel::{Field, FieldKind};
use crate::settings::{FOLDER_PLACEHOLDERS, parse_on_or_off};

pub(super) type Defaults = BTreeMap<&'static str, Value>;

const TOKEN_REFUSAL: &str = "a token cannot be part of a bundle, because everyone who has the file could read it; each \
                             user enters their own";

/// Reads `KEY=VALUE` pairs. Only a list of folders may be named more than once.
pub(super) fn parse(assignments: &[String]) -> Result<Defaults, String> {
    let mut defaults = Defaults::new();
    for assignment in assignments {
        let (key, value) = assignment.split_once('=').ok_or("write --set as KEY=VALUE, such as allow_write=true")?;
        let field = field_named(key)?;
        match (defaults.get_mut(field.key), value_for(&field, value.trim())?) {
            (Some(Value::Array(folders)), Value::Array(more)) => folders.extend(more),
            (Some(_), _) => return Err(format!("{} is set twice", field.key)),
            (None, value) => {
                defaults.insert(field.key, value);
            }
        }
    }
    Ok(defaults)
}

/// Whether `--set` could have given the field this default.
pub(super) fn is_allowed(field: &Field, default: &Value) -> bool {
    match (field.kind, default) {
        (FieldKind::Switch { .. }, Value::Bool(_)) => true,
        (FieldKind::Text { .. } | FieldKind::Folder, Value::String(text)) => value_for(field, text).is_ok(),
        (FieldKind::Folders, Value::Array(folders)) => {
            folders.iter().all(|folder| folder.as_str().is_some_and(|folder| check_folder(folder).is_ok()))
        }
        _ => false,
    }
}

fn field_named(name: &str) -> Result<Field, String> {
    let key = name.trim().to_lowercase().replace('-', "_");
    if let Some(field) = panel_fields().find(|field| field.key == key) {
        return Ok(field);
    }
    if key.contains("token") {
        return Err(TOKEN_REFUSAL.to_owned());
    }
    let hint = if key.contains("confirm") || key.contains("approv") {
        ", and no setting switches off the approval of binding steps and e-mails".to_owned()
    } else {
        let closest = panel_fields().map(|field| field.key).min_by_key(|known| strsim::levenshtein(known, &key));
        format!("; the closest is {}", closest.unwrap_or(""))
    };
    Err(format!("`{}` is not in the settings panel{hint}", printable(name)))
}

fn value_for(field: &Field, text: &str) -> Result<Value, String> {
    let value = match field.kind {
        FieldKind::Token => return Err(TOKEN_REFUSAL.to_owned()),
        FieldKind::Switch { .. } => {
            parse_on_or_off(text).map(Value::from).map_err(|_| "must be true or false".to_owned())
        }
        FieldKind::Text { .. } | FieldKind::Folder if text.is_empty() => Ok(text.into()),
        FieldKind::Folders if text.is_empty() => Ok(Value::Array(Vec::new())),
        FieldKind::Text { check_default } => check_text(text, check_default).map(|()| text.into()),
        FieldKind::Folder => check_folder(text).map(|()| text.into()),
        FieldKind::Folders => check_folder(text).map(|()| vec![text].into()),
    };
    value.map_err(|cause| format!("the value of {} {cause}", field.key))
}

/// A mistake in a text would otherwise show only on each user's computer.
fn check_text(text: &str, check_default: fn(&str) -> Result<(), &'static str>) -> Result<(), String> {
    plain_text::check(text)?;
    Ok(check_default(text)?)
}

/// The host passes a folder as an argument of its own, so anything but a full path could be taken for a flag.
/// The full paths of every system are accepted, because the bundle may be installed on another system than this one.
fn check_folder(folder: &str) -> Result<(), String> {
    let (start, rest) = folder.split_once(['/', '\\']).unwrap_or((folder, ""));
    let has_drive = matches!(folder.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    if FOLDER_PLACEHOLDERS.contains(&start) || has_drive || folder.starts_with('/') || folder.starts_with("\\\\") {
        plain_text::check(rest)
    } else {
        Err(format!("must be a full path, or start with one of {}", FOLDER_PLACEHOLDERS.join(", ")))
    }
}
