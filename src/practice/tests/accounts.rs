//! The booking accounts are those that were recorded on live accounts.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::helpers::{TODAY, empty_company, options, text, voucher_on};
use crate::practice::reference::chart::ACCOUNTS;
use crate::practice::{Company, Options};

const ALL: &str = "/ReceiptGuidance/forAllAccounts";

fn joined(values: impl Iterator<Item = String>) -> String {
    values.collect::<Vec<_>>().join(" ")
}

fn rules_of(guidance: &Value) -> String {
    joined(guidance["allowedTaxRules"].as_array().expect("rules").iter().map(|rule| rule["id"].to_string()))
}

#[test]
fn the_accounts_are_the_recorded_ones() {
    let Some(path) = crate::test_data::shared("sevdesk/accounts.csv") else { return };
    let recorded = std::fs::read_to_string(path).expect("the accounts");
    let company = empty_company();
    let (guidance, listed) = (company.rows(ALL), company.rows("/AccountDatev?limit=1000"));
    let mut found = 0;
    for row in recorded.lines().skip(1).filter(|row| !row.starts_with(',')) {
        // Only the name can hold a comma.
        let [id, skr04, skr03, rest] = row.splitn(4, ',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let [source, sides, rules, name] = rest.rsplitn(4, ',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let account = company.first(&format!("/AccountDatev/{id}"));
        assert_eq!([&account["number"], &account["name"]], [skr04, name.trim_matches('"')]);
        assert!(skr03.is_empty() || account["number03"] == skr03, "{row}");
        assert_eq!(listed.contains(&account), source.contains("list"), "{row}");
        let offered = guidance.iter().find(|offered| offered["accountDatevId"].as_u64() == id.parse().ok());
        assert_eq!(offered.is_some(), source.contains("guidance"), "{row}");
        if let Some(offered) = offered {
            let types =
                offered["allowedReceiptTypes"].as_array().expect("sides").iter().map(|side| text(side).to_owned());
            assert_eq!([text(&offered["accountNumber"]), &rules_of(offered), &joined(types)], [skr04, rules, sides]);
        }
        found += 1;
    }
    assert_eq!(found, ACCOUNTS.len());
}

#[test]
fn no_two_accounts_share_an_skr03_number() {
    let numbers: Vec<_> = ACCOUNTS.iter().filter_map(|account| account.skr03).collect();
    assert_eq!(numbers.iter().collect::<BTreeSet<_>>().len(), numbers.len());
}

#[test]
fn a_voucher_is_held_to_the_rules_and_rates_of_its_account() {
    let company = empty_company();
    for (case, account, rule, rate, status) in [
        ("insurance has no input VAT", 4198, 9, 19, 422),
        ("insurance", 4198, 9, 0, 201),
        ("wages are under rule 9", 4087, 16, 0, 422),
        ("flat wage tax is not", 4095, 9, 0, 422),
        ("flat wage tax", 4095, 16, 0, 201),
        ("trade tax is outside the guidance", 4461, 15, 0, 201),
        ("rule 10 is for small businesses", 4266, 10, 0, 422),
        ("an unknown id", 2625, 16, 0, 404),
    ] {
        assert_eq!(company.try_save(&voucher_on(account, rule, rate)), status, "{case}");
    }
    let insurance = company.first("/ReceiptGuidance/forAccountNumber?accountNumber=6400");
    assert_eq!(insurance["allowedTaxRules"][0]["taxRates"], json!(["ZERO"]));
}

#[test]
fn an_embedded_asset_account_has_no_leading_zeros() {
    let company = empty_company();
    company.save(&voucher_on(2244, 9, 19));
    let account = company.first("/VoucherPos?embed=accountDatev")["accountDatev"].take();
    let keys = ["number", "number03", "translatedNumber", "assetAccount", "assetCategory", "balanceSide"];
    assert_eq!(keys.map(|key| text(&account[key])), ["670", "480", "670", "1", "GWG", "active"]);
}

#[test]
fn the_two_companies_guide_a_small_business_differently_and_hold_it_to_the_same_rules() {
    for (contrary, supplies, revenue) in [(false, "10 13", Some("11")), (true, "8 9 10 12 13 14", None)] {
        let company = Company::empty(&Options { small_business: true, contrary, ..options(TODAY) });
        let rules = |id: u32| company.rows(ALL).iter().find(|row| row["accountDatevId"] == id).map(rules_of);
        assert_eq!([rules(4266).as_deref(), rules(3629).as_deref()], [Some(supplies), revenue]);
        assert_eq!([9, 10].map(|rule| company.try_save(&voucher_on(4266, rule, 0))), [422, 201]);
    }
}
