//! What the host says about the extension, and the files that translate it.
//!
//! The manifest itself holds both languages, for a host that ignores those files.

use serde_json::{Value, json};

use super::edition::Edition;

pub(super) const RESOURCES: &str = "mcpb-resources/${locale}.json";
pub(super) const DEFAULT_LOCALE: &str = ENGLISH.locale;

struct Texts {
    locale: &'static str,
    short: &'static str,
    long: &'static str,
    /// Stands for `{start}` in `long`; untrue of an edition that switches a permission on.
    reads_only: &'static str,
}

impl Texts {
    fn long(&self, edition: &Edition) -> String {
        self.long.replace("{start}", if edition.allows_changes() { "" } else { self.reads_only })
    }
}

const GERMAN: Texts = Texts {
    locale: "de-DE",
    short: "Claude arbeitet in Ihrer sevDesk-Buchhaltung, Verbindliches nur mit Ihrer Freigabe. Inoffiziell.",
    long: "Fragen Sie Claude nach offenen Rechnungen, Kunden, Belegen und Kontoumsätzen, und lassen Sie Rechnungen \
        entwerfen. {start}Was Claude ändern darf, schalten Sie in den Einstellungen ein, und \
        vor jedem verbindlichen Schritt werden Sie gefragt. Mit der Übungsfirma probieren Sie alles ohne sevDesk-Konto \
        aus. Was Claude liest, wird Teil Ihres Chats. Diese Erweiterung stammt nicht von sevDesk.",
    reads_only: "Am Anfang darf Claude nur lesen. ",
};

const ENGLISH: Texts = Texts {
    locale: "en-US",
    short: "Claude works in your sevDesk books; binding steps need your approval. Unofficial.",
    long: "Ask Claude about unpaid invoices, customers, receipts and bank transactions, and have it draft invoices. \
        {start}You switch on what it may change in the settings, and you are asked before every \
        binding step. The practice company lets you try everything without a sevDesk account. What Claude reads \
        becomes part of your chat. This extension is not made by sevDesk.",
    reads_only: "At first Claude may only read. ",
};

pub(super) fn short() -> String {
    format!("{} / {}", GERMAN.short, ENGLISH.short)
}

pub(super) fn long(edition: &Edition) -> String {
    format!("{}\n\n{}{}", GERMAN.long(edition), ENGLISH.long(edition), support_line(edition))
}

/// Each file's path in the bundle, and its content.
pub(super) fn translations(edition: &Edition) -> Vec<(String, Value)> {
    let file = |texts: &Texts| {
        let long = texts.long(edition) + &support_line(edition);
        (RESOURCES.replace("${locale}", texts.locale), json!({ "description": texts.short, "long_description": long }))
    };
    vec![file(&GERMAN), file(&ENGLISH)]
}

/// The long description is Markdown, where the contact must not become an image or a disguised link.
fn support_line(edition: &Edition) -> String {
    let Some(support) = &edition.support else { return String::new() };
    let mut line = "\n\nSupport: ".to_owned();
    for character in support.chars() {
        if "\\`*[]<>".contains(character) {
            line.push('\\');
        }
        line.push(character);
    }
    line
}
