//! The rows of the lists that all sevDesk accounts share.

use serde_json::{Value, json};

use super::record::Record;
use crate::practice::guesses::Chart;
use crate::practice::id::Id;
use crate::practice::reference::accounts::{Account, AssetCategory};
use crate::practice::reference::tax_rules::{Side, TaxRule};
use crate::practice::reference::{ENGLAND, GERMANY};

const LONG_AGO: &str = "2020-10-26T18:57:14+01:00";

pub fn unit(&(id, name, translation, unece): &(Id, &str, &str, &str)) -> Value {
    Record::new("Unity", id)
        .nulls("create")
        .set("update", "1970-01-01T01:00:01+01:00")
        .set("name", name)
        .set("translationCode", translation)
        .set("unitySystem", "general")
        .set("uneceTradeUnitCode", unece)
        .into_json()
}

pub fn country(&(id, code, name, english_name): &(Id, &str, &str, &str)) -> Value {
    let translation = if id == ENGLAND { "EN".into() } else { code.to_uppercase() };
    Record::new("StaticCountry", id)
        .set("code", code)
        .set("name", name)
        .set("nameEn", english_name)
        .set("translationCode", format!("COUNTRY_{translation}"))
        .set("locale", "en_US")
        .set("priority", (id == GERMANY).then_some("100"))
        .into_json()
}

pub fn category(&(id, object_type, name, translation): &(Id, &str, &str, &str)) -> Value {
    Record::new("Category", id)
        .nulls("create update code color postingAccount type")
        .set("name", name)
        .set("objectType", object_type)
        .set("priority", "100")
        .set("translationCode", translation)
        .into_json()
}

pub fn communication_way_key(&(id, name, translation): &(Id, &str, &str)) -> Value {
    Record::new("CommunicationWayKey", id)
        .set_all("create update", LONG_AGO)
        .set("name", name)
        .set("translationCode", translation)
        .into_json()
}

pub fn payment_method(&(id, name, code): &(Id, &str, &str)) -> Value {
    Record::new("PaymentMethod", id)
        .set_all("create update", LONG_AGO)
        .set("name", name)
        .set("text", format!("Zahlungsart: {name}"))
        .set("electronicInvoiceId", code)
        .set("translationCode", format!("PAYMENT_METHOD_{code}"))
        .into_json()
}

pub fn tax_rule(rule: &TaxRule) -> Value {
    Record::new("TaxRule", rule.id)
        .set_all("name description", rule.name)
        .set("code", rule.code)
        .link("countryClient", "StaticCountry", GERMANY)
        .set("countryContactType", "DE")
        .into_json()
}

/// `number` is that of SKR04 in either chart, and no number has leading zeros.
pub fn account(account: &Account, chart: Chart) -> Value {
    let asset_category = account.asset_category().map(|category| match category {
        AssetCategory::Intangible => "INTANGIBLE",
        AssetCategory::Building => "BUILDING",
        AssetCategory::Vehicle => "MEANS_OF_TRANSPORT",
        AssetCategory::Tangible => "TANGIBLE_ASSET",
        AssetCategory::Minor => "GWG",
    });
    let balance_side = match account.skr04 {
        ..2000 => Some("active"),
        2000..4000 => Some("passive"),
        _ => None,
    };
    Record::new("AccountDatev", account.id)
        .set("number", account.skr04)
        .set("number03", account.skr03)
        .set("translatedNumber", account.number(chart))
        .set_all("create update", LONG_AGO)
        .set_all("name name03 translatedName", account.name)
        .set("simpleDescription", account.description())
        .set("expenseAccount", account.is_for(Side::Expense))
        .set("revenueAccount", account.is_for(Side::Revenue))
        .link("accountDatevCategory", "AccountDatevCategory", 152)
        .link("accountCategory", "AccountCategory", account_category(account))
        // On live accounts this is also set on trade tax and VAT payments, so it says nothing about the profit.
        .set("eur", true)
        .set("validUntil", "3000-01-01T01:00:00+01:00")
        .set("assetAccount", asset_category.is_some())
        .set("assetCategory", asset_category)
        .set("balanceSide", balance_side)
        .set("hidden", !account.is_listed)
        .set_all("deprecated deactivated", "0")
        .nulls("taxRate automaticType validFrom simpleName")
        .into_json()
}

/// An account whose category is not known gets that of office supplies.
fn account_category(account: &Account) -> Id {
    match account.skr04 {
        ..1000 => 19,
        2100..2400 => 22,
        4000..4800 => 28,
        4800..5000 => 29,
        6000..6200 => 10,
        7300..7400 => 17,
        7600..7700 => 31,
        _ => 2,
    }
}

pub fn accounting_type(&(id, name, skr03, skr04): &(Id, &str, u16, u16)) -> Value {
    Record::new("AccountingType", id)
        .set_all("create update", LONG_AGO)
        .set("name", name)
        .set("skr03", skr03)
        .set("skr04", skr04)
        .into_json()
}

/// The guidance is the one place where ids are JSON numbers and rates are words.
pub fn guidance(account: &Account, number: u16, rules: &[&TaxRule]) -> Value {
    let rate_word = |rate: &u8| match rate {
        0 => "ZERO",
        7 => "SEVEN",
        _ => "NINETEEN",
    };
    let rules: Vec<_> = rules
        .iter()
        .map(|rule| {
            let rates: Vec<_> = account.rates(rule).iter().map(rate_word).collect();
            json!({ "name": rule.code, "id": rule.id, "description": rule.name, "taxRates": rates })
        })
        .collect();
    let receipt_types: Vec<_> = [(Side::Revenue, "REVENUE"), (Side::Expense, "EXPENSE")]
        .into_iter()
        .filter_map(|(side, word)| account.is_for(side).then_some(word))
        .collect();
    json!({
        "accountDatevId": account.id,
        "accountNumber": number.to_string(),
        "accountName": account.name,
        "description": account.description().unwrap_or_default(),
        "allowedTaxRules": rules,
        "allowedReceiptTypes": receipt_types,
    })
}
