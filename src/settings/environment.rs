//! The `SEVDESK_…` variables. Every problem is collected, and none stops the reading.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use super::extension::{expand_home, is_unset};
use super::{Confirm, DEFAULT_LABEL, Settings, TokenSource, Toolset, panel};
use crate::books::text;
use crate::language::Language;
use crate::loopback::is_https_or_loopback;
use crate::sevdesk::{Connection, Token};
use crate::tier::Tier;

const PREFIX: &str = "SEVDESK_";
const SEVDESK: &str = "https://my.sevdesk.de/api/v1";
const LONGEST_APPROVAL_MS: u64 = 600_000;

const NAMES: [&str; 27] = [
    "API_TOKEN",
    "API_TOKEN_FILE",
    "API_TOKEN_KEYCHAIN",
    "COMMIT_TOKEN_KEYCHAIN",
    "ALLOW",
    "READ_ONLY",
    "DRY_RUN",
    "TOOLSETS",
    "CONFIRM",
    "CONFIRM_WRITES",
    "CONFIRM_OPEN",
    "CONFIRM_TIMEOUT_MS",
    "I_UNDERSTAND_NO_CONFIRM",
    "AUDIT_LOG",
    "FILE_DIRS",
    "OUTPUT_DIR",
    "KEEP_DELETED_DIR",
    "LANGUAGE",
    "BASE_URL",
    "RATE_LIMIT",
    "TIMEOUT_MS",
    "REMOTE_URL",
    "REMOTE_SECRET",
    "REMOTE_SECRET_FILE",
    "REMOTE_ACCOUNTS",
    "REMOTE_STATE_DIR",
    "REMOTE_KEY_FILE",
];

/// In the extension these come from the panel alone.
const PANEL_DECIDES: [&str; 6] = ["ALLOW", "CONFIRM", "I_UNDERSTAND_NO_CONFIRM", "TOOLSETS", "FILE_DIRS", "OUTPUT_DIR"];

/// Practice never sees a token or the real address.
const REAL_BOOKS_ONLY: [&str; 5] =
    ["API_TOKEN", "API_TOKEN_FILE", "API_TOKEN_KEYCHAIN", "COMMIT_TOKEN_KEYCHAIN", "BASE_URL"];

pub(super) struct Variables {
    pub values: BTreeMap<&'static str, String>,
    pub problems: Vec<String>,
}

pub(super) fn read(all: BTreeMap<String, String>, in_extension: bool, practice: bool, over_http: bool) -> Settings {
    let mut variables = Variables::collect(all);
    variables.values.retain(|name, _| {
        !(in_extension && PANEL_DECIDES.contains(name) || practice && REAL_BOOKS_ONLY.contains(name))
    });

    let allow = variables.tiers();
    let mut settings = Settings {
        in_extension,
        practice,
        token: variables.token(in_extension),
        commit_token_label: variables.parsed("COMMIT_TOKEN_KEYCHAIN", check_label),
        confirm: variables.confirm(allow.is_some()),
        allow,
        read_only: variables.flag("READ_ONLY").unwrap_or(false),
        dry_run: variables.flag("DRY_RUN").unwrap_or(false),
        toolsets: variables.toolsets(),
        confirm_writes: variables.flag("CONFIRM_WRITES").unwrap_or(false),
        open_browser: variables.flag("CONFIRM_OPEN").unwrap_or(true),
        approval_life: Duration::from_millis(
            variables.number("CONFIRM_TIMEOUT_MS", 1..=LONGEST_APPROVAL_MS).unwrap_or(LONGEST_APPROVAL_MS),
        ),
        audit_log: variables.parsed("AUDIT_LOG", log_path).flatten(),
        file_dirs: variables.parsed("FILE_DIRS", folders).unwrap_or_default(),
        output_dir: variables.parsed("OUTPUT_DIR", folder),
        keep_deleted_dir: variables.parsed("KEEP_DELETED_DIR", path),
        restriction_files: Vec::new(),
        language: variables
            .choice("LANGUAGE", &[("de", Some(Language::German)), ("en", Some(Language::English)), ("auto", None)])
            .flatten()
            .unwrap_or_else(Language::of_system),
        connection: Connection {
            base_url: variables
                .parsed("BASE_URL", base_url)
                .unwrap_or_else(|| Url::parse(SEVDESK).expect("a valid URL")),
            requests_per_second: variables.number("RATE_LIMIT", 1..=1000).unwrap_or(if practice { 1000 } else { 8 })
                as usize,
            timeout: Duration::from_millis(variables.number("TIMEOUT_MS", 1..=600_000).unwrap_or(30_000)),
            proxy: None,
        },
        data_dir: super::data_dir(),
        remote: None,
        grant: None,
        support: None,
        problems: Vec::new(),
        notices: Vec::new(),
    };
    if over_http {
        super::remote::apply(&mut variables, &mut settings);
    }
    Settings { problems: variables.problems, ..settings }
}

impl Variables {
    fn collect(all: BTreeMap<String, String>) -> Self {
        let mut variables = Self { values: BTreeMap::new(), problems: Vec::new() };
        for (name, value) in all.into_iter().filter(|(_, value)| !is_unset(value)) {
            if let Some(known) = NAMES.iter().find(|known| name.strip_prefix(PREFIX) == Some(known)) {
                variables.values.insert(known, value.trim().to_owned());
            } else if let Some(meant) = near_miss(&name) {
                variables.problems.push(format!("{name} is not a setting. Did you mean {PREFIX}{meant}?"));
            }
        }
        variables
    }

    pub fn parsed<T>(&mut self, name: &str, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        parse(self.values.get(name)?).map_err(|cause| self.problems.push(format!("{PREFIX}{name}: {cause}."))).ok()
    }

    fn choice<T: Clone>(&mut self, name: &str, options: &[(&str, T)]) -> Option<T> {
        self.parsed(name, |value| choose(value, options))
    }

    fn flag(&mut self, name: &str) -> Option<bool> {
        self.choice(name, &FLAG_WORDS)
    }

    fn number(&mut self, name: &str, range: RangeInclusive<u64>) -> Option<u64> {
        self.parsed(name, |value| {
            let number = value.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| {
                format!("{} is not a whole number from {} to {}", shown(value), range.start(), range.end())
            })
        })
    }

    fn set<T: Clone + Ord>(&mut self, name: &str, options: &[(&str, Vec<T>)]) -> Option<BTreeSet<T>> {
        let list = self.values.get(name)?;
        let mut chosen = BTreeSet::new();
        for word in list.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            match choose(word, options) {
                Ok(members) => chosen.extend(members),
                Err(cause) => self.problems.push(format!("{PREFIX}{name}: {cause}.")),
            }
        }
        Some(chosen)
    }

    fn tiers(&mut self) -> Option<BTreeSet<Tier>> {
        let mut options: Vec<_> = Tier::ALL.iter().map(|tier| (tier.name(), vec![*tier])).collect();
        options.push(("all", Tier::ALL.to_vec()));
        self.set("ALLOW", &options)
    }

    fn toolsets(&mut self) -> BTreeSet<Toolset> {
        let mut options: Vec<_> = Toolset::ALL.iter().map(|toolset| (toolset.name(), vec![*toolset])).collect();
        options.extend([("default", Toolset::defaults().collect()), ("all", Toolset::ALL.to_vec())]);
        let mut toolsets = self.set("TOOLSETS", &options).unwrap_or_else(|| Toolset::defaults().collect());
        toolsets.insert(Toolset::Meta);
        toolsets
    }

    fn confirm(&mut self, tiers_typed: bool) -> Confirm {
        let options = [
            ("elicit", Confirm::Elicit),
            ("browser", Confirm::Browser),
            ("auto", Confirm::Auto),
            ("off", Confirm::Off),
        ];
        let confirm = self.choice("CONFIRM", &options).unwrap_or(Confirm::Elicit);
        let understood = self.flag("I_UNDERSTAND_NO_CONFIRM").unwrap_or(false);
        if confirm != Confirm::Off || (understood && tiers_typed) {
            return confirm;
        }
        if !understood {
            self.problems.push(
                "SEVDESK_CONFIRM=off is accepted only together with SEVDESK_I_UNDERSTAND_NO_CONFIRM=1.".to_owned(),
            );
        }
        if !tiers_typed {
            self.problems.push("SEVDESK_CONFIRM=off is accepted only when SEVDESK_ALLOW names the tiers.".to_owned());
        }
        Confirm::Elicit
    }

    fn token(&mut self, in_extension: bool) -> TokenSource {
        let given: Vec<String> = NAMES[..3]
            .iter()
            .filter(|name| self.values.contains_key(*name))
            .map(|name| format!("{PREFIX}{name}"))
            .collect();
        if given.len() > 1 {
            self.problems
                .push(format!("Only one source of the token may be set, but there are {}.", given.join(" and ")));
        }
        let pasted = match (self.values.get("API_TOKEN").map(|value| Token::parse(value)), panel::field("api_token")) {
            // The other tools stay listed, so that each of them can explain this.
            (Some(Err(cause)), Some(field)) if in_extension => Some(TokenSource::Unusable(format!(
                "The value of \"{}\" in the extension's settings {cause}, so it was not used. The user must empty that field. Then sevdesk_connect stores a token in the keychain.",
                field.label()
            ))),
            _ => self
                .parsed("API_TOKEN", |value| Token::parse(value).map_err(|cause| format!("the token {cause}")))
                .map(TokenSource::Given),
        };
        let file = self.parsed("API_TOKEN_FILE", path).map(TokenSource::File);
        let label = self.parsed("API_TOKEN_KEYCHAIN", check_label);
        pasted.or(file).unwrap_or_else(|| TokenSource::Keychain(label.unwrap_or_else(|| DEFAULT_LABEL.to_owned())))
    }
}

const FLAG_WORDS: [(&str, bool); 8] = [
    ("1", true),
    ("true", true),
    ("yes", true),
    ("on", true),
    ("0", false),
    ("false", false),
    ("no", false),
    ("off", false),
];

fn choose<T: Clone>(value: &str, options: &[(&str, T)]) -> Result<T, String> {
    let word = value.to_lowercase().replace('_', "-");
    options.iter().find(|(name, _)| *name == word).map(|(_, option)| option.clone()).ok_or_else(|| {
        let names: Vec<&str> = options.iter().map(|(name, _)| *name).collect();
        format!("{} is not one of {}", shown(value), names.join(", "))
    })
}

/// Other programs use the prefix too, so only names close to ours are taken for mistakes.
fn near_miss(name: &str) -> Option<&'static str> {
    let squeezed = |name: &str| name.to_uppercase().replace(['_', '-'], "");
    let typed = squeezed(name);
    let typed = typed.strip_prefix("SEVDESK").filter(|rest| rest.len() > 3)?;
    if matches!(typed, "TOKEN" | "APIKEY") {
        return Some(NAMES[0]);
    }
    let distance = |known: &&str| strsim::damerau_levenshtein(typed, &squeezed(known));
    NAMES
        .into_iter()
        .min_by_key(distance)
        .filter(|known| distance(known) <= 2)
        .or_else(|| NAMES.into_iter().find(|known| squeezed(known).starts_with(typed)))
}

fn looks_like_token(value: &str) -> bool {
    value.split(|c: char| !c.is_ascii_hexdigit()).any(|run| run.len() >= 32)
}

/// A token pasted into the wrong setting must not end up in a message.
fn shown(value: &str) -> String {
    if looks_like_token(value) {
        "the value, which looks like a token,".to_owned()
    } else {
        format!("\"{}\"", text::one_line(value, 200))
    }
}

pub fn check_label(label: &str) -> Result<String, String> {
    let plain =
        !label.is_empty() && label.len() <= 64 && label.chars().all(|c| c.is_alphanumeric() || " -_.@".contains(c));
    if plain && !looks_like_token(label) {
        Ok(label.to_owned())
    } else {
        Err(format!("{} is not a keychain label; a label is a short name such as \"{DEFAULT_LABEL}\"", shown(label)))
    }
}

pub(super) fn path(value: &str) -> Result<PathBuf, String> {
    if value.len() == 32 && looks_like_token(value) {
        return Err(format!("{} is not a path", shown(value)));
    }
    std::path::absolute(expand_home(value)).map_err(|error| format!("{} is not a path: {error}", shown(value)))
}

/// `off` turns the log off and does not name a file.
fn log_path(value: &str) -> Result<Option<PathBuf>, String> {
    match choose(value, &FLAG_WORDS) {
        Ok(true) => Err(format!("{} is not a path; name the file to write", shown(value))),
        Ok(false) => Ok(None),
        Err(_) => path(value).map(Some),
    }
}

fn folder(value: &str) -> Result<PathBuf, String> {
    let folder = path(value)?;
    if folder.is_dir() { Ok(folder) } else { Err(format!("{} is not an existing folder", shown(value))) }
}

fn folders(list: &str) -> Result<Vec<PathBuf>, String> {
    let entries = std::env::split_paths(list).map(|entry| entry.to_string_lossy().trim().to_owned());
    entries.filter(|entry| !entry.is_empty()).map(|entry| folder(&entry)).collect()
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
