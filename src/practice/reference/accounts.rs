//! What a booking account is, and which tax rules and rates it allows.

use rust_decimal::Decimal;

use super::tax_rules::{self, Side, TaxRule};
use crate::practice::guesses::{Chart, SmallBusinessGuidance};
use crate::practice::id::Id;

// An account's id is not its number, and is the same in both charts.
pub const MACHINES: Id = 2229;
pub const EQUIPMENT: Id = 2240;
pub const MINOR_ASSETS: Id = 2244;
pub const PASS_THROUGH: Id = 2578;
pub const IMPORT_VAT: Id = 2624;
pub const PRIVATE_DRAWS: Id = 2838;
pub const VAT_PREPAYMENTS: Id = 3492;
const SMALL_BUSINESS_REVENUE: Id = 3629;
pub const COMMISSION_INCOME: Id = 3675;
pub const GOODS_FOR_RESALE: Id = 3939;
pub const IMPORTED_GOODS: Id = 3968;
pub const SUBCONTRACTING: Id = 4056;
pub const MINI_JOB_WAGES: Id = 4094;
pub const FLAT_WAGE_TAX: Id = 4095;
pub const RENT: Id = 4171;
pub const INSURANCE: Id = 4198;
pub const NON_DEDUCTIBLE_SURCHARGES: Id = 4204;
pub const ADVERTISING: Id = 4225;
pub const BUSINESS_MEALS: Id = 4236;
pub const TRAVEL: Id = 4249;
pub const POSTAGE: Id = 4263;
pub const TELEPHONE: Id = 4264;
pub const INTERNET: Id = 4265;
pub const OFFICE_SUPPLIES: Id = 4266;
pub const LITERATURE: Id = 4267;
pub const SOFTWARE: Id = 4279;
pub const BANK_FEES: Id = 4285;
pub const INTEREST_RECEIVED: Id = 4368;
pub const TRADE_TAX: Id = 4461;

/// The SKR04 numbers on which rule 9 is known to allow no rate but 0 %.
const WITHOUT_INPUT_VAT: [u16; 5] = [1433, 6400, 6520, 6760, 7300];

/// Examples in our own words, for the accounts that people search by what they bought.
const DESCRIPTIONS: &[(Id, &str)] = &[
    (PASS_THROUGH, "Beträge, die nur weitergereicht werden"),
    (COMMISSION_INCOME, "z.B. Vermittlung und Empfehlungen"),
    (SUBCONTRACTING, "z.B. Druckereien und freie Mitarbeit"),
    (RENT, "z.B. Büro und Lager"),
    (INSURANCE, "z.B. Betriebshaftpflicht"),
    (ADVERTISING, "z.B. Anzeigen und Flyer"),
    (TRAVEL, "z.B. Bahn und Taxi"),
    (POSTAGE, "z.B. Briefmarken und Pakete"),
    (TELEPHONE, "Festnetz und Mobilfunk"),
    (INTERNET, "z.B. Anschluss und Hosting"),
    (OFFICE_SUPPLIES, "z.B. Papier, Stifte und Blöcke"),
    (SOFTWARE, "z.B. Software im Abonnement"),
    (BANK_FEES, "z.B. Kontogebühren"),
];

pub struct Account {
    pub id: Id,
    pub skr04: u16,
    pub skr03: Option<u16>,
    pub name: &'static str,
    pub sides: &'static [Side],
    /// The tax rules that the guidance allows a business with standard VAT. It is empty where the guidance does not
    /// offer the account.
    pub rules: &'static [Id],
    /// Whether `/AccountDatev` lists it. The others are reached by id or by `embed`.
    pub is_listed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AssetCategory {
    Intangible,
    Building,
    Vehicle,
    Tangible,
    /// A low-value asset (GWG), which is written off in the year of its purchase.
    Minor,
}

impl Account {
    pub fn number(&self, chart: Chart) -> Option<u16> {
        match chart {
            Chart::Skr03 => self.skr03,
            Chart::Skr04 => Some(self.skr04),
        }
    }

    pub fn description(&self) -> Option<&'static str> {
        DESCRIPTIONS.iter().find(|(id, _)| *id == self.id).map(|(_, description)| *description)
    }

    pub fn is_for(&self, side: Side) -> bool {
        self.sides.contains(&side)
    }

    pub fn asset_category(&self) -> Option<AssetCategory> {
        match self.skr04 {
            100..200 => Some(AssetCategory::Intangible),
            200..400 => Some(AssetCategory::Building),
            520 => Some(AssetCategory::Vehicle),
            670 => Some(AssetCategory::Minor),
            400..1000 => Some(AssetCategory::Tangible),
            _ => None,
        }
    }

    /// Returns the rules that the guidance shows. `small_business` is `None` for a business with standard VAT.
    pub fn offered_rules(&self, small_business: Option<SmallBusinessGuidance>) -> Vec<&'static TaxRule> {
        let standard = |rule: &TaxRule| self.rules.contains(&rule.id);
        let adapted = |rule: &TaxRule| {
            rule.suits_regime(true) && self.rules.iter().any(|id| tax_rules::for_small_business(*id) == rule.id)
        };
        let offered = |rule: &&TaxRule| match small_business {
            None => standard(rule),
            Some(SmallBusinessGuidance::OwnRulesOnly) => {
                adapted(rule) || (self.id == SMALL_BUSINESS_REVENUE && rule.id == tax_rules::SMALL_BUSINESS)
            }
            Some(SmallBusinessGuidance::BesideStandardRules) => standard(rule) || adapted(rule),
        };
        tax_rules::TAX_RULES.iter().filter(offered).collect()
    }

    /// Nobody has recorded the rules of an account outside the guidance, so such an account takes any.
    pub fn allows_rule(&self, rule: &TaxRule, small_business: bool) -> bool {
        let allowed = |id: Id| if small_business { tax_rules::for_small_business(id) } else { id };
        self.rules.is_empty() || self.rules.iter().any(|id| allowed(*id) == rule.id)
    }

    pub fn rates(&self, rule: &TaxRule) -> &'static [u8] {
        if rule.id == tax_rules::INPUT_VAT && WITHOUT_INPUT_VAT.contains(&self.skr04) { &[0] } else { rule.rates }
    }

    pub fn allows_rate(&self, rule: &TaxRule, rate: Decimal) -> bool {
        self.rates(rule).iter().any(|allowed| Decimal::from(*allowed) == rate)
    }
}
