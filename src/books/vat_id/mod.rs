//! Cleans VAT ids and checks their form and check digits. Only the tax office knows whether an id was ever issued.

mod check_digits;
mod states;

use unicode_normalization::UnicodeNormalization;

use self::states::{STATES, State};
use super::text;

/// What a letterhead puts before the id. Where one begins with another, the longer comes first.
const LABELS: &str = "USTIDNR USTID UIDNR UID VATID VATNO VAT";

/// The other countries of ISO 3166, Kosovo, the United Kingdom as people write it, and `EU`, with which the ids of
/// foreign sellers in the One Stop Shop begin.
const OTHER_COUNTRIES: &str = "AD AE AF AG AI AL AM AO AR AS AU AW AZ BA BB BD BF BH BI BJ BM BN BO BQ BR BS BT BW BY \
    BZ CA CD CF CG CH CI CK CL CM CN CO CR CU CV CW DJ DM DO DZ EC EG ER ET EU FJ FK FM FO GA GB GD GE GG GH GI GL GM \
    GN GQ GT GU GW GY HK HN HT ID IL IM IN IQ IR IS JE JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS \
    LY MA MC MD ME MG MH MK ML MM MN MO MR MS MU MV MW MX MY MZ NA NC NE NG NI NO NP NR NZ OM PA PE PF PG PH PK PR PS \
    PW PY QA RS RU RW SA SB SC SD SG SL SM SN SO SR SS ST SV SX SY SZ TC TD TG TH TJ TL TM TN TO TR TT TV TW TZ UA UG \
    UK US UY UZ VA VC VE VG VI VN VU WS XK YE ZA ZM ZW";
const MIN_FOREIGN_LENGTH: usize = 7;
const MAX_FOREIGN_LENGTH: usize = 22;

/// Why a text is not a VAT id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// It looks like a German Steuernummer.
    TaxNumber,
    NoCountry,
    /// It begins with `GR`, and Greek ids begin with `EL`.
    GreekPrefix,
    /// `form` describes what must follow `prefix`.
    Form {
        prefix: &'static str,
        form: &'static str,
    },
    CheckDigit,
    /// It begins with a country outside the EU, but what follows is no number.
    ForeignForm,
}

/// The ISO code of the state, if the text is an EU VAT id by form and check digit. That is `GR` for an id that begins
/// with `EL`, and `XI` for one from Northern Ireland.
pub fn eu_state(stored: &str) -> Option<&'static str> {
    let id = cleaned(stored);
    let (state, number) = state_and_number(&id)?;
    check(state, number).ok().map(|()| if state.prefix == "EL" { "GR" } else { state.prefix })
}

pub fn is_from_other_eu_state(stored: &str) -> bool {
    eu_state(stored).is_some_and(|state| state != "DE")
}

/// Returns the id as it should be stored. One from outside the EU keeps its dots and hyphens, which are part of a Swiss
/// id, and passes without a look at its check digit.
pub fn parse(typed: &str) -> Result<String, Fault> {
    let id = cleaned(typed);
    if let Some((state, number)) = state_and_number(&id) {
        return check(state, number).map(|()| id.clone());
    }
    let is_digits = id.bytes().all(|byte| byte.is_ascii_digit());
    if id.starts_with("STNR") || id.starts_with("STEUERN") || (is_digits && (10..=13).contains(&id.len())) {
        return Err(Fault::TaxNumber);
    }
    let is_number = (MIN_FOREIGN_LENGTH..=MAX_FOREIGN_LENGTH).contains(&id.len())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && id.bytes().filter(u8::is_ascii_digit).count() >= 3;
    match id.get(..2) {
        Some("GR") => Err(Fault::GreekPrefix),
        Some(prefix) if OTHER_COUNTRIES.split(' ').any(|country| country == prefix) => {
            let written = capitals(typed).replace(char::is_whitespace, "");
            let is_plain = written.replace(['.', '-'], "") == id;
            is_number.then(|| if is_plain { written } else { id.clone() }).ok_or(Fault::ForeignForm)
        }
        _ => Err(Fault::NoCountry),
    }
}

/// The id in capitals, without a label, spaces or punctuation. Old Irish ids can hold `+` or `*`.
pub fn cleaned(typed: &str) -> String {
    let id = capitals(typed).replace(|c: char| !c.is_alphanumeric() && !matches!(c, '+' | '*'), "");
    LABELS.split(' ').find_map(|label| id.strip_prefix(label)).unwrap_or(&id).to_owned()
}

fn capitals(typed: &str) -> String {
    text::strip_hidden(typed).nfkc().flat_map(char::to_uppercase).collect()
}

fn state_and_number(id: &str) -> Option<(&'static State, &str)> {
    STATES.iter().find_map(|state| Some((state, id.strip_prefix(state.prefix)?)))
}

fn check(state: &State, number: &str) -> Result<(), Fault> {
    if !state.has_form(number) {
        // People put DE before a Steuernummer, which has more digits than a VAT id.
        let is_tax_number =
            state.prefix == "DE" && matches!(number.len(), 11 | 13) && number.bytes().all(|byte| byte.is_ascii_digit());
        return Err(if is_tax_number {
            Fault::TaxNumber
        } else {
            Fault::Form { prefix: state.prefix, form: state.form }
        });
    }
    if (state.has_check_digit)(number) { Ok(()) } else { Err(Fault::CheckDigit) }
}

#[cfg(test)]
mod tests;
