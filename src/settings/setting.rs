//! The two types with which a setting is defined: a [`Switch`] is on or off, and a [`ValueSetting`] is anything else.

use std::fmt;

use super::panel::{Field, FieldKind, SwitchField};

/// A setting that is on or off, which code reads with `Settings::is_on`.
///
/// If it has both a variable and a panel field, either of them can change it from its default.
pub struct Switch {
    pub(super) variable: Variable,
    pub(super) default: bool,
    pub(super) field: Option<SwitchField>,
    /// Its description in `docs/settings.md`.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test writes the documentation"))]
    pub(super) meaning: &'static str,
}

/// A setting whose text is parsed into a `T`, which code reads from a field of `Settings`.
pub struct ValueSetting<T> {
    pub(super) variable: Variable,
    pub(super) parse: fn(&str) -> Result<T, String>,
    /// The default, written as a user would write it in the variable.
    pub(super) default: Option<&'static str>,
    pub(super) field: Option<Field>,
    /// Its description in `docs/settings.md`.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test writes the documentation"))]
    pub(super) meaning: &'static str,
}

/// A setting's environment variable, and when it is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variable {
    Always(&'static str),
    /// In the extension the panel alone decides.
    ExceptInExtension(&'static str),
    /// The practice company must never get a real token, or be mistaken for the real sevDesk.
    ExceptInPractice(&'static str),
    OnlyOverHttp(&'static str),
    /// The setting is only in the panel. Outside the extension, messages name this other variable in its place.
    ReplacedBy(&'static str),
    /// The setting is only in the panel. Outside the extension, messages name its flag.
    None,
}

impl Variable {
    /// The name, if the variable is this setting's own.
    pub(super) const fn own_name(self) -> Option<&'static str> {
        match self {
            Self::Always(name)
            | Self::ExceptInExtension(name)
            | Self::ExceptInPractice(name)
            | Self::OnlyOverHttp(name) => Some(name),
            Self::ReplacedBy(_) | Self::None => None,
        }
    }

    /// For use in constants, where a variable without a name fails the build.
    pub(super) const fn name(self) -> &'static str {
        self.own_name().expect("the setting has a variable of its own")
    }
}

/// What a [`Switch`] and a [`ValueSetting`] have in common. A setting is displayed as its name outside the extension.
pub trait Setting: fmt::Display + Sync {
    fn variable(&self) -> Variable;

    fn field(&self) -> Option<Field>;

    fn as_switch(&self) -> Option<&Switch>;

    #[cfg(test)]
    fn meaning(&self) -> &'static str;

    #[cfg(test)]
    fn default_text(&self) -> Option<&'static str>;

    /// Its title in the panel if the user has a panel that shows it, and otherwise its variable.
    fn label(&self, in_extension: bool) -> String {
        match self.field() {
            Some(field) if in_extension => field.title.joined(),
            _ => self.to_string(),
        }
    }
}

impl Switch {
    /// Tells this switch from all others. Its displayed name does not, since several share a replacement.
    pub(super) fn id(&self) -> (Option<&'static str>, Option<&'static str>) {
        (self.variable.own_name(), self.field.map(|field| field.key))
    }
}

impl<T> ValueSetting<T> {
    /// Panics if the definition has no valid default, which any test that resolves the settings would show.
    pub(super) fn default_value(&self) -> T {
        let text = self.default.expect("the definition has a default");
        (self.parse)(text).expect("the definition's default is valid")
    }
}

impl Setting for Switch {
    fn variable(&self) -> Variable {
        self.variable
    }

    fn field(&self) -> Option<Field> {
        let SwitchField { key, title, description, if_unreadable } = self.field?;
        Some(Field { key, kind: FieldKind::Switch { default: self.default, if_unreadable }, title, description })
    }

    fn as_switch(&self) -> Option<&Switch> {
        Some(self)
    }

    #[cfg(test)]
    fn meaning(&self) -> &'static str {
        self.meaning
    }

    #[cfg(test)]
    fn default_text(&self) -> Option<&'static str> {
        Some(if self.default { "on" } else { "off" })
    }
}

impl<T> Setting for ValueSetting<T> {
    fn variable(&self) -> Variable {
        self.variable
    }

    fn field(&self) -> Option<Field> {
        self.field
    }

    fn as_switch(&self) -> Option<&Switch> {
        None
    }

    #[cfg(test)]
    fn meaning(&self) -> &'static str {
        self.meaning
    }

    #[cfg(test)]
    fn default_text(&self) -> Option<&'static str> {
        self.default
    }
}

impl fmt::Display for Switch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_name(self, out)
    }
}

impl<T> fmt::Display for ValueSetting<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_name(self, out)
    }
}

fn write_name(setting: &dyn Setting, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    match (setting.variable(), setting.field()) {
        (Variable::ReplacedBy(other), _) => out.write_str(other),
        (Variable::None, Some(field)) => write!(out, "--{}", field.flag()),
        (own, _) => out.write_str(own.own_name().unwrap_or_default()),
    }
}
