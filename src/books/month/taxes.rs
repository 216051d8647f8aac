//! The way for a payment to or from the tax office.

use super::inputs::{MonthInputs, payee};
use super::way::{Doubt, Part, Way};
use super::written_values::states_other_amount;
use crate::books::matching::TransactionCategory;
use crate::books::standard_accounts::{TRADE_TAX, VAT_PREPAYMENTS, WAGES_AND_SALARIES};
use crate::books::words::Words;
use crate::books::{Money, Transaction};

const TAX_OFFICE: &str = "finanzamt finanzkasse";
const TOWN: &str = "stadt gemeinde landeshauptstadt steueramt";
/// These belong on other accounts, or are the owner's own.
const OTHER_DUES: &str = "einkommen eink_st est_ koerperschaft koerp_st kst_ kfz kraftfahrzeug kapitalertrag grund \
                          saeumnis saeumn versp kapest kap_est zins einfuhr sondervor zwangsgeld jahres nachzahlung \
                          bescheid abfall muell";
const MONTHS_AND_QUARTERS: &str = "jan feb mrz maer mar apr mai jun jul aug sep okt nov dez januar februar maerz \
                                   april juni juli august sept september oktober november dezember q vj kvj quartal";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Tax {
    Vat,
    Wage,
    Trade,
}

/// The VAT for a whole year goes on another account than an advance payment.
fn names_month_or_quarter(purpose: &str) -> bool {
    let is_month = |piece: &str| match piece.trim_matches(['.', ',']).split(['/', '.', '-']).collect::<Vec<_>>()[..] {
        [year, month] | [month, year] if year.len() == 4 || (year.len() == 2 && piece.ends_with(year)) => {
            year.parse::<u16>().is_ok() && month.len() <= 2 && month.parse().is_ok_and(|m: u8| (1..=12).contains(&m))
        }
        _ => false,
    };
    Words::of([Some(purpose)]).has(MONTHS_AND_QUARTERS)
        || purpose.split(|c: char| !c.is_ascii_digit() && !"/.-".contains(c)).any(is_month)
}

/// The one tax that the transaction is for. The tax office often collects several at once.
fn tax_of(payee: &str, purpose: &str) -> Option<Tax> {
    let (payee, words) = (Words::of([Some(payee)]), Words::of([Some(purpose)]));
    let named = [
        (Tax::Vat, words.has_start("umsatzst ums_st umsst") || words.has("ust ustva")),
        (Tax::Wage, words.has_start("lohnst") || words.has("lst")),
        (Tax::Trade, words.has_start("gewerbest gew_st") || words.has("gewst")),
    ];
    let named: Vec<Tax> = named.into_iter().filter_map(|(tax, is_named)| is_named.then_some(tax)).collect();
    let is_for_tax_office = payee.has_start(TAX_OFFICE);
    match named[..] {
        _ if words.has_start(OTHER_DUES) => None,
        [Tax::Vat] if is_for_tax_office && names_month_or_quarter(purpose) => Some(Tax::Vat),
        [Tax::Wage] if is_for_tax_office => Some(Tax::Wage),
        [Tax::Trade] if is_for_tax_office || payee.has_start(TOWN) => Some(Tax::Trade),
        _ => None,
    }
}

impl MonthInputs<'_> {
    pub(super) fn way_for_tax(&self, transaction: &Transaction) -> Way {
        let question = Way::question(Doubt::Kind(TransactionCategory::Tax));
        let (name, account) = match tax_of(payee(transaction), transaction.purpose_for_matching().unwrap_or_default()) {
            // The wage tax comes with its surcharges, which go on the same account.
            Some(Tax::Vat | Tax::Trade) if states_other_amount(transaction) => return question,
            Some(Tax::Vat) => ("Umsatzsteuer-Vorauszahlung", VAT_PREPAYMENTS),
            // sevDesk books wages by the net method, so the tax on them is a cost when it is paid.
            Some(Tax::Wage) => ("Lohnsteuer", WAGES_AND_SALARIES),
            Some(Tax::Trade) => ("Gewerbesteuer", TRADE_TAX),
            None => return question,
        };
        let account = self.number_of(account);
        let earlier = self.history.tax_payment_on(account, transaction.amount > Money::ZERO);
        let like = earlier.filter(|_| !self.offers(account)).map(|voucher| voucher.id);
        self.step(transaction, vec![Part { like, ..Part::named(name, account) }].into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_payment_is_planned_only_if_it_names_one_tax() {
        let office = "Finanzamt Musterstadt";
        for (payee, purpose, tax) in [
            (office, "STEUERNR 00/123/45678 UMS.ST 10/2026", Some(Tax::Vat)),
            (office, "USt-VA Okt. 26", Some(Tax::Vat)),
            (office, "Umsatzsteuer 3.VJ 2026", Some(Tax::Vat)),
            (office, "UST 2026-10", Some(Tax::Vat)),
            (office, "LOHNST NOV.26 SOLI KIRCHENST", Some(Tax::Wage)),
            ("Stadtkasse Musterstadt", "GewSt 4. Quartal", Some(Tax::Trade)),
            (office, "STEUERNR 00/123/45678 UMS.ST 2025", None),
            (office, "UMS.ST OKT.26 LOHNST OKT.26", None),
            (office, "UMS.ST 10/2026 SAEUMNISZUSCHLAG", None),
            (office, "EINK.ST 4.VJ.26", None),
            (office, "00/123/45678", None),
            ("Steuerbüro Beispiel", "Lohnsteuer-Anmeldung 10/2026", None),
        ] {
            assert_eq!(tax_of(payee, purpose), tax, "{purpose}");
        }
    }
}
