//! Sales to consumers in other EU states: their VAT rates, and the threshold above which those apply (§3c(4) UStG).

use rust_decimal::Decimal;

use crate::books::{Country, Day, Document, DocumentType, Money, Period, Region, Status, TaxRule};

/// The day on which the rates below were taken from the European Commission's database of taxes (TEDB).
pub const RATES_AS_OF: Day = Day::fixed(2026, 9, 29);

/// The standard rates in tenths of a percent.
#[rustfmt::skip]
const STANDARD_RATES: [(&str, i64); 26] = [
    ("AT", 200), ("BE", 210), ("BG", 200), ("CY", 190), ("CZ", 210), ("DK", 250), ("EE", 240), ("ES", 210), ("FI", 255),
    ("FR", 200), ("GR", 240), ("HR", 250), ("HU", 270), ("IE", 230), ("IT", 220), ("LT", 210), ("LU", 170), ("LV", 210),
    ("MT", 180), ("NL", 210), ("PL", 230), ("PT", 230), ("RO", 210), ("SE", 250), ("SI", 220), ("SK", 230),
];

const THRESHOLD_CENTS: i64 = 1_000_000;

pub fn threshold() -> Money {
    Money::cents(THRESHOLD_CENTS)
}

pub fn standard_rate(country: &str) -> Option<Decimal> {
    STANDARD_RATES.iter().find(|(code, _)| *code == country).map(|(_, tenths)| Decimal::new(*tenths, 1).normalize())
}

/// The standard rate of the state in which a One Stop Shop document is taxed.
pub fn standard_rate_for(document: &Document) -> Option<Decimal> {
    document.tax_rule.filter(|rule| rule.is_one_stop_shop())?;
    standard_rate(document.delivery_country.as_deref()?)
}

pub fn state_codes() -> String {
    STANDARD_RATES.map(|(code, _)| code).join(", ")
}

/// States change their rates mostly at the turn of a year.
pub fn may_be_outdated_on(day: Day) -> bool {
    day.year() != RATES_AS_OF.year()
}

/// The upper-case code of the country that a document goes to.
pub fn country_of(document: &Document, countries: &[Country]) -> Option<String> {
    let billed = || countries.iter().find(|country| Some(country.id) == document.country_id);
    document.delivery_country.clone().or_else(|| Some(billed()?.code.to_uppercase()))
}

/// The net sales to other EU states that may count towards the threshold. The books do not say which of those with
/// German VAT were goods or digital services, so all of them are counted.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct DistanceSales {
    pub last_year: Money,
    pub this_year: Money,
    /// The One Stop Shop rules that were used in these two years.
    pub rules_in_use: Vec<TaxRule>,
}

impl DistanceSales {
    /// The year of `day` and the one before.
    pub fn period(day: Day) -> Period {
        Period::between(day.plus_months(-12).first_of_year(), day.last_of_year())
    }

    /// `documents` are the invoices and credit notes of `period(day)`.
    pub fn of(documents: &[Document], countries: &[Country], day: Day) -> Self {
        let mut sales = Self::default();
        for document in documents.iter().filter(|document| document.is_claim() && document.status != Status::Draft) {
            let Some(rule) = document.tax_rule else { continue };
            if rule.is_one_stop_shop() && document.status != Status::Cancelled && !sales.rules_in_use.contains(&rule) {
                sales.rules_in_use.push(rule);
            }
            let region = country_of(document, countries).as_deref().and_then(Region::of);
            let is_taxed_here = matches!(rule, TaxRule::DOMESTIC | TaxRule::SMALL_BUSINESS);
            if !(is_distance_rule(rule) || (is_taxed_here && region == Some(Region::RestOfEu))) {
                continue;
            }
            let net = if document.r#type == DocumentType::CreditNote { -document.sums.net } else { document.sums.net };
            if document.day.is_some_and(|issued| issued.year() == day.year()) {
                sales.this_year += net;
            } else {
                sales.last_year += net;
            }
        }
        sales.rules_in_use.sort();
        sales
    }

    /// The sale that crosses the threshold is itself taxed abroad.
    pub fn is_over_threshold_with(&self, net: Money) -> bool {
        self.last_year > threshold() || self.this_year + net.at_most_in_euros() > threshold()
    }

    /// Whoever has used these rules below the threshold has waived it, for two years.
    pub fn has_used_distance_rule(&self) -> bool {
        self.rules_in_use.iter().copied().any(is_distance_rule)
    }

    pub fn is_taxed_abroad(&self, net: Money) -> bool {
        self.is_over_threshold_with(net) || self.has_used_distance_rule()
    }
}

/// The threshold is for goods and digital services. Other services that are taxed abroad are so from the first euro.
pub fn is_distance_rule(rule: TaxRule) -> bool {
    matches!(rule, TaxRule::ONE_STOP_SHOP_GOODS | TaxRule::ONE_STOP_SHOP_DIGITAL)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::sales::examples::{decimal, document, euros, june};
    use crate::books::{ReferenceId, Sums};

    #[test]
    fn every_other_state_has_a_rate() {
        assert!(STANDARD_RATES.iter().all(|(code, _)| Region::of(code) == Some(Region::RestOfEu)));
        assert_eq!(["FR", "FI", "DE", "CH"].map(standard_rate), [Some(20.into()), Some(decimal("25.5")), None, None]);
    }

    #[test]
    fn only_finished_sales_to_other_states_count_and_credits_lower_them() {
        use DocumentType::{CreditNote, Invoice};
        let country = |id, code: &str| Country {
            id: ReferenceId(id),
            code: code.to_owned(),
            name: String::new(),
            english_name: None,
        };
        let sale = |r#type, status, rule, country, months, net| Document {
            tax_rule: Some(TaxRule(rule)),
            country_id: Some(ReferenceId(country)),
            day: Some(june(1).plus_months(months)),
            sums: Sums::of(euros(net), 19.into(), true),
            ..document(r#type, status, "0")
        };
        let documents = [
            sale(Invoice, Status::Paid, 1, 11, 0, "9000"),
            sale(Invoice, Status::Open, 1, 11, -6, "400"),
            sale(CreditNote, Status::Open, 1, 11, 0, "1000"),
            sale(Invoice, Status::Draft, 1, 11, 0, "5000"),
            sale(Invoice, Status::Paid, 1, 1, 0, "5000"),
            sale(Invoice, Status::Paid, 21, 11, 0, "5000"),
            sale(Invoice, Status::Paid, 20, 11, 0, "5000"),
        ];
        let sales = DistanceSales::of(&documents, &[country(1, "de"), country(11, "fr")], june(10));
        assert_eq!(
            sales,
            DistanceSales { last_year: euros("400"), this_year: euros("8000"), rules_in_use: vec![TaxRule(20)] }
        );
        assert!(!sales.is_taxed_abroad(euros("2000")) && sales.is_taxed_abroad(euros("2000.01")));
        assert!(DistanceSales { last_year: euros("10000.01"), ..DistanceSales::default() }.is_taxed_abroad(euros("1")));
        assert!(DistanceSales { rules_in_use: vec![TaxRule(18)], ..sales }.is_taxed_abroad(euros("1")));
    }
}
