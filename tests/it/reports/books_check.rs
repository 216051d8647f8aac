//! `books_check` finds what is wrong at the end of a month, and leaves alone what only looks wrong.

use serde_json::{Value, json};

use super::helpers::{both_empty_companies, complete_report, dated, edit_rows, read_only_server};
use crate::support::Sevdesk;
use crate::support::catalogue::everything_on;
use crate::support::dates::today;
use crate::support::json::{list, merged, reference, text};
use crate::support::records::{create_invoice, create_invoice_draft, create_voucher};
use crate::support::rows::first_row;
use crate::support::sample_records::create_transaction;

/// Returns the record ids of each finding of one kind.
fn finding_ids(sevdesk: &Sevdesk, period: &str, check: &str) -> Vec<Vec<Value>> {
    let items = read_only_server(sevdesk).all("books_check", &json!({"period": period}));
    let ids = |item: &Value| list(&item["records"]).iter().map(|record| record["id"].clone()).collect();
    items.iter().filter(|item| item["check"] == check).map(ids).collect()
}

fn create_bill(sevdesk: &Sevdesk, supplier: &str, number: &str, date: &str, net: &str) -> Value {
    create_voucher(sevdesk, &json!({"supplierName": supplier, "description": number, "voucherDate": date}), net, 19)
}

#[test]
fn drafts_unassigned_money_and_missing_files_are_found_in_their_period() {
    for sevdesk in both_empty_companies() {
        let draft = create_invoice_draft(&sevdesk, &dated("30.06.2026"), &[(1, 19)]);
        create_invoice_draft(&sevdesk, &dated("31.05.2026"), &[(1, 19)]);
        let bare = create_bill(&sevdesk, "Laden", "1", "01.06.2026", "5");
        let movement = create_transaction(&sevdesk, "-9.99", "Laden", "");
        assert_eq!(finding_ids(&sevdesk, "2026-06", "draft"), [[draft]]);
        assert_eq!(finding_ids(&sevdesk, "2026-06", "voucher_without_file"), [[bare]]);
        assert_eq!(finding_ids(&sevdesk, &today().year().to_string(), "payment_without_document"), [[movement]]);
        let clean = complete_report(&mut read_only_server(&sevdesk), "books_check", json!({"period": "2026-04"}));
        assert_eq!((&clean["ready"], &clean["total"]), (&json!(true), &json!(0)));
    }
}

#[test]
fn a_subscription_is_no_duplicate_and_its_missing_month_is_found() {
    for sevdesk in both_empty_companies() {
        let duplicates = [
            create_bill(&sevdesk, "Laden GmbH", "RE 77", "02.03.2026", "50"),
            create_bill(&sevdesk, "LADEN", "re-77", "09.03.2026", "50"),
        ];
        create_bill(&sevdesk, "Anderer Laden", "RE 77", "02.03.2026", "50");
        let mut subscription = Vec::new();
        for month in 1..=6 {
            create_bill(&sevdesk, "Vermieter", "Vertrag 4711", &format!("01.0{month}.2026"), "800");
            subscription
                .extend((!matches!(month, 4 | 5)).then(|| {
                    create_bill(&sevdesk, "Wolke", &format!("W-{month}"), &format!("05.0{month}.2026"), "20")
                }));
        }
        for (month, net) in [(1, "10"), (2, "300"), (3, "45")] {
            create_bill(&sevdesk, "Baumarkt", &format!("B-{month}"), &format!("05.0{month}.2026"), net);
        }
        assert_eq!(finding_ids(&sevdesk, "2026", "duplicate"), [duplicates]);
        subscription.truncate(3);
        subscription.reverse();
        assert_eq!(finding_ids(&sevdesk, "2026-Q2", "missing_subscription"), [subscription.clone(), subscription]);
    }
}

#[test]
fn a_gap_is_found_in_any_format_of_number() {
    for numbers in [
        ["RE-1041", "SR-1042", "RE-1043", "RE-1045"],
        ["2026-05-98", "2026-06-99", "2026-06-100", "2026-06-102"],
        ["1/2025", "1/2026", "2/2026", "4/2026"],
        ["R2026051007", "R2026051008", "R2026051009", "R2026061011"],
    ] {
        let sevdesk = Sevdesk::empty();
        let ids = numbers.map(|number| create_invoice(&sevdesk, &json!({"invoiceNumber": number}), &[(1, 19)]));
        assert_eq!(finding_ids(&sevdesk, "2026-06", "number_gap"), [&ids[2..]], "{numbers:?}");
    }
}

#[test]
fn tax_rules_are_held_against_the_country_and_the_regime() {
    for sevdesk in both_empty_companies() {
        let dutch = reference(
            "Contact",
            first_row(&sevdesk, "/Contact", |row| text(&row["vatNumber"]).starts_with("NL"))["id"].take(),
        );
        let head = |rule: u8, abroad: bool| {
            let party = if abroad { json!({"contact": dutch, "supplier": dutch}) } else { json!({}) };
            merged(merged(dated("01.06.2026"), &party), &json!({"taxRule": reference("TaxRule", rule)}))
        };
        create_invoice(&sevdesk, &head(21, true), &[(1, 0)]);
        create_voucher(&sevdesk, &head(14, true), "2", 0);
        let right_unless_small = create_invoice(&sevdesk, &head(1, false), &[(3, 19)]);
        let wrong = [
            create_voucher(&sevdesk, &head(9, true), "4", 0),
            create_invoice(&sevdesk, &head(21, false), &[(5, 0)]),
            create_invoice(&sevdesk, &head(1, true), &[(6, 19)]),
        ];
        let mut flagged = finding_ids(&sevdesk, "2026-06", "tax_rule").concat();
        flagged.sort_by_key(|id| text(id).to_owned());
        assert_eq!(flagged, wrong);
        edit_rows(&sevdesk, "/SevClient", |row| row["smallSettlement"] = json!("1"));
        assert!(finding_ids(&sevdesk, "2026-06", "tax_rule").concat().contains(&right_unless_small));
    }
}

#[test]
fn every_finding_names_records_and_a_real_tool() {
    let tools = everything_on().start().tool_names();
    let findings = read_only_server(&Sevdesk::start()).all("books_check", &json!({"from": "2020-01-01"}));
    assert!(findings.len() > 5);
    for finding in findings {
        assert!(
            tools.iter().any(|tool| finding["tool"] == format!("sevdesk_{tool}"))
                && !list(&finding["records"]).is_empty(),
            "{finding}"
        );
    }
}
