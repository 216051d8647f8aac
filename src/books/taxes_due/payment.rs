//! Which taxes a bank transaction pays.

use super::VatPeriod;
use super::purpose::{self, Tax};
use crate::books::words::Words;
use crate::books::written_values::amounts_in;
use crate::books::{Day, Money, Transaction};

const TAX_OFFICE: &str = "finanzamt finanzkasse steuerkasse";
/// Some tax offices debit under these names, which other payees have too.
const PUBLIC_PAYEES: &str = "fa freistaat landeshauptkasse landesoberkasse";
const SURCHARGES: &str = "soli solz kirchenst kist";

pub fn is_tax_office(payee: &Words) -> bool {
    payee.has_part(TAX_OFFICE)
}

/// A payment of one tax to the tax office, or a refund of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TaxPayment {
    pub day: Day,
    /// It is negative for a refund.
    pub amount: Money,
    pub tax: Option<Tax>,
    pub period: Option<VatPeriod>,
    /// It names no month or quarter, but a year, a back payment, a surcharge or the like.
    pub is_special: bool,
}

impl TaxPayment {
    /// Returns nothing for a transaction with anybody but the tax office. One that names several taxes is divided if
    /// their amounts add up to it, and otherwise counts for its VAT, or else for the first.
    pub fn all_in(transaction: &Transaction) -> Vec<Self> {
        let (payee, written) = (Words::of([transaction.name_for_matching()]), transaction.purpose_for_matching());
        // "Fa." is also short for any firm, and a firm's invoice may mention its VAT.
        let is_about_taxes = || {
            let words = Words::of([written]);
            !purpose::named_taxes(&words).is_empty() && !words.has_start("inkl zzgl rechnung miete")
        };
        if !(is_tax_office(&payee) || (payee.has(PUBLIC_PAYEES) && is_about_taxes())) {
            return Vec::new();
        }
        let (pieces, total) = (purpose::by_tax(written.unwrap_or_default()), -transaction.amount);
        let payment = |piece: &String| {
            // Only a comma marks cents here, since months are written with a point.
            let stated: Money = amounts_in(&piece.replace('.', "")).into_iter().sum();
            Self::of(piece, transaction.date, if total < Money::ZERO { -stated } else { stated })
        };
        let parts: Vec<Self> = pieces.iter().map(payment).collect();
        if parts.iter().map(|part| part.amount).sum::<Money>() == total {
            return parts;
        }
        let main = parts.iter().find(|part| part.tax == Some(Tax::Vat)).unwrap_or(&parts[0]);
        vec![Self { amount: total, ..*main }]
    }

    fn of(piece: &str, day: Day, amount: Money) -> Self {
        let (words, period) = (Words::of([Some(piece)]), purpose::named_period(piece, day));
        let tax = purpose::named_taxes(&words).first().copied();
        let is_other_due =
            tax != Some(Tax::Income) && (purpose::names_other_dues(&words) || words.has_start(SURCHARGES));
        let is_special = match tax {
            Some(_) => period.is_none() && (is_other_due || purpose::names_a_year(piece, day)),
            None => is_other_due,
        };
        Self { day, amount, tax, period, is_special }
    }

    /// Whether it can be the payment for a VAT return. Of those that name no tax, most are.
    pub fn may_be_for_vat_return(&self) -> bool {
        matches!(self.tax, Some(Tax::Vat) | None) && !self.is_special
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::books::paying::examples::{euros, transaction};

    fn payments(payee: &str, purpose: &str) -> Vec<TaxPayment> {
        TaxPayment::all_in(&Transaction {
            name: Some(payee.to_owned().into()),
            purpose: Some(purpose.to_owned().into()),
            ..transaction("-1330")
        })
    }

    #[test]
    fn a_vat_payment_names_its_period() {
        for (payee, purpose, period) in [
            ("Finanzamt Musterstadt", "STEUERNR 00/123/45678 UMS.ST 04/2026", Some(json!("2026-04"))),
            ("Steuerkasse Musterstadt", "UMS.ST DEZ.25 1.330,00EUR", Some(json!("2025-12"))),
            ("Zentralfinanzamt Musterstadt", "Umsatzsteuer 1.VJ.26", Some(json!("2026-Q1"))),
            ("FA Musterstadt", "USt Q4 2025", Some(json!("2025-Q4"))),
            ("Finanzamt", "USt-VA Quartal 3/2025", Some(json!("2025-Q3"))),
            ("Finanzamt", "UStVA 4.Q.2025", Some(json!("2025-Q4"))),
            ("Finanzamt", "USt I. Quartal", Some(json!("2026-Q1"))),
            ("Finanzamt", "USt-VA 2026-05", Some(json!("2026-05"))),
            ("Finanzamt", "LOHNST 1VJ.26 UMS. ST MAI 26", Some(json!("2026-05"))),
            ("Finanzamt", "Steuernummer 00/123/45678", Some(json!(null))),
            ("Finanzamt", "LOHNST 05/2026", None),
            ("Finanzamt", "EINK.ST 2.VJ.26", None),
            ("Finanzamt", "UMS.ST 2025", None),
            ("Finanzamt", "USt Sondervorauszahlung", None),
            ("Finanzamt", "SOLI 2025", None),
            ("Fa. Muster", "Rechnung 05/2026", None),
            ("Fa. Muster", "Miete Mai inkl. USt", None),
            ("Musterhof KG", "Miete Mai inkl. USt", None),
        ] {
            let for_vat = payments(payee, purpose).into_iter().find(TaxPayment::may_be_for_vat_return);
            assert_eq!(for_vat.map(|payment| json!(payment.period)), period, "{purpose}");
        }
    }

    #[test]
    fn one_debit_is_divided_over_its_taxes() {
        let parts =
            payments("Finanzamt", "STEUERNR 1/2 LOHNST MAI.26 300,00EUR SOLI 30,00EUR UMS.ST APR.26 1.000,00EUR");
        let shares: Vec<_> = parts.iter().map(|part| (part.tax, part.amount)).collect();
        assert_eq!(shares, [(Some(Tax::Wage), euros("330")), (Some(Tax::Vat), euros("1000"))]);
    }
}
