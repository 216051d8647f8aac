//! The VAT basis that `account_info` reports, which only a filed return shows.

use serde_json::{Value, json};
use sevdesk_mcp::practice::{VatBasis, VatPeriod, VatReturn};

use crate::support::json::text;
use crate::support::{Fault, Setup, Sevdesk};

fn vat_of(sevdesk: &Sevdesk) -> Value {
    let mut info = Setup::new(sevdesk).start().call("account_info", &json!({})).ok();
    assert!(info["company"]["name"].is_string() && info["selfTest"].is_null());
    info["vat"].take()
}

#[test]
fn the_basis_is_that_of_the_newest_real_return() {
    let sevdesk = Sevdesk::empty();
    assert_eq!(
        vat_of(&sevdesk),
        json!({"note": "No VAT return was filed through sevDesk, so the basis is not known."})
    );
    for (period, basis, test_case, expected) in [
        (VatPeriod::Month(3), VatBasis::Accrual, false, ["accrual", "2025-03"]),
        (VatPeriod::Quarter(2), VatBasis::Cash, false, ["cash", "2025-Q2"]),
        (VatPeriod::Quarter(3), VatBasis::Accrual, true, ["cash", "2025-Q2"]),
    ] {
        let values = json!({"81": 100, "83": "19.00"});
        sevdesk.company.file_vat_return(&VatReturn { year: 2025, period, basis, test_case, corrected: false, values });
        let vat = vat_of(&sevdesk);
        assert_eq!([&vat["basis"], &vat["period"]], expected);
    }
}

#[test]
fn it_answers_without_the_returns() {
    for fault in [Fault::reply(403, json!({"error": {"message": "No"}})), Fault::Stall] {
        let sevdesk = Sevdesk::empty();
        sevdesk.once(|request| request.path == "/VatReport", fault);
        let vat = vat_of(&sevdesk);
        assert!(vat["basis"].is_null() && text(&vat["note"]).contains("could not be read"), "{vat}");
    }
}
