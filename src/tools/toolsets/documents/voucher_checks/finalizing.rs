//! What is checked and shown whenever a voucher is finalized, whether on its own or by booking a payment.

use super::account_refusal;
use super::duplicates::{about_duplicate, vouchers_around};
use super::iban::about_attached_iban;
use crate::books::voucher::readiness::{self, NotReadyReason};
use crate::books::{Document, FullDocument};
use crate::error::{Error, Result};
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::company::writable_company;
use crate::tools::toolsets::documents::{advice, naming, refusals};

pub async fn load_ready_draft(sevdesk: &Reader, voucher: Document) -> Result<FullDocument> {
    let (company, accounts, draft) =
        tokio::try_join!(writable_company(sevdesk), sevdesk.booking_accounts(), FullDocument::load(sevdesk, voucher))?;
    let voucher = &draft.document;
    let problem = match readiness::check(&draft, company.small_business, &accounts) {
        Ok(()) => return Ok(draft),
        Err(NotReadyReason::Template) => return Err(refusals::wrong_status(voucher, &advice::how_to_correct(voucher))),
        Err(NotReadyReason::Incomplete) => "It needs a `number`, a `date`, a `taxRule` and `positions`.".to_owned(),
        Err(NotReadyReason::PositionWithoutAccount) => "A position has no booking `account`.".to_owned(),
        Err(NotReadyReason::Booking(refusal)) => account_refusal::explanation(&refusal, &company),
    };
    Err(Error::validation(format!(
        "The {} cannot be finalized. {problem} Change it with sevdesk_voucher_update_draft.",
        naming::for_model(voucher)
    )))
}

pub fn consequence_of_finalizing(language: Language) -> String {
    say!(
        language,
        "A finalized voucher counts in the books and for VAT. It can be edited or given a file from here only after a \
         reset.",
        "Ein fertiggestellter Beleg zählt in der Buchhaltung und für die Umsatzsteuer. Von hier aus lässt er sich erst \
         nach dem Zurücksetzen ändern oder mit einer Datei versehen."
    )
}

pub async fn warnings_on_finalizing(sevdesk: &Reader, language: Language, voucher: &Document) -> Result<Vec<String>> {
    let duplicate = about_duplicate(language, &vouchers_around(sevdesk, voucher.day).await?, voucher);
    let no_file = (!voucher.has_file)
        .then(|| say!(language, "The voucher has no receipt file.", "Dem Beleg fehlt die Belegdatei."));
    Ok(duplicate.into_iter().chain(no_file).chain(about_attached_iban(sevdesk, language, voucher).await).collect())
}
