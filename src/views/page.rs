//! Puts the style sheet, the script and a view's setup together into one HTML page.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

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

/// A view with its report, for where no host hands that over.
#[derive(Serialize)]
pub struct FilledView {
    #[serde(skip)]
    pub view: View,
    /// An adviser gets such files from many clients.
    pub company: String,
    pub arguments: Map<String, Value>,
    /// The tool's result, and the further pages of its list.
    pub pages: Vec<Value>,
}

/// What the script is told.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Setup<'a> {
    tool: &'static str,
    language: &'static str,
    follows_host_language: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<&'a FilledView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    call_url: Option<&'a str>,
}

impl View {
    /// The page for the chat. It holds no figures, since the host hands it the tool's result.
    pub fn for_chat(self) -> String {
        self.setup().page("", STYLE, SCRIPT)
    }

    /// It changes whenever the page for the chat does.
    pub fn version(self) -> String {
        // Every list of tools asks for the version of each view, so the large parts are hashed only once.
        static ASSETS: LazyLock<String> = LazyLock::new(|| sha256_hex([STYLE, SCRIPT].concat()));
        sha256_hex(self.setup().page("", "", &ASSETS))[..8].to_owned()
    }

    fn setup(self) -> Setup<'static> {
        let Self { tool, language, follows_host_language } = self;
        Setup { tool, language: language.code(), follows_host_language, report: None, call_url: None }
    }
}

impl FilledView {
    /// Whoever serves it sends the `content_policy` as a header. At `call_url` it fetches the records behind a figure.
    pub fn for_browser(&self, call_url: Option<&str>) -> String {
        Setup { report: Some(self), call_url, ..self.view.setup() }.page("", STYLE, SCRIPT)
    }

    pub fn as_file(&self) -> String {
        let policy = format!(r#"<meta http-equiv="Content-Security-Policy" content="{}">"#, content_policy());
        Setup { report: Some(self), ..self.view.setup() }.page(&policy, STYLE, SCRIPT)
    }
}

/// Lets the page use its own script and style, and nothing else.
pub fn content_policy() -> String {
    // A browser hashes a text after it has unified the line breaks, which a Windows checkout may have changed.
    let hash = |text: &str| BASE64_STANDARD.encode(Sha256::digest(text.replace("\r\n", "\n")));
    let (script, style) = (hash(SCRIPT), hash(STYLE));
    format!(
        "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; form-action 'none'; \
         base-uri 'none'"
    )
}

impl Setup<'_> {
    fn page(&self, policy: &str, style: &str, script: &str) -> String {
        // Without a `<`, no text in the data can end its element or start a comment.
        let (language, setup) = (self.language, serde_json::json!(self).to_string().replace('<', "\\u003c"));
        format!(
            "<!doctype html><html lang=\"{language}\"><head><meta charset=\"utf-8\">{policy}\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
             <meta name=\"color-scheme\" content=\"light dark\"><title>sevDesk</title><style>{style}</style></head>\
             <body><main id=\"view\"></main><script type=\"application/json\" id=\"setup\">{setup}</script>\
             <script>{script}</script></body></html>"
        )
    }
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
