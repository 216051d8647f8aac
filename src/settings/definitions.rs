//! Every setting, defined once.
//!
//! A setting's variable, its panel field, that field's flag and manifest entry, and its rows in `docs/settings.md` all
//! come from its constant here. To add a switch:
//!
//! 1. Copy [`DRY_RUN`], and list the copy in [`ALL`]. Keep `Variable::Always`, unless another [`Variable`] fits better.
//!    Choose `IfUnreadable::UseDefault`, unless the default is the riskier of the two values.
//! 2. Call `settings.is_on(&YOUR_SWITCH)` where it matters. A read tool finds the settings in `context.services`.
//! 3. Run `UPDATE_GENERATED=1 cargo test generated`, which rewrites `manifest.json` and `docs/settings.md`.
//!
//! A `ValueSetting` also needs a field in `Settings`, which `resolve/environment.rs` fills from the variable and
//! `resolve/extension.rs` from the panel.
//!
//! In a message, `format!("{DRY_RUN}")` gives the variable's name, and `settings.name_of(&DRY_RUN)` gives the name that
//! this user knows, which in the extension is the title in the panel.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use super::confirm_mode::ConfirmMode;
use super::panel::{Bilingual, Field, FieldKind, IfUnreadable, SwitchField};
use super::parse;
use super::setting::{Setting, Switch, ValueSetting, Variable};
use super::toolset::Toolset;
use crate::language::Language;
use crate::sevdesk::Token;
use crate::tier::Tier;

/// The panel and the documentation show the settings in this order.
pub const ALL: &[&dyn Setting] = &[
    &API_TOKEN,
    &API_TOKEN_FILE,
    &API_TOKEN_KEYCHAIN,
    &COMMIT_TOKEN_KEYCHAIN,
    &PRACTICE,
    &ALLOW,
    &ALLOW_WRITE,
    &ALLOW_COMMIT,
    &ALLOW_EXTERNAL,
    &READ_ONLY,
    &WITHHOLD,
    &CONFIRM,
    &CONFIRM_WRITES,
    &DRY_RUN,
    &CONFIRM_IN_CHAT,
    &CONFIRM_OPEN,
    &CONFIRM_TIMEOUT_MS,
    &I_UNDERSTAND_NO_CONFIRM,
    &TOOLSETS,
    &TOOLSET_CONTACTS,
    &TOOLSET_INVOICES,
    &TOOLSET_CREDIT_NOTES,
    &TOOLSET_ORDERS,
    &TOOLSET_VOUCHERS,
    &TOOLSET_BANKING,
    &TOOLSET_PARTS,
    &TOOLSET_REPORTS,
    &TOOLSET_ADVANCED,
    &RECEIPT_DIRS,
    &OUTPUT_DIR,
    &AUDIT_LOG,
    &KEEP_DELETED_DIR,
    &VIEWS,
    &LANGUAGE,
    &PROXY,
    &BASE_URL,
    &RATE_LIMIT,
    &TIMEOUT_MS,
    &RECHECK_MS,
    &REMOTE_URL,
    &REMOTE_ORIGINS,
    &REMOTE_SECRET,
    &REMOTE_SECRET_FILE,
    &REMOTE_ACCOUNTS,
    &REMOTE_STATE_DIR,
    &REMOTE_KEY_FILE,
    &REMOTE_BOOKS_MB,
    &REMOTE_BOOKS_IDLE_MS,
];

// Which account is used.

pub const API_TOKEN: ValueSetting<Token> = ValueSetting {
    variable: Variable::ExceptInPractice("SEVDESK_API_TOKEN"),
    parse: parse::token,
    default: None,
    field: Some(Field {
        key: "api_token",
        kind: FieldKind::Token,
        title: Bilingual { de: "sevDesk-API-Token", en: "sevDesk API token" },
        description: Bilingual {
            de: "Am besten leer lassen und Claude bitten: „Verbinde dich mit sevDesk“. Dann liegt der Token im \
                 Schlüsselbund Ihres Computers. Nur wenn das nicht klappt, hier eintragen.",
            en: "Best left empty: ask Claude to “connect to sevDesk”, which keeps the token in your computer’s \
                 keychain. Enter it here only if that fails.",
        },
    }),
    meaning: "Holds the sevDesk API token. It is best left empty, so that the token comes from the keychain, where \
              `sevdesk_connect` stores it.",
};

pub const API_TOKEN_FILE: ValueSetting<PathBuf> = ValueSetting {
    variable: Variable::ExceptInPractice("SEVDESK_API_TOKEN_FILE"),
    parse: parse::path,
    default: None,
    field: None,
    meaning: "Names a file that holds the token. The file is read again on every call.",
};

pub(super) const API_TOKEN_KEYCHAIN: ValueSetting<String> = ValueSetting {
    variable: Variable::ExceptInPractice("SEVDESK_API_TOKEN_KEYCHAIN"),
    parse: parse::keychain_label,
    default: Some(parse::DEFAULT_KEYCHAIN_LABEL),
    field: None,
    meaning: "Names the keychain entry that holds the token.",
};

pub(super) const COMMIT_TOKEN_KEYCHAIN: ValueSetting<String> = ValueSetting {
    variable: Variable::ExceptInPractice("SEVDESK_COMMIT_TOKEN_KEYCHAIN"),
    parse: parse::keychain_label,
    default: None,
    field: None,
    meaning: "Names the keychain entry that holds the [second token](permissions.md#the-second-token).",
};

pub const PRACTICE: Switch = Switch {
    variable: Variable::None,
    default: false,
    field: Some(SwitchField {
        key: "practice",
        title: Bilingual { de: "Übungsfirma", en: "Practice company" },
        description: Bilingual {
            de: "Alles mit einer erfundenen Firma ausprobieren. Ihre echte Buchhaltung bleibt unberührt.",
            en: "Try everything on a made-up company. Your real books stay untouched.",
        },
        if_unreadable: IfUnreadable::StopAllTools,
    }),
    meaning: "Uses the built-in [practice company](practice.md) in place of a real account, as `--practice` does.",
};

// What Claude may do.

/// A list, of which `parse` reads one word.
pub const ALLOW: ValueSetting<Vec<Tier>> = ValueSetting {
    variable: Variable::ExceptInExtension("SEVDESK_ALLOW"),
    parse: parse::tier_word,
    default: None,
    field: None,
    meaning: "Lists the [tiers](permissions.md#tiers) that are on: `read`, `write`, `commit`, `external` or `all`. \
              Without it, the tiers [depend on the client](clients.md#what-a-client-is-offered).",
};

pub(super) const ALLOW_WRITE: Switch = Switch {
    variable: Variable::ReplacedBy(ALLOW.variable.name()),
    default: false,
    field: Some(SwitchField {
        key: "allow_write",
        title: Bilingual { de: "Entwürfe erlauben", en: "Allow drafts" },
        description: Bilingual {
            de: "Claude darf Entwürfe, Kontakte und Artikel ohne Rückfrage anlegen und ändern.",
            en: "Claude may create and change drafts, contacts and products without asking.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Switches the tier `write` on.",
};

pub(super) const ALLOW_COMMIT: Switch = Switch {
    variable: Variable::ReplacedBy(ALLOW.variable.name()),
    default: false,
    field: Some(SwitchField {
        key: "allow_commit",
        title: Bilingual { de: "Verbindliche Schritte erlauben", en: "Allow binding steps" },
        description: Bilingual {
            de: "Fertigstellen, buchen, stornieren und löschen. Sie werden jedes Mal vorher gefragt.",
            en: "Finalize, book, cancel and delete. You are asked first, every time.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Switches the tier `commit` on.",
};

pub(super) const ALLOW_EXTERNAL: Switch = Switch {
    variable: Variable::ReplacedBy(ALLOW.variable.name()),
    default: false,
    field: Some(SwitchField {
        key: "allow_external",
        title: Bilingual { de: "E-Mails erlauben", en: "Allow e-mails" },
        description: Bilingual {
            de: "Dokumente per E-Mail versenden. Sie sehen jedes Mal Empfänger und Text und werden vorher gefragt.",
            en: "Send documents by e-mail. You see the recipients and the text and are asked first, every time.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Switches the tier `external` on.",
};

pub const READ_ONLY: Switch = Switch {
    variable: Variable::Always("SEVDESK_READ_ONLY"),
    default: false,
    field: None,
    meaning: "Allows only the tier `read`, whatever else is set.",
};

pub const WITHHOLD: Switch = Switch {
    variable: Variable::Always("SEVDESK_WITHHOLD"),
    default: false,
    field: Some(SwitchField {
        key: "withhold",
        title: Bilingual { de: "Persönliche Daten zurückhalten", en: "Withhold personal data" },
        description: Bilingual {
            de: "Claude sieht keine Bankverbindungen, Kontaktdaten, privaten Umsätze und Bilder, kann also auch keine \
                 gescannten Belege lesen. Namen und Beträge sieht Claude weiterhin.",
            en: "Claude sees no bank details, contact details, private transactions or pictures, so it cannot read \
                 scanned receipts either. It still sees names and amounts.",
        },
        if_unreadable: IfUnreadable::StopAllTools,
    }),
    meaning: "[Withholds](privacy.md#keeping-personal-data-from-the-model) all four kinds of personal data from the \
              model. A restrictions file can name single kinds.",
};

// How the user is asked for approval.

pub const CONFIRM: ValueSetting<ConfirmMode> = ValueSetting {
    variable: Variable::ExceptInExtension("SEVDESK_CONFIRM"),
    parse: parse::confirm_mode,
    default: Some("elicit"),
    field: None,
    meaning: "Chooses [how the user is asked](clients.md#ways-of-asking): `elicit`, `browser`, `auto` or `off`. Over \
              HTTP the default is `auto`.",
};

pub(super) const CONFIRM_WRITES: Switch = Switch {
    variable: Variable::Always("SEVDESK_CONFIRM_WRITES"),
    default: false,
    field: Some(SwitchField {
        key: "confirm_writes",
        title: Bilingual { de: "Auch bei Entwürfen fragen", en: "Ask for drafts too" },
        description: Bilingual {
            de: "Sie werden vor jeder Änderung gefragt, auch bei Entwürfen, Kontakten und Artikeln.",
            en: "You are asked before every change, including drafts, contacts and products.",
        },
        if_unreadable: IfUnreadable::StopAllTools,
    }),
    meaning: "Asks for approval in the tier `write` too.",
};

pub const DRY_RUN: Switch = Switch {
    variable: Variable::Always("SEVDESK_DRY_RUN"),
    default: false,
    field: Some(SwitchField {
        key: "dry_run",
        title: Bilingual { de: "Nur Vorschau", en: "Preview only" },
        description: Bilingual {
            de: "Claude zeigt, was geschehen würde, und ändert nichts.",
            en: "Claude shows what would happen and changes nothing.",
        },
        if_unreadable: IfUnreadable::StopAllTools,
    }),
    meaning: "Turns every write into a [dry run](permissions.md#dry-runs).",
};

pub(super) const CONFIRM_IN_CHAT: Switch = Switch {
    variable: Variable::ReplacedBy(CONFIRM.variable.name()),
    default: false,
    field: Some(SwitchField {
        key: "confirm_in_chat",
        title: Bilingual { de: "Im Chat fragen", en: "Ask in the chat" },
        description: Bilingual {
            de: "Rückfragen erscheinen im Chat, falls Ihre Claude-App das kann. Sonst öffnet sich eine Seite im \
                 Browser.",
            en: "You are asked in the chat if your Claude app can do that. Otherwise a page opens in your browser.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Asks in the mode `auto` when it is on, and in the mode `browser` when it is off.",
};

pub const CONFIRM_OPEN: Switch = Switch {
    variable: Variable::Always("SEVDESK_CONFIRM_OPEN"),
    default: true,
    field: None,
    meaning: "Opens the approval page, the connect page and reports in the browser. When it is off, their links are \
              written to stderr.",
};

pub(super) const CONFIRM_TIMEOUT_MS: ValueSetting<Duration> = ValueSetting {
    variable: Variable::Always("SEVDESK_CONFIRM_TIMEOUT_MS"),
    parse: |text| parse::milliseconds(text, 1..=600_000),
    default: Some("600000"),
    field: None,
    meaning: "Sets how many milliseconds a request for approval stays valid. It can only be shortened.",
};

pub(super) const I_UNDERSTAND_NO_CONFIRM: Switch = Switch {
    variable: Variable::ExceptInExtension("SEVDESK_I_UNDERSTAND_NO_CONFIRM"),
    default: false,
    field: None,
    meaning: "Must be on, and `SEVDESK_ALLOW` must be set, before `SEVDESK_CONFIRM=off` is accepted.",
};

// Which tools are listed.

/// A list, of which `parse` reads one word.
pub const TOOLSETS: ValueSetting<Vec<Toolset>> = ValueSetting {
    variable: Variable::ExceptInExtension("SEVDESK_TOOLSETS"),
    parse: parse::toolset_word,
    default: Some("default"),
    field: None,
    meaning: "Lists the toolsets that are on: `contacts`, `invoices`, `credit-notes`, `orders`, `vouchers`, `banking`, \
              `parts`, `reports` and `advanced`. The word `all` stands for all of them, and `default` for all but \
              `advanced`. The toolset `meta` is always on.",
};

pub(super) const TOOLSET_CONTACTS: Switch = Switch {
    variable: Variable::ReplacedBy(TOOLSETS.variable.name()),
    default: true,
    field: Some(SwitchField {
        key: "toolset_contacts",
        title: Bilingual { de: "Kontakte", en: "Contacts" },
        description: Bilingual {
            de: "Claude kann mit Kunden und Lieferanten arbeiten.",
            en: "Claude can work with customers and suppliers.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Switches the toolset `contacts` on.",
};

pub(super) const TOOLSET_INVOICES: Switch = Switch {
    variable: Variable::ReplacedBy(TOOLSETS.variable.name()),
    default: true,
    field: Some(SwitchField {
        key: "toolset_invoices",
        title: Bilingual { de: "Rechnungen", en: "Invoices" },
        description: Bilingual {
            de: "Claude kann mit Ihren Rechnungen und Mahnungen arbeiten.",
            en: "Claude can work with your invoices and reminders.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Switches the toolset `invoices` on.",
};

pub(super) const TOOLSET_CREDIT_NOTES: Switch = Switch {
    variable: Variable::ReplacedBy(TOOLSETS.variable.name()),
    default: true,
    field: Some(SwitchField {
        key: "toolset_credit_notes",
        title: Bilingual { de: "Gutschriften", en: "Credit notes" },
        description: Bilingual {
            de: "Claude kann mit Ihren Gutschriften arbeiten.",
            en: "Claude can work with your credit notes.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Switches the toolset `credit-notes` on.",
};

pub(super) const TOOLSET_ORDERS: Switch = Switch {
    variable: Variable::ReplacedBy(TOOLSETS.variable.name()),
    default: true,
    field: Some(SwitchField {
        key: "toolset_orders",
        title: Bilingual { de: "Angebote und Aufträge", en: "Quotes and orders" },
        description: Bilingual {
            de: "Claude kann mit Angeboten, Auftragsbestätigungen und Lieferscheinen arbeiten.",
            en: "Claude can work with quotes, order confirmations and delivery notes.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Switches the toolset `orders` on.",
};

pub(super) const TOOLSET_VOUCHERS: Switch = Switch {
    variable: Variable::ReplacedBy(TOOLSETS.variable.name()),
    default: true,
    field: Some(SwitchField {
        key: "toolset_vouchers",
        title: Bilingual { de: "Belege", en: "Receipts" },
        description: Bilingual {
            de: "Claude kann mit Belegen und Eingangsrechnungen arbeiten.",
            en: "Claude can work with receipts and suppliers' invoices.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Switches the toolset `vouchers` on.",
};

pub(super) const TOOLSET_BANKING: Switch = Switch {
    variable: Variable::ReplacedBy(TOOLSETS.variable.name()),
    default: true,
    field: Some(SwitchField {
        key: "toolset_banking",
        title: Bilingual { de: "Bank", en: "Banking" },
        description: Bilingual {
            de: "Claude kann mit Konten und Umsätzen arbeiten. Überweisen kann Claude nicht.",
            en: "Claude can work with accounts and transactions. It cannot transfer money.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Switches the toolset `banking` on.",
};

pub(super) const TOOLSET_PARTS: Switch = Switch {
    variable: Variable::ReplacedBy(TOOLSETS.variable.name()),
    default: true,
    field: Some(SwitchField {
        key: "toolset_parts",
        title: Bilingual { de: "Artikel", en: "Products" },
        description: Bilingual {
            de: "Claude kann mit Ihren Produkten und Leistungen arbeiten.",
            en: "Claude can work with your products and services.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Switches the toolset `parts` on.",
};

pub(super) const TOOLSET_REPORTS: Switch = Switch {
    variable: Variable::ReplacedBy(TOOLSETS.variable.name()),
    default: true,
    field: Some(SwitchField {
        key: "toolset_reports",
        title: Bilingual { de: "Auswertungen", en: "Reports" },
        description: Bilingual {
            de: "Claude kann Übersichten erstellen, etwa wer Ihnen noch Geld schuldet.",
            en: "Claude can draw up overviews, such as who still owes you money.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Switches the toolset `reports` on.",
};

pub(super) const TOOLSET_ADVANCED: Switch = Switch {
    variable: Variable::ReplacedBy(TOOLSETS.variable.name()),
    default: false,
    field: Some(SwitchField {
        key: "toolset_advanced",
        title: Bilingual { de: "Für Fachleute", en: "For experts" },
        description: Bilingual {
            de: "Claude darf Daten unaufbereitet aus sevDesk lesen. Selten nötig.",
            en: "Claude may read unprocessed data from sevDesk. Rarely needed.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Switches the toolset `advanced` on.",
};

// Files and folders.

pub const RECEIPT_DIRS: ValueSetting<Vec<PathBuf>> = ValueSetting {
    variable: Variable::ExceptInExtension("SEVDESK_FILE_DIRS"),
    parse: parse::existing_folders,
    default: None,
    field: Some(Field {
        key: "receipt_dirs",
        kind: FieldKind::Folders,
        title: Bilingual { de: "Belegordner", en: "Receipt folders" },
        description: Bilingual {
            de: "Nur aus diesen Ordnern darf diese Erweiterung Belege lesen.",
            en: "This extension may read receipts from these folders only.",
        },
    }),
    meaning: "Names the existing folders from which tools may [read receipts](files.md). In the variable they are \
              separated as in `PATH`.",
};

pub const OUTPUT_DIR: ValueSetting<PathBuf> = ValueSetting {
    variable: Variable::ExceptInExtension("SEVDESK_OUTPUT_DIR"),
    parse: parse::existing_folder,
    default: None,
    field: Some(Field {
        key: "output_dir",
        kind: FieldKind::Folder,
        title: Bilingual { de: "Ablageordner", en: "Output folder" },
        description: Bilingual {
            de: "Hier speichert Claude Dokumente und Exporte. Vorhandene Dateien werden nie überschrieben.",
            en: "Claude saves documents and exports here. Existing files are never overwritten.",
        },
    }),
    meaning: "Names the existing folder in which tools save documents and exports.",
};

pub const AUDIT_LOG: ValueSetting<Option<PathBuf>> = ValueSetting {
    variable: Variable::Always("SEVDESK_AUDIT_LOG"),
    parse: parse::log_path,
    default: Some("off"),
    field: Some(Field {
        key: "audit_log",
        kind: FieldKind::Switch { default: true, if_unreadable: IfUnreadable::UseDefault },
        title: Bilingual { de: "Protokoll führen", en: "Keep a log" },
        description: Bilingual {
            de: "Hält jede Änderung und Freigabe auf diesem Computer fest. Das Protokoll enthält Namen, Beträge und \
                 E-Mail-Texte.",
            en: "Records every change and approval on this computer. The log holds names, amounts and e-mail texts.",
        },
    }),
    meaning: "Keeps the [audit log](audit-log.md). The variable names the log's file, and then the log is kept even if \
              the panel's switch is off. The switch alone uses `audit.jsonl` in the [data folder](#files).",
};

pub const KEEP_DELETED_DIR: ValueSetting<PathBuf> = ValueSetting {
    variable: Variable::Always("SEVDESK_KEEP_DELETED_DIR"),
    parse: parse::path,
    default: None,
    field: None,
    meaning: "Names a folder for [copies of deleted records](audit-log.md#copies-of-deleted-records). The practice \
              company saves no copies there.",
};

// Views, language and network.

pub const VIEWS: Switch = Switch {
    variable: Variable::Always("SEVDESK_VIEWS"),
    default: true,
    field: Some(SwitchField {
        key: "views",
        title: Bilingual { de: "Diagramme im Chat", en: "Charts in the chat" },
        description: Bilingual {
            de: "Zeigt Auswertungen als Diagramm. Ausschalten, falls nur ein leerer Rahmen erscheint. Im Browser kann \
                 Claude sie trotzdem öffnen.",
            en: "Shows reports as charts. Switch it off if you see only an empty frame. Claude can still open them in \
                 your browser.",
        },
        if_unreadable: IfUnreadable::UseDefault,
    }),
    meaning: "Offers the [views](views.md) that a client draws in the chat. `sevdesk_report_open` works without it.",
};

pub(super) const LANGUAGE: ValueSetting<Option<Language>> = ValueSetting {
    variable: Variable::Always("SEVDESK_LANGUAGE"),
    parse: parse::language,
    default: Some("auto"),
    field: Some(Field {
        key: "language",
        kind: FieldKind::Text { check_default: parse::check_language_default },
        title: Bilingual { de: "Sprache", en: "Language" },
        description: Bilingual {
            de: "Für die Seiten im Browser: de oder en. Leer: wie Ihr Computer.",
            en: "For the pages in your browser: de or en. Empty: like your computer.",
        },
    }),
    meaning: "Sets the language of previews and pages to `de` or `en`. With `auto` it is German unless the system \
              names another language, and then English; a hosted server goes by each user's browser. Other text \
              for the model is always English.",
};

pub const PROXY: ValueSetting<Url> = ValueSetting {
    variable: Variable::ReplacedBy("HTTPS_PROXY"),
    parse: parse::proxy_address,
    default: None,
    field: Some(Field {
        key: "proxy",
        kind: FieldKind::Text { check_default: parse::check_proxy_default },
        title: Bilingual { de: "Proxy im Firmennetz", en: "Company network proxy" },
        description: Bilingual {
            de: "Leer lassen, außer Ihre IT nennt Ihnen eine Adresse.",
            en: "Leave it empty unless your IT staff give you an address.",
        },
    }),
    meaning: "Names an HTTP proxy, such as `proxy.example:8080`, that is used in place of the system's. It must not \
              hold a user name or password.",
};

pub(super) const BASE_URL: ValueSetting<Url> = ValueSetting {
    variable: Variable::ExceptInPractice("SEVDESK_BASE_URL"),
    parse: parse::base_url,
    default: Some("https://my.sevdesk.de/api/v1"),
    field: None,
    meaning: "Sets the address of sevDesk's API. It must use HTTPS, or HTTP on a loopback address.",
};

pub(super) const MAX_REQUESTS_PER_SECOND: u64 = 1000;

pub(super) const RATE_LIMIT: ValueSetting<u64> = ValueSetting {
    variable: Variable::Always("SEVDESK_RATE_LIMIT"),
    parse: |text| parse::whole_number(text, 1..=MAX_REQUESTS_PER_SECOND),
    default: Some("8"),
    field: None,
    meaning: "Limits the requests that one process sends each second. The highest value is 1000, which is also the \
              practice company's default. At most four requests are under way at once.",
};

pub(super) const TIMEOUT_MS: ValueSetting<Duration> = ValueSetting {
    variable: Variable::Always("SEVDESK_TIMEOUT_MS"),
    parse: |text| parse::milliseconds(text, 1..=600_000),
    default: Some("30000"),
    field: None,
    meaning: "Sets how many milliseconds one request to sevDesk may take, up to 600000.",
};

pub(super) const RECHECK_MS: ValueSetting<Duration> = ValueSetting {
    variable: Variable::Always("SEVDESK_RECHECK_MS"),
    parse: |text| parse::milliseconds(text, 0..=5000),
    default: Some("5000"),
    field: None,
    meaning: "Sets for how many milliseconds after a check the copy of the books answers without asking sevDesk what \
              has changed, up to 5000. With 0, every call asks.",
};

// Serving over HTTP.

pub const REMOTE_URL: ValueSetting<String> = ValueSetting {
    variable: Variable::OnlyOverHttp("SEVDESK_REMOTE_URL"),
    parse: parse::origin,
    default: None,
    field: None,
    meaning: "Sets the address at which users reach the server, without a path.",
};

pub const REMOTE_ORIGINS: ValueSetting<Vec<String>> = ValueSetting {
    variable: Variable::OnlyOverHttp("SEVDESK_REMOTE_ORIGINS"),
    parse: parse::origins,
    default: Some("https://claude.ai,https://claude.com"),
    field: None,
    meaning: "Lists the sites whose pages may act as MCP clients, or is `none`. A server without authentication \
              allows none unless this is set.",
};

pub const REMOTE_SECRET: ValueSetting<String> = ValueSetting {
    variable: Variable::OnlyOverHttp("SEVDESK_REMOTE_SECRET"),
    parse: parse::secret_hash,
    default: None,
    field: None,
    meaning: "Holds the secret that clients send as a bearer token. It needs at least 32 ASCII characters without \
              spaces, and must differ from the sevDesk token.",
};

pub(super) const REMOTE_SECRET_FILE: ValueSetting<String> = ValueSetting {
    variable: Variable::OnlyOverHttp("SEVDESK_REMOTE_SECRET_FILE"),
    parse: parse::secret_hash_from_file,
    default: None,
    field: None,
    meaning: "Names a file that holds that secret.",
};

pub(super) const REMOTE_ACCOUNTS: ValueSetting<BTreeSet<u64>> = ValueSetting {
    variable: Variable::OnlyOverHttp("SEVDESK_REMOTE_ACCOUNTS"),
    parse: parse::account_ids,
    default: None,
    field: None,
    meaning: "Lists the ids of the sevDesk accounts that may sign in with OAuth.",
};

pub const REMOTE_STATE_DIR: ValueSetting<PathBuf> = ValueSetting {
    variable: Variable::OnlyOverHttp("SEVDESK_REMOTE_STATE_DIR"),
    parse: parse::path,
    default: None,
    field: None,
    meaning: "Names the folder in which an OAuth server keeps its grants and its record of recent writes.",
};

pub(super) const REMOTE_KEY_FILE: ValueSetting<PathBuf> = ValueSetting {
    variable: Variable::OnlyOverHttp("SEVDESK_REMOTE_KEY_FILE"),
    parse: parse::path,
    default: None,
    field: None,
    meaning: "Names the file with the key that encrypts the users' sevDesk tokens under OAuth. It must lie outside the \
              state folder.",
};

pub(super) const REMOTE_BOOKS_MB: ValueSetting<u64> = ValueSetting {
    variable: Variable::OnlyOverHttp("SEVDESK_REMOTE_BOOKS_MB"),
    parse: |text| parse::whole_number(text, 1..=1_000_000),
    default: Some("500"),
    field: None,
    meaning: "Limits the megabytes of memory that the copies of all users' books take together.",
};

pub(super) const REMOTE_BOOKS_IDLE_MS: ValueSetting<Duration> = ValueSetting {
    variable: Variable::OnlyOverHttp("SEVDESK_REMOTE_BOOKS_IDLE_MS"),
    parse: |text| parse::milliseconds(text, 1..=1_800_000),
    default: Some("600000"),
    field: None,
    meaning: "Sets after how many milliseconds without a call the copy of a user's books is dropped, up to 1800000.",
};

/// The fields of the panel, in the order in which it shows them.
pub fn panel_fields() -> impl Iterator<Item = Field> {
    ALL.iter().filter_map(|setting| setting.field())
}

/// The panel's switch for a tier. Reading is always allowed, so it has none.
pub fn tier_switch(tier: Tier) -> Option<&'static Switch> {
    match tier {
        Tier::Read => None,
        Tier::Write => Some(&ALLOW_WRITE),
        Tier::Commit => Some(&ALLOW_COMMIT),
        Tier::External => Some(&ALLOW_EXTERNAL),
    }
}

/// The panel's switch for a toolset. `meta` is always on, so it has none.
pub(super) fn toolset_switch(toolset: Toolset) -> Option<&'static Switch> {
    match toolset {
        Toolset::Meta => None,
        Toolset::Contacts => Some(&TOOLSET_CONTACTS),
        Toolset::Invoices => Some(&TOOLSET_INVOICES),
        Toolset::CreditNotes => Some(&TOOLSET_CREDIT_NOTES),
        Toolset::Orders => Some(&TOOLSET_ORDERS),
        Toolset::Vouchers => Some(&TOOLSET_VOUCHERS),
        Toolset::Banking => Some(&TOOLSET_BANKING),
        Toolset::Parts => Some(&TOOLSET_PARTS),
        Toolset::Reports => Some(&TOOLSET_REPORTS),
        Toolset::Advanced => Some(&TOOLSET_ADVANCED),
    }
}
