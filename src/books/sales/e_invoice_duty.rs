//! When an invoice must be an e-invoice (§14(2) and §27(38) UStG, §§33 and 34a UStDV).

use super::customer::Customer;
use crate::books::{Day, Document, DocumentKind, DocumentType, Money, Period, Region, Status, TaxRule};

const FOR_LARGE_FIRMS_FROM: Day = Day::fixed(2027, 1, 1);
const FOR_ALL_FROM: Day = Day::fixed(2028, 1, 1);
const LARGE_TURNOVER_CENTS: i64 = 80_000_000;
const SMALL_AMOUNT_CENTS: i64 = 25_000;
/// The law counts money received, and we count what was billed, so a turnover this close to the limit settles nothing.
const UNCERTAIN_PERCENT: u8 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    None,
    ForAll,
    /// It holds if the turnover of `deciding_year` was large.
    ForLargeFirms,
}

pub fn large_turnover() -> Money {
    Money::cents(LARGE_TURNOVER_CENTS)
}

pub fn deciding_year() -> Period {
    Period::between(FOR_LARGE_FIRMS_FROM.plus_months(-12), FOR_LARGE_FIRMS_FROM.plus_days(-1))
}

/// A small business has rule 11, and is exempt by that.
pub fn of(invoice: &Document, customer: &Customer) -> Duty {
    let gross = if invoice.awaits_conversion() { invoice.sums_in_own_currency().gross } else { invoice.sums.gross };
    let is_large_enough = match invoice.tax_rule {
        Some(TaxRule::DOMESTIC) => gross.at_most_in_euros() > Money::cents(SMALL_AMOUNT_CENTS),
        rule => rule == Some(TaxRule::REVERSE_CHARGE_SALE),
    };
    let is_domestic_business = customer.is_business() && customer.region() == Region::Germany;
    match invoice.taxed_on() {
        _ if invoice.kind != DocumentKind::Invoice || !is_large_enough || !is_domestic_business => Duty::None,
        Some(day) if day >= FOR_ALL_FROM => Duty::ForAll,
        Some(day) if day >= FOR_LARGE_FIRMS_FROM => Duty::ForLargeFirms,
        _ => Duty::None,
    }
}

/// The net sales that are taxable in Germany, as §19(2) UStG counts them, but by the days of their documents.
pub fn turnover(documents: &[Document]) -> Money {
    let counts = |document: &&Document| {
        document.is_claim()
            && document.status != Status::Draft
            && document.tax_rule.is_some_and(TaxRule::counts_as_german_turnover)
    };
    let net = |document: &Document| {
        if document.r#type == DocumentType::CreditNote { -document.sums.net } else { document.sums.net }
    };
    documents.iter().filter(counts).map(net).sum()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FirmSize {
    Small,
    Unsettled,
    Large,
}

/// A part of the turnover can show only that the firm is large.
pub fn firm_size(turnover: Money, is_whole: bool) -> FirmSize {
    let margin = large_turnover().percent(UNCERTAIN_PERCENT.into());
    if turnover > large_turnover() + margin {
        FirmSize::Large
    } else if turnover < large_turnover() - margin && is_whole {
        FirmSize::Small
    } else {
        FirmSize::Unsettled
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::sales::examples::{document, euros};

    #[test]
    fn the_duty_is_for_larger_invoices_between_german_businesses() {
        for (served, gross, rule, country, is_organisation, expected) in [
            ("2026-12-31", "1000", 1, "DE", true, Duty::None),
            ("2027-01-01", "1000", 1, "DE", true, Duty::ForLargeFirms),
            ("2027-12-31", "1000", 1, "DE", true, Duty::ForLargeFirms),
            ("2028-01-01", "250.01", 1, "DE", true, Duty::ForAll),
            ("2028-01-01", "250", 1, "DE", true, Duty::None),
            ("2028-01-01", "100", 5, "DE", true, Duty::ForAll),
            ("2028-01-01", "1000", 4, "DE", true, Duty::None),
            ("2028-01-01", "1000", 11, "DE", true, Duty::None),
            ("2028-01-01", "1000", 1, "AT", true, Duty::None),
            ("2028-01-01", "1000", 1, "DE", false, Duty::None),
        ] {
            let invoice = Document {
                service_until: served.parse().ok(),
                tax_rule: Some(TaxRule(rule)),
                ..document(DocumentType::Invoice, Status::Draft, gross)
            };
            let customer = Customer { country: Some(country.to_owned()), is_organisation, ..Customer::default() };
            assert_eq!(of(&invoice, &customer), expected, "{served} {gross} {rule} {country}");
        }
    }

    #[test]
    fn only_finished_sales_that_are_taxable_here_make_a_firm_large() {
        let abroad = Document { tax_rule: Some(TaxRule(17)), ..document(DocumentType::Invoice, Status::Paid, "119") };
        let documents = [
            document(DocumentType::Invoice, Status::Open, "1190"),
            document(DocumentType::Revenue, Status::Paid, "238"),
            document(DocumentType::CreditNote, Status::Paid, "119"),
            document(DocumentType::Invoice, Status::Draft, "119"),
            abroad,
        ];
        assert_eq!(turnover(&documents), euros("1100"));
        let sizes = ["719999.99", "720000", "880000", "880000.01"].map(|turnover| firm_size(euros(turnover), true));
        assert_eq!(firm_size(euros("1000"), false), FirmSize::Unsettled);
        assert_eq!(sizes, [FirmSize::Small, FirmSize::Unsettled, FirmSize::Unsettled, FirmSize::Large]);
    }
}
