//! Numbers as people type them, in German or English notation.

use rust_decimal::Decimal;

/// This limit keeps the product of any quantity and price far inside the range of `Decimal`.
const LIMIT: i64 = 1_000_000_000;

/// Reads `1234.56`, `1.234,56`, `1,234.56` or `1 234,56 €`. `1.234` could be either, so it is refused.
pub fn parse(typed: &str) -> Result<Decimal, String> {
    let compact: String = typed
        .to_uppercase()
        .replace("EUR", "")
        .replace('−', "-")
        .chars()
        .filter(|c| !c.is_whitespace() && !"€%'".contains(*c))
        .collect();
    let invalid = || format!("{typed:?} is not a number; write it like 1234.56 or 1.234,56");
    let sign = if compact.starts_with('-') { "-" } else { "" };
    let unsigned = compact.strip_prefix(['-', '+']).unwrap_or(&compact);
    let unsigned = unsigned.strip_suffix(",-").map_or_else(|| unsigned.to_owned(), |whole| format!("{whole},00"));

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
            ("--1", "not a number"),
            ("zwölf", "not a number"),
            ("1000000000", "too large"),
        ] {
            assert!(parse(typed).is_err_and(|message| message.contains(cause)), "{typed}");
        }
    }
}
