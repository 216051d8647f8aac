//! What every page needs to know about the server that shows it.

use crate::language::Language;
use crate::settings::Settings;

#[derive(Clone, Copy)]
pub struct PageContext {
    pub language: Language,
    pub practice: bool,
    pub hosted: bool,
    pub in_extension: bool,
}

impl PageContext {
    pub fn of(settings: &Settings) -> Self {
        let Settings { language, practice, in_extension, .. } = *settings;
        Self { language, practice, hosted: settings.remote.is_some(), in_extension }
    }

    pub fn pick<'a>(&self, english: &'a str, german: &'a str) -> &'a str {
        self.language.pick(english, german)
    }
}
