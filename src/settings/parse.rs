//! The functions that turn a setting's text into its value.
//!
//! An error says what is wrong with the text, in words that can follow the setting's name and a colon.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use super::confirm_mode::ConfirmMode;
use super::locations::expand_placeholder;
use super::toolset::Toolset;
use crate::books::text;
use crate::digest::sha256_hex;
use crate::language::Language;
use crate::loopback::is_https_or_loopback;
use crate::sevdesk::Token;
use crate::tier::Tier;

pub const DEFAULT_KEYCHAIN_LABEL: &str = "default";
const MIN_SECRET_LENGTH: usize = 32;
const TOKEN_LENGTH: usize = 32;

pub fn on_or_off(value: &str) -> Result<bool, String> {
    let words = [
        ("1", true),
        ("true", true),
        ("yes", true),
        ("on", true),
        ("0", false),
        ("false", false),
        ("no", false),
        ("off", false),
    ];
    one_of(value, &words)
}

pub(super) fn confirm_mode(value: &str) -> Result<ConfirmMode, String> {
    let words = [
        ("elicit", ConfirmMode::Elicit),
        ("browser", ConfirmMode::Browser),
        ("auto", ConfirmMode::Auto),
        ("off", ConfirmMode::Off),
    ];
    one_of(value, &words)
}

/// `None` stands for the system's language.
pub(super) fn language(value: &str) -> Result<Option<Language>, String> {
    one_of(value, &[("de", Some(Language::German)), ("en", Some(Language::English)), ("auto", None)])
}

pub(super) fn check_language_default(value: &str) -> Result<(), &'static str> {
    if matches!(value, "de" | "en" | "auto") { Ok(()) } else { Err("must be de, en or auto") }
}

/// The tiers that one word of a list stands for.
pub(super) fn tier_word(word: &str) -> Result<Vec<Tier>, String> {
    let mut words: Vec<_> = Tier::ALL.iter().map(|tier| (tier.name(), vec![*tier])).collect();
    words.push(("all", Tier::ALL.to_vec()));
    one_of(word, &words)
}

/// The toolsets that one word of a list stands for.
pub(super) fn toolset_word(word: &str) -> Result<Vec<Toolset>, String> {
    let mut words: Vec<_> = Toolset::ALL.iter().map(|toolset| (toolset.name(), vec![*toolset])).collect();
    words.extend([("default", Toolset::defaults().collect()), ("all", Toolset::ALL.to_vec())]);
    one_of(word, &words)
}

fn one_of<T: Clone>(value: &str, words: &[(&str, T)]) -> Result<T, String> {
    let typed = value.to_lowercase().replace('_', "-");
    if let Some((_, meaning)) = words.iter().find(|(word, _)| *word == typed) {
        return Ok(meaning.clone());
    }
    let known: Vec<&str> = words.iter().map(|(word, _)| *word).collect();
    Err(format!("{} is not one of {}", quote(value), known.join(", ")))
}

pub(super) fn whole_number(value: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    match value.parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(format!("{} is not a whole number from {} to {}", quote(value), range.start(), range.end())),
    }
}

pub(super) fn milliseconds(value: &str, range: RangeInclusive<u64>) -> Result<Duration, String> {
    whole_number(value, range).map(Duration::from_millis)
}

/// The entries of a comma-separated list.
pub(super) fn list_entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

pub(super) fn account_ids(list: &str) -> Result<BTreeSet<u64>, String> {
    match list_entries(list).map(str::parse).collect::<Result<BTreeSet<u64>, _>>() {
        Ok(ids) if !ids.is_empty() => Ok(ids),
        _ => Err("it must list the ids of sevDesk accounts, such as 7001,7002".to_owned()),
    }
}

pub(super) fn token(value: &str) -> Result<Token, String> {
    Token::parse(value).map_err(|cause| format!("the token {cause}"))
}

pub fn keychain_label(label: &str) -> Result<String, String> {
    let is_plain =
        !label.is_empty() && label.len() <= 64 && label.chars().all(|c| c.is_alphanumeric() || " -_.@".contains(c));
    if is_plain && !looks_like_token(label) {
        Ok(label.to_owned())
    } else {
        Err(format!(
            "{} is not a keychain label; a label is a short name such as \"{DEFAULT_KEYCHAIN_LABEL}\"",
            quote(label)
        ))
    }
}

/// Only the secret's hash is kept.
pub(super) fn secret_hash(value: &str) -> Result<String, String> {
    let secret = value.trim_start_matches('\u{feff}').trim();
    if secret.len() < MIN_SECRET_LENGTH || !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(format!(
            "it needs at least {MIN_SECRET_LENGTH} ASCII characters and no spaces; `openssl rand -hex 32` makes one"
        ));
    }
    Ok(sha256_hex(secret))
}

pub(super) fn secret_hash_from_file(value: &str) -> Result<String, String> {
    let content = std::fs::read_to_string(path(value)?).map_err(|error| format!("it cannot be read ({error})"))?;
    secret_hash(&content)
}

pub(super) fn path(value: &str) -> Result<PathBuf, String> {
    if value.len() == TOKEN_LENGTH && looks_like_token(value) {
        return Err(format!("{} is not a path", quote(value)));
    }
    std::path::absolute(expand_placeholder(value)).map_err(|error| format!("{} is not a path: {error}", quote(value)))
}

/// A word such as `off` turns the log off, and is not taken for the name of a file.
pub(super) fn log_path(value: &str) -> Result<Option<PathBuf>, String> {
    match on_or_off(value) {
        Ok(true) => Err(format!("{} is not a path; name the file to write", quote(value))),
        Ok(false) => Ok(None),
        Err(_) => path(value).map(Some),
    }
}

pub(super) fn existing_folder(value: &str) -> Result<PathBuf, String> {
    let folder = path(value)?;
    if folder.is_dir() { Ok(folder) } else { Err(format!("{} is not an existing folder", quote(value))) }
}

pub(super) fn existing_folders(list: &str) -> Result<Vec<PathBuf>, String> {
    let entries = std::env::split_paths(list).map(|entry| entry.to_string_lossy().trim().to_owned());
    entries.filter(|entry| !entry.is_empty()).map(|entry| existing_folder(&entry)).collect()
}

pub(super) fn base_url(value: &str) -> Result<Url, String> {
    let url = Url::parse(value).map_err(|error| format!("it is not a URL ({error})"))?;
    if !is_https_or_loopback(&url) {
        Err("it must use HTTPS, or HTTP on this computer's loopback address".to_owned())
    } else if !url.username().is_empty()
        || url.password().is_some()
        || url.query().is_some()
        || url.fragment().is_some()
    {
        Err("it must not hold a user name, password, query or fragment".to_owned())
    } else {
        Ok(url)
    }
}

/// The scheme, host and port of an address.
pub(super) fn origin(value: &str) -> Result<String, String> {
    let url = base_url(value)?;
    match url.path().trim_end_matches('/') {
        "" | "/mcp" => Ok(url.origin().ascii_serialization()),
        _ => Err("it must have no path, as in https://books.example.com".to_owned()),
    }
}

pub(super) fn origins(list: &str) -> Result<Vec<String>, String> {
    if list.eq_ignore_ascii_case("none") {
        return Ok(Vec::new());
    }
    let origins = list_entries(list).map(|entry| origin(entry).ok().filter(|origin| !origin.contains('*')));
    origins.collect::<Option<_>>().ok_or_else(|| {
        "it must be `none`, or list sites without a path or wildcard, such as https://claude.ai".to_owned()
    })
}

/// The error never repeats the value, which may hold a password.
pub(super) fn proxy_address(value: &str) -> Result<Url, String> {
    let with_scheme = if value.contains("://") { value.to_owned() } else { format!("http://{value}") };
    match Url::parse(&with_scheme) {
        Ok(url)
            if matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none() =>
        {
            Ok(url)
        }
        _ => Err("must be an address such as proxy.example:8080, without a user name or password, or empty".to_owned()),
    }
}

pub(super) fn check_proxy_default(value: &str) -> Result<(), &'static str> {
    if value.contains('@') {
        Err("holds a user name or password, and everyone who has the bundle could read it")
    } else if proxy_address(value).is_err() {
        Err("must be an address such as proxy.example:8080")
    } else {
        Ok(())
    }
}

/// Claude Desktop leaves its placeholder in, or writes `null`, for a field without a value.
pub(super) fn is_unset(value: &str) -> bool {
    matches!(value.trim(), "" | "null") || value.contains("${user_config.")
}

fn looks_like_token(value: &str) -> bool {
    value.split(|c: char| !c.is_ascii_hexdigit()).any(|digits| digits.len() >= TOKEN_LENGTH)
}

/// Quotes a value for a message, unless it is a token that was pasted into the wrong setting.
fn quote(value: &str) -> String {
    if looks_like_token(value) {
        "the value, which looks like a token,".to_owned()
    } else {
        format!("\"{}\"", text::one_line(value, 200))
    }
}
