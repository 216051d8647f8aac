//! The warnings about a voucher draft, which are shown when it is saved and again when it is finalized.

use crate::books::voucher::{self, DraftCaution};
use crate::books::{Day, Document};
use crate::language::{Language, say};

pub fn draft_warnings(language: Language, voucher: &Document) -> Vec<String> {
    let warning = |caution| match caution {
        DraftCaution::NoNumber => say!(
            language,
            "It has no number, which it needs before it is finalized or paid.",
            "Die Belegnummer fehlt. Zum Fertigstellen und Bezahlen ist sie nötig."
        ),
        DraftCaution::DatedInTheFuture => {
            say!(language, "Its date is in the future.", "Das Datum liegt in der Zukunft.")
        }
    };
    voucher::cautions(voucher, Day::today()).into_iter().map(warning).collect()
}

pub fn about_general_account(language: Language) -> String {
    say!(
        language,
        "No earlier voucher of this supplier suggests a booking account, so a general one stands in. Check it.",
        "Kein früherer Beleg dieses Lieferanten legt ein Buchungskonto nahe, daher steht hier ein allgemeines. Bitte \
         prüfen."
    )
}
