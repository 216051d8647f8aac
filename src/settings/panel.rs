//! The types that describe a field in the settings panel of the Claude Desktop extension.
//!
//! "The host" is the program that shows the panel and starts this server, which is Claude Desktop.

/// One text in German and English.
#[derive(Debug, Clone, Copy)]
pub struct Bilingual {
    pub de: &'static str,
    pub en: &'static str,
}

impl Bilingual {
    /// The host cannot translate a panel, so the panel shows both languages together.
    pub fn joined(self) -> String {
        format!("{} / {}", self.de, self.en)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Field {
    /// The host saves the user's choice under this key, so it must never change.
    pub key: &'static str,
    pub kind: FieldKind,
    pub title: Bilingual,
    pub description: Bilingual,
}

impl Field {
    /// The flag of the `extension` command that carries this field, without its leading dashes.
    pub fn flag(&self) -> String {
        self.key.replace('_', "-")
    }
}

/// The field of a `Switch`, which becomes a [`Field`] together with the switch's default.
#[derive(Debug, Clone, Copy)]
pub struct SwitchField {
    /// The host saves the user's choice under this key, so it must never change.
    pub key: &'static str,
    pub title: Bilingual,
    pub description: Bilingual,
    pub if_unreadable: IfUnreadable,
}

#[derive(Debug, Clone, Copy)]
pub enum FieldKind {
    /// The host passes it in the setting's variable, because other users of the computer can read a process's flags.
    Token,
    Switch {
        default: bool,
        if_unreadable: IfUnreadable,
    },
    Text {
        /// Checks a default that `bundle customize --set` is given. The error continues "the value of KEY".
        check_default: fn(&str) -> Result<(), &'static str>,
    },
    Folder,
    Folders,
}

/// What happens when the host sends something other than `true` or `false` for a switch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IfUnreadable {
    /// The default applies, and the user gets a notice.
    UseDefault,
    /// For a switch whose default is the riskier choice: an unreadable "practice" must never reach the real account.
    StopAllTools,
}
