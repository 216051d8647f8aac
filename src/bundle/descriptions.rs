//! The descriptions of the extension that the host shows, and the files that translate them.
//!
//! The manifest itself holds both languages, for a host that ignores those files.

use serde_json::{Value, json};

use super::edition::Edition;

pub(super) const RESOURCES: &str = "mcpb-resources/${locale}.json";
pub(super) const DEFAULT_LOCALE: &str = ENGLISH.locale;

struct Description {
    locale: &'static str,
    short: &'static str,
    long: &'static str,
    /// This sentence replaces `{start}` in `long`. It is left out of an edition that allows changes by default.
    read_only_sentence: &'static str,
}

impl Description {
    fn long(&self, edition: &Edition) -> String {
        self.long.replace("{start}", if edition.allows_changes() { "" } else { self.read_only_sentence })
    }
}

const GERMAN: Description = Description {
    locale: "de-DE",
    short: "Claude arbeitet in Ihrer sevDesk-Buchhaltung, Verbindliches nur mit Ihrer Freigabe. Inoffiziell.",
    long: "Fragen Sie Claude nach offenen Rechnungen, Kunden, Belegen und Kontoumsätzen, und lassen Sie Rechnungen \
           entwerfen. {start}Was Claude ändern darf, schalten Sie in den Einstellungen ein, und vor jedem \
           verbindlichen Schritt werden Sie gefragt. Mit der Übungsfirma probieren Sie alles ohne sevDesk-Konto aus. \
           Was Claude liest, wird Teil Ihres Chats. Diese Erweiterung stammt nicht von sevDesk.",
    read_only_sentence: "Am Anfang darf Claude nur lesen. ",
};

const ENGLISH: Description = Description {
    locale: "en-US",
    short: "Claude works in your sevDesk books; binding steps need your approval. Unofficial.",
    long: "Ask Claude about unpaid invoices, customers, receipts and bank transactions, and have it draft invoices. \
           {start}You switch on what it may change in the settings, and you are asked before every binding step. The \
           practice company lets you try everything without a sevDesk account. What Claude reads becomes part of your \
           chat. This extension is not made by sevDesk.",
    read_only_sentence: "At first Claude may only read. ",
};

pub(super) fn short() -> String {
    format!("{} / {}", GERMAN.short, ENGLISH.short)
}

pub(super) fn long(edition: &Edition) -> String {
    format!("{}\n\n{}{}", GERMAN.long(edition), ENGLISH.long(edition), support_line(edition))
}

/// Each file's path in the bundle, and its content.
pub(super) fn translations(edition: &Edition) -> Vec<(String, Value)> {
    let file = |description: &Description| {
        let long = description.long(edition) + &support_line(edition);
        (
            RESOURCES.replace("${locale}", description.locale),
            json!({ "description": description.short, "long_description": long }),
        )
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
