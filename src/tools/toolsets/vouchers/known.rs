//! Fetches the vouchers in the books, and words what they say about a new one.

use crate::books::voucher::known::KnownVouchers;
use crate::books::{Contact, Day, Document, DocumentKind, Party};
use crate::einvoice;
use crate::error::Result;
use crate::language::{Language, say};
use crate::sevdesk::{DocumentQuery, Reader};
use crate::tools::toolsets::documents::describe;

pub async fn vouchers_around(sevdesk: &Reader, day: Option<Day>) -> Result<KnownVouchers> {
    let query = DocumentQuery { period: KnownVouchers::period_around(day, Day::today()), ..DocumentQuery::default() };
    Ok(KnownVouchers(sevdesk.documents(DocumentKind::Voucher, &query).await?.rows))
}

pub fn about_look_alike(language: Language, known: &KnownVouchers, voucher: &Document) -> Option<String> {
    let other = known.possible_duplicate_of(voucher)?;
    let (name, id) = (describe::name(language, other), other.id);
    Some(say!(
        language,
        "The {name} (id {id}) has the same amount and date or number.",
        "{name} (ID {id}) hat denselben Betrag und dasselbe Datum oder dieselbe Nummer."
    ))
}

pub fn about_twin(language: Language, known: &KnownVouchers, voucher: &Document) -> Option<String> {
    let id = known.duplicate_of(voucher)?.id;
    Some(say!(
        language,
        "The voucher with the id {id} looks like the same bill.",
        "Der Beleg mit der ID {id} sieht nach derselben Rechnung aus."
    ))
}

pub fn supplier_of(contacts: &[Contact], seller: &einvoice::InvoiceParty) -> Party {
    Party::supplier(contacts, seller.name.as_deref().or(seller.trading_name.as_deref()), seller.vat_id.as_deref())
}
