//! The settings panel of the Claude Desktop extension, as one table.
//!
//! The manifest, the flags of the `extension` command and every message that names a setting are
//! made from it, so they cannot drift apart.

/// One text in both languages. The host cannot translate a panel, so it shows the two together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wording {
    pub de: &'static str,
    pub en: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldKind {
    Token,
    Switch { default: bool },
    Text,
    Folder,
    Folders,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Field {
    /// The host saves the user's choice under this key, so it must never change.
    pub key: &'static str,
    pub kind: FieldKind,
    pub title: Wording,
    pub description: Wording,
}

impl Field {
    /// The flag of the `extension` command that carries this field, without its dashes.
    pub fn flag(&self) -> String {
        self.key.replace('_', "-")
    }

    /// The title as the panel shows it.
    pub fn label(&self) -> String {
        format!("{} / {}", self.title.de, self.title.en)
    }
}

pub fn field(key: &str) -> Option<&'static Field> {
    FIELDS.iter().find(|field| field.key == key)
}

const ON: FieldKind = FieldKind::Switch { default: true };
const OFF: FieldKind = FieldKind::Switch { default: false };

/// In the order in which the panel shows them.
pub const FIELDS: &[Field] = &[
    Field {
        key: "api_token",
        kind: FieldKind::Token,
        title: Wording { de: "sevDesk-API-Token", en: "sevDesk API token" },
        description: Wording {
            de: "Am besten leer lassen und Claude bitten: „Verbinde dich mit sevDesk“. Dann liegt der Token im Schlüsselbund Ihres Computers. Nur wenn das nicht klappt, hier eintragen.",
            en: "Best left empty: ask Claude to “connect to sevDesk”, which keeps the token in your computer’s keychain. Enter it here only if that fails.",
        },
    },
    Field {
        key: "practice",
        kind: OFF,
        title: Wording { de: "Übungsfirma", en: "Practice company" },
        description: Wording {
            de: "Alles mit einer erfundenen Firma ausprobieren. Ihre echte Buchhaltung bleibt unberührt.",
            en: "Try everything on a made-up company. Your real books stay untouched.",
        },
    },
    Field {
        key: "allow_write",
        kind: OFF,
        title: Wording { de: "Entwürfe erlauben", en: "Allow drafts" },
        description: Wording {
            de: "Claude darf Entwürfe, Kontakte und Artikel ohne Rückfrage anlegen und ändern.",
            en: "Claude may create and change drafts, contacts and products without asking.",
        },
    },
    Field {
        key: "allow_commit",
        kind: OFF,
        title: Wording { de: "Verbindliche Schritte erlauben", en: "Allow binding steps" },
        description: Wording {
            de: "Fertigstellen, buchen, stornieren und löschen. Sie werden jedes Mal vorher gefragt.",
            en: "Finalize, book, cancel and delete. You are asked first, every time.",
        },
    },
    Field {
        key: "allow_external",
        kind: OFF,
        title: Wording { de: "E-Mails erlauben", en: "Allow e-mails" },
        description: Wording {
            de: "Dokumente per E-Mail versenden. Sie sehen jedes Mal Empfänger und Text und werden vorher gefragt.",
            en: "Send documents by e-mail. You see the recipients and the text and are asked first, every time.",
        },
    },
    Field {
        key: "confirm_writes",
        kind: OFF,
        title: Wording { de: "Auch bei Entwürfen fragen", en: "Ask for drafts too" },
        description: Wording {
            de: "Sie werden vor jeder Änderung gefragt, auch bei Entwürfen, Kontakten und Artikeln.",
            en: "You are asked before every change, including drafts, contacts and products.",
        },
    },
    Field {
        key: "dry_run",
        kind: OFF,
        title: Wording { de: "Nur Vorschau", en: "Preview only" },
        description: Wording {
            de: "Claude zeigt, was geschehen würde, und ändert nichts.",
            en: "Claude shows what would happen and changes nothing.",
        },
    },
    Field {
        key: "confirm_in_chat",
        kind: OFF,
        title: Wording { de: "Im Chat fragen", en: "Ask in the chat" },
        description: Wording {
            de: "Rückfragen erscheinen im Chat, falls Ihre Claude-App das kann. Sonst öffnet sich eine Seite im Browser.",
            en: "You are asked in the chat if your Claude app can do that. Otherwise a page opens in your browser.",
        },
    },
    Field {
        key: "toolset_contacts",
        kind: ON,
        title: Wording { de: "Kontakte", en: "Contacts" },
        description: Wording {
            de: "Claude kann mit Kunden und Lieferanten arbeiten.",
            en: "Claude can work with customers and suppliers.",
        },
    },
    Field {
        key: "toolset_invoices",
        kind: ON,
        title: Wording { de: "Rechnungen", en: "Invoices" },
        description: Wording {
            de: "Claude kann mit Ihren Rechnungen und Mahnungen arbeiten.",
            en: "Claude can work with your invoices and reminders.",
        },
    },
    Field {
        key: "toolset_credit_notes",
        kind: ON,
        title: Wording { de: "Gutschriften", en: "Credit notes" },
        description: Wording {
            de: "Claude kann mit Ihren Gutschriften arbeiten.",
            en: "Claude can work with your credit notes.",
        },
    },
    Field {
        key: "toolset_orders",
        kind: ON,
        title: Wording { de: "Angebote und Aufträge", en: "Quotes and orders" },
        description: Wording {
            de: "Claude kann mit Angeboten, Auftragsbestätigungen und Lieferscheinen arbeiten.",
            en: "Claude can work with quotes, order confirmations and delivery notes.",
        },
    },
    Field {
        key: "toolset_vouchers",
        kind: ON,
        title: Wording { de: "Belege", en: "Receipts" },
        description: Wording {
            de: "Claude kann mit Belegen und Eingangsrechnungen arbeiten.",
            en: "Claude can work with receipts and suppliers' invoices.",
        },
    },
    Field {
        key: "toolset_banking",
        kind: ON,
        title: Wording { de: "Bank", en: "Banking" },
        description: Wording {
            de: "Claude kann mit Konten und Umsätzen arbeiten. Überweisen kann Claude nicht.",
            en: "Claude can work with accounts and transactions. It cannot transfer money.",
        },
    },
    Field {
        key: "toolset_parts",
        kind: ON,
        title: Wording { de: "Artikel", en: "Products" },
        description: Wording {
            de: "Claude kann mit Ihren Produkten und Leistungen arbeiten.",
            en: "Claude can work with your products and services.",
        },
    },
    Field {
        key: "toolset_reports",
        kind: ON,
        title: Wording { de: "Auswertungen", en: "Reports" },
        description: Wording {
            de: "Claude kann Übersichten erstellen, etwa wer Ihnen noch Geld schuldet.",
            en: "Claude can draw up overviews, such as who still owes you money.",
        },
    },
    Field {
        key: "toolset_advanced",
        kind: OFF,
        title: Wording { de: "Für Fachleute", en: "For experts" },
        description: Wording {
            de: "Claude darf Daten unaufbereitet aus sevDesk lesen. Selten nötig.",
            en: "Claude may read unprocessed data from sevDesk. Rarely needed.",
        },
    },
    Field {
        key: "receipt_dirs",
        kind: FieldKind::Folders,
        title: Wording { de: "Belegordner", en: "Receipt folders" },
        description: Wording {
            de: "Nur aus diesen Ordnern darf diese Erweiterung Belege lesen.",
            en: "This extension may read receipts from these folders only.",
        },
    },
    Field {
        key: "output_dir",
        kind: FieldKind::Folder,
        title: Wording { de: "Ablageordner", en: "Output folder" },
        description: Wording {
            de: "Hier speichert Claude Dokumente und Exporte. Vorhandene Dateien werden nie überschrieben.",
            en: "Claude saves documents and exports here. Existing files are never overwritten.",
        },
    },
    Field {
        key: "audit_log",
        kind: ON,
        title: Wording { de: "Protokoll führen", en: "Keep a log" },
        description: Wording {
            de: "Hält jede Änderung und Freigabe auf diesem Computer fest. Das Protokoll enthält Namen, Beträge und E-Mail-Texte.",
            en: "Records every change and approval on this computer. The log holds names, amounts and e-mail texts.",
        },
    },
    Field {
        key: "language",
        kind: FieldKind::Text,
        title: Wording { de: "Sprache", en: "Language" },
        description: Wording {
            de: "Für die Seiten im Browser: de oder en. Leer: wie Ihr Computer.",
            en: "For the pages in your browser: de or en. Empty: like your computer.",
        },
    },
    Field {
        key: "proxy",
        kind: FieldKind::Text,
        title: Wording { de: "Proxy im Firmennetz", en: "Company network proxy" },
        description: Wording {
            de: "Leer lassen, außer Ihre IT nennt Ihnen eine Adresse.",
            en: "Leave it empty unless your IT staff give you an address.",
        },
    },
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_is_found_by_its_own_key() {
        for listed in FIELDS {
            assert_eq!(field(listed.key), Some(listed));
        }
        assert_eq!(field("confirm_off"), None);
    }

    #[test]
    fn nothing_is_allowed_by_default() {
        for key in ["allow_write", "allow_commit", "allow_external"] {
            assert_eq!(field(key).map(|field| field.kind), Some(OFF), "{key}");
        }
    }

    #[test]
    fn flag_and_label_follow_from_the_table() {
        let drafts = field("allow_write").expect("a panel field");
        assert_eq!(drafts.flag(), "allow-write");
        assert_eq!(drafts.label(), "Entwürfe erlauben / Allow drafts");
    }
}
