//! Checks text before it goes into a manifest, and makes text from an untrusted bundle safe to print.

use crate::books::text;

const MAX_CHARACTERS: usize = 250;
const TOKEN_DIGITS: usize = 32;

/// The error continues a sentence such as "the support text …". It never repeats the text, which may be a secret.
pub(super) fn check(value: &str) -> Result<(), String> {
    if let Some(hidden) = text::first_hidden(value) {
        Err(format!("holds the invisible character U+{:04X}; type it anew", u32::from(hidden)))
    } else if value.contains(['\n', '\r', '\t']) || value.chars().count() > MAX_CHARACTERS {
        Err(format!("must be one line of at most {MAX_CHARACTERS} characters"))
    } else if ["${", "$$", "$&", "$`", "$'"].iter().any(|pattern| value.contains(pattern)) {
        Err("holds a `$` sequence that Claude Desktop would replace with something else".to_owned())
    } else {
        check_no_token(value)
    }
}

pub(super) fn check_no_token(value: &str) -> Result<(), String> {
    if value.split(|character: char| !character.is_ascii_hexdigit()).any(|digits| digits.len() == TOKEN_DIGITS) {
        return Err("holds what looks like a sevDesk token, and everyone who has the bundle could read it".to_owned());
    }
    Ok(())
}

/// Returns the text as one line that cannot move the cursor, change colours or hide anything.
pub(super) fn printable(value: &str) -> String {
    let escaped = text::with_hidden_escaped(value).replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t");
    text::truncate(&escaped, 2000)
}
