//! The forms that each EU state gives its VAT ids.

use super::check_digits as digits;

pub struct State {
    pub prefix: &'static str,
    /// `9` stands for a digit, `1` for a digit other than 0, `A` for a letter, `X` for a digit or letter, and `?` for a
    /// letter, `+` or `*`. A small letter stands for its own capital. A space parts the patterns.
    patterns: &'static str,
    /// The patterns in words.
    pub form: &'static str,
    /// It may be called only with a number that has the state's form.
    pub has_check_digit: fn(&str) -> bool,
}

const fn state(prefix: &'static str, patterns: &'static str, form: &'static str, check: fn(&str) -> bool) -> State {
    State { prefix, patterns, form, has_check_digit: check }
}

#[rustfmt::skip]
pub static STATES: [State; 28] = [
    state("AT", "u99999999", "U and 8 digits", digits::austria),
    state("BE", "9999999999", "10 digits, of which the first is 0 or 1", digits::belgium),
    state("BG", "999999999 9999999999", "9 or 10 digits", digits::bulgaria),
    state("CY", "99999999A", "8 digits and a letter", digits::cyprus),
    state("CZ", "99999999 999999999 9999999999", "8 to 10 digits", digits::czechia),
    state("DE", "199999999", "9 digits, of which the first is not 0", digits::iso_7064),
    state("DK", "19999999", "8 digits, of which the first is not 0", digits::denmark),
    state("EE", "999999999", "9 digits", digits::estonia),
    state("EL", "999999999", "9 digits", digits::greece),
    state("ES", "A9999999X 99999999A", "9 characters, of which the first, the last or both are letters", digits::spain),
    state("FI", "99999999", "8 digits", digits::finland),
    state("FR", "XX999999999", "2 digits or letters and then 9 digits", digits::france),
    state("HR", "99999999999", "11 digits", digits::iso_7064),
    state("HU", "99999999", "8 digits", digits::hungary),
    state("IE", "9999999A 9999999AA 9?99999A", "7 digits and 1 or 2 letters", digits::ireland),
    state("IT", "99999999999", "11 digits", digits::italy),
    state("LT", "999999999 999999999999", "9 or 12 digits", digits::lithuania),
    state("LU", "99999999", "8 digits", digits::luxembourg),
    state("LV", "99999999999", "11 digits", digits::latvia),
    state("MT", "19999999", "8 digits, of which the first is not 0", digits::malta),
    state("NL", "999999999b99", "9 digits, B and 2 digits", digits::netherlands),
    state("PL", "9999999999", "10 digits", digits::poland),
    state("PT", "199999999", "9 digits, of which the first is not 0", digits::portugal),
    state("RO", "19 199 1999 19999 199999 1999999 19999999 199999999 1999999999",
        "2 to 10 digits, of which the first is not 0", digits::romania),
    state("SE", "999999999999", "12 digits, of which the last are 01", digits::sweden),
    state("SI", "19999999", "8 digits, of which the first is not 0", digits::slovenia),
    state("SK", "1999999999", "10 digits, of which the first is not 0", digits::slovakia),
    state("XI", "999999999 999999999999 gd999 ha999", "9 or 12 digits", digits::northern_ireland),
];

impl State {
    pub fn has_form(&self, number: &str) -> bool {
        let fits = |(wanted, found): (u8, u8)| match wanted {
            b'9' => found.is_ascii_digit(),
            b'1' => matches!(found, b'1'..=b'9'),
            b'A' => found.is_ascii_uppercase(),
            b'X' => found.is_ascii_alphanumeric(),
            b'?' => matches!(found, b'A'..=b'Z' | b'+' | b'*'),
            letter => letter.to_ascii_uppercase() == found,
        };
        let has_pattern =
            |pattern: &str| pattern.len() == number.len() && pattern.bytes().zip(number.bytes()).all(fits);
        self.patterns.split(' ').any(has_pattern)
    }
}
