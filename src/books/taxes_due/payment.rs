//! Reads from a bank transaction which tax it pays, and for which period.

use super::VatPeriod;
use crate::books::words::Words;
use crate::books::{Day, Money, Transaction, text};

const TAX_OFFICE: &str = "finanzamt finanzkasse";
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

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tax {
    Vat,
    Wage,
    Trade,
}

pub fn is_tax_office(payee: &Words) -> bool {
    payee.has_start(TAX_OFFICE)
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

/// Finds a quarter such as `3.VJ`, `3. Quartal` or `Q3`.
fn numbered_quarter(purpose: &str) -> Option<i8> {
    let squeezed = text::folded_alphanumerics(purpose);
    let spellings = ["#vj", "#kvj", "#quartal", "#vierteljahr", "q#"];
    let is_written = |spelling: &str, number: i8| squeezed.contains(&spelling.replace('#', &number.to_string()));
    spellings.into_iter().find_map(|spelling| (1..=4).find(|number| is_written(spelling, *number)))
}

/// A payment of VAT to the tax office, or a refund from it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct VatPayment {
    pub day: Day,
    /// It is negative for a refund.
    pub amount: Money,
    pub period: Option<VatPeriod>,
}

impl VatPayment {
    /// A payment to the tax office that names no tax at all is taken for VAT, which is by far the most frequent.
    pub fn of(transaction: &Transaction) -> Option<Self> {
        if !is_tax_office(&Words::of([transaction.name_for_matching()])) {
            return None;
        }
        let purpose = transaction.purpose_for_matching().unwrap_or_default();
        let words = Words::of([Some(purpose)]);
        let taxes = named_taxes(&words);
        let is_vat = taxes.contains(&Tax::Vat) || (taxes.is_empty() && !names_other_dues(&words));
        let period = || named_period(purpose, &words, transaction.date);
        is_vat.then(|| Self { day: transaction.date, amount: -transaction.amount, period: period() })
    }
}

/// The year is not read. It is that of the last such period which ended before the payment.
fn named_period(purpose: &str, words: &Words, paid_on: Day) -> Option<VatPeriod> {
    let named_month = || (1..).zip(MONTH_NAMES).find(|(_, names)| words.has(names)).map(|(number, _)| number);
    let quarter = numbered_quarter(purpose);
    let month = quarter.map(|quarter| quarter * 3).or_else(named_month).or_else(|| numbered_month(purpose))?;
    let year = paid_on.year() - i16::from(month >= paid_on.date().month());
    Some(VatPeriod::around(Day::fixed(year, month, 1), quarter.is_some()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::books::paying::examples::transaction;

    #[test]
    fn a_vat_payment_names_its_period() {
        for (payee, purpose, period) in [
            ("Finanzamt Musterstadt", "STEUERNR 00/123/45678 UMS.ST 04/2026", Some(json!("2026-04"))),
            ("FINANZKASSE MUSTERSTADT", "UMS.ST DEZ.25 1.330,00EUR", Some(json!("2025-12"))),
            ("Finanzamt Musterstadt", "Umsatzsteuer 1.VJ.26", Some(json!("2026-Q1"))),
            ("Finanzamt Musterstadt", "USt Q4 2025", Some(json!("2025-Q4"))),
            ("Finanzamt Musterstadt", "USt-VA 2026-05", Some(json!("2026-05"))),
            ("Finanzamt Musterstadt", "Steuernummer 00/123/45678", Some(json!(null))),
            ("Finanzamt Musterstadt", "LOHNST 05/2026", None),
            ("Finanzamt Musterstadt", "EINK.ST 2.VJ.26", None),
            ("Musterhof KG", "Miete Mai inkl. USt", None),
        ] {
            let line = Transaction {
                name: Some(payee.to_owned().into()),
                purpose: Some(purpose.to_owned().into()),
                ..transaction("-100")
            };
            assert_eq!(VatPayment::of(&line).map(|payment| json!(payment.period)), period, "{purpose}");
        }
    }
}
