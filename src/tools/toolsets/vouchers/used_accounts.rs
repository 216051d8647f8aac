//! Looks among the company's finished vouchers for a booking account that sevDesk's guidance does not offer.

use std::cmp::Reverse;
use std::collections::HashSet;

use futures_util::future::try_join_all;

use crate::books::chart::{AccountClass, AccountNumbers};
use crate::books::voucher::booking::{AccountAssigner, BookingRefusal};
use crate::books::voucher::from_transaction::UsedAccount;
use crate::books::voucher::known::KnownVouchers;
use crate::books::{Company, Document, DocumentId, DocumentKind, FullDocument, Party, Status, TaxRule};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;

/// sevDesk cannot filter vouchers by account, so each one that is looked at takes a request.
const MAX_VOUCHERS_SEARCHED: usize = 60;
const MAX_OF_SAME_SUPPLIER: usize = 4;
const VOUCHERS_AT_ONCE: usize = 4;

/// Returns `None` if the guidance offers the account, or if no voucher was found on it. `like` names one that is.
pub async fn find(
    sevdesk: &Reader,
    company: &Company,
    known: &KnownVouchers,
    supplier: &Party,
    like: Option<DocumentId>,
    typed: &str,
) -> Result<Option<UsedAccount>> {
    let (accounts, chart) = (sevdesk.booking_accounts().await?, company.chart());
    let assigner = AccountAssigner::of(company, &accounts, None);
    if !matches!(assigner.account_called(typed), Err(BookingRefusal::NotOffered { .. })) {
        return Ok(None);
    }
    let shared = sevdesk.for_reference_data();
    if let Some(id) = like {
        let voucher = FullDocument::load(&shared, shared.document(DocumentKind::Voucher, id).await?).await?;
        let used = UsedAccount::in_voucher(&voucher, typed).filter(|_| voucher.document.status != Status::Draft);
        return used.map(Some).ok_or_else(|| Error::validation("`like` must be a finished voucher on this `account`."));
    }
    let number = typed.split_whitespace().next().and_then(|number| number.parse().ok());
    let class = number.map(|number| AccountNumbers::of(chart, number).class());
    for vouchers in likeliest_first(known, supplier, class).chunks(VOUCHERS_AT_ONCE) {
        let loaded =
            try_join_all(vouchers.iter().map(|voucher| FullDocument::load(&shared, (*voucher).clone()))).await?;
        if let Some(used) = loaded.iter().find_map(|voucher| UsedAccount::in_voucher(voucher, typed)) {
            return Ok(Some(used));
        }
    }
    Ok(None)
}

/// The supplier's latest vouchers, and then the latest of each other supplier under each rule. A number that no chart
/// has is most likely mistyped, and is not looked for.
fn likeliest_first<'a>(known: &'a KnownVouchers, supplier: &Party, class: Option<AccountClass>) -> Vec<&'a Document> {
    if class == Some(AccountClass::Unclassified) {
        return Vec::new();
    }
    let is_tax = matches!(class, Some(AccountClass::VatPayments | AccountClass::IncomeTaxes));
    let mut finished: Vec<&Document> = known.all.iter().filter(|voucher| voucher.status != Status::Draft).collect();
    finished.sort_by_key(|voucher| {
        (Reverse(is_tax && voucher.tax_rule == Some(TaxRule::TAX_PAYMENT)), voucher.newest_first())
    });
    let (own, mut others): (Vec<_>, Vec<_>) =
        finished.into_iter().partition(|voucher| voucher.party.is_same_as(supplier));
    let mut seen = HashSet::new();
    others.retain(|voucher| seen.insert((&voucher.party.name, voucher.tax_rule)));
    own.into_iter().take(MAX_OF_SAME_SUPPLIER).chain(others).take(MAX_VOUCHERS_SEARCHED).collect()
}
