//! Puts the style sheet, the script and a view's setup together into one HTML page.

use std::sync::LazyLock;

use serde::Serialize;

use super::script::SCRIPT;
use crate::digest::sha256_hex;
use crate::language::Language;

const STYLE: &str = include_str!("style.css");

/// The view of one tool, for one user.
#[derive(Clone, Copy)]
pub struct View {
    pub tool: &'static str,
    pub language: Language,
    /// Whether the user has chosen no language, so that the host's may take its place.
    pub follows_host_language: bool,
}

/// What the script is told.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Setup {
    tool: &'static str,
    language: &'static str,
    follows_host_language: bool,
}

impl View {
    /// The page for the chat. It holds no figures, since the host hands it the tool's result.
    pub fn for_chat(self) -> String {
        self.page(STYLE, SCRIPT)
    }

    /// It changes whenever the page for the chat does.
    pub fn version(self) -> String {
        // Every list of tools asks for the version of each view, so the large parts are hashed only once.
        static ASSETS: LazyLock<String> = LazyLock::new(|| sha256_hex([STYLE, SCRIPT].concat()));
        sha256_hex(self.page("", &ASSETS))[..8].to_owned()
    }

    fn page(self, style: &str, script: &str) -> String {
        let Self { tool, language, follows_host_language } = self;
        let language = language.code();
        let setup = script_data(&Setup { tool, language, follows_host_language });
        format!(
            "<!doctype html><html lang=\"{language}\"><head><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
             <meta name=\"color-scheme\" content=\"light dark\"><title>sevDesk</title><style>{style}</style></head>\
             <body><main id=\"view\"></main><script type=\"application/json\" id=\"setup\">{setup}</script>\
             <script>{script}</script></body></html>"
        )
    }
}

/// Without a `<`, no text in the data can end its element or start a comment.
fn script_data(setup: &Setup) -> String {
    serde_json::json!(setup).to_string().replace('<', "\\u003c")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_the_script_nor_the_style_ends_its_element_early() {
        let (script, style) = (SCRIPT.to_lowercase(), STYLE.to_lowercase());
        assert!(!script.contains("</script") && !script.contains("<!--") && !style.contains("</style"));
    }
}
