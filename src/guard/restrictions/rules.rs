//! The rules of one restrictions file, and what each of them forbids.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::json;

use super::mistakes;
use crate::books::{Day, Money, ReferenceId, number, text};
use crate::guard::change::Footprint;
use crate::personal::PersonalKinds;
use crate::tier::Tier;

/// The key of the rule that forbids a write, and the reason as the start of a sentence.
pub(super) type Violation = (&'static str, String);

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
    #[serde(skip_serializing_if = "PersonalKinds::is_empty")]
    pub(super) withhold: PersonalKinds,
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

    /// Returns each account's section with the account's id.
    pub(super) fn sections(&self) -> impl Iterator<Item = (ReferenceId, &Self)> {
        self.accounts.iter().filter_map(|(id, section)| Some((ReferenceId(id.parse().ok()?), section)))
    }

    /// The keys that the file sets, without their values, which may name the company.
    pub fn keys(&self) -> Vec<String> {
        let fields = json!(self);
        let set = fields.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        set.map(|(key, _)| key.clone()).collect()
    }

    /// Parses a file. A misspelled tool name would forbid nothing, so it is an error, as a misspelled key is.
    pub fn parse(content: &str, write_tools: &[&str]) -> Result<Self, String> {
        let rules: Self = toml::from_str(content).map_err(|error| mistakes::describe(content, &error))?;
        for (account, section) in &rules.accounts {
            if account.parse::<u64>().is_err() || !section.accounts.is_empty() {
                return Err(format!(
                    "[accounts.{account:?}] must name one account by its id, which sevdesk_account_info shows"
                ));
            }
        }
        for section in rules.accounts.values().chain([&rules]) {
            if section.deny_tiers.contains(&Tier::Read) {
                return Err("deny_tiers cannot hold \"read\": only `withhold` restricts reading".to_owned());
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
                return Err(format!("{:?} is not a write tool; the closest is {closest:?}", text::truncate(name, 80)));
            }
        }
        Ok(rules)
    }

    pub(super) fn forbids_tier(&self, tier: Tier) -> Option<Violation> {
        if self.read_only {
            return Some(("read_only", "No change at all is allowed".to_owned()));
        }
        self.deny_tiers
            .contains(&tier)
            .then(|| ("deny_tiers", format!("This needs the tier `{tier}`, which is forbidden")))
    }

    pub(super) fn forbids_by_name(&self, tool: &str) -> Option<Violation> {
        self.deny_tools.iter().any(|name| name == tool).then(|| ("deny_tools", format!("{tool} is forbidden")))
    }

    pub(super) fn forbids_by_omission(&self, tool: &str) -> Option<Violation> {
        let allowed = self.only_tools.as_ref()?;
        (!allowed.iter().any(|name| name == tool))
            .then(|| ("only_tools", format!("{tool} is not among the allowed write tools")))
    }

    pub(super) fn forbids_amount(&self, footprint: &Footprint) -> Option<Violation> {
        let (amount, max_amount) = (footprint.amount?.abs(), self.max_amount?);
        let verb = if amount.currency().is_foreign() { "is not converted yet, and may be" } else { "is" };
        (amount.at_most_in_euros() > max_amount)
            .then(|| ("max_amount", format!("{} {verb} above the limit of {max_amount} EUR", amount.with_code())))
    }

    pub(super) fn forbids_day(&self, footprint: &Footprint) -> Option<Violation> {
        let (day, first_open) = (*footprint.days.iter().min()?, self.closed_before?);
        (day < first_open)
            .then(|| ("closed_before", format!("This concerns {day}, and the books are closed before {first_open}")))
    }

    pub(super) fn forbids_recipient(&self, footprint: &Footprint) -> Option<Violation> {
        let domains = self.email_domains.as_ref()?;
        let is_allowed = |address: &&String| {
            let domain = address.rsplit('@').next().unwrap_or_default().to_lowercase();
            domains.iter().any(|allowed| allowed.trim().trim_start_matches('@').to_lowercase() == domain)
        };
        let recipient = footprint.recipients.iter().find(|address| !is_allowed(address))?;
        Some(("email_domains", format!("{recipient} is not in an allowed e-mail domain")))
    }
}
