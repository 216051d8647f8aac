//! The way for a payment to or from the tax office.

use super::inputs::{MonthInputs, payee};
use super::way::{Doubt, Part, Way};
use crate::books::matching::TransactionCategory;
use crate::books::standard_accounts::{TRADE_TAX, VAT_PREPAYMENTS, WAGES_AND_SALARIES};
use crate::books::taxes_due::payment::is_tax_office;
use crate::books::taxes_due::purpose::{MONTH_NAMES, Tax, named_taxes, names_other_dues, numbered_month};
use crate::books::words::Words;
use crate::books::written_values::states_other_amount;
use crate::books::{Money, Transaction};

const TOWN: &str = "stadt gemeinde landeshauptstadt steueramt";

/// The VAT for a whole year goes on another account than an advance payment.
fn names_month_or_quarter(purpose: &str, words: &Words) -> bool {
    words.has("q vj kvj quartal")
        || MONTH_NAMES.iter().any(|names| words.has(names))
        || numbered_month(purpose).is_some()
}

/// The one tax that the transaction is for.
fn tax_of(payee: &str, purpose: &str) -> Option<Tax> {
    let (payee, words) = (Words::of([Some(payee)]), Words::of([Some(purpose)]));
    let is_for_tax_office = is_tax_office(&payee);
    match named_taxes(&words)[..] {
        _ if names_other_dues(&words) => None,
        [Tax::Vat] if is_for_tax_office && names_month_or_quarter(purpose, &words) => Some(Tax::Vat),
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
            Some(Tax::Income) | None => return question,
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
