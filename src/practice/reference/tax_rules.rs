//! The tax rules of bookkeeping system 2.0.

use rust_decimal::Decimal;

use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use Side::{Expense, Revenue};

pub const DOMESTIC: Id = 1;
pub const EXPORT: Id = 2;
pub const INTRA_EU_SUPPLY: Id = 3;
pub const REVERSE_CHARGE_SALE: Id = 5;
const INTRA_EU_ACQUISITION: Id = 8;
pub const INPUT_VAT: Id = 9;
pub const NO_INPUT_VAT: Id = 10;
pub const SMALL_BUSINESS: Id = 11;
pub const REVERSE_CHARGE_PURCHASE: Id = 12;
pub const REVERSE_CHARGE_NO_INPUT_VAT: Id = 13;
pub const REVERSE_CHARGE_EU_PURCHASE: Id = 14;
pub const TAX_PAYMENT: Id = 15;
pub const NOT_TAXABLE_EXPENSE: Id = 16;
pub const NOT_TAXABLE_IN_GERMANY: Id = 17;
pub const EU_SERVICE: Id = 21;
pub const NOT_TAXABLE_REVENUE: Id = 22;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Revenue,
    Expense,
}

pub struct TaxRule {
    pub id: Id,
    pub side: Side,
    pub code: &'static str,
    pub name: &'static str,
    /// The allowed rates. There are none listed where the customer's country decides.
    pub rates: &'static [u8],
}

const GERMAN_RATES: &[u8] = &[0, 7, 19];
const ZERO: &[u8] = &[0];
const BY_COUNTRY: &[u8] = &[];

const fn rule(id: Id, side: Side, rates: &'static [u8], code: &'static str, name: &'static str) -> TaxRule {
    TaxRule { id, side, code, name, rates }
}

#[rustfmt::skip]
pub const TAX_RULES: &[TaxRule] = &[
    rule(1, Revenue, GERMAN_RATES, "USTPFL_UMS_EINN", "Umsatzsteuerpflichtige Umsätze"),
    rule(2, Revenue, ZERO, "AUSFUHREN", "Ausfuhren"),
    rule(3, Revenue, GERMAN_RATES, "INNERGEM_LIEF", "Innergemeinschaftliche Lieferungen"),
    rule(4, Revenue, ZERO, "STFREIE_UMS_P4", "Steuerfreie Umsätze §4 UStG"),
    rule(5, Revenue, ZERO, "REV_CHARGE_13B_1", "Reverse Charge gem. §13b UStG"),
    rule(8, Expense, ZERO, "INNERGEM_ERWERB", "Innergemeinschaftliche Erwerbe"),
    rule(9, Expense, GERMAN_RATES, "VORST_ABZUGSF_AUFW", "Vorsteuerabziehbare Aufwendungen"),
    rule(10, Expense, ZERO, "NICHT_VORST_ABZUGSF_AUFW", "Nicht vorsteuerabziehbare Aufwendungen"),
    rule(11, Revenue, ZERO, "KLEINUNTERNEHMER_P19", "Steuer nicht erhoben nach §19 UStG"),
    rule(12, Expense, ZERO, "REV_CHARGE_13B_MIT_VORST_ABZUG_0",
        "Reverse Charge gem. §13b Abs. 2 UStG mit Vorsteuerabzug"),
    rule(13, Expense, ZERO, "REV_CHARGE_13B_OHNE_VORST_ABZUG_0", "Reverse Charge gem. §13b UStG ohne Vorsteuerabzug"),
    rule(14, Expense, ZERO, "REV_CHARGE_13B_EU_0", "Reverse Charge gem. §13b Abs. 1 EU Umsätze"),
    rule(15, Expense, ZERO, "NICHT_STEUERBAR_TAX", "Nicht steuerbar (Steuern)"),
    rule(16, Expense, ZERO, "NICHT_STEUERBAR_EXPENSE", "Nicht steuerbar (Ausgabe)"),
    rule(17, Revenue, ZERO, "NICHT_IM_INLAND_STEUERBAR", "Nicht im Inland steuerbare Leistung"),
    rule(18, Revenue, BY_COUNTRY, "OSS_GOODS", "One Stop Shop (Waren)"),
    rule(19, Revenue, BY_COUNTRY, "OSS_SERVICES", "One Stop Shop (elektronische Leistungen)"),
    rule(20, Revenue, BY_COUNTRY, "OSS_OTHER", "One Stop Shop (sonstige Leistungen)"),
    rule(21, Revenue, ZERO, "REV_CHARGE_13B_1_USTG", "Reverse Charge gem. §18b UStG"),
    rule(22, Revenue, ZERO, "NICHT_STEUERBAR_REVENUE", "Nicht steuerbar (Einnahme)"),
];

pub fn find(id: Id) -> Result<&'static TaxRule> {
    TAX_RULES.iter().find(|rule| rule.id == id).ok_or_else(|| Refusal::not_found("TaxRule", id))
}

/// Returns the rule under which a small business books what others book under `id`.
pub fn for_small_business(id: Id) -> Id {
    match id {
        INTRA_EU_ACQUISITION | INPUT_VAT | NO_INPUT_VAT => NO_INPUT_VAT,
        REVERSE_CHARGE_PURCHASE..=REVERSE_CHARGE_EU_PURCHASE => REVERSE_CHARGE_NO_INPUT_VAT,
        TAX_PAYMENT | NOT_TAXABLE_EXPENSE | NOT_TAXABLE_REVENUE => id,
        _ => SMALL_BUSINESS,
    }
}

impl TaxRule {
    pub fn suits_regime(&self, small_business: bool) -> bool {
        match self.id {
            NO_INPUT_VAT | SMALL_BUSINESS => small_business,
            REVERSE_CHARGE_NO_INPUT_VAT | TAX_PAYMENT | NOT_TAXABLE_EXPENSE | NOT_TAXABLE_REVENUE => true,
            _ => !small_business,
        }
    }

    /// Taxes are paid as well as refunded, so their rule fits both sides.
    pub fn suits_side(&self, side: Side) -> bool {
        self.side == side || self.id == TAX_PAYMENT
    }

    pub fn is_one_stop_shop(&self) -> bool {
        (18..=20).contains(&self.id)
    }

    pub fn suits_vouchers(&self) -> bool {
        !(18..=EU_SERVICE).contains(&self.id)
    }

    pub fn allows_rate(&self, rate: Decimal) -> bool {
        self.rates.is_empty() || self.rates.iter().any(|allowed| Decimal::from(*allowed) == rate)
    }
}
