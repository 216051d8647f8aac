//! Replies have the keys and JSON types of replies recorded from the real service.

use axum::http::Method;
use serde_json::{Value, json};

use super::helpers::{NO_BODY, company_with_history, position, text, voucher_body};
use crate::practice::Company;

const MISSING_WHEN_UNSET: &[&str] =
    &["document", "supplier", "origin", "parent", "paymentMethod", "costCentre", "part", "refSrcInvoice"];

fn compare(place: &str, recorded: &Value, ours: &Value, differences: &mut Vec<String>) {
    match (recorded, ours) {
        (Value::Null, _) | (_, Value::Null) => {}
        (Value::Object(recorded), Value::Object(ours)) => {
            for key in recorded.keys().chain(ours.keys().filter(|key| !recorded.contains_key(*key))) {
                match (recorded.get(key), ours.get(key)) {
                    (Some(recorded), Some(ours)) => compare(&format!("{place}.{key}"), recorded, ours, differences),
                    _ if MISSING_WHEN_UNSET.contains(&key.as_str()) => {}
                    (Some(_), None) => differences.push(format!("{place}.{key} is missing")),
                    _ => differences.push(format!("{place}.{key} is not in the recording")),
                }
            }
        }
        (Value::Array(recorded), Value::Array(ours)) => {
            if ours.is_empty() != recorded.is_empty() {
                differences.push(format!("{place} is empty on one side only"));
            }
            for (recorded, ours) in recorded.iter().cycle().zip(ours) {
                compare(&format!("{place}[]"), recorded, ours, differences);
            }
        }
        _ if std::mem::discriminant(recorded) == std::mem::discriminant(ours) => {}
        _ => differences.push(format!("{place} is {ours}, recorded as {recorded}")),
    }
}

fn read_replies(company: &Company) -> Vec<(&'static str, Value)> {
    let id_of = |path: &str| text(&company.first(path)["id"]).to_owned();
    let receipt = company.first("/Voucher?hasDocument=true")["document"]["id"].clone();
    let mut replies: Vec<_> = [
        ("Category", "/Category?countAll=true"),
        ("CheckAccount", "/CheckAccount?countAll=true"),
        ("CheckAccountTransaction", "/CheckAccountTransaction?countAll=true"),
        ("CheckAccountTransactionLog", "/CheckAccountTransactionLog?countAll=true"),
        ("CommunicationWay", "/CommunicationWay"),
        ("Contact", "/Contact?depth=1"),
        ("ContactAddress", "/ContactAddress"),
        ("CreditNote", "/CreditNote?embed=contact"),
        ("CreditNotePos", "/CreditNotePos?countAll=true"),
        ("Document.download", &format!("/Document/{}/download", text(&receipt))),
        ("Invoice.cancelled-pair", "/Invoice"),
        ("Invoice.cancelled-pair", "/Invoice?invoiceType=MA"),
        ("Invoice.cancelled-pair", "/Invoice?invoiceType=WKR"),
        ("Invoice.draft-embed-contact", &format!("/Invoice/{}?embed=contact", id_of("/Invoice?status=100"))),
        ("InvoicePos", "/InvoicePos?countAll=true"),
        ("Order", "/Order?embed=contact"),
        ("OrderPos", "/OrderPos?countAll=true"),
        ("Part", "/Part"),
        ("PaymentMethod", "/PaymentMethod?countAll=true"),
        ("ReceiptGuidance", "/ReceiptGuidance/forAllAccounts"),
        ("SevClient", "/SevClient"),
        ("SevSequence", "/SevSequence"),
        ("SevUser", "/SevUser?countAll=true"),
        ("StaticCountry", "/StaticCountry?countAll=true"),
        ("TaxRule", "/TaxRule?countAll=true"),
        ("Unity", "/Unity?countAll=true"),
        ("Voucher", "/Voucher?countAll=true"),
        ("VoucherPos", "/VoucherPos"),
        ("VoucherPos.embed-accountDatev", "/VoucherPos?embed=accountDatev&countAll=true"),
        ("bookkeepingSystemVersion", "/Tools/bookkeepingSystemVersion"),
        ("getBalanceAtDate", &format!("/CheckAccount/{}/getBalanceAtDate?date=2026-01-01", id_of("/CheckAccount"))),
        ("getPdf", &format!("/Invoice/{}/getPdf?preventSendBy=true", id_of("/Invoice"))),
    ]
    .map(|(file, path)| (file, company.get(path)))
    .into();
    replies.push(("error.404", company.call(Method::GET, "/Invoice/1", &Value::Null).1));
    replies
}

fn write_replies(company: &Company) -> Vec<(&'static str, Value)> {
    let mut e_invoice = company.invoice_body();
    e_invoice["invoice"]["propertyIsEInvoice"] = true.into();
    e_invoice["invoicePosSave"] = json!([position("2", "20", 19), position("1", "50", 19)]);
    let (invoice, draft) = (company.open_invoice(), company.save(&company.invoice_body()));
    let voucher = company.save(&voucher_body(100));
    let none = &Value::Null;
    vec![
        ("saveInvoice", company.accepted(Method::POST, "/Invoice/Factory/saveInvoice", &e_invoice)),
        ("saveVoucher", company.accepted(Method::POST, "/Voucher/Factory/saveVoucher", &voucher_body(50))),
        (
            "bookAmount.invoice",
            company.accepted(Method::PUT, &format!("{invoice}/bookAmount"), &company.payment(119, "N")),
        ),
        (
            "bookAmount.voucher",
            company.accepted(Method::PUT, &format!("{voucher}/bookAmount"), &company.payment(-119, "N")),
        ),
        ("enshrine", company.accepted(Method::PUT, &format!("{invoice}/enshrine"), none)),
        ("error.422", company.call(Method::PUT, &format!("{draft}/enshrine"), none).1),
        ("delete", company.accepted(Method::DELETE, &draft, none)),
        ("uploadTempFile", company.upload("file", b"%PDF-1.4").1),
    ]
}

fn export_replies(company: &Company) -> Vec<(&'static str, Value)> {
    let start = "/Export/createDatevCsvZipExportJob?startDate=1767222000&endDate=1769900399&scope=EXTCD";
    let started = company.accepted(Method::POST, start, NO_BODY);
    let job = text(&started["objects"]).to_owned();
    let hash = company.get(&format!("/Progress/generateDownloadHash?jobId={job}"));
    let progress = company.get(&format!("/Progress/getProgress?hash={}", text(&hash["objects"]["progressHash"])));
    let info = company.get(&format!("/ExportJob/jobDownloadInfo?jobId={job}"));
    vec![
        ("datev.1-start", started),
        ("datev.2-hash", hash),
        ("datev.3-progress", progress),
        ("datev.4-download-info", info),
    ]
}

#[test]
fn replies_have_the_recorded_keys_and_types() {
    let Some(folder) = crate::test_data::shared("sevdesk/responses") else { return };
    let company = company_with_history();
    let mut differences = Vec::new();
    for (file, ours) in
        read_replies(&company).into_iter().chain(write_replies(&company)).chain(export_replies(&company))
    {
        let recorded = std::fs::read(folder.join(format!("{file}.json"))).expect(file);
        let recorded: Value = serde_json::from_slice(&recorded).expect(file);
        assert_eq!(recorded["objects"].is_null(), ours["objects"].is_null(), "{file}");
        compare(file, &recorded, &ours, &mut differences);
    }
    differences.sort();
    differences.dedup();
    assert!(differences.is_empty(), "{differences:#?}");
}
