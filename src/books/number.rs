//! Numbers as people type them, in German or English notation.

use rust_decimal::Decimal;

use super::{Currency, text};

/// This limit keeps the product of any quantity and price far inside the range of `Decimal`.
const LIMIT: i64 = 1_000_000_000;

/// Reads `1234.56`, `1.234,56`, `1,234.56` or `1 234,56 €`. `1.234` could be either, so it is refused.
pub fn parse(typed: &str) -> Result<Decimal, String> {
    let invalid = || format!("{typed:?} is not a number; write it like 1234.56 or 1.234,56");
    let plain = text::with_plain_punctuation(typed).to_uppercase();
    let signed = without_unit(&plain);
    let sign = if signed.starts_with('-') { "-" } else { "" };
    let unsigned = without_gaps(without_unit(signed.strip_prefix(['-', '+']).unwrap_or(signed))).ok_or_else(invalid)?;
    let unsigned = match [",-", ",--", ".-", ".--"].into_iter().find_map(|dash| unsigned.strip_suffix(dash)) {
        Some(whole) => format!("{whole}{}00", &unsigned[whole.len()..=whole.len()]),
        None => unsigned,
    };

    let (whole, fraction) = match unsigned.rfind(['.', ',']) {
        None => (unsigned.as_str(), ""),
        Some(at) => {
            let (before, mark, after) = (&unsigned[..at], &unsigned[at..=at], &unsigned[at + 1..]);
            if before.contains(mark) {
                (unsigned.as_str(), "")
            } else if after.len() == 3 && is_leading_group(before) && is_digits(after) {
                return Err(format!(
                    "{typed:?} is ambiguous: the mark could separate thousands or decimals. Write \
                     {sign}{before}{after} for thousands, or give two or four decimals"
                ));
            } else {
                (before, after)
            }
        }
    };
    let whole = ungroup(whole).ok_or_else(invalid)?;
    if !(fraction.is_empty() || is_digits(fraction)) {
        return Err(invalid());
    }
    Decimal::from_str_exact(&format!("{sign}{whole}.{fraction}0")).map_err(|_| invalid()).and_then(within_limit)
}

/// Finds the currency that is typed with an amount, as in `$100`, and returns the amount as if it were in euros.
pub fn with_currency_taken_out(typed: &str) -> Option<(String, Currency)> {
    let plain = text::with_plain_punctuation(typed);
    let unit = plain.trim_matches(|c: char| c.is_ascii_digit() || " +-.,'".contains(c));
    Currency::typed(unit).map(|currency| (plain.replacen(unit, "€", 1), currency))
}

/// A unit may stand only before or after the number, or `12 Euro 50` would be read as 1250.
fn without_unit(typed: &str) -> &str {
    let typed = typed.trim();
    let units = ["EUROS", "EURO", "EUR", "€", "PROZENT", "PERCENT", "%"];
    units
        .into_iter()
        .find_map(|unit| typed.strip_suffix(unit).or_else(|| typed.strip_prefix(unit)))
        .unwrap_or(typed)
        .trim()
}

/// Removes the spaces and apostrophes that part thousands. Between any other digits they part two numbers.
fn without_gaps(number: &str) -> Option<String> {
    let pieces: Vec<&str> = number.split([' ', '\'']).filter(|piece| !piece.is_empty()).collect();
    let is_one_number = pieces.windows(2).all(|pair| {
        let digits_after = pair[1].bytes().take_while(u8::is_ascii_digit).count();
        !pair[0].ends_with(|c: char| c.is_ascii_digit()) || matches!(digits_after, 0 | 3)
    });
    is_one_number.then(|| pieces.concat())
}

pub fn within_limit(number: Decimal) -> Result<Decimal, String> {
    if number.abs() >= Decimal::from(LIMIT) {
        return Err(format!("{} is too large; numbers must stay below {LIMIT}", number.normalize()));
    }
    Ok(number.normalize())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_leading_group(text: &str) -> bool {
    is_digits(text) && text.len() <= 3 && !text.starts_with('0')
}

fn ungroup(whole: &str) -> Option<String> {
    if is_digits(whole) {
        return Some(whole.to_owned());
    }
    let groups: Vec<&str> = whole.split(if whole.contains('.') { '.' } else { ',' }).collect();
    let (first, rest) = groups.split_first()?;
    (is_leading_group(first) && rest.iter().all(|group| group.len() == 3 && is_digits(group))).then(|| groups.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_notations_give_the_same_number() {
        for (typed, expected) in [
            ("1234.56", "1234.56"),
            ("1.234,56", "1234.56"),
            ("1,234.56", "1234.56"),
            (" 1 234,56 € ", "1234.56"),
            ("1.234.567", "1234567"),
            ("95", "95"),
            ("95,-", "95"),
            ("1.200,-", "1200"),
            ("-0,5", "-0.5"),
            ("0.125", "0.125"),
            ("1234.567", "1234.567"),
            ("1.2340", "1.234"),
            ("19 %", "19"),
            ("EUR 7,50", "7.5"),
            ("12,50 Euro", "12.5"),
            ("12,50\u{a0}euros", "12.5"),
            ("12,– €", "12"),
            ("12.--", "12"),
            ("1’234.50", "1234.5"),
            ("– 5 €", "-5"),
            ("-€5", "-5"),
            ("€ -5", "-5"),
            ("19 Prozent", "19"),
        ] {
            assert_eq!(parse(typed).map(|number| number.to_string()), Ok(expected.into()), "{typed}");
        }
    }

    #[test]
    fn doubt_and_nonsense_are_refused_with_the_cause() {
        for (typed, cause) in [
            ("1.234", "ambiguous"),
            ("-12,500", "ambiguous"),
            ("", "not a number"),
            ("12.34.56", "not a number"),
            ("1,23.45", "not a number"),
            ("1e5", "not a number"),
            ("12 Euro 50", "not a number"),
            ("12 € 50", "not a number"),
            ("12 50", "not a number"),
            ("1.200.-", "not a number"),
            ("12 Dollar", "not a number"),
            ("--1", "not a number"),
            ("zwölf", "not a number"),
            ("1000000000", "too large"),
        ] {
            assert!(parse(typed).is_err_and(|message| message.contains(cause)), "{typed}");
        }
    }
}
