//! The lists that all sevDesk accounts share.

pub mod accounts;
pub mod chart;
pub mod eu_rates;
pub mod tax_rules;

use rust_decimal::Decimal;

use crate::practice::id::Id;

pub const PIECE: Id = 1;
pub const FLAT_RATE: Id = 7;
pub const HOUR: Id = 9;
pub const KILOMETRE: Id = 10;
pub const DAY: Id = 13;

/// Each unit has an id, a name, a translation code and a UN/ECE code.
pub const UNITS: &[(Id, &str, &str, &str)] = &[
    (PIECE, "Stk", "UNITY_PIECE", "C62"),
    (2, "m²", "UNITY_SQUARE_METER", "MTK"),
    (3, "m", "UNITY_METER", "MTR"),
    (4, "kg", "UNITY_KILOGRAM", "KGM"),
    (5, "t", "UNITY_TON", "TNE"),
    (6, "lfm", "UNITY_RUNNING_METER", "LM"),
    (FLAT_RATE, "pauschal", "UNITY_BLANKET", "LS"),
    (8, "m³", "UNITY_CUBIC_METER", "MTQ"),
    (HOUR, "Std", "UNITY_HOUR", "HUR"),
    (KILOMETRE, "km", "UNITY_KILOMETER", "KMT"),
    (11, "%", "UNITY_PERCENT", "P1"),
    (DAY, "Tag(e)", "UNITY_DAYS", "DAY"),
    (15, "L", "UNITY_L", "LTR"),
    (37, "", "UNITY_EMPTY", "C62"),
];

pub const GERMANY: Id = 1;
pub const SWITZERLAND: Id = 2;
pub const AUSTRIA: Id = 3;
pub const IRELAND: Id = 13;
pub const NETHERLANDS: Id = 18;
pub const UNITED_STATES: Id = 33;
pub const ENGLAND: Id = 74;

/// Each country has an id, a code, and a German and an English name. Only the ids of Germany, Belgium and England are
/// confirmed.
pub const COUNTRIES: &[(Id, &str, &str, &str)] = &[
    (6, "be", "Belgien", "Belgium"),
    (7, "bg", "Bulgarien", "Bulgaria"),
    (8, "dk", "Dänemark", "Denmark"),
    (GERMANY, "de", "Deutschland", "Germany"),
    (75, "ae", "Dubai", "Dubai"),
    (ENGLAND, "gb", "England", "England"),
    (40, "ee", "Estland", "Estonia"),
    (10, "fi", "Finnland", "Finland"),
    (11, "fr", "Frankreich", "France"),
    (12, "gr", "Griechenland", "Greece"),
    (9, "gb", "Großbritannien", "United Kingdom"),
    (IRELAND, "ie", "Irland", "Ireland"),
    (14, "it", "Italien", "Italy"),
    (41, "hr", "Kroatien", "Croatia"),
    (16, "lv", "Lettland", "Latvia"),
    (42, "lt", "Litauen", "Lithuania"),
    (17, "lu", "Luxemburg", "Luxembourg"),
    (43, "mt", "Malta", "Malta"),
    (NETHERLANDS, "nl", "Niederlande", "Netherlands"),
    (AUSTRIA, "at", "Österreich", "Austria"),
    (20, "pl", "Polen", "Poland"),
    (21, "pt", "Portugal", "Portugal"),
    (22, "ro", "Rumänien", "Romania"),
    (25, "se", "Schweden", "Sweden"),
    (SWITZERLAND, "ch", "Schweiz", "Switzerland"),
    (27, "sk", "Slowakei", "Slovakia"),
    (28, "si", "Slowenien", "Slovenia"),
    (29, "es", "Spanien", "Spain"),
    (30, "cz", "Tschechien", "Czechia"),
    (31, "hu", "Ungarn", "Hungary"),
    (76, "ae", "Vereinigte Arabische Emirate", "United Arab Emirates"),
    (UNITED_STATES, "us", "Vereinigte Staaten von Amerika", "United States of America"),
    (44, "cy", "Zypern", "Cyprus"),
];

/// Each language in which a document can be printed has a locale and a name.
pub const LANGUAGES: &[(&str, &str)] = &[
    ("de_DE", "Deutsch"),
    ("de_AT", "Deutsch (Österreich)"),
    ("de_CH", "Deutsch (Schweiz)"),
    ("en_US", "Englisch"),
    ("es_ES", "Spanisch"),
    ("fr_FR", "Französisch"),
    ("it_IT", "Italienisch"),
    ("el_GR", "Griechisch"),
];

pub const SUPPLIER: Id = 2;
pub const CUSTOMER: Id = 3;
pub const PARTNER: Id = 4;
pub const PROSPECT: Id = 28;
pub const WORK_ADDRESS: Id = 43;
pub const PRIVATE_ADDRESS: Id = 44;
pub const BILLING_ADDRESS: Id = 47;
pub const DELIVERY_ADDRESS: Id = 48;

/// Each category has an id, the model that it classifies, a name and a translation code.
pub const CATEGORIES: &[(Id, &str, &str, &str)] = &[
    (SUPPLIER, "Contact", "Lieferant", "CATEGORY_SUPPLIER"),
    (CUSTOMER, "Contact", "Kunde", "CATEGORY_CUSTOMER"),
    (PARTNER, "Contact", "Partner", "CATEGORY_PARTNER"),
    (PROSPECT, "Contact", "Interessent", "CATEGORY_PROSPECT_CUSTOMER"),
    (WORK_ADDRESS, "ContactAddress", "Arbeit", "CATEGORY_WORK"),
    (PRIVATE_ADDRESS, "ContactAddress", "Privat", "CATEGORY_PRIVAT"),
    (BILLING_ADDRESS, "ContactAddress", "Rechnungsanschrift", "CATEGORY_INVOICE_ADDRESS"),
    (DELIVERY_ADDRESS, "ContactAddress", "Lieferanschrift", "CATEGORY_DELIVERY_ADDRESS"),
    (49, "ContactAddress", "Abholanschrift", "CATEGORY_PICKUP_ADDRESS"),
];

pub const PRIVATE_KEY: Id = 1;
pub const WORK_KEY: Id = 2;
pub const BILLING_KEY: Id = 8;

/// Each key has an id, a name and a translation code.
pub const COMMUNICATION_WAY_KEYS: &[(Id, &str, &str)] = &[
    (PRIVATE_KEY, "Privat", "COMM_WAY_KEY_PRIVAT"),
    (WORK_KEY, "Arbeit", "COMM_WAY_KEY_WORK"),
    (3, "Fax", "COMM_WAY_KEY_FAX"),
    (4, "Mobil", "COMM_WAY_KEY_MOBILE"),
    (7, "Newsletter", "COMM_WAY_KEY_NEWSLETTER"),
    (BILLING_KEY, "Rechnungsadresse", "COMM_WAY_KEY_INVOICE_ADDRESS"),
];

pub const BANK_TRANSFER: Id = 21919;
pub const CASH: Id = 21921;

/// Each method has an id, a name and the code that e-invoices use for it.
pub const PAYMENT_METHODS: &[(Id, &str, &str)] = &[
    (BANK_TRANSFER, "SEPA Überweisung", "58"),
    (21920, "SEPA Lastschrift", "59"),
    (CASH, "Bargeld", "10"),
    (21922, "Online-Zahlung", "68"),
];

pub const REVENUE_REDUCTION: Id = 27;
pub const COMMISSION_COSTS: Id = 32891;

/// The booking accounts of bookkeeping system 1.0, to which credit notes still point: id, name, and the
/// numbers in SKR03 and SKR04. Only the id of the last one is confirmed.
pub const ACCOUNTING_TYPES: &[(Id, &str, u16, u16)] = &[
    (26, "Einnahmen / Erlöse", 8200, 4200),
    (REVENUE_REDUCTION, "Erlösminderung", 8700, 4700),
    (72, "Bürobedarf", 4930, 6815),
    (COMMISSION_COSTS, "Provisionen", 4760, 6770),
];

/// The rates are invented and never change, so that sums stay reproducible.
pub fn euros_per_unit(currency: &str) -> Option<Decimal> {
    let euro_cents = match currency {
        "USD" => 92,
        "CHF" => 105,
        "GBP" => 117,
        _ => return None,
    };
    Some(Decimal::new(euro_cents, 2))
}
