//! Reads which tax, and which period, the purpose of a transfer names.

use super::VatPeriod;
use crate::books::words::Words;
use crate::books::{Day, text};

/// These belong on other accounts, or are the owner's own.
const OTHER_DUES: &str = "einkommen eink_st est_ koerperschaft koerp_st kst_ kfz kraftfahrzeug kapitalertrag grund \
                          saeumnis saeumn versp kapest kap_est zins einfuhr sondervor zwangsgeld jahres nachzahlung \
                          bescheid abfall muell";
pub const MONTH_NAMES: [&str; 12] = [
    "jan januar",
    "feb februar",
    "mrz maer mar maerz",
    "apr april",
    "mai",
    "jun juni",
    "jul juli",
    "aug august",
    "sep sept september",
    "okt oktober",
    "nov november",
    "dez dezember",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tax {
    Vat,
    Wage,
    Trade,
    /// The owner's income tax, or a company's corporation tax.
    Income,
}

pub fn names_other_dues(purpose: &Words) -> bool {
    purpose.has_start(OTHER_DUES)
}

/// The tax office often collects several taxes at once.
pub fn named_taxes(purpose: &Words) -> Vec<Tax> {
    let named = [
        (Tax::Vat, purpose.has_start("umsatzst ums_st umsst") || purpose.has("ust ustva")),
        (Tax::Wage, purpose.has_start("lohnst") || purpose.has("lst")),
        (Tax::Trade, purpose.has_start("gewerbest gew_st") || purpose.has("gewst")),
        (Tax::Income, purpose.has_start("einkommen eink_st koerperschaft koerp_st") || purpose.has("est kst")),
    ];
    named.into_iter().filter_map(|(tax, is_named)| is_named.then_some(tax)).collect()
}

/// Finds a month that is written with numbers, such as `11/2026`, `2026-11` or `11.26`.
pub fn numbered_month(purpose: &str) -> Option<i8> {
    let month_in = |piece: &str| {
        let (year, month) = match piece.trim_matches(['.', ',']).split(['/', '.', '-']).collect::<Vec<_>>()[..] {
            [year, month] if year.len() == 4 => (year, month),
            [month, year] if matches!(year.len(), 2 | 4) => (year, month),
            _ => return None,
        };
        month.parse().ok().filter(|number| year.parse::<u16>().is_ok() && month.len() <= 2 && (1..=12).contains(number))
    };
    purpose.split(|c: char| !c.is_ascii_digit() && !"/.-".contains(c)).find_map(month_in)
}

/// The runs of letters and the runs of digits, so that `3VJ.26` is `3`, `vj` and `26`.
fn runs(purpose: &str) -> Vec<String> {
    let characters: Vec<char> = text::folded(purpose).chars().collect();
    let class = |c: &char| (c.is_alphabetic(), c.is_ascii_digit());
    let runs = characters.chunk_by(|one, other| class(one) == class(other));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

/// Finds a quarter such as `3.VJ`, `III. Quartal`, `Quartal 3` or `Q3`.
fn numbered_quarter(purpose: &str) -> Option<i8> {
    let runs = runs(purpose);
    let is_word = |run: &String| matches!(run.as_str(), "q" | "qu" | "quartal" | "vj" | "kvj" | "vierteljahr");
    let place = runs.iter().position(is_word)?;
    let number_at = |index: usize| match runs.get(index)?.as_str() {
        "1" | "i" => Some(1),
        "2" | "ii" => Some(2),
        "3" | "iii" => Some(3),
        "4" | "iv" => Some(4),
        _ => None,
    };
    place.checked_sub(1).and_then(number_at).or_else(|| number_at(place + 1))
}

/// The year is not read. It is that of the last such period which ended before the payment.
pub(super) fn named_period(purpose: &str, paid_on: Day) -> Option<VatPeriod> {
    let words = Words::of([Some(purpose)]);
    let named_month = || (1..).zip(MONTH_NAMES).find(|(_, names)| words.has(names)).map(|(number, _)| number);
    let quarter = numbered_quarter(purpose);
    let month = quarter.map(|quarter| quarter * 3).or_else(named_month).or_else(|| numbered_month(purpose))?;
    let year = paid_on.year() - i16::from(month >= paid_on.date().month());
    Some(VatPeriod::around(Day::fixed(year, month, 1), quarter.is_some()))
}

pub(super) fn names_a_year(purpose: &str, paid_on: Day) -> bool {
    let is_recent = |year: i16| (paid_on.year() - 10..=paid_on.year()).contains(&year);
    runs(purpose).iter().any(|run| run.parse().is_ok_and(is_recent))
}

/// Cuts the purpose before each tax but the first, so that each piece has its own period and amount.
pub(super) fn by_tax(purpose: &str) -> Vec<String> {
    let (mut pieces, mut has_tax) = (vec![String::new()], false);
    for word in purpose.replace(". ", ".").split_whitespace() {
        let is_tax = !named_taxes(&Words::of([Some(word)])).is_empty();
        match pieces.last_mut().filter(|_| !(is_tax && has_tax)) {
            Some(piece) => piece.extend([" ", word]),
            None => pieces.push(word.to_owned()),
        }
        has_tax |= is_tax;
    }
    pieces
}
