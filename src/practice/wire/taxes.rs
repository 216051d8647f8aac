//! Filed VAT returns and the register of fixed assets.

use jiff::civil::Date;
use serde_json::Value;

use super::record::Record;
use crate::practice::database::assets::RegisteredAsset;
use crate::practice::database::vat_returns::{FiledReturn, VatPeriod};
use crate::practice::id::Id;
use crate::practice::moment::Moment;
use crate::practice::vat_basis::VatBasis;

pub fn vat_report(id: Id, report: &FiledReturn) -> Value {
    let content = &report.content;
    let (code, period) = match content.period {
        VatPeriod::Month(month) => ("monthly", month),
        VatPeriod::Quarter(quarter) => ("quarterly", quarter),
    };
    Record::of_client("VatReport", id, report.filed, report.filed)
        .set("reportDate", report.filed)
        .set("reportingYear", content.year.to_string())
        .set("reportingPeriodCode", code)
        .set("reportingPeriod", period.to_string())
        // sevDesk sends this JSON inside a string.
        .set("reportingValues", content.values.to_string())
        .set("actualTaxation", content.basis == VatBasis::Cash)
        .set("testCase", content.test_case)
        .set("corrected", content.corrected)
        .set("financeAuthorityTicketNumber", format!("uebung{id}"))
        .link("document", "Document", report.protocol)
        .into_json()
}

pub fn asset(id: Id, entry: &RegisteredAsset, today: Date) -> Value {
    let asset = &entry.asset;
    Record::of_client("Asset", id, entry.created, entry.created)
        .set("name", &asset.name)
        .set("assetNumber", entry.number)
        .set("acquisitionDate", Moment::midnight(asset.acquired))
        .set("purchasePrice", format!("{:.2}", asset.net_price))
        .set("taxRate", entry.source.map_or(19.into(), |source| source.tax_rate))
        .set("usefulLife", asset.useful_life)
        .set("saleDate", asset.sold.map(Moment::midnight))
        .set("status", if entry.is_written_off(today) { "500" } else { "100" })
        .link("voucherPos", "VoucherPos", entry.source.map(|source| source.position))
        .link("accountDatev", "AccountDatev", entry.account)
        .into_json()
}
