//! Tests the wire types against replies recorded on live accounts.

use std::path::PathBuf;

use reqwest::StatusCode;
use rust_decimal::Decimal;
use serde_json::Value;

use super::*;
use crate::books::{DocumentId, DocumentKind, DocumentType, Status, TaxRule};
use crate::error::ErrorKind;
use crate::sevdesk::reply::ApiReply;

fn folder() -> Option<PathBuf> {
    crate::test_data::shared("sevdesk/responses")
}

fn reply(name: &str, status: StatusCode) -> crate::error::Result<ApiReply> {
    let body = std::fs::read(folder().expect("the recordings").join(name)).expect("a recording");
    ApiReply::interpret(status, body)
}

fn rows<W: Row>(name: &str) -> Vec<W::Read> {
    let reply = reply(name, StatusCode::OK).expect("a success");
    let rows = reply.rows().expect("rows");
    rows.into_iter().map(|row| Parsed::of::<W>(row).read.unwrap_or_else(|cause| panic!("{name}: {cause}"))).collect()
}

fn nested<W: Row>(name: &str, pointer: &str) -> W::Read {
    let objects: Value = reply(name, StatusCode::OK).and_then(|reply| reply.objects()).expect("objects");
    let raw = serde_json::value::to_raw_value(objects.pointer(pointer).expect("the part")).expect("JSON");
    Parsed::of::<W>(&raw).read.expect("a readable row")
}

#[test]
fn every_recording_is_read() {
    let Some(folder) = folder() else { return };
    let names = std::fs::read_dir(folder)
        .expect("the folder")
        .map(|entry| entry.expect("an entry").file_name().to_string_lossy().into_owned());
    for name in names.filter(|name| name.ends_with(".json")) {
        let count = match name.split('.').next().expect("a stem") {
            "Invoice" | "CreditNote" | "Order" | "Voucher" => rows::<DocumentRow>(&name).len(),
            "InvoicePos" | "CreditNotePos" | "OrderPos" | "VoucherPos" => rows::<PositionRow>(&name).len(),
            "Contact" => rows::<ContactRow>(&name).len(),
            "ContactAddress" => rows::<AddressRow>(&name).len(),
            "CommunicationWay" => rows::<ChannelRow>(&name).len(),
            "CheckAccount" => rows::<BankAccountRow>(&name).len(),
            "CheckAccountTransaction" => rows::<TransactionRow>(&name).len(),
            "CheckAccountTransactionLog" => rows::<PaymentRow>(&name).len(),
            "Part" => rows::<PartRow>(&name).len(),
            "ReceiptGuidance" => rows::<GuidanceRow>(&name).len(),
            "SevClient" => rows::<CompanyRow>(&name).len(),
            "SevUser" => rows::<UserRow>(&name).len(),
            "Unity" => rows::<UnitRow>(&name).len(),
            "StaticCountry" => rows::<CountryRow>(&name).len(),
            "Category" | "PaymentMethod" | "TaxRule" => rows::<NameRow>(&name).len(),
            "error" => usize::from(reply(&name, StatusCode::OK).is_err_and(|error| error.detail.is_some())),
            // Of these replies, only the envelope matters to us.
            _ => usize::from(reply(&name, StatusCode::OK).is_ok()),
        };
        assert!(count > 0, "{name}");
    }
}

#[test]
fn recordings_give_the_right_values() {
    if folder().is_none() {
        return;
    }
    let pair = rows::<DocumentRow>("Invoice.cancelled-pair.json");
    assert_eq!((pair[0].r#type, pair[0].status), (DocumentType::Cancellation, Status::Cancelled));
    assert_eq!(pair[0].origin, Some((DocumentKind::Invoice, DocumentId(2002))));
    assert_eq!(pair[0].sums.gross.to_string(), "-95.80");
    assert_eq!((pair[1].day, pair[1].due), ("2026-03-10".parse().ok(), "2026-03-24".parse().ok()));

    let credit_note = rows::<DocumentRow>("CreditNote.json").remove(0);
    assert_eq!(
        (credit_note.r#type, credit_note.party.name.as_deref()),
        (DocumentType::Commission, Some("Lindenhof Werkstatt GmbH"))
    );
    assert_eq!(
        rows::<DocumentRow>("Voucher.json").iter().map(|voucher| voucher.has_file).collect::<Vec<_>>(),
        [true, false]
    );
    assert_eq!(
        rows::<PositionRow>("VoucherPos.embed-accountDatev.json")[0]
            .position
            .account
            .as_ref()
            .map(|account| account.label())
            .as_deref(),
        Some("6815 Bürobedarf")
    );
    assert_eq!(rows::<PaymentRow>("CheckAccountTransactionLog.json")[0].amount.to_string(), "107.10");

    assert_eq!(nested::<PositionRow>("saveInvoice.json", "/invoicePos/1").position.quantity, Some(Decimal::ONE));
    assert_eq!(nested::<DocumentRow>("saveVoucher.json", "/voucher").tax_rule, Some(TaxRule(14)));
    assert_eq!(reply("error.404.json", StatusCode::NOT_FOUND).expect_err("an error").kind, ErrorKind::NotFound);
}
