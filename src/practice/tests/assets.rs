//! The register of fixed assets.

use jiff::civil::date;
use serde_json::Value;

use super::helpers::{NO_BODY, empty_company, reference_to, text, update_of, voucher_body, voucher_on};
use crate::practice::Asset;

#[test]
fn the_register_follows_finished_vouchers() {
    let company = empty_company();
    let mut marked = voucher_body(50);
    marked["voucherPosSave"][0]["isAsset"] = true.into();
    let draft = company.save(&marked);
    company.save(&voucher_body(100));
    assert!(company.rows("/Asset").is_empty());

    let mut opening = update_of(&draft);
    opening["voucher"]["status"] = 100.into();
    company.save(&opening);
    let (machine, _) = (company.save(&voucher_on(2229, 9, 19)), company.save(&voucher_on(2244, 9, 19)));
    let machine_id = reference_to(&machine)["id"].take();
    assert!(company.set_useful_life(text(&machine_id), 8) && !company.set_useful_life("1", 8));
    let register = company.rows("/Asset?embed=accountDatev,voucherPos");
    let summary = |row| {
        ["/accountDatev/number", "/purchasePrice", "/usefulLife", "/status"]
            .map(|key| Value::pointer(row, key).map_or("", text))
    };
    assert_eq!(
        register.iter().map(summary).collect::<Vec<_>>(),
        [["6815", "100.00", "5", "100"], ["440", "100.00", "8", "100"], ["670", "100.00", "0", "500"]]
    );
    assert_eq!(register[1]["voucherPos"]["voucher"]["id"], machine_id);
    assert_eq!(register[1]["acquisitionDate"], "2026-03-10T00:00:00+01:00");

    company.put(&format!("{machine}/resetToDraft"), NO_BODY);
    assert_eq!(company.rows("/Asset").len(), 2);
}

#[test]
fn an_asset_can_be_entered_without_a_voucher_and_is_written_off_by_the_month() {
    let company = empty_company();
    let (acquired, sold) = (date(2023, 4, 20), Some(date(2026, 8, 31)));
    let id = company.register_asset(&Asset {
        name: "Plotter".into(),
        acquired,
        net_price: 3600.into(),
        useful_life: 3,
        sold,
    });
    let asset = company.first(&format!("/Asset/{id}"));
    assert_eq!([&asset["name"], &asset["saleDate"], &asset["status"]], ["Plotter", "2026-08-31T00:00:00+02:00", "100"]);
    assert!(asset.get("voucherPos").is_none());
    company.set_today(date(2026, 4, 1));
    assert_eq!(company.first("/Asset")["status"], "500");
}
