//! sevDesk's own lists.

use serde_json::{Value, json};

use super::Record;
use crate::practice::books::Id;
use crate::practice::reference::accounts::Account;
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
        .done()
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
        .done()
}

pub fn category(&(id, object_type, name, translation): &(Id, &str, &str, &str)) -> Value {
    Record::new("Category", id)
        .nulls("create update code color postingAccount type")
        .set("name", name)
        .set("objectType", object_type)
        .set("priority", "100")
        .set("translationCode", translation)
        .done()
}

pub fn communication_way_key(&(id, name, translation): &(Id, &str, &str)) -> Value {
    Record::new("CommunicationWayKey", id)
        .all("create update", LONG_AGO)
        .set("name", name)
        .set("translationCode", translation)
        .done()
}

pub fn payment_method(&(id, name, code): &(Id, &str, &str)) -> Value {
    Record::new("PaymentMethod", id)
        .all("create update", LONG_AGO)
        .set("name", name)
        .set("text", format!("Zahlungsart: {name}"))
        .set("electronicInvoiceId", code)
        .set("translationCode", format!("PAYMENT_METHOD_{code}"))
        .done()
}

pub fn tax_rule(rule: &TaxRule) -> Value {
    Record::new("TaxRule", rule.id)
        .all("name description", rule.name)
        .set("code", rule.code)
        .link("countryClient", "StaticCountry", GERMANY)
        .set("countryContactType", "DE")
        .done()
}

pub fn account(account: &Account) -> Value {
    Record::new("AccountDatev", account.id)
        .all("number translatedNumber", account.number)
        .set("number03", account.number_skr03)
        .all("create update", LONG_AGO)
        .all("name name03 translatedName", account.name)
        .set("simpleDescription", account.description)
        .set("expenseAccount", account.serves(Side::Expense))
        .set("revenueAccount", account.serves(Side::Revenue))
        .link("accountDatevCategory", "AccountDatevCategory", 152)
        .link("accountCategory", "AccountCategory", 2)
        .set("eur", true)
        .set("validUntil", "3000-01-01T01:00:00+01:00")
        .set("assetAccount", account.holds_fixed_assets())
        .all("deprecated hidden deactivated", "0")
        .nulls("taxRate automaticType validFrom assetCategory simpleName balanceSide")
        .done()
}

/// The one place where ids are JSON numbers and rates are words.
pub fn guidance(account: &Account, rules: &[&TaxRule]) -> Value {
    let rate_word = |rate: &u8| match rate {
        0 => "ZERO",
        7 => "SEVEN",
        _ => "NINETEEN",
    };
    let rules: Vec<_> = rules
        .iter()
        .map(|rule| {
            let rates: Vec<_> = rule.rates.iter().map(rate_word).collect();
            json!({ "name": rule.code, "id": rule.id, "description": rule.name, "taxRates": rates })
        })
        .collect();
    let receipt_types: Vec<_> = [(Side::Revenue, "REVENUE"), (Side::Expense, "EXPENSE")]
        .into_iter()
        .filter_map(|(side, word)| account.serves(side).then_some(word))
        .collect();
    json!({
        "accountDatevId": account.id,
        "accountNumber": account.number,
        "accountName": account.name,
        "description": account.description,
        "allowedTaxRules": rules,
        "allowedReceiptTypes": receipt_types,
    })
}
