//! Finds the value of an enum that a typed word means.

use serde_json::Value;

use crate::books::text;

/// Each entry has a value, and the other words for it. They count only where the schema offers that value.
const OTHER_WORDS: [(&str, &str); 31] = [
    ("accrual", "soll sollversteuerung sollbesteuerung"),
    ("cash", "ist istversteuerung istbesteuerung"),
    ("net", "netto"),
    ("gross", "brutto"),
    ("customer", "kunde"),
    ("supplier", "lieferant"),
    ("prospect", "interessent"),
    ("organisation", "organization firma"),
    ("active", "aktiv"),
    ("inactive", "inaktiv"),
    ("draft", "entwurf"),
    ("open", "offen"),
    ("overdue", "ueberfaellig"),
    ("partly_paid", "teilbezahlt partiallypaid"),
    ("paid", "bezahlt"),
    ("cancelled", "canceled storniert"),
    ("accepted", "angenommen"),
    ("rejected", "abgelehnt"),
    ("contact", "kontakt"),
    ("part", "artikel"),
    ("invoice", "rechnung"),
    ("voucher", "beleg"),
    ("offer", "angebot"),
    ("confirmation", "auftragsbestaetigung"),
    ("delivery_note", "lieferschein"),
    ("expense", "ausgabe"),
    ("revenue", "einnahme einnahmen"),
    ("expenses", "ausgaben"),
    ("month", "monat"),
    ("quarter", "quartal"),
    ("year", "jahr"),
];

/// The error is the end of a sentence that begins with the argument's name.
pub fn find(choices: &[Value], typed: &str) -> Result<Value, String> {
    let typed = text::folded_alphanumerics(typed);
    let values: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
    let named = values.iter().copied().find(|value| text::folded_alphanumerics(value) == typed);
    let meant = || {
        let mut offered = OTHER_WORDS.into_iter().filter(|(value, _)| values.contains(value));
        offered.find_map(|(value, words)| words.split(' ').any(|word| word == typed).then_some(value))
    };
    named.or_else(meant).map(Value::from).ok_or_else(|| format!("must be one of {}", values.join(", ")))
}
