//! Warns if an existing voucher looks like the same bill as a new one.

use crate::books::Document;
use crate::books::voucher::known::KnownVouchers;
use crate::guard::WarningAboutOther;
use crate::language::{Language, say};
use crate::tools::toolsets::documents::naming;

/// Names the voucher for which a new one is refused. `same_file` is one that has the new one's file.
pub fn likely_duplicate(known: &KnownVouchers, voucher: &Document, same_file: Option<&Document>) -> Option<String> {
    let (duplicate, why) = known
        .duplicate_of(voucher)
        .map(|duplicate| (duplicate, "has the same supplier and number, or the same supplier, date and amount"))
        .or(same_file.map(|duplicate| (duplicate, "was made from this very file")))?;
    Some(format!("The {} (id {}) {why}.", naming::for_model(duplicate), duplicate.id))
}

pub fn about_possible_duplicate(
    language: Language,
    known: &KnownVouchers,
    voucher: &Document,
) -> Option<WarningAboutOther> {
    let other = known.possible_duplicate_of(voucher)?;
    let (name, id) = (naming::for_user(language, other), other.id);
    let text = say!(
        language,
        "The {name} (id {id}) has the same amount and date or number.",
        "{name} (ID {id}) hat denselben Betrag und dasselbe Datum oder dieselbe Nummer."
    );
    Some(WarningAboutOther::new(text, Some(other.reference())))
}

pub fn about_duplicate(language: Language, known: &KnownVouchers, voucher: &Document) -> Option<WarningAboutOther> {
    let Some(other @ Document { id, .. }) = known.duplicate_of(voucher) else {
        let text = say!(
            language,
            "Some vouchers could not be read, so this bill may be in the books already.",
            "Einige Belege ließen sich nicht lesen. Diese Rechnung kann deshalb schon gebucht sein."
        );
        return known.has_gaps.then(|| WarningAboutOther::new(text, None));
    };
    let text = say!(
        language,
        "The voucher with the id {id} looks like the same bill.",
        "Der Beleg mit der ID {id} sieht nach derselben Rechnung aus."
    );
    Some(WarningAboutOther::new(text, Some(other.reference())))
}
