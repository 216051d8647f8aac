//! The month-end list finds what is wrong, and leaves alone what only looks so.

use serde_json::{Value, json};

use super::{edit_rows, empty_books, on, reader, whole};
use crate::banking::records::transaction;
use crate::product::catalogue::everything_on;
use crate::product::entries::*;
use crate::product::raw::{first, list, text, today};
use crate::support::Sevdesk;

/// The ids of each finding of one kind.
fn found(sevdesk: &Sevdesk, period: &str, check: &str) -> Vec<Vec<Value>> {
    let items = reader(sevdesk).all("books_check", &json!({"period": period}));
    let ids = |item: &Value| list(&item["records"]).iter().map(|record| record["id"].clone()).collect();
    items.iter().filter(|item| item["check"] == check).map(ids).collect()
}

fn bill(sevdesk: &Sevdesk, supplier: &str, number: &str, date: &str, net: &str) -> Value {
    voucher(sevdesk, &json!({"supplierName": supplier, "description": number, "voucherDate": date}), net, 19)
}

#[test]
fn drafts_unassigned_money_and_missing_files_are_found_in_their_period() {
    for sevdesk in empty_books() {
        let draft = invoice_draft(&sevdesk, &on("30.06.2026"), &[(1, 19)]);
        invoice_draft(&sevdesk, &on("31.05.2026"), &[(1, 19)]);
        let bare = bill(&sevdesk, "Laden", "1", "01.06.2026", "5");
        let movement = transaction(&sevdesk, "-9.99", "Laden", "");
        assert_eq!(found(&sevdesk, "2026-06", "draft"), [[draft]]);
        assert_eq!(found(&sevdesk, "2026-06", "voucher_without_file"), [[bare]]);
        assert_eq!(found(&sevdesk, &today().year().to_string(), "payment_without_document"), [[movement]]);
        let clean = whole(&mut reader(&sevdesk), "books_check", json!({"period": "2026-04"}));
        assert_eq!((&clean["ready"], &clean["total"]), (&json!(true), &json!(0)));
    }
}

#[test]
fn a_subscription_is_no_duplicate_and_its_missing_month_is_found() {
    for sevdesk in empty_books() {
        let twins = [
            bill(&sevdesk, "Laden GmbH", "RE 77", "02.03.2026", "50"),
            bill(&sevdesk, "LADEN", "re-77", "09.03.2026", "50"),
        ];
        bill(&sevdesk, "Anderer Laden", "RE 77", "02.03.2026", "50");
        let mut wolke = Vec::new();
        for month in 1..=6 {
            bill(&sevdesk, "Vermieter", "Vertrag 4711", &format!("01.0{month}.2026"), "800");
            wolke.extend(
                (!matches!(month, 4 | 5))
                    .then(|| bill(&sevdesk, "Wolke", &format!("W-{month}"), &format!("05.0{month}.2026"), "20")),
            );
        }
        for (month, net) in [(1, "10"), (2, "300"), (3, "45")] {
            bill(&sevdesk, "Baumarkt", &format!("B-{month}"), &format!("05.0{month}.2026"), net);
        }
        assert_eq!(found(&sevdesk, "2026", "duplicate"), [twins]);
        wolke.truncate(3);
        wolke.reverse();
        assert_eq!(found(&sevdesk, "2026-Q2", "missing_subscription"), [wolke.clone(), wolke]);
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
        let ids = numbers.map(|number| invoice(&sevdesk, &json!({"invoiceNumber": number}), &[(1, 19)]));
        assert_eq!(found(&sevdesk, "2026-06", "number_gap"), [&ids[2..]], "{numbers:?}");
    }
}

#[test]
fn tax_rules_are_held_against_the_country_and_the_regime() {
    for sevdesk in empty_books() {
        let dutch = reference(
            "Contact",
            first(&sevdesk, "/Contact", |row| text(&row["vatNumber"]).starts_with("NL"))["id"].take(),
        );
        let head = |rule: u8, abroad: bool| {
            let party = if abroad { json!({"contact": dutch, "supplier": dutch}) } else { json!({}) };
            merged(merged(on("01.06.2026"), &party), &json!({"taxRule": reference("TaxRule", rule)}))
        };
        invoice(&sevdesk, &head(21, true), &[(1, 0)]);
        voucher(&sevdesk, &head(14, true), "2", 0);
        let right_unless_small = invoice(&sevdesk, &head(1, false), &[(3, 19)]);
        let wrong = [
            voucher(&sevdesk, &head(9, true), "4", 0),
            invoice(&sevdesk, &head(21, false), &[(5, 0)]),
            invoice(&sevdesk, &head(1, true), &[(6, 19)]),
        ];
        let mut misfits = found(&sevdesk, "2026-06", "tax_rule").concat();
        misfits.sort_by_key(|id| text(id).to_owned());
        assert_eq!(misfits, wrong);
        edit_rows(&sevdesk, "/SevClient", |row| row["smallSettlement"] = json!("1"));
        assert!(found(&sevdesk, "2026-06", "tax_rule").concat().contains(&right_unless_small));
    }
}

#[test]
fn every_finding_names_records_and_a_real_tool() {
    let tools = everything_on().start().tool_names();
    let findings = reader(&Sevdesk::start()).all("books_check", &json!({"from": "2020-01-01"}));
    assert!(findings.len() > 5);
    for finding in findings {
        assert!(
            tools.iter().any(|tool| finding["tool"] == format!("sevdesk_{tool}"))
                && !list(&finding["records"]).is_empty(),
            "{finding}"
        );
    }
}
