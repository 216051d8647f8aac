//! The requests that change nothing.

use reqwest::Method;

use super::endpoint::Endpoint;
use crate::tier::Tier;

pub fn all() -> Vec<Endpoint> {
    [records(), files(), raw_reads()].into_iter().flatten().collect()
}

fn records() -> Vec<Endpoint> {
    let documents = |path| Endpoint::list(path).params("status startDate endDate updateAfter").filter_by("contact");
    let mut table = vec![
        Endpoint::read("/Tools/bookkeepingSystemVersion"),
        Endpoint::read("/ReceiptGuidance/forAllAccounts"),
        Endpoint::read("/AccountingType/{id}"),
        Endpoint::list("/Asset"),
        Endpoint::list("/Tag").params("name"),
        Endpoint::list("/TagRelation").filter_by("object").filter_by("tag"),
        Endpoint::list("/TaxSet"),
        Endpoint::list("/VatReport"),
        Endpoint::list("/Category").params("objectType"),
        Endpoint::list("/Contact").params("depth customerNumber name updateAfter").filter_by("parent"),
        Endpoint::list("/ContactAddress").filter_by("contact"),
        Endpoint::list("/CommunicationWay").filter_by("contact"),
        documents("/Invoice").params("invoiceType invoiceNumber fulltextSearch").filter_by("origin"),
        documents("/CreditNote").params("creditNoteNumber").filter_by("origin"),
        documents("/Order").params("orderNumber"),
        documents("/Voucher").params("creditDebit descriptionLike supplierName noRv"),
        Endpoint::list("/InvoicePos").filter_by("invoice"),
        Endpoint::list("/CreditNotePos").filter_by("creditNote"),
        Endpoint::list("/OrderPos").filter_by("order"),
        Endpoint::list("/VoucherPos").filter_by("voucher"),
        Endpoint::read("/CheckAccount/{id}/getBalanceAtDate").params("date"),
        Endpoint::list("/CheckAccountTransaction")
            .params("status startDate endDate paymtPurpose payeePayerName")
            .filter_by("checkAccount"),
        Endpoint::list("/CheckAccountTransactionLog").params("startDate").filter_by("checkAccountTransaction"),
    ];
    for name in
        ["SevClient", "SevUser", "Unity", "StaticCountry", "PaymentMethod", "CostCentre", "CheckAccount", "Part"]
    {
        table.push(Endpoint::list(&format!("/{name}")));
    }
    for name in
        ["Contact", "Invoice", "CreditNote", "Order", "Voucher", "CheckAccount", "CheckAccountTransaction", "Part"]
    {
        table.push(Endpoint::read(&format!("/{name}/{{id}}")).params("embed"));
    }
    for name in ["Invoice", "CreditNote", "Order"] {
        table.push(Endpoint::list(&format!("/{name}/{{id}}/getDiscounts")));
    }
    table
}

fn files() -> Vec<Endpoint> {
    let pdf = |path| Endpoint::read(path).params("preventSendBy").pin("preventSendBy", "true");
    let render =
        |path| Endpoint::new(Tier::Read, Method::POST, path).body("", "forceReload").pin("forceReload", "false");
    vec![
        render("/Invoice/{id}/render"),
        render("/CreditNote/{id}/render"),
        render("/Order/{id}/render"),
        pdf("/Invoice/{id}/getPdf"),
        pdf("/CreditNote/{id}/getPdf"),
        pdf("/Order/{id}/getPdf"),
        Endpoint::read("/Invoice/{id}/getXml"),
        Endpoint::read("/Document/{id}/download"),
    ]
}

/// Only raw reads send these.
fn raw_reads() -> Vec<Endpoint> {
    vec![
        Endpoint::list("/AccountingContact").filter_by("contact"),
        Endpoint::list("/ContactCustomField"),
        Endpoint::list("/ContactCustomFieldSetting"),
        Endpoint::list("/PrivateTransactionRule"),
        Endpoint::list("/TaxRule"),
        Endpoint::list("/TextTemplate"),
        Endpoint::read("/Order/{id}/getRelatedObjects").params("includeItself sortByType embed"),
        Endpoint::read("/Part/{id}/getStock"),
        Endpoint::read("/ReceiptGuidance/forAccountNumber").params("accountNumber"),
        Endpoint::read("/ReceiptGuidance/forTaxRule").params("taxRule"),
    ]
}
