//! Looking up what a withheld fee is booked on: its account, and the vouchers that exist already.

use crate::books::paying::fee::{self, FeeAccount};
use crate::books::{Day, Document, DocumentKind, DocumentType, Status};
use crate::error::{Error, Result};
use crate::guard::OtherTool;
use crate::language::{Language, say};
use crate::settings::Toolset::Vouchers;
use crate::sevdesk::{DocumentQuery, Reader};
use crate::tier::Tier::{Commit, Write};
use crate::tools::toolsets::documents::{describe, writable_company};

const CREATES: OtherTool = OtherTool { name: "sevdesk_voucher_create_draft", tier: Write, toolset: Vouchers };
const FINALIZES: OtherTool = OtherTool { name: "sevdesk_voucher_finalize", tier: Commit, toolset: Vouchers };
pub(super) const PAYS: OtherTool = OtherTool { name: "sevdesk_voucher_book_payment", tier: Commit, toolset: Vouchers };
pub const TOOLS_FOR_A_FEE_VOUCHER: [OtherTool; 3] = [CREATES, FINALIZES, PAYS];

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

/// The expense vouchers that could be for a fee on this payment. A list with gaps is an error, as it could hide one.
pub(super) async fn vouchers_around(sevdesk: &Reader, paid: &Document, paid_on: Day) -> Result<Vec<Document>> {
    let period = fee::search_period(paid, paid_on);
    let query = DocumentQuery { period, r#type: Some(DocumentType::Expense), ..DocumentQuery::default() };
    sevdesk.documents(DocumentKind::Voucher, &query).await?.require_complete()
}

/// For a step that makes no use of the fee voucher that an earlier payment of `document` got.
pub async fn about_leftover_fee(sevdesk: &Reader, language: Language, document: &Document) -> Result<Option<String>> {
    if !document.brings_money_in() {
        return Ok(None);
    }
    let number = Some(fee::number_for(document));
    let query = DocumentQuery { number, r#type: Some(DocumentType::Expense), ..DocumentQuery::default() };
    let vouchers = sevdesk.documents(DocumentKind::Voucher, &query).await?.require_complete()?;
    Ok(vouchers.iter().find(|voucher| voucher.status != Status::Draft).map(|voucher| {
        let (name, id, amount) = (describe::name(language, voucher), voucher.id, language.euros(voucher.sums.gross));
        say!(
            language,
            "Its fee of {amount} stays in the books as an expense, on {name} (id {id}). If no fee was withheld, have \
             that voucher reset and deleted.",
            "Die Gebühr von {amount} bleibt mit {name} (ID {id}) als Ausgabe gebucht. Wurde keine einbehalten, lassen \
             Sie diesen Beleg zurücksetzen und löschen."
        )
    }))
}
