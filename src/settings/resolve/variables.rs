//! Finds our variables in the environment, parses them, and collects what is wrong with them.

use std::collections::{BTreeMap, BTreeSet};

use crate::settings::definitions::{ALL, API_TOKEN};
use crate::settings::parse;
use crate::settings::resolved::SwitchStates;
use crate::settings::setting::{Setting, Switch, ValueSetting, Variable};

/// How the program was started, which decides what variables it reads.
#[derive(Clone, Copy)]
pub(super) struct StartMode {
    pub in_extension: bool,
    pub practice: bool,
    pub over_http: bool,
}

impl StartMode {
    fn reads(self, variable: Variable) -> bool {
        match variable {
            Variable::Always(_) => true,
            Variable::ExceptInExtension(_) => !self.in_extension,
            Variable::ExceptInPractice(_) => !self.practice,
            Variable::OnlyOverHttp(_) => self.over_http,
            Variable::ReplacedBy(_) | Variable::None => false,
        }
    }
}

pub(super) struct Variables {
    /// The text of each variable that is set and that applies in this mode, by its name.
    texts: BTreeMap<String, String>,
    /// The switches that have been read so far.
    pub switches: SwitchStates,
    pub problems: Vec<String>,
}

impl Variables {
    pub fn collect(environment: BTreeMap<String, String>, mode: StartMode) -> Self {
        let (mut texts, mut problems) = (BTreeMap::new(), Vec::new());
        for (name, text) in environment {
            if parse::is_unset(&text) {
                continue;
            }
            if let Some(setting) = ALL.iter().find(|setting| setting.variable().own_name() == Some(&name)) {
                if mode.reads(setting.variable()) {
                    texts.insert(name, text.trim().to_owned());
                }
            } else if let Some(intended) = intended_name(&name) {
                problems.push(format!("{name} is not a setting. Did you mean {intended}?"));
            }
        }
        Self { texts, switches: SwitchStates::default(), problems }
    }

    pub fn text(&self, setting: &dyn Setting) -> Option<&str> {
        self.texts.get(setting.variable().own_name()?).map(String::as_str)
    }

    pub fn is_set(&self, setting: &dyn Setting) -> bool {
        self.text(setting).is_some()
    }

    /// Returns `None` if the variable is unset or has a problem.
    pub fn read<T>(&mut self, setting: &ValueSetting<T>) -> Option<T> {
        let parsed = (setting.parse)(self.text(setting)?);
        self.note_problem(setting, parsed)
    }

    pub fn read_or_default<T>(&mut self, setting: &ValueSetting<T>) -> T {
        self.read(setting).unwrap_or_else(|| setting.default_value())
    }

    /// Parses each word of a comma-separated list on its own, so that every bad word is named.
    pub fn read_list<T: Ord>(&mut self, setting: &ValueSetting<Vec<T>>) -> Option<BTreeSet<T>> {
        let words: Vec<_> = parse::list_entries(self.text(setting)?).map(setting.parse).collect();
        let mut members = BTreeSet::new();
        for parsed in words {
            members.extend(self.note_problem(setting, parsed).unwrap_or_default());
        }
        Some(members)
    }

    /// Adds the switch to `self.switches`. Its text is removed, so a second reading does not repeat a problem.
    pub fn read_switch(&mut self, switch: &Switch) {
        if let Some(name) = switch.variable.own_name()
            && let Some(text) = self.texts.remove(name)
            && let Some(is_on) = self.note_problem(switch, parse::on_or_off(&text))
        {
            self.switches.merge(switch, is_on);
        }
    }

    fn note_problem<T>(&mut self, setting: &dyn Setting, parsed: Result<T, String>) -> Option<T> {
        match parsed {
            Ok(value) => Some(value),
            Err(cause) => {
                self.problems.push(format!("{setting}: {cause}."));
                None
            }
        }
    }
}

/// The variable that an unknown name was probably meant to be. Other programs use our prefix too, so only a name that
/// is close to one of ours counts as a mistake.
fn intended_name(unknown: &str) -> Option<&'static str> {
    let typed = letters_after_prefix(unknown)?;
    if typed.len() <= 3 {
        return None;
    }
    if matches!(typed.as_str(), "TOKEN" | "APIKEY") {
        return API_TOKEN.variable.own_name();
    }
    let names = ALL.iter().filter_map(|setting| setting.variable().own_name());
    let known: Vec<_> = names.filter_map(|name| Some((name, letters_after_prefix(name)?))).collect();
    let distance = |letters: &str| strsim::damerau_levenshtein(&typed, letters);
    let (closest, letters) = known.iter().min_by_key(|(_, letters)| distance(letters))?;
    if distance(letters) <= 2 {
        return Some(closest);
    }
    known.iter().find(|(_, letters)| letters.starts_with(&typed)).map(|(name, _)| *name)
}

/// The name in capitals, without its separators and our prefix.
fn letters_after_prefix(name: &str) -> Option<String> {
    name.to_uppercase().replace(['_', '-'], "").strip_prefix("SEVDESK").map(str::to_owned)
}
