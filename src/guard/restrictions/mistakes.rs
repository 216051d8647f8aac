//! Words a mistake in a restrictions file for the person who must repair it.

use crate::books::text;

/// Names the line, and for a mistake in the syntax the character too.
pub(super) fn describe(content: &str, error: &toml::de::Error) -> String {
    let (before, rest) = error.span().and_then(|span| content.split_at_checked(span.start)).unwrap_or(("", content));
    let number = before.matches('\n').count() + 1;
    let message = text::one_line(&text::with_hidden_escaped(error.message()), 300);
    if content.parse::<toml::Table>().is_ok() {
        return format!("line {number}: {message}");
    }
    // The parser may stop a little before or after a character that a word processor or a web page has put in.
    let line = content.trim_start_matches('\u{feff}').lines().nth(number - 1).unwrap_or_default();
    let found = rest.chars().next().filter(|character| !matches!(character, '\r' | '\n'));
    let without_comment = line.split('#').next().unwrap_or_default();
    match (found.into_iter().chain(without_comment.chars()).find_map(about_stray_character), found) {
        (Some(advice), _) => format!("line {number}: {advice}"),
        (None, Some(character)) => format!("line {number}, at the character `{character}`: {message}"),
        (None, None) => format!("line {number}, at its end: {message}"),
    }
}

fn about_stray_character(character: char) -> Option<String> {
    let code = format!("U+{:04X}", u32::from(character));
    Some(match character {
        ' '..='~' | '\t' => return None,
        '“' | '”' | '„' | '‘' | '’' | '‚' | '«' | '»' | '″' => {
            format!("{character} ({code}) is a curly quotation mark; type a straight \" in place of each")
        }
        '\u{a0}' | '\u{202f}' => format!("it holds a non-breaking space ({code}); type ordinary spaces in that line"),
        _ if character.is_whitespace() || text::first_hidden(&character.to_string()).is_some() => {
            format!("it holds the invisible character {code}; type that line anew")
        }
        _ if character.is_alphanumeric() => return None,
        _ => format!("the character {character} ({code}) does not belong there"),
    })
}

#[cfg(test)]
mod tests {
    use super::super::Rules;

    #[test]
    fn the_offending_character_is_named() {
        for (content, words) in [
            ("deny_tiers = [“external”]", "line 1: “ (U+201C) is a curly quotation mark"),
            ("\u{feff}# Regeln – neu\r\nmax_amount = „500“\r\n", "line 2: „ (U+201E)"),
            ("max_amount = \"500”\nread_only = true", "line 1: ” (U+201D)"),
            ("max_amount\u{a0}= 5000", "line 1: it holds a non-breaking space (U+00A0)"),
            ("read_only =\u{a0}true", "U+00A0"),
            ("read_only = true\u{200b}", "the invisible character U+200B"),
            ("deny_tiers = [\"exter\u{200b}nal\"]", "exter\\u{200b}nal"),
            ("closed_before = 2026–10–01", "the character – (U+2013)"),
            ("email_domains = [\"müller.example\"; \"b.example\"] # für alle – bitte", "at the character `;`"),
            ("withhold = [\"ibans\"]", "`ibans`, expected one of `bank_details`"),
        ] {
            let message = Rules::parse(content, &[]).expect_err(content);
            assert!(message.contains(words), "{content}: {message}");
        }
    }
}
