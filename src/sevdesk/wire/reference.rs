//! The company, its parts and the reference lists. Only the fields that we show are read, which
//! keeps login addresses and mail settings out of every result.

use serde::{Deserialize, Serialize};

use super::row::{Reference, Row, Unreadable, field, id_of};
use super::scalar::Scalar;
use crate::books::{BookingAccount, Company, Country, Part, PartId, ReferenceId, TaxRule, Unit, User};
use crate::personal::PersonalText;

const ACTIVE: Option<u64> = Some(100);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CompanyRow {
    id: Scalar,
    name: Scalar,
    small_settlement: Scalar,
    vat_number: Scalar,
    tax_number: Scalar,
    chart_of_accounts: Scalar,
    invoice_time_to_pay: Scalar,
    default_currency: Scalar,
    address_country: Option<Reference>,
    accountant_number: Scalar,
    accountant_client_number: Scalar,
    accounting_year_begin: Scalar,
}

impl Row for CompanyRow {
    type Read = Company;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<Company, Unreadable> {
        Ok(Company {
            id: ReferenceId(id),
            has_datev_settings: [&self.accountant_number, &self.accountant_client_number, &self.accounting_year_begin]
                .iter()
                .all(|setting| setting.is_set()),
            name: self.name.text().unwrap_or_default(),
            small_business: self.small_settlement.flag(),
            vat_id: self.vat_number.text(),
            tax_number: self.tax_number.text().map(PersonalText::contact_detail),
            chart_of_accounts: self.chart_of_accounts.text(),
            days_to_pay: field("invoiceTimeToPay", self.invoice_time_to_pay.integer())?,
            currency: self.default_currency.text().unwrap_or_else(|| "EUR".to_owned()),
            country_id: id_of(&self.address_country).map(ReferenceId),
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct UserRow {
    id: Scalar,
    fullname: Scalar,
    status: Scalar,
}

impl Row for UserRow {
    type Read = User;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<User, Unreadable> {
        Ok(User {
            id: ReferenceId(id),
            name: self.fullname.text().unwrap_or_default(),
            active: self.status.id() == ACTIVE,
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct UnitRow {
    id: Scalar,
    name: Scalar,
}

impl Row for UnitRow {
    type Read = Unit;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<Unit, Unreadable> {
        let word = match id {
            1 => Some("piece"),
            2 => Some("square_metre"),
            3 => Some("metre"),
            4 => Some("kilogram"),
            5 => Some("tonne"),
            6 => Some("running_metre"),
            7 => Some("flat_rate"),
            8 => Some("cubic_metre"),
            9 => Some("hour"),
            10 => Some("kilometre"),
            11 => Some("percent"),
            13 => Some("day"),
            15 => Some("litre"),
            37 => Some("none"),
            _ => None,
        };
        Ok(Unit { id: ReferenceId(id), name: self.name.text().unwrap_or_default(), word })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CountryRow {
    id: Scalar,
    code: Scalar,
    name: Scalar,
    name_en: Scalar,
}

impl Row for CountryRow {
    type Read = Country;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<Country, Unreadable> {
        Ok(Country {
            id: ReferenceId(id),
            code: self.code.as_str().unwrap_or_default().to_uppercase(),
            name: self.name.text().unwrap_or_default(),
            english_name: self.name_en.text(),
        })
    }
}

/// A category, payment method or cost centre, as tools show it.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NamedRow {
    pub id: ReferenceId,
    pub name: String,
    pub code: Option<String>,
    pub applies_to: Option<String>,
}

/// A category, payment method or cost centre.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NameRow {
    id: Scalar,
    name: Scalar,
    number: Scalar,
    electronic_invoice_id: Scalar,
    object_type: Scalar,
}

impl Row for NameRow {
    type Read = NamedRow;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<NamedRow, Unreadable> {
        Ok(NamedRow {
            id: ReferenceId(id),
            name: self.name.text().unwrap_or_default(),
            code: self.number.text().or(self.electronic_invoice_id.text()),
            applies_to: self.object_type.text(),
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GuidanceRow {
    account_datev_id: Scalar,
    account_number: Scalar,
    account_name: Scalar,
    description: Scalar,
    allowed_tax_rules: Option<Vec<AllowedRule>>,
    allowed_receipt_types: Option<Vec<Scalar>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AllowedRule {
    id: Scalar,
    tax_rates: Option<Vec<Scalar>>,
}

impl AllowedRule {
    fn rates(&self) -> impl Iterator<Item = (TaxRule, rust_decimal::Decimal)> {
        self.tax_rates.iter().flatten().filter_map(|word| {
            let (_, rate) = [("ZERO", 0), ("SEVEN", 7), ("NINETEEN", 19)]
                .into_iter()
                .find(|(known, _)| Some(*known) == word.as_str())?;
            Some((TaxRule(self.id.id()?), rate.into()))
        })
    }
}

impl Row for GuidanceRow {
    type Read = BookingAccount;

    fn id(&self) -> &Scalar {
        &self.account_datev_id
    }

    fn read(self, id: u64) -> Result<BookingAccount, Unreadable> {
        let allows = |side| self.allowed_receipt_types.iter().flatten().any(|allowed| allowed.as_str() == Some(side));
        Ok(BookingAccount {
            id: ReferenceId(id),
            for_revenue: allows("REVENUE"),
            for_expenses: allows("EXPENSE"),
            tax_rules: self.allowed_tax_rules.iter().flatten().filter_map(|rule| rule.id.id()).map(TaxRule).collect(),
            rates: self.allowed_tax_rules.iter().flatten().flat_map(AllowedRule::rates).collect(),
            number: self.account_number.text(),
            name: self.account_name.text(),
            description: self.description.text(),
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PartRow {
    id: Scalar,
    name: Scalar,
    part_number: Scalar,
    text: Scalar,
    status: Scalar,
    unity: Option<Reference>,
    tax_rate: Scalar,
    // `price` may be either of these two, so it is not read.
    price_net: Scalar,
    price_gross: Scalar,
    price_purchase: Scalar,
    stock: Scalar,
    stock_enabled: Scalar,
    internal_comment: Scalar,
}

impl Row for PartRow {
    type Read = Part;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<Part, Unreadable> {
        let stock = field("stock", self.stock.decimal())?;
        Ok(Part {
            id: PartId(id),
            name: self.name.text().unwrap_or_default(),
            number: self.part_number.text(),
            text: self.text.text(),
            active: self.status.id() == ACTIVE,
            unit_id: id_of(&self.unity).map(ReferenceId),
            tax_rate: field("taxRate", self.tax_rate.decimal())?,
            price_net: field("priceNet", self.price_net.decimal())?,
            price_gross: field("priceGross", self.price_gross.decimal())?,
            price_purchase: field("pricePurchase", self.price_purchase.decimal())?,
            stock: if self.stock_enabled.flag() { stock } else { None },
            note: self.internal_comment.text(),
        })
    }
}
