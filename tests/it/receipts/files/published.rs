//! The sample invoices of KoSIT, CEN, FeRD and others.

use std::fs;
use std::path::PathBuf;

use rust_decimal::Decimal;
use serde_json::{Map, Value, json};

use super::receipt_folder::read_as_picture;
use crate::support::images::dark_pixels;
use crate::support::{Server, Setup, Sevdesk};
use crate::test_data;

fn samples() -> Option<(PathBuf, Server)> {
    let folder = test_data::shared("einvoices")?;
    let server = Setup::new(&Sevdesk::empty()).set("FILE_DIRS", folder.display()).start();
    Some((folder, server))
}

#[track_caller]
fn assert_holds(file: &str, found: &Value, expected: &Value) {
    let number = |value: &Value| value.as_str().map(|text| text.parse::<Decimal>().expect("a number"));
    for (key, expected) in expected.as_object().expect("an object") {
        match key.as_str() {
            "net" | "tax" | "gross" | "due" | "rate" => {
                assert_eq!(number(&found[key]), number(expected), "{file}: {key}")
            }
            "vat" => {
                let (found, expected) = (found[key].as_array().expect("a list"), expected.as_array().expect("a list"));
                assert_eq!(found.len(), expected.len(), "{file}");
                found.iter().zip(expected).for_each(|(found, expected)| assert_holds(file, found, expected));
            }
            _ => assert_eq!(&found[key], expected, "{file}: {key}"),
        }
    }
}

#[test]
fn every_sample_gives_its_expected_values_and_adds_up() {
    let Some((folder, mut server)) = samples() else { return };
    let expected = fs::read(folder.join("expected.json")).expect("the expected values");
    let expected: Map<String, Value> = serde_json::from_slice(&expected).expect("JSON");
    assert!(expected.len() >= 71);
    for (file, expected) in &expected {
        let found = server.call("einvoice_parse", &json!({"file": file})).ok();
        assert_holds(file, &found, expected);
        let warnings = found["warnings"].to_string();
        assert!(!warnings.contains("but the file gives") && !warnings.contains("left out"), "{file}: {warnings}");
    }
}

#[test]
fn the_rarer_fields_are_read_too() {
    let Some((_, mut server)) = samples() else { return };
    for (file, expected) in [
        ("zugferd-corpus/ZUGFeRD_1p0_EXTENDED_Warenrechnung.pdf", json!({"skonto": [{"days": 14, "percent": "2"}]})),
        (
            "mustang/Extended_SubInvoiceLines_Hardware_Bsp2.xml",
            json!({"dueDate": "2026-06-13", "skonto": [{"days": 7, "percent": "2", "base": "1785.00"}]}),
        ),
        ("en16931/ubl-tc434-example5.xml", json!({"currency": "DKK", "taxInEuros": "628.62"})),
        ("zugferd-corpus/zugferd_2p0_EXTENDED_Fremdwaehrung.pdf", json!({"taxInEuros": "183.14"})),
        ("xrechnung-testsuite/05.01a-INVOICE_ubl.xml", json!({"thirdParty": "29.96"})),
        ("zugferd-corpus/ubl-tc434-creditnote1.xml", json!({"isCreditNote": true})),
        ("zugferd-corpus/Avoir_FR_type381_BASIC.pdf", json!({"isCreditNote": true})),
        ("mustang/validV1.xml", json!({"ibans": ["DE88200800000970375700"], "serviceFrom": "2017-11-17"})),
    ] {
        assert_holds(file, &server.call("einvoice_parse", &json!({"file": file})).ok(), &expected);
    }
}

#[test]
fn a_real_invoice_can_be_looked_at() {
    let Some((_, mut server)) = samples() else { return };
    let (body, page) = read_as_picture(&mut server, &json!({"file": "zugferd-corpus/EN16931_Rabatte.pdf", "page": 2}));
    assert!(
        body["page"] == 2 && page.height() > 1500 && (5000..page.len() / 4).contains(&dark_pixels(&page)),
        "{body}"
    );
}
