//! sevDesk's tax rules, and which of them an account may use.

use rust_decimal::Decimal;
use serde::{Serialize, Serializer};

/// The id of one of sevDesk's tax rules, which says how VAT applies to a document. `RULES` lists them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaxRule(pub u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TaxSide {
    Revenue,
    Expense,
    NotTaxable,
}

struct RuleDefinition {
    id: u64,
    side: TaxSide,
    /// It is `None` where the rates depend on the customer's country.
    rates: Option<&'static [u8]>,
    english: &'static str,
    german: &'static str,
}

const fn rule(
    id: u64,
    side: TaxSide,
    rates: Option<&'static [u8]>,
    english: &'static str,
    german: &'static str,
) -> RuleDefinition {
    RuleDefinition { id, side, rates, english, german }
}

const GERMAN_RATES: Option<&[u8]> = Some(&[0, 7, 19]);
const ZERO: Option<&[u8]> = Some(&[0]);

#[rustfmt::skip]
const RULES: &[RuleDefinition] = {
    use TaxSide::{Expense, NotTaxable, Revenue};
    &[
        rule(1, Revenue, GERMAN_RATES, "Taxable in Germany", "Umsatzsteuerpflichtige Umsätze"),
        rule(2, Revenue, ZERO, "Export outside the EU", "Steuerfreie Ausfuhrlieferung"),
        rule(3, Revenue, GERMAN_RATES, "Intra-EU supply of goods", "Steuerfreie innergemeinschaftliche Lieferung"),
        rule(4, Revenue, ZERO, "Exempt under §4 UStG", "Steuerfreie Umsätze nach §4 UStG"),
        rule(5, Revenue, ZERO, "Reverse charge under §13b UStG",
            "Steuerschuldnerschaft des Leistungsempfängers (§13b UStG)"),
        rule(11, Revenue, ZERO, "Small business, §19 UStG", "Steuerbefreiung für Kleinunternehmer nach §19 UStG"),
        rule(17, Revenue, ZERO, "Not taxable in Germany", "Nicht im Inland steuerbare Leistung"),
        rule(18, Revenue, None, "One Stop Shop: goods", "One Stop Shop: Waren"),
        rule(19, Revenue, None, "One Stop Shop: electronic services", "One Stop Shop: elektronische Leistungen"),
        rule(20, Revenue, None, "One Stop Shop: other services", "One Stop Shop: sonstige Leistungen"),
        rule(21, Revenue, ZERO, "Services to EU businesses, reverse charge",
            "Steuerschuldnerschaft des Leistungsempfängers (Reverse Charge)"),
        rule(8, Expense, ZERO, "Intra-EU acquisition", "Innergemeinschaftlicher Erwerb"),
        rule(9, Expense, GERMAN_RATES, "Input VAT deductible", "Vorsteuerabziehbare Aufwendungen"),
        rule(10, Expense, ZERO, "Input VAT not deductible", "Nicht vorsteuerabziehbare Aufwendungen"),
        rule(12, Expense, ZERO, "Reverse charge with deduction", "Reverse Charge mit Vorsteuerabzug"),
        rule(13, Expense, ZERO, "Reverse charge without deduction", "Reverse Charge ohne Vorsteuerabzug"),
        rule(14, Expense, ZERO, "Reverse charge, services from the EU", "Reverse Charge, Leistungen aus der EU"),
        rule(15, NotTaxable, ZERO, "Not taxable: tax payments", "Nicht steuerbar: Steuerzahlungen"),
        rule(16, NotTaxable, ZERO, "Not taxable: expense", "Nicht steuerbare Ausgabe"),
        rule(22, NotTaxable, ZERO, "Not taxable: revenue", "Nicht steuerbare Einnahme"),
    ]
};

impl TaxRule {
    pub const DOMESTIC: Self = Self(1);
    pub const EXPORT: Self = Self(2);
    pub const INTRA_EU_SUPPLY: Self = Self(3);
    pub const EXEMPT: Self = Self(4);
    pub const REVERSE_CHARGE_SALE: Self = Self(5);
    pub const INTRA_EU_ACQUISITION: Self = Self(8);
    pub const INPUT_VAT: Self = Self(9);
    pub const NO_INPUT_VAT: Self = Self(10);
    pub const SMALL_BUSINESS: Self = Self(11);
    pub const REVERSE_CHARGE: Self = Self(12);
    pub const REVERSE_CHARGE_NOT_DEDUCTED: Self = Self(13);
    pub const REVERSE_CHARGE_EU: Self = Self(14);
    pub const TAX_PAYMENT: Self = Self(15);
    pub const NOT_TAXABLE_HERE: Self = Self(17);
    pub const ONE_STOP_SHOP_GOODS: Self = Self(18);
    pub const ONE_STOP_SHOP_DIGITAL: Self = Self(19);
    pub const ONE_STOP_SHOP_OTHER: Self = Self(20);
    pub const EU_SERVICES: Self = Self(21);

    pub fn all() -> impl Iterator<Item = Self> {
        RULES.iter().map(|rule| Self(rule.id))
    }

    /// Lists the ids of these rules for a message.
    pub fn join_ids(rules: impl Iterator<Item = Self>) -> String {
        rules.map(|rule| rule.0.to_string()).collect::<Vec<_>>().join(", ")
    }

    fn listed_for(side: TaxSide) -> String {
        Self::join_ids(Self::all().filter(|rule| rule.side() == Some(side)))
    }

    fn definition(self) -> Option<&'static RuleDefinition> {
        RULES.iter().find(|rule| rule.id == self.0)
    }

    pub fn side(self) -> Option<TaxSide> {
        self.definition().map(|rule| rule.side)
    }

    pub fn rates(self) -> Option<&'static [u8]> {
        self.definition()?.rates
    }

    pub fn english(self) -> &'static str {
        self.definition().map_or("Unknown tax rule", |rule| rule.english)
    }

    pub fn german(self) -> &'static str {
        self.definition().map_or("Unbekannte Steuerregel", |rule| rule.german)
    }

    pub fn is_one_stop_shop(self) -> bool {
        (18..=20).contains(&self.0)
    }

    /// Whether the buyer owes the VAT (reverse charge). That VAT appears in none of sevDesk's fields.
    pub fn is_owed_by_buyer(self) -> bool {
        matches!(self.0, 8 | 12..=14)
    }

    pub fn deducts_reverse_charge(self) -> bool {
        self.is_owed_by_buyer() && self != Self::REVERSE_CHARGE_NOT_DEDUCTED
    }

    pub fn is_open_to_small_business(self) -> bool {
        matches!(self.0, 10 | 11 | 13) || self.side() == Some(TaxSide::NotTaxable)
    }

    /// Whether a sale under it is turnover that is taxable in Germany (§19(2) UStG).
    pub fn counts_as_german_turnover(self) -> bool {
        matches!(self.0, 1 | 2 | 3 | 5 | 11)
    }

    pub fn allows_advances(self) -> bool {
        self == Self::DOMESTIC || self == Self::SMALL_BUSINESS
    }

    pub fn needs_customer_vat_id(self) -> bool {
        self == Self::INTRA_EU_SUPPLY || self == Self::EU_SERVICES
    }

    /// sevDesk saves any draft and objects only when it is finalized, so we check beforehand.
    pub fn check_sale(self, small_business: bool, rates: impl IntoIterator<Item = Decimal>) -> Result<(), String> {
        let (id, name) = (self.0, self.english());
        if self.side() != Some(TaxSide::Revenue) {
            return Err(format!(
                "Tax rule {id} ({name}) is not for sales, which take the rules {}.",
                Self::listed_for(TaxSide::Revenue)
            ));
        }
        if small_business && self != Self::SMALL_BUSINESS {
            return Err(format!(
                "This account is a small business (§19 UStG), so its sales need tax rule 11 at 0 %, not rule {id} \
                 ({name})."
            ));
        }
        if !small_business && self == Self::SMALL_BUSINESS {
            return Err("Tax rule 11 is for small businesses (§19 UStG), and this account is not one. Use rule 1 for \
                        taxable sales."
                .into());
        }
        self.check_rates(rates)
    }

    pub fn check_purchase(self, small_business: bool, rates: impl IntoIterator<Item = Decimal>) -> Result<(), String> {
        let (id, name) = (self.0, self.english());
        if self.side() != Some(TaxSide::Expense) {
            return Err(format!(
                "Tax rule {id} ({name}) is not for expenses, which take the rules {}.",
                Self::listed_for(TaxSide::Expense)
            ));
        }
        if small_business && !self.is_open_to_small_business() {
            return Err(format!(
                "This account is a small business (§19 UStG), so its expenses need tax rule 10 or 13, not rule {id} \
                 ({name})."
            ));
        }
        self.check_rates(rates)
    }

    pub fn check_voucher(
        self,
        is_revenue: bool,
        small_business: bool,
        rates: impl IntoIterator<Item = Decimal>,
    ) -> Result<(), String> {
        match self.0 {
            15 => self.check_rates(rates),
            22 if is_revenue => self.check_rates(rates),
            16 if !is_revenue => self.check_rates(rates),
            18..=21 => Err(format!("sevDesk does not allow tax rule {} ({}) on vouchers.", self.0, self.english())),
            _ if is_revenue => self.check_sale(small_business, rates),
            _ => self.check_purchase(small_business, rates),
        }
    }

    fn check_rates(self, rates: impl IntoIterator<Item = Decimal>) -> Result<(), String> {
        let (id, name) = (self.0, self.english());
        let Some(allowed) = self.rates() else { return Ok(()) };
        match rates.into_iter().find(|rate| !allowed.iter().any(|known| Decimal::from(*known) == *rate)) {
            Some(rate) => Err(format!(
                "Tax rule {id} ({name}) allows the rates {allowed:?}, not {rate} %. Change the rate or the rule."
            )),
            None => Ok(()),
        }
    }
}

impl Serialize for TaxRule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sale_must_fit_its_rule_and_the_regime() {
        for (rule, small_business, rate, allowed) in [
            (1, false, 19, true),
            (1, false, 16, false),
            (1, true, 0, false),
            (11, true, 0, true),
            (11, true, 19, false),
            (11, false, 0, false),
            (21, false, 19, false),
            (9, false, 19, false),
            (19, false, 21, true),
            (99, false, 0, false),
        ] {
            let verdict = TaxRule(rule).check_sale(small_business, [Decimal::from(rate)]);
            assert_eq!(verdict.is_ok(), allowed, "rule {rule} at {rate} %");
        }
    }
}
