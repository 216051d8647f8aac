//! The sentences that tell a user why a token that they entered was not accepted.

use crate::error::{Error, ErrorKind};
use crate::language::{Language, say};

pub fn not_a_token(language: Language) -> String {
    say!(
        language,
        "That is not a token. It has 32 letters and digits, without spaces.",
        "Das ist kein Token. Er besteht aus 32 Buchstaben und Ziffern, ohne Leerzeichen."
    )
}

pub fn not_accepted(language: Language, error: &Error) -> String {
    match error.kind {
        ErrorKind::Auth => say!(
            language,
            "sevDesk does not accept this token, so it was not stored. Copy it again, all 32 characters.",
            "sevDesk akzeptiert diesen Token nicht. Er wurde nicht gespeichert. Kopieren Sie ihn erneut, mit allen 32 \
             Zeichen.",
        ),
        ErrorKind::Forbidden | ErrorKind::Validation => say!(
            language,
            "sevDesk refuses access with this token, so it was not stored. Check that your plan includes the API.",
            "sevDesk verweigert mit diesem Token den Zugriff. Er wurde nicht gespeichert. Prüfen Sie, ob Ihr Tarif die \
             API enthält.",
        ),
        _ => say!(
            language,
            "sevDesk could not be reached, so the token was neither checked nor stored. Check your internet connection \
             and try again.",
            "sevDesk ist nicht erreichbar. Der Token wurde weder geprüft noch gespeichert. Prüfen Sie Ihre \
             Internetverbindung und versuchen Sie es erneut.",
        ),
    }
}
