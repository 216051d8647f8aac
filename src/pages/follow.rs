//! Keeps an open page current: by our one script where scripts run, and by reloading where they do not.

use std::collections::BTreeMap;

use askama::Template;
use serde::Serialize;

use super::context::PageContext;

pub(super) const SCRIPT: &str = include_str!("templates/follow.js");

/// What the script fetches. It loads the page anew when `version` changes, and otherwise sets these texts.
#[derive(Serialize)]
pub struct PageState {
    pub version: String,
    /// The text of each element, by its id.
    pub texts: BTreeMap<String, String>,
}

#[derive(Template)]
#[template(path = "follow.html", config = "src/pages/askama.toml")]
pub struct Follow {
    page_context: PageContext,
    /// The page to load. It has no anchor, because a browser would only scroll to that.
    link: String,
    /// The version that the page shows. Without one, the link is loaded after `seconds` in any case.
    version: String,
    seconds: u64,
    seconds_without_script: u64,
}

impl Follow {
    /// Asks for the page's state, which lies at its path plus `/state`, every so many seconds.
    pub fn watch(page_context: PageContext, own_link: &str, version: &str, seconds: u64) -> Self {
        Self { version: version.to_owned(), ..Self::move_on(page_context, own_link, seconds) }
    }

    pub fn move_on(page_context: PageContext, link: &str, seconds: u64) -> Self {
        Self { page_context, link: link.to_owned(), version: String::new(), seconds, seconds_without_script: seconds }
    }

    pub fn without_script_after(self, seconds: u64) -> Self {
        Self { seconds_without_script: seconds, ..self }
    }

    /// This belongs in the page's head.
    pub fn refresh(&self) -> String {
        format!("{};url={}", self.seconds_without_script, self.link)
    }
}
