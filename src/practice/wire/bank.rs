//! Payment accounts, transactions and the two logs of a booking.

use serde_json::Value;

use super::record::Record;
use super::values::number;
use crate::practice::database::bank::{AccountType, Assignment, CheckAccount, Transaction};
use crate::practice::database::document::Document;
use crate::practice::database::payments::Booking;
use crate::practice::id::Id;

pub fn check_account(id: Id, account: &CheckAccount) -> Value {
    let online = account.account_type == AccountType::Online;
    let account_type = match account.account_type {
        AccountType::Online => "online",
        AccountType::Offline => "offline",
        AccountType::Register => "register",
    };
    Record::of_client("CheckAccount", id, account.created, account.created)
        .set("name", &account.name)
        .set("type", account_type)
        .set("importType", online.then_some("CSV"))
        .set("currency", "EUR")
        .set("defaultAccount", account.is_default)
        .set("status", "100")
        // This is never the real balance, which only `getBalanceAtDate` gives.
        .set("balance", online.then_some("0"))
        .set("accountingNumber", &account.accounting_number)
        .set("iban", &account.iban)
        .set("bic", &account.bic)
        .set("baseAccount", account.account_type == AccountType::Offline)
        .set("priority", "0")
        .set("autoMapTransaction", true)
        .set("autoSyncTransactions", !online)
        .nulls("checkAccId pin translationCode bankServer countryCode lastSync")
        .into_json()
}

pub fn transaction(id: Id, transaction: &Transaction) -> Value {
    let movement = &transaction.movement;
    Record::of_client("CheckAccountTransaction", id, transaction.created, transaction.updated)
        .set("valueDate", movement.value_date)
        .set("entryDate", movement.entry_date)
        .set("amount", movement.amount)
        .set("paymtPurpose", &movement.purpose)
        .set("payeePayerName", &movement.counterparty)
        .set("payeePayerAcctNo", &movement.counterparty_iban)
        .link("checkAccount", "CheckAccount", movement.account)
        .set("status", transaction.status)
        .set("payeePayerBankCode", &movement.counterparty_bic)
        .set("enshrined", transaction.enshrined)
        .set("deletedAt", transaction.deleted)
        .nulls("feeAmount gvCode entryText primaNotaNo score compareHash")
        .nulls("obonoReceiptUuid externalId restoredAt")
        .into_json()
}

pub fn assignment(id: Id, entry: &Assignment) -> Value {
    let (kind, document) = entry.document;
    Record::of_client("CheckAccountTransactionLog", id, entry.created, entry.created)
        .without("update")
        .link("checkAccountTransaction", "CheckAccountTransaction", entry.transaction)
        .set("fromStatus", entry.from_status)
        .set("toStatus", entry.to_status)
        .set("amountPaid", number(entry.amount))
        .set("bookingDate", entry.booking_date)
        .link("object", kind.model(), document)
        .into_json()
}

pub fn booking(booking: &Booking, document: &Document, amount_key: &str) -> Value {
    let spec = document.kind.spec();
    Record::of_client(&format!("{}Log", spec.model), booking.id, booking.created, booking.created)
        .without("update")
        .link(spec.key, spec.model, document.id)
        .set("fromStatus", booking.from_status)
        .set("toStatus", booking.to_status)
        .set(amount_key, booking.amount)
        .set("bookingDate", booking.date)
        .into_json()
}
