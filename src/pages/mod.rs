//! The pages that we serve on this computer and open in its browser.

mod approval;
mod approval_view;
mod browser;
mod connect;
mod loopback;
pub mod respond;
pub mod ticket;

pub use approval::ApprovalPages;
pub use browser::launcher;
pub use connect::{ConnectPage, not_a_token, not_accepted};
pub use loopback::listen;

use crate::language::Language;
use crate::settings::Settings;

/// What every page needs to know.
#[derive(Clone, Copy)]
pub struct PageContext {
    pub language: Language,
    pub practice: bool,
    pub hosted: bool,
}

impl PageContext {
    pub fn of(settings: &Settings) -> Self {
        Self { language: settings.language, practice: settings.practice, hosted: settings.remote.is_some() }
    }

    pub fn pick<'a>(&self, english: &'a str, german: &'a str) -> &'a str {
        self.language.pick(english, german)
    }
}
