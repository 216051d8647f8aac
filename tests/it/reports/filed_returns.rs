//! Comparing our VAT figures with the returns that were filed.

use jiff::civil::date;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options, VatBasis, VatPeriod, VatReturn};

use super::helpers::{complete_report, dated, edit_rows, read_only_server};
use crate::support::dates::today;
use crate::support::json::{list, text};
use crate::support::records::{create_invoice, create_voucher, pay};
use crate::support::{Fault, Sevdesk};

fn filing(month: u8, basis: VatBasis, values: Value) -> VatReturn {
    let period = VatPeriod::Month(month.try_into().expect("a month"));
    VatReturn { year: 2026, period, basis, test_case: false, corrected: false, values }
}

#[test]
fn the_newest_real_return_gives_the_basis() {
    let sevdesk = Sevdesk::empty();
    pay(&sevdesk, "Invoice", &create_invoice(&sevdesk, &dated("10.05.2026"), &[(1000, 19)]), "1190", "10.06.2026");
    let nothing = || json!({"83": "0.00"});
    for (day, filing) in [
        (date(2026, 4, 10), filing(3, VatBasis::Accrual, nothing())),
        (date(2026, 5, 10), filing(4, VatBasis::Cash, nothing())),
        (date(2026, 6, 1), VatReturn { corrected: true, ..filing(3, VatBasis::Accrual, nothing()) }),
        (date(2026, 6, 10), VatReturn { test_case: true, ..filing(5, VatBasis::Accrual, nothing()) }),
    ] {
        sevdesk.company.set_today(day);
        sevdesk.company.file_vat_return(&filing);
    }
    let server = &mut read_only_server(&sevdesk);
    let report = complete_report(server, "vat_summary", json!({"period": "2026-06"}));
    assert_eq!([&report["basis"], &report["basisFrom"], &report["payable"]], ["cash", "2026-04", "190.00"]);
    assert!(report["filed"].is_null() && report["differences"].is_null());
    let report = complete_report(server, "vat_summary", json!({"period": "2026-06", "basis": "accrual"}));
    assert!(report["payable"] == "0.00" && report["notes"].to_string().contains("other basis"), "{report}");
    assert_eq!(complete_report(server, "postings_list", json!({"period": "2026-06", "of": "vat"}))["credit"], "190.00");
}

#[test]
fn each_difference_from_a_filed_return_is_named() {
    let sevdesk = Sevdesk::empty();
    create_invoice(&sevdesk, &dated("10.04.2026"), &[(1000, 19)]);
    create_invoice(&sevdesk, &dated("10.05.2026"), &[(500, 19)]);
    create_voucher(&sevdesk, &dated("10.05.2026"), "100", 19);
    for (day, month, values) in [
        (1, 4, json!({"81": 400, "83": "76.00"})),
        (2, 4, json!({"41": 0, "81": 1000, "66": "0.00", "83": "190.00"})),
        (3, 5, json!({"81": 500, "46": 60, "47": "11.40", "83": "106.40"})),
    ] {
        sevdesk.company.set_today(date(2026, 6, day));
        sevdesk.company.file_vat_return(&filing(month, VatBasis::Accrual, values));
    }
    let server = &mut read_only_server(&sevdesk);
    let april = complete_report(server, "vat_summary", json!({"period": "2026-04"}));
    let filed = json!({
        "periods": ["2026-04"], "coversPeriod": true, "basis": "accrual", "filedOn": "2026-06-02",
        "lines": {"81": {"base": "1000.00"}}, "payable": "190.00",
    });
    assert_eq!([&april["filed"], &april["differences"]], [&filed, &json!([])]);

    let quarter = complete_report(server, "vat_summary", json!({"period": "2026-Q2"}));
    assert_eq!(json!([quarter["filed"]["coversPeriod"], quarter["filed"]["payable"]]), json!([false, "296.40"]));
    assert_eq!(quarter["filed"]["lines"]["46"], json!({"base": "60.00", "tax": "11.40"}));
    let row = |own: &Value| ["period", "line", "ours", "filed", "difference"].map(|key| text(&own[key])).join(" ");
    let expected = [
        "2026-05 46 0.00 60.00 -60.00",
        "2026-05 47 0.00 11.40 -11.40",
        "2026-05 66 19.00 0.00 19.00",
        "2026-05 83 76.00 106.40 -30.40",
    ];
    assert_eq!(list(&quarter["differences"]).iter().map(row).collect::<Vec<_>>(), expected);
}

#[test]
fn a_return_that_cannot_be_read_gives_no_basis_and_no_comparison() {
    let [with_basis, without] = [json!({"period": "2026-04", "basis": "cash"}), json!({"period": "2026-04"})];
    let with_a_return = || {
        let sevdesk = Sevdesk::empty();
        sevdesk.company.file_vat_return(&filing(4, VatBasis::Cash, json!({"83": "0.00"})));
        sevdesk
    };
    let [refused, unknown_basis, unknown_values] = [(); 3].map(|()| with_a_return());
    let refusal = Fault::reply(403, json!({"objects": null, "error": {"message": "No."}}));
    refused.on(move |request| (request.path == "/VatReport").then(|| refusal.clone()));
    edit_rows(&unknown_basis, "/VatReport", |row| row["actualTaxation"] = Value::Null);
    edit_rows(&unknown_values, "/VatReport", |row| row["reportingValues"] = json!("{"));
    for sevdesk in [&refused, &unknown_basis, &unknown_values] {
        let report = complete_report(&mut read_only_server(sevdesk), "vat_summary", with_basis.clone());
        assert!(
            report["differences"].is_null() && report["notes"].to_string().contains("could not be read"),
            "{report}"
        );
    }
    for sevdesk in [&refused, &unknown_basis] {
        read_only_server(sevdesk).call("vat_summary", &without).error("validation", "could not all be read");
    }
}

/// The practice company works its returns out by itself, and shares no code with the journal.
#[test]
fn the_practice_companys_own_returns_show_no_difference() {
    for (contrary, small_business) in [(false, false), (true, false), (false, true)] {
        let sevdesk = Sevdesk::serving(Company::new(&Options { contrary, small_business, ..Options::today() }));
        let report = complete_report(
            &mut read_only_server(&sevdesk),
            "vat_summary",
            json!({"from": "2020-01-01", "to": today().to_string()}),
        );
        assert!(list(&report["filed"]["periods"]).len() > 3);
        assert_eq!(report["differences"], json!([]), "contrary {contrary}, small {small_business}");
    }
}
