//! Cleans, shortens and compares text that others wrote, and converts it to and from HTML.

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeEmoji, UnicodeGeneralCategory};

/// Each character with whether it is hidden. Line breaks and tabs count as visible.
fn classified(text: &str) -> impl Iterator<Item = (char, bool)> {
    let mut before = None;
    text.chars().map(move |character| (character, is_hidden(character, before.replace(character))))
}

fn is_hidden(character: char, before: Option<char>) -> bool {
    match character {
        '\n' | '\r' | '\t' | ' '..='~' => false,
        // A variation selector after an emoji, as in "❤️", belongs to that emoji. Anywhere else it can hide data.
        '\u{fe0e}' | '\u{fe0f}' => !before.is_some_and(UnicodeEmoji::is_emoji_char),
        '\u{34f}'
        | '\u{115f}'
        | '\u{1160}'
        | '\u{17b4}'
        | '\u{17b5}'
        | '\u{180b}'..='\u{180f}'
        | '\u{2065}'
        | '\u{3164}'
        | '\u{fe00}'..='\u{fe0d}'
        | '\u{ffa0}'
        | '\u{fff0}'..='\u{fff8}'
        | '\u{e0000}'..='\u{e0fff}' => true,
        _ => matches!(
            character.general_category(),
            GeneralCategory::Control
                | GeneralCategory::Format
                | GeneralCategory::LineSeparator
                | GeneralCategory::ParagraphSeparator
        ),
    }
}

pub fn first_hidden(text: &str) -> Option<char> {
    classified(text).find_map(|(character, hidden)| hidden.then_some(character))
}

/// Removes hidden characters, and makes `\n` the only line break.
pub fn strip_hidden(text: &str) -> String {
    let text: String = classified(text).filter_map(|(character, hidden)| (!hidden).then_some(character)).collect();
    unify_line_breaks(&text)
}

pub fn unify_line_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn with_hidden_escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (character, hidden) in classified(text) {
        if hidden {
            escaped.extend(character.escape_unicode());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Keeps at most `limit` characters, and appends a note that says how many are missing.
pub fn truncate(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}… [{} more characters]", &text[..end], text[end..].chars().count()),
        None => text.to_owned(),
    }
}

pub fn one_line(text: &str, limit: usize) -> String {
    truncate(&strip_hidden(text).split_whitespace().collect::<Vec<_>>().join(" "), limit)
}

/// Web pages and word processors put it where a word may be broken. It shows nothing and means nothing.
pub fn without_soft_hyphens(text: &str) -> String {
    text.replace('\u{ad}', "")
}

/// Replaces the dashes, quotation marks and spaces of typesetting with those of a keyboard.
pub fn with_plain_punctuation(text: &str) -> String {
    let plain = |character| match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{2018}'..='\u{201b}' | '\u{2032}' | '\u{2bc}' | '´' | '`' => '\'',
        '\u{201c}'..='\u{201f}' => '"',
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        _ => character,
    };
    text.chars().map(plain).collect()
}

/// Normalizes keywords and numbers: `Gebühr`, `GEBUEHR` and a decomposed `ü` all become `gebuehr`. Names differ in more
/// ways, and `names::folded` builds on this for them.
pub fn folded(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'_' | b'a'..=b'~' | b'\n')) {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for character in with_plain_punctuation(&strip_hidden(text)).to_lowercase().nfc() {
        match character {
            'ä' => folded.push_str("ae"),
            'ö' => folded.push_str("oe"),
            'ü' => folded.push_str("ue"),
            'ß' => folded.push_str("ss"),
            other => folded.push(other),
        }
    }
    folded
}

/// Keeps only the letters and digits, folded, so that `RE 1042` and `re-1042` are one number.
pub fn folded_alphanumerics(text: &str) -> String {
    folded(text).replace(|c: char| !c.is_alphanumeric(), "")
}

/// sevDesk renders document texts and e-mail bodies as HTML.
pub fn to_html(plain: &str) -> String {
    let escaped = plain.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // A browser collapses runs of spaces, which would undo columns and indents.
    escaped.replace('\t', "    ").replace("  ", " &nbsp;").replace('\n', "<br>")
}

/// Turns one of sevDesk's HTML texts into plain text, and keeps its line breaks.
pub fn from_html(html: &str) -> String {
    let mut plain = String::with_capacity(html.len());
    let mut rest = html;
    while let Some((before, after)) = rest.split_once('<') {
        plain.push_str(before);
        let starts_tag = after.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/');
        match after.split_once('>') {
            Some((tag, after)) if starts_tag => {
                let name = tag.split(' ').next().unwrap_or_default().trim_end_matches('/').to_ascii_lowercase();
                if matches!(name.as_str(), "br" | "/p" | "/div" | "/li" | "/tr") {
                    plain.push('\n');
                }
                rest = after;
            }
            _ => {
                plain.push('<');
                rest = after;
            }
        }
    }
    plain.push_str(rest);
    html_escape::decode_html_entities(&plain).replace('\u{a0}', " ").trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_text_has_nothing_hidden() {
        for text in ["Müller & Söhne <GmbH>", "Zeile\r\n\tzwei", "Danke ❤️ 👍🏽", "株式会社 شركة", "1\u{a0}€"]
        {
            assert_eq!(first_hidden(text), None, "{text}");
        }
    }

    #[test]
    fn invisible_characters_are_found_stripped_and_escaped() {
        for hidden in
            ['\u{200b}', '\u{202e}', '\u{2066}', '\u{e0041}', '\u{7}', '\u{feff}', '\u{3164}', '\u{fe0f}', '\u{2028}']
        {
            let text = format!("a{hidden}b");
            assert_eq!(first_hidden(&text), Some(hidden));
            assert_eq!(strip_hidden(&text), "ab");
        }
        assert_eq!(with_hidden_escaped("a\u{200b}b"), "a\\u{200b}b");
    }

    #[test]
    fn plain_text_survives_html() {
        let plain = "Müller & Söhne <GmbH>\n\n<b>1 < 2</b>   &amp;";
        assert!(!to_html(plain).contains("<b>"));
        assert_eq!(from_html(&to_html(plain)), plain);
        assert_eq!(from_html("<p>Gr&uuml;&szlig;e,<br/>a < b</p><p class=x>Ende</p>"), "Grüße,\na < b\nEnde");
    }
}
