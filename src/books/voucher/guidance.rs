//! Checks a booking against sevDesk's guidance, which lists the tax rules and rates that each booking account allows.

use std::fmt;

use rust_decimal::Decimal;

use crate::books::{BookingAccount, DocumentType, PostedAccount, TaxRule};

/// Why an account does not fit. It is displayed as the rest of a sentence that begins with "The account".
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum AccountProblem {
    NotForRevenue,
    NotForExpenses,
    Rule { allowed: Vec<TaxRule>, used: TaxRule },
    Rate { allowed: Vec<Decimal>, rule: TaxRule, used: Decimal },
}

impl fmt::Display for AccountProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotForRevenue => f.write_str("is not for revenue"),
            Self::NotForExpenses => f.write_str("is not for expenses"),
            Self::Rule { allowed, .. } if allowed.is_empty() => {
                f.write_str("allows no tax rule that this company may use")
            }
            Self::Rule { allowed, used } => {
                write!(f, "allows the tax rules {}, not {}", TaxRule::join_ids(allowed.iter().copied()), used.0)
            }
            Self::Rate { allowed, rule, used } => {
                let allowed: Vec<String> = allowed.iter().map(Decimal::to_string).collect();
                write!(f, "allows {} % under tax rule {}, not {used} %", allowed.join(", "), rule.0)
            }
        }
    }
}

impl BookingAccount {
    pub fn to_posted_account(&self) -> PostedAccount {
        let (number, name) = (self.number.clone().unwrap_or_default(), self.name.clone().unwrap_or_default());
        PostedAccount { number, name, id: self.id, skr04: None, is_asset: false }
    }

    /// It is not known what guidance sevDesk gives a small business. It may list the rules of standard VAT, which such
    /// a business may not use, so they are replaced by the two rules for small businesses.
    pub fn for_small_business(mut self) -> Self {
        for rule in &mut self.tax_rules {
            *rule = match *rule {
                TaxRule::INPUT_VAT => TaxRule::NO_INPUT_VAT,
                TaxRule::DOMESTIC => TaxRule::SMALL_BUSINESS,
                other => other,
            };
        }
        self.tax_rules.retain(|rule| rule.is_open_to_small_business());
        self.tax_rules.sort();
        self.tax_rules.dedup();
        self
    }

    pub fn check(&self, r#type: DocumentType, rule: TaxRule, rate: Decimal) -> Result<(), AccountProblem> {
        let rates: Vec<Decimal> =
            self.rates.iter().filter(|(listed_rule, _)| *listed_rule == rule).map(|(_, rate)| *rate).collect();
        let is_revenue = r#type == DocumentType::Revenue;
        if is_revenue && !self.for_revenue {
            Err(AccountProblem::NotForRevenue)
        } else if !is_revenue && !self.for_expenses {
            Err(AccountProblem::NotForExpenses)
        } else if !self.tax_rules.contains(&rule) {
            Err(AccountProblem::Rule { allowed: self.tax_rules.clone(), used: rule })
        } else if !rates.is_empty() && !rates.contains(&rate) {
            Err(AccountProblem::Rate { allowed: rates, rule, used: rate })
        } else {
            Ok(())
        }
    }
}
