//! The company that owns the sevDesk account, and its reference lists: users, units, countries and booking accounts.

mod country_names;

use rust_decimal::Decimal;
use serde::Serialize;

use super::{ReferenceId, TaxRule, text};
use crate::personal::PersonalText;

#[derive(Debug, Clone, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Company {
    pub id: ReferenceId,
    pub name: String,
    pub small_business: bool,
    pub vat_id: Option<String>,
    pub tax_number: Option<PersonalText>,
    pub chart_of_accounts: Option<String>,
    pub days_to_pay: Option<i32>,
    pub currency: String,
    #[serde(skip)]
    pub has_datev_settings: bool,
    #[serde(skip)]
    pub country_id: Option<ReferenceId>,
}

#[derive(Debug, Clone, Hash, Serialize)]
pub struct User {
    pub id: ReferenceId,
    pub name: String,
    pub active: bool,
}

#[derive(Debug, Clone, Hash, Serialize)]
pub struct Unit {
    pub id: ReferenceId,
    /// The name that sevDesk prints, such as `Std`.
    pub name: String,
    /// Our word for it, such as `hour`.
    pub word: Option<&'static str>,
}

impl Unit {
    pub fn find(units: &[Self], id: Option<ReferenceId>) -> Option<&Self> {
        units.iter().find(|unit| Some(unit.id) == id)
    }

    /// The error is the end of a sentence that begins with "`unit`".
    pub fn id_by_name(units: &[Self], typed: &str) -> Result<ReferenceId, String> {
        let known = || units.iter().map(Self::our_name).collect::<Vec<_>>().join(", ");
        let unit = units.iter().find(|unit| unit.is_called(typed));
        unit.map(|unit| unit.id).ok_or_else(|| format!("must be one of {}", known()))
    }

    pub fn our_name(&self) -> &str {
        self.word.unwrap_or(&self.name)
    }

    /// Whether `typed` is our word for the unit, sevDesk's name, or what people call it in German or English.
    pub fn is_called(&self, typed: &str) -> bool {
        let normalized = |name: &str| {
            text::folded(name).replace(['_', ' ', '.', '-'], "").replace("meter", "metre").replace("liter", "litre")
        };
        let spoken: &[&str] = match self.word {
            Some("piece") => &["stueck", "stuck", "stck", "stk", "st", "pc", "pcs", "item", "unit"],
            Some("hour") => &["stunde", "stunden", "std", "stdn", "h", "hr"],
            Some("day") => &["tag", "tage", "tg"],
            Some("flat_rate") => {
                &["pauschal", "pauschale", "psch", "pschl", "pausch", "pauschalbetrag", "flat", "lumpsum"]
            }
            Some("square_metre") => &["m2", "qm", "quadratmetre"],
            Some("cubic_metre") => &["m3", "cbm", "kubikmetre"],
            Some("kilogram") => &["kilogramm", "kilo"],
            Some("running_metre") => &["lfdm", "lfdmetre", "laufmetre", "laufendemetre", "laufendermetre"],
            Some("tonne") => &["tonnen", "ton", "to"],
            Some("litre") => &["ltr"],
            Some("percent") => &["prozent"],
            _ => &[],
        };
        let typed = normalized(typed);
        let names =
            spoken.iter().map(|name| (*name).to_owned()).chain([normalized(self.our_name()), normalized(&self.name)]);
        names
            .filter(|name| !name.is_empty())
            .any(|name| name == typed || (name.len() > 1 && Some(name.as_str()) == typed.strip_suffix('s')))
    }
}

#[derive(Debug, Clone, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Country {
    pub id: ReferenceId,
    pub code: String,
    pub name: String,
    pub english_name: Option<String>,
}

/// Where a customer or supplier is based, as far as that matters for VAT.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Region {
    Germany,
    RestOfEu,
    Elsewhere,
}

impl Region {
    /// `code` is a country code, or a VAT id, whose first two letters name its country.
    pub fn of(code: &str) -> Option<Self> {
        const EU: &str = "AT BE BG CY CZ DK EE EL ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK";
        let code =
            code.trim().get(..2).filter(|code| code.bytes().all(|byte| byte.is_ascii_alphabetic()))?.to_uppercase();
        Some(match code.as_str() {
            "DE" => Self::Germany,
            code if EU.split(' ').any(|member| member == code) => Self::RestOfEu,
            _ => Self::Elsewhere,
        })
    }
}

impl Country {
    pub const GERMANY: ReferenceId = ReferenceId(1);
}

/// A booking account that sevDesk's guidance for vouchers offers, with the tax rules that it allows.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BookingAccount {
    pub id: ReferenceId,
    pub number: Option<String>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub tax_rules: Vec<TaxRule>,
    /// Every pair of rule and rate that sevDesk's guidance allows on it.
    #[serde(skip)]
    pub rates: Vec<(TaxRule, Decimal)>,
    pub for_revenue: bool,
    pub for_expenses: bool,
}
