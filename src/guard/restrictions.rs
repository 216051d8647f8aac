//! Reads and applies the restrictions files, which can only forbid. Each is checked on its own, so the strictest wins.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, de};

use super::change::Footprint;
use super::objection::Objection;
use crate::books::{Day, Money, ReferenceId, number, text};
use crate::error::Error;
use crate::tier::Tier;

const MAX_FILE_BYTES: u64 = 256 * 1024;

/// The key of the rule that forbids a write, and the reason as the start of a sentence.
type Violation = (&'static str, String);

/// The content of a restrictions file, or of its section for one account.
#[derive(Debug, Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    read_only: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    deny_tiers: Vec<Tier>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    deny_tools: Vec<String>,
    only_tools: Option<Vec<String>>,
    #[serde(deserialize_with = "amount")]
    max_amount: Option<Money>,
    email_domains: Option<Vec<String>>,
    #[serde(deserialize_with = "day")]
    closed_before: Option<Day>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    accounts: BTreeMap<String, Rules>,
}

/// Reads a value as text, whether or not it was written in quotes.
fn as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => Ok(text),
        toml::Value::Integer(number) => Ok(number.to_string()),
        toml::Value::Float(number) => Ok(number.to_string()),
        toml::Value::Datetime(day) => Ok(day.to_string()),
        other => Err(de::Error::custom(format!("a {} does not fit here", other.type_str()))),
    }
}

fn amount<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Money>, D::Error> {
    number::parse(&as_text(deserializer)?).map(|amount| Some(Money::round(amount))).map_err(de::Error::custom)
}

fn day<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Day>, D::Error> {
    as_text(deserializer)?.parse().map(Some).map_err(de::Error::custom)
}

impl Rules {
    /// Returns the rules without the sections of other accounts.
    pub fn for_account(mut self, account: Option<ReferenceId>) -> Self {
        self.accounts.retain(|id, _| id.parse().ok().map(ReferenceId) == account);
        self
    }

    /// Parses a file. A misspelled tool name would forbid nothing, so it is an error, as a misspelled key is.
    pub fn parse(content: &str, write_tools: &[&str]) -> Result<Self, String> {
        let rules: Self = toml::from_str(content).map_err(|error| {
            let line = error
                .span()
                .and_then(|span| content.get(..span.start))
                .map_or(1, |before| before.matches('\n').count() + 1);
            format!("line {line}: {}", text::one_line(error.message(), 300))
        })?;
        for (account, section) in &rules.accounts {
            if account.parse::<u64>().is_err() || !section.accounts.is_empty() {
                return Err(format!(
                    "[accounts.{account:?}] must name one account by its id, which sevdesk_account_info shows"
                ));
            }
        }
        for section in rules.accounts.values().chain([&rules]) {
            if section.deny_tiers.contains(&Tier::Read) {
                return Err("deny_tiers cannot hold \"read\": restrictions apply to writes".to_owned());
            }
            if let Some(name) = section
                .deny_tools
                .iter()
                .chain(section.only_tools.iter().flatten())
                .find(|name| !write_tools.contains(&name.as_str()))
            {
                let closest = write_tools
                    .iter()
                    .min_by_key(|known| {
                        strsim::levenshtein(known.trim_start_matches("sevdesk_"), name.trim_start_matches("sevdesk_"))
                    })
                    .unwrap_or(&"");
                return Err(format!("{:?} is not a write tool; the closest is {closest:?}", text::one_line(name, 80)));
            }
        }
        Ok(rules)
    }

    fn forbids_tier(&self, tier: Tier) -> Option<Violation> {
        if self.read_only {
            return Some(("read_only", "No change at all is allowed".to_owned()));
        }
        self.deny_tiers
            .contains(&tier)
            .then(|| ("deny_tiers", format!("This needs the tier `{tier}`, which is forbidden")))
    }

    fn forbids_by_name(&self, tool: &str) -> Option<Violation> {
        self.deny_tools.iter().any(|name| name == tool).then(|| ("deny_tools", format!("{tool} is forbidden")))
    }

    fn forbids_by_omission(&self, tool: &str) -> Option<Violation> {
        let allowed = self.only_tools.as_ref()?;
        (!allowed.iter().any(|name| name == tool))
            .then(|| ("only_tools", format!("{tool} is not among the allowed write tools")))
    }

    fn forbids_amount(&self, footprint: &Footprint) -> Option<Violation> {
        let (amount, max_amount) = (footprint.amount?.abs(), self.max_amount?);
        (amount > max_amount).then(|| ("max_amount", format!("{amount} EUR is above the limit of {max_amount} EUR")))
    }

    fn forbids_day(&self, footprint: &Footprint) -> Option<Violation> {
        let (day, first_open) = (*footprint.days.iter().min()?, self.closed_before?);
        (day < first_open)
            .then(|| ("closed_before", format!("This concerns {day}, and the books are closed before {first_open}")))
    }

    fn forbids_recipient(&self, footprint: &Footprint) -> Option<Violation> {
        let domains = self.email_domains.as_ref()?;
        let is_allowed = |address: &&String| {
            let domain = address.rsplit('@').next().unwrap_or_default().to_lowercase();
            domains.iter().any(|allowed| allowed.trim().trim_start_matches('@').to_lowercase() == domain)
        };
        let recipient = footprint.recipients.iter().find(|address| !is_allowed(address))?;
        Some(("email_domains", format!("{recipient} is not in an allowed e-mail domain")))
    }
}

pub struct RestrictionFiles {
    /// The file at the default path. Unlike the named files, it may be missing.
    default_file: Option<PathBuf>,
    named: Vec<PathBuf>,
    write_tools: Vec<&'static str>,
}

impl RestrictionFiles {
    pub(super) fn new(default_file: Option<PathBuf>, named: Vec<PathBuf>, write_tools: Vec<&'static str>) -> Self {
        Self { default_file, named, write_tools }
    }

    /// Returns every file that applies, with its rules or with the reason why it blocks all writes.
    pub fn read(&self) -> Vec<(PathBuf, Result<Rules, String>)> {
        let exists = |path: &PathBuf| match path.symlink_metadata() {
            Ok(_) => true,
            Err(error) => !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory),
        };
        // Windows Notepad adds `.txt` to the name, and Explorer hides that ending.
        let default_file =
            self.default_file.iter().flat_map(|path| [path.clone(), path.with_extension("toml.txt")]).filter(exists);
        let with_rules = |path: PathBuf| {
            let rules = read_text(&path).and_then(|content| Rules::parse(&content, &self.write_tools));
            (path, rules)
        };
        default_file.chain(self.named.iter().cloned()).map(with_rules).collect()
    }

    /// Reads the files again for every write, so that a new restriction needs no restart.
    pub(super) fn load(&self, account: ReferenceId) -> Result<Restrictions, Objection> {
        let mut applying = Vec::new();
        for (path, rules) in self.read() {
            let mut rules = rules.map_err(|cause| Objection {
                rule: Some("restrictions_unreadable"),
                error: Error::forbidden(format!(
                    "All writes are blocked until the user repairs the restrictions file {}: {cause}.",
                    path.display()
                )),
            })?;
            for (id, account_rules) in std::mem::take(&mut rules.accounts) {
                if id.parse() == Ok(account.0) {
                    applying.push((path.clone(), account_rules));
                }
            }
            applying.push((path, rules));
        }
        Ok(Restrictions(applying))
    }
}

pub fn read_text(path: &Path) -> Result<String, String> {
    let describe = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => "it does not exist".to_owned(),
        io::ErrorKind::InvalidData => "it is not saved as UTF-8; save it again with that encoding".to_owned(),
        _ => format!("it cannot be read ({error})"),
    };
    let metadata = path.metadata().map_err(describe)?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(format!("it is not a text file of at most {} KiB", MAX_FILE_BYTES / 1024));
    }
    let mut content = String::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES).read_to_string(&mut content))
        .map_err(describe)?;
    Ok(content)
}

/// The rules that apply to one account.
pub(super) struct Restrictions(Vec<(PathBuf, Rules)>);

impl Restrictions {
    pub fn check_not_denied(&self, tool: &str) -> Result<(), Objection> {
        self.check(|rules| rules.forbids_by_name(tool))
    }

    pub fn check_tool(&self, tool: &str, tier: Tier) -> Result<(), Objection> {
        self.check(|rules| {
            rules.forbids_tier(tier).or_else(|| rules.forbids_by_name(tool)).or_else(|| rules.forbids_by_omission(tool))
        })
    }

    pub fn check_footprint(&self, footprint: &Footprint) -> Result<(), Objection> {
        self.check(|rules| {
            let finalizing = if footprint.finalizes { rules.forbids_tier(Tier::Commit) } else { None };
            finalizing
                .or_else(|| rules.forbids_amount(footprint))
                .or_else(|| rules.forbids_day(footprint))
                .or_else(|| rules.forbids_recipient(footprint))
        })
    }

    fn check(&self, forbids: impl Fn(&Rules) -> Option<Violation>) -> Result<(), Objection> {
        let Some((path, (rule, reason))) = self.0.iter().find_map(|(path, rules)| Some((path, forbids(rules)?))) else {
            return Ok(());
        };
        let message = format!(
            "{reason}, by the restriction `{rule}` in {}. No approval lifts this. Tell the user, and do not work \
             around it.",
            path.display()
        );
        Err(Objection { rule: Some(rule), error: Error::forbidden(message) })
    }
}
