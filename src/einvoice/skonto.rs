//! Early-payment discounts. XRechnung writes them into the payment terms: `#SKONTO#TAGE=7#PROZENT=2.00#`.

use rust_decimal::Decimal;

use super::SkontoTerm;
use super::values::{self, ValueReader};
use crate::books::Money;

const MAX_TERMS: usize = 20;

/// The structured terms, or else those in the text. A term of 0 % only restates the due date.
pub fn terms(
    structured: impl Iterator<Item = SkontoTerm>,
    text: Option<&str>,
    values: &ValueReader,
) -> Vec<SkontoTerm> {
    let mut terms: Vec<SkontoTerm> = structured.filter(grants_discount).take(MAX_TERMS + 1).collect();
    if terms.is_empty() {
        let entries = text.unwrap_or_default().split("#SKONTO#").skip(1);
        terms = entries.filter_map(|entry| from_text(entry, values)).filter(grants_discount).collect();
    }
    if terms.len() > MAX_TERMS {
        terms.truncate(MAX_TERMS);
        values.warn(format!("Only the first {MAX_TERMS} Skonto terms are shown."));
    }
    terms
}

fn grants_discount(term: &SkontoTerm) -> bool {
    term.percent.is_some_and(|percent| percent > Decimal::ZERO) || term.amount.is_some_and(|amount| !amount.is_zero())
}

fn from_text(entry: &str, values: &ValueReader) -> Option<SkontoTerm> {
    let fields = entry.lines().next().unwrap_or_default();
    let field = |key| fields.split('#').find_map(|field| field.trim().strip_prefix(key)).map(str::trim);
    let (days, percent) = (field("TAGE=").and_then(values::days), field("PROZENT=").and_then(values::percent));
    if days.is_none() || percent.is_none() {
        values.warn("A Skonto entry is not in XRechnung's form, and is left out. See the payment terms.".to_owned());
        return None;
    }
    let base = field("BASISBETRAG=").and_then(values::number).map(Money::round);
    Some(SkontoTerm { days, percent, base, amount: None })
}
