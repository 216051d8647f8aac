//! Each state's check digit. Every function takes the id without its prefix, and relies on its having the state's form.

fn digits(number: &str) -> impl DoubleEndedIterator<Item = u64> {
    number.chars().filter_map(|character| character.to_digit(10)).map(u64::from)
}

fn value(number: &str) -> u64 {
    digits(number).fold(0, |value, digit| value * 10 + digit)
}

fn last_digit(number: &str) -> u64 {
    value(number) % 10
}

/// Digits beyond the last weight do not count.
fn weighted(number: &str, weights: impl IntoIterator<Item = u64>) -> u64 {
    digits(number).zip(weights).map(|(digit, weight)| digit * weight).sum()
}

/// Luhn's sum, in which every second digit from the right is doubled and counts with its cross sum.
fn luhn(number: &str) -> u64 {
    let weights = [1, 2].into_iter().cycle();
    digits(number).rev().zip(weights).map(|(digit, weight)| digit * weight / 10 + digit * weight % 10).sum()
}

fn has_luhn_digit(number: &str) -> bool {
    luhn(number).is_multiple_of(10)
}

fn has_letter_at(number: &str, position: usize, alphabet: &str, index: u64) -> bool {
    number.as_bytes()[position] == alphabet.as_bytes()[index as usize % alphabet.len()]
}

/// ISO 7064, MOD 11,10, which Germany and Croatia use.
pub fn iso_7064(number: &str) -> bool {
    let step = |product: u64, digit: u64| ((product + digit + 9) % 10 + 1) * 2 % 11;
    (digits(&number[..number.len() - 1]).fold(10, step) + last_digit(number)) % 10 == 1
}

pub fn austria(number: &str) -> bool {
    (luhn(&number[1..8]) + 4 + last_digit(number)).is_multiple_of(10)
}

pub fn belgium(number: &str) -> bool {
    number.starts_with(['0', '1']) && 97 - value(&number[..8]) % 97 == value(&number[8..])
}

/// Ten digits are the number of a citizen, of a foreigner or of anybody else, and each has weights of its own.
pub fn bulgaria(number: &str) -> bool {
    let check = last_digit(number);
    if number.len() == 9 {
        let first_try = weighted(number, 1..=8) % 11;
        return check == if first_try == 10 { weighted(number, 3..=10) % 11 % 10 } else { first_try };
    }
    (check == weighted(number, [2, 4, 8, 5, 10, 9, 7, 3, 6]) % 11 % 10 && has_birthday(number, &[0, 20, 40]))
        || check == weighted(number, [21, 19, 17, 13, 11, 9, 7, 3, 1]) % 10
        || weighted(number, [4, 3, 2, 7, 6, 5, 4, 3, 2, 1]).is_multiple_of(11)
}

/// Whether the number begins with a year, a month and a day. The month is raised to tell the century or the sex.
fn has_birthday(number: &str, raised_by: &[u64]) -> bool {
    let (month, day) = (value(&number[2..4]), value(&number[4..6]));
    raised_by.iter().any(|raise| (raise + 1..=raise + 12).contains(&month)) && (1..=31).contains(&day)
}

pub fn cyprus(number: &str) -> bool {
    const AT_ODD_PLACES: [u64; 10] = [1, 0, 5, 7, 9, 13, 15, 17, 19, 21];
    let counted = |(index, digit): (usize, u64)| if index % 2 == 0 { AT_ODD_PLACES[digit as usize] } else { digit };
    let sum = digits(number).enumerate().map(counted).sum();
    !number.starts_with("12") && has_letter_at(number, 8, "ABCDEFGHIJKLMNOPQRSTUVWXYZ", sum)
}

/// Eight digits are a company's number, and nine that begin with 6 are a special one. All others are birth numbers,
/// which have had a tenth digit as their check only since 1954.
pub fn czechia(number: &str) -> bool {
    let complement = |seven_digits| 11 - weighted(seven_digits, (2..=8).rev()) % 11;
    match number.len() {
        8 => !number.starts_with('9') && complement(number) % 10 == last_digit(number),
        9 if number.starts_with('6') => (19 - complement(&number[1..])) % 10 == last_digit(number),
        9 => value(&number[..2]) < 54 && has_birthday(number, &[0, 50]),
        _ => has_birthday(number, &[0, 20, 50, 70]) && value(&number[..9]) % 11 % 10 == last_digit(number),
    }
}

pub fn denmark(number: &str) -> bool {
    weighted(number, [2, 7, 6, 5, 4, 3, 2, 1]).is_multiple_of(11)
}

pub fn estonia(number: &str) -> bool {
    weighted(number, [3, 7, 1, 3, 7, 1, 3, 7, 1]).is_multiple_of(10)
}

pub fn greece(number: &str) -> bool {
    weighted(number, [256, 128, 64, 32, 16, 8, 4, 2]) % 11 % 10 == last_digit(number)
}

/// A person's number ends with a letter. That of a company ends with a digit, or with a letter that stands for it.
pub fn spain(number: &str) -> bool {
    let is_person = |value| has_letter_at(number, 8, "TRWAGMYFPDXBNJZSQVHLCKE", value);
    match number.as_bytes()[0] {
        b'0'..=b'9' | b'K' | b'L' | b'M' => is_person(value(&number[..8])),
        foreigner @ b'X'..=b'Z' => is_person(u64::from(foreigner - b'X') * 10_000_000 + value(&number[..8])),
        b'I' | b'O' | b'T' => false,
        _ => {
            let check = 10 - luhn(&format!("{}0", &number[1..8])) % 10;
            ["0123456789", "JABCDEFGHI"].into_iter().any(|alphabet| has_letter_at(number, 8, alphabet, check))
        }
    }
}

pub fn finland(number: &str) -> bool {
    weighted(number, [7, 9, 10, 5, 8, 4, 2, 1]).is_multiple_of(11)
}

/// A key of two characters stands before the company's SIREN. Monaco's numbers begin with 000 and are no SIREN.
pub fn france(number: &str) -> bool {
    const ALPHABET: &str = "0123456789ABCDEFGHJKLMNPQRSTUVWXYZ";
    let (key, siren) = number.split_at(2);
    let places: Vec<u64> = key.chars().filter_map(|character| ALPHABET.find(character)).map(|at| at as u64).collect();
    let fits_key_with_letter = |key: u64| (value(siren) + 1 + key / 11) % 11 == key % 11;
    (siren.starts_with("000") || has_luhn_digit(siren))
        && match places[..] {
            [0..10, 0..10] => value(key) == (12 + 3 * (value(siren) % 97)) % 97,
            [first @ 0..10, second] => fits_key_with_letter(first * 24 + second - 10),
            [first, second] => fits_key_with_letter(first * 34 + second - 100),
            _ => false,
        }
}

pub fn hungary(number: &str) -> bool {
    weighted(number, [9, 7, 3, 1, 9, 7, 3, 1]).is_multiple_of(10)
}

/// The old form has its seventh digit in front, and after it a character that does not count.
pub fn ireland(number: &str) -> bool {
    const ALPHABET: &str = "WABCDEFGHIJKLMNOPQRSTUV";
    let is_old = !number.as_bytes()[1].is_ascii_digit();
    let seven_digits = if is_old { format!("0{}{}", &number[2..7], &number[..1]) } else { number[..7].to_owned() };
    let second_letter = number.chars().nth(8).map_or(Some(0), |letter| ALPHABET.find(letter));
    second_letter
        .is_some_and(|at| has_letter_at(number, 7, ALPHABET, weighted(&seven_digits, (2..=8).rev()) + 9 * at as u64))
}

/// The three digits before the check digit name the tax office.
pub fn italy(number: &str) -> bool {
    value(&number[..7]) > 0
        && matches!(value(&number[7..10]), 1..=100 | 120 | 121 | 888 | 999)
        && has_luhn_digit(number)
}

pub fn lithuania(number: &str) -> bool {
    let body = &number[..number.len() - 1];
    let rest = |skipped| weighted(body, (1..=9).cycle().skip(skipped)) % 11;
    body.ends_with('1') && last_digit(number) == if rest(0) == 10 { rest(2) % 10 } else { rest(0) }
}

pub fn luxembourg(number: &str) -> bool {
    value(&number[..6]) % 89 == value(&number[6..])
}

/// A person's code begins with the day of birth. Those issued since 2017 begin with 32 to 39, and pass by their form.
pub fn latvia(number: &str) -> bool {
    match value(&number[..2]) {
        40.. => weighted(number, [9, 1, 4, 8, 3, 10, 2, 5, 7, 6, 1]) % 11 == 3,
        32.. => true,
        day => {
            day > 0
                && (1..=12).contains(&value(&number[2..4]))
                && (1 + weighted(number, [10, 5, 8, 4, 2, 1, 6, 3, 7, 9])) % 11 % 10 == last_digit(number)
        }
    }
}

pub fn malta(number: &str) -> bool {
    weighted(number, [3, 4, 6, 7, 8, 9, 10, 1]).is_multiple_of(37)
}

/// Since 2020 a sole trader's id is checked as a whole, like an IBAN, with `NL` as 2321 and `B` as 11.
pub fn netherlands(number: &str) -> bool {
    let (body, branch) = (&number[..9], &number[10..]);
    let is_company = weighted(body, (2..=9).rev()) % 11 == last_digit(body);
    value(body) > 0 && value(branch) > 0 && (is_company || value(&format!("2321{body}11{branch}")) % 97 == 1)
}

pub fn poland(number: &str) -> bool {
    weighted(number, [6, 5, 7, 2, 3, 4, 5, 6, 7]) % 11 == last_digit(number)
}

pub fn portugal(number: &str) -> bool {
    (11 - weighted(number, (2..=9).rev()) % 11) % 11 % 10 == last_digit(number)
}

pub fn romania(number: &str) -> bool {
    weighted(&format!("{number:0>10}"), [7, 5, 3, 2, 1, 7, 5, 3, 2]) * 10 % 11 % 10 == last_digit(number)
}

pub fn sweden(number: &str) -> bool {
    number.ends_with("01") && has_luhn_digit(&number[..10])
}

pub fn slovenia(number: &str) -> bool {
    let rest = weighted(number, (2..=8).rev()) % 11;
    rest > 0 && (11 - rest) % 10 == last_digit(number)
}

pub fn slovakia(number: &str) -> bool {
    matches!(value(&number[2..3]), 2..=4 | 7..=9) && value(number).is_multiple_of(11)
}

/// Government departments and health authorities have no check digit. Ids issued since 2010 add 55 to the sum.
pub fn northern_ireland(number: &str) -> bool {
    match &number[..2] {
        "GD" => value(number) < 500,
        "HA" => value(number) >= 500,
        _ => {
            let sum = weighted(number, [8, 7, 6, 5, 4, 3, 2, 10, 1]);
            sum.is_multiple_of(97) || (!number.starts_with('0') && (sum + 55).is_multiple_of(97))
        }
    }
}
