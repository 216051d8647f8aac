//! Payment accounts, transactions and the two logs of a booking.

use serde_json::Value;

use super::{Record, number};
use crate::practice::books::Id;
use crate::practice::books::bank::{AccountType, Assignment, CheckAccount, Transaction};
use crate::practice::books::document::Document;
use crate::practice::books::payments::Booking;

pub fn check_account(id: Id, account: &CheckAccount) -> Value {
    let online = account.account_type == AccountType::Online;
    let account_type = match account.account_type {
        AccountType::Online => "online",
        AccountType::Offline => "offline",
        AccountType::Register => "register",
    };
    Record::owned("CheckAccount", id, account.created, account.created)
        .set("name", &account.name)
        .set("type", account_type)
        .set("importType", online.then_some("CSV"))
        .set("currency", "EUR")
        .set("defaultAccount", account.is_default)
        .set("status", "100")
        // Never the real balance, which only `getBalanceAtDate` knows.
        .set("balance", online.then_some("0"))
        .set("accountingNumber", &account.accounting_number)
        .set("iban", &account.iban)
        .set("bic", &account.bic)
        .set("baseAccount", account.account_type == AccountType::Offline)
        .set("priority", "0")
        .set("autoMapTransaction", true)
        .set("autoSyncTransactions", !online)
        .nulls("checkAccId pin translationCode bankServer countryCode lastSync")
        .done()
}

pub fn transaction(id: Id, transaction: &Transaction) -> Value {
    let movement = &transaction.movement;
    Record::owned("CheckAccountTransaction", id, transaction.created, transaction.updated)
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
        .done()
}

pub fn assignment(id: Id, entry: &Assignment) -> Value {
    let (kind, document) = entry.document;
    Record::owned("CheckAccountTransactionLog", id, entry.created, entry.created)
        .without("update")
        .link("checkAccountTransaction", "CheckAccountTransaction", entry.transaction)
        .set("fromStatus", entry.from_status)
        .set("toStatus", entry.to_status)
        .set("amountPaid", number(entry.amount))
        .set("bookingDate", entry.booking_date)
        .link("object", kind.model(), document)
        .done()
}

pub fn booking(booking: &Booking, document: &Document, amount_key: &str) -> Value {
    let traits = document.kind.traits();
    Record::owned(&format!("{}Log", traits.model), booking.id, booking.created, booking.created)
        .without("update")
        .link(traits.key, traits.model, document.id)
        .set("fromStatus", booking.from_status)
        .set("toStatus", booking.to_status)
        .set(amount_key, booking.amount)
        .set("bookingDate", booking.date)
        .done()
}
