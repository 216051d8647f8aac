//! The pages that we serve on this computer and open in its browser.

mod approval;
mod approval_view;
mod browser;
mod connect;
mod loopback;
mod receipt;

pub use approval::ApprovalPages;
pub use browser::launcher;
pub use connect::ConnectPage;
pub use loopback::listen;

use crate::language::Language;

/// What every page needs to know.
#[derive(Clone, Copy)]
pub struct Frame {
    pub language: Language,
    pub practice: bool,
}

impl Frame {
    fn pick<'a>(&self, english: &'a str, german: &'a str) -> &'a str {
        self.language.pick(english, german)
    }
}
