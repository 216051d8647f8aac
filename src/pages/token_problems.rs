//! The sentences that tell a user why a token that they entered was not accepted.

use crate::error::{Error, ErrorKind};
use crate::keychain::KeychainError;
use crate::language::{Language, say};
use crate::settings::Setting;
use crate::settings::definitions::API_TOKEN;

pub fn not_a_token(language: Language) -> String {
    say!(
        language,
        "That is not a token, so it was not sent. A token has 32 characters, which are digits and the letters a to f. \
         It is not your password.",
        "Das ist kein Token, deshalb wurde es nicht gesendet. Ein Token hat 32 Zeichen, nur Ziffern und die Buchstaben \
         a bis f. Er ist nicht Ihr Passwort."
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
        ErrorKind::Server | ErrorKind::OutputInvalid => say!(
            language,
            "sevDesk has a fault or is overloaded, so the token was neither checked nor stored. Try again in a few \
             minutes.",
            "sevDesk hat eine Störung oder ist überlastet. Der Token wurde weder geprüft noch gespeichert. Versuchen \
             Sie es in einigen Minuten erneut.",
        ),
        ErrorKind::Timeout => say!(
            language,
            "sevDesk did not answer in time, so the token was neither checked nor stored. Try again in a few minutes.",
            "sevDesk hat nicht rechtzeitig geantwortet. Der Token wurde weder geprüft noch gespeichert. Versuchen Sie \
             es in einigen Minuten erneut.",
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

pub fn rejected_too_often(language: Language) -> String {
    say!(
        language,
        "sevDesk has rejected this token several times, and blocks tokens that keep failing. Copy it again, or wait a \
         minute before you try this one again.",
        "sevDesk hat diesen Token mehrmals abgewiesen und sperrt Token, die immer wieder scheitern. Kopieren Sie ihn \
         neu, oder warten Sie eine Minute bis zum nächsten Versuch."
    )
}

pub fn keychain_problem(language: Language, error: &KeychainError, in_extension: bool) -> String {
    let field = match API_TOKEN.field() {
        Some(field) if in_extension => language.pick(field.title.en, field.title.de).to_owned(),
        _ => API_TOKEN.to_string(),
    };
    match error {
        KeychainError::Blocked => say!(
            language,
            "Your keychain did not answer. Look for a window that asks for permission or a password, answer it, and \
             try again.",
            "Ihr Schlüsselbund antwortet nicht. Suchen Sie ein Fenster, das nach Erlaubnis oder Passwort fragt, \
             beantworten Sie es und versuchen Sie es erneut.",
        ),
        KeychainError::Refused => say!(
            language,
            "Access to your keychain was refused in its window, so nothing was changed. Try again, and allow it there.",
            "Der Zugriff auf Ihren Schlüsselbund wurde in dessen Fenster abgelehnt, deshalb wurde nichts geändert. \
             Versuchen Sie es erneut und erlauben Sie ihn dort.",
        ),
        _ => say!(
            language,
            "Your keychain is locked or not available, so nothing was changed. Unlock it and try again, or put the \
             token into the setting “{field}”.",
            "Ihr Schlüsselbund ist gesperrt oder nicht verfügbar, deshalb wurde nichts geändert. Entsperren Sie ihn \
             und versuchen Sie es erneut, oder tragen Sie den Token in die Einstellung „{field}“ ein.",
        ),
    }
}
