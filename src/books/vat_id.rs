//! Whether a VAT id has the form that its state gives it. Its check digits are not looked at.

/// `9` stands for a digit, `A` for a letter and `X` for either. A space parts the forms of one state.
#[rustfmt::skip]
const FORMS: [(&str, &str); 27] = [
    ("AT", "U99999999"), ("BE", "9999999999"), ("BG", "999999999 9999999999"), ("CY", "99999999A"),
    ("CZ", "99999999 999999999 9999999999"), ("DE", "999999999"), ("DK", "99999999"), ("EE", "999999999"),
    ("EL", "999999999"), ("ES", "X9999999X"), ("FI", "99999999"), ("FR", "XX999999999"), ("HR", "99999999999"),
    ("HU", "99999999"), ("IE", "9X99999A 9999999AA"), ("IT", "99999999999"), ("LT", "999999999 999999999999"),
    ("LU", "99999999"), ("LV", "99999999999"), ("MT", "99999999"), ("NL", "999999999B99"), ("PL", "9999999999"),
    ("PT", "999999999"), ("RO", "99 999 9999 99999 999999 9999999 99999999 999999999 9999999999"),
    ("SE", "999999999999"), ("SI", "99999999"), ("SK", "9999999999"),
];

/// An id from outside the EU passes if it begins with two letters, since its form is not known here.
pub fn has_valid_form(typed: &str) -> bool {
    let id = typed.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let Some((state, rest)) = id.split_at_checked(2) else { return false };
    let fits = |(wanted, found): (char, char)| match wanted {
        '9' => found.is_ascii_digit(),
        'A' => found.is_ascii_alphabetic(),
        'X' => true,
        letter => letter == found,
    };
    match FORMS.iter().find(|(known, _)| *known == state) {
        Some((_, forms)) => {
            forms.split(' ').any(|form| form.len() == rest.len() && form.chars().zip(rest.chars()).all(fits))
        }
        None => state.bytes().all(|byte| byte.is_ascii_alphabetic()) && state != "GR" && !rest.is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use super::has_valid_form;

    #[test]
    fn each_state_has_its_own_form() {
        for id in
            ["de 123\u{a0}456 789", "ATU12345678", "NL123456789B01", "IE1234567WA", "FR1A123456789", "CHE-123.456.789"]
        {
            assert!(has_valid_form(id), "{id}");
        }
        for id in ["12/345/67890", "FR123", "DE12345678", "AT123456789", "NL123456789012", "GR123456789", "D", "US"] {
            assert!(!has_valid_form(id), "{id}");
        }
    }
}
