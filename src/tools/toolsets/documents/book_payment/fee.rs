//! Looking up what a withheld fee is booked on: its account, and the vouchers that exist already.

use crate::books::paying::fee::{self, FeeAccount};
use crate::books::{Day, Document, DocumentKind, DocumentType, Status};
use crate::error::{Error, Result};
use crate::language::{Language, say};
use crate::sevdesk::{DocumentQuery, Reader};
use crate::tools::toolsets::documents::company::writable_company;
use crate::tools::toolsets::documents::naming;

pub async fn fee_account(sevdesk: &Reader) -> Result<FeeAccount> {
    let (company, accounts) = tokio::try_join!(writable_company(sevdesk), sevdesk.booking_accounts())?;
    fee::find_account(&accounts, company.small_business).ok_or_else(|| {
        Error::validation(
            "sevDesk offers this company no account for bank charges (SKR04 6855, SKR03 4970) without VAT. Draft the \
             fee voucher on another account. Then name it beside the invoice in sevdesk_transaction_book, or on an \
             offline account pay both in full.",
        )
    })
}

/// Fetches the expense vouchers that could be for a fee on this payment. An incomplete list is an error, because the
/// voucher could be among the missing ones.
pub async fn vouchers_around(sevdesk: &Reader, paid: &Document, paid_on: Day) -> Result<Vec<Document>> {
    let period = fee::search_period(paid, paid_on);
    let query = DocumentQuery { period, r#type: Some(DocumentType::Expense), ..DocumentQuery::default() };
    sevdesk.documents(DocumentKind::Voucher, &query).await?.require_complete()
}

/// Warns that the fee voucher from an earlier payment of `document` stays in the books. Steps that do not use that
/// voucher show this.
pub async fn about_leftover_fee(sevdesk: &Reader, language: Language, document: &Document) -> Result<Option<String>> {
    if !document.brings_money_in() {
        return Ok(None);
    }
    let number = Some(fee::number_for(document));
    let query = DocumentQuery { number, r#type: Some(DocumentType::Expense), ..DocumentQuery::default() };
    let vouchers = sevdesk.documents(DocumentKind::Voucher, &query).await?.require_complete()?;
    Ok(vouchers.iter().find(|voucher| voucher.status != Status::Draft).map(|voucher| {
        let (name, id, amount) = (naming::for_user(language, voucher), voucher.id, language.money(voucher.sums.gross));
        say!(
            language,
            "Its fee of {amount} stays in the books as an expense, on {name} (id {id}). If no fee was withheld, have \
             that voucher reset and deleted.",
            "Die Gebühr von {amount} bleibt mit {name} (ID {id}) als Ausgabe gebucht. Wurde keine einbehalten, lassen \
             Sie diesen Beleg zurücksetzen und löschen."
        )
    }))
}
