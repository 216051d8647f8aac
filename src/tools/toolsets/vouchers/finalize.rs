//! Taking a voucher out of draft. It is sent to nobody, so it shares little with finalizing an invoice.

use async_trait::async_trait;

use super::booking::explanation;
use super::known::{about_twin, vouchers_around};
use crate::books::voucher::readiness::{self, NotReadyReason};
use crate::books::{Document, DocumentKind, FullDocument, RecordRef, Status};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::toolsets::documents::{DocumentDetail, DocumentIdArgs, describe, writable_company};

pub struct FinalizeVoucher;

pub async fn ready_draft(sevdesk: &Reader, voucher: Document) -> Result<FullDocument> {
    let (company, accounts, draft) =
        tokio::try_join!(writable_company(sevdesk), sevdesk.booking_accounts(), FullDocument::load(sevdesk, voucher))?;
    let voucher = &draft.document;
    let problem = match readiness::check(&draft, company.small_business, &accounts) {
        Ok(()) => return Ok(draft),
        Err(NotReadyReason::Template) => return Err(describe::refusal(voucher, &describe::way_to_correct(voucher))),
        Err(NotReadyReason::Incomplete) => "It needs a `number`, a `date`, a `taxRule` and `positions`.".to_owned(),
        Err(NotReadyReason::PositionWithoutAccount) => "A position has no booking `account`.".to_owned(),
        Err(NotReadyReason::Booking(refusal)) => explanation(&refusal, &company),
    };
    Err(Error::validation(format!(
        "The {} cannot be finalized. {problem} Change it with sevdesk_voucher_update_draft.",
        describe::called(voucher)
    )))
}

pub fn counts_from_now(language: Language) -> String {
    say!(
        language,
        "A finalized voucher counts in the books and for VAT. It can be edited or given a file from here only after a \
         reset.",
        "Ein fertiggestellter Beleg zählt in der Buchhaltung und für die Umsatzsteuer. Von hier aus lässt er sich erst \
         nach dem Zurücksetzen ändern oder mit einer Datei versehen."
    )
}

pub async fn warnings_on_finalizing(sevdesk: &Reader, language: Language, voucher: &Document) -> Result<Vec<String>> {
    let twin = about_twin(language, &vouchers_around(sevdesk, voucher.day).await?, voucher);
    let no_file = (!voucher.has_file)
        .then(|| say!(language, "The voucher has no receipt file.", "Dem Beleg fehlt die Belegdatei."));
    Ok(twin.into_iter().chain(no_file).chain(about_attached_iban(sevdesk, language, voucher).await).collect())
}

/// An import asks nobody, so this may be the first page on which the user can see it.
async fn about_attached_iban(sevdesk: &Reader, language: Language, voucher: &Document) -> Option<String> {
    if !voucher.has_file {
        return None;
    }
    let known = sevdesk.contact(voucher.party.id?).await.ok()?.iban?;
    let (_, file) = sevdesk.document_file(voucher.kind, voucher.id).await.ok()?;
    super::import::about_iban(language, &crate::files::read_einvoice(&file).await.ok()??, &known)
}

#[async_trait]
impl Change for FinalizeVoucher {
    type Args = DocumentIdArgs;
    type Plan = FullDocument;
    type Record = DocumentDetail;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &DocumentIdArgs,
    ) -> Result<PreparedChange<FullDocument>> {
        let voucher = sevdesk.document(DocumentKind::Voucher, args.id).await?;
        if voucher.status != Status::Draft {
            return Err(describe::refusal(&voucher, "Only a draft can be finalized, so there is nothing to do."));
        }
        let draft = ready_draft(sevdesk, voucher).await?;
        let (noun, name) = (describe::noun(language, draft.document.r#type), describe::name(language, &draft.document));
        let action = say!(language, "Finalize {name}.", "{name} fertigstellen.");
        let mut preview =
            Preview::new(say!(language, "Finalize {noun}", "{noun} fertigstellen"), action, counts_from_now(language));
        describe::contents(&mut preview, language, &draft);
        describe::receipt(&mut preview, sevdesk, &draft.document);
        preview.warnings.extend(warnings_on_finalizing(sevdesk, language, &draft.document).await?);
        Ok(PreparedChange {
            preview,
            footprint: Footprint { finalizes: true, ..describe::footprint(&draft.document) },
            plan: draft,
        })
    }

    async fn execute(&self, sevdesk: &Writer, draft: &FullDocument) -> Result<()> {
        sevdesk.finalize_voucher(draft).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        draft: &FullDocument,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        let now =
            FullDocument::load(sevdesk, sevdesk.document(DocumentKind::Voucher, draft.document.id).await?).await?;
        Ok((now.document.status != Status::Draft).then(|| super::create::landed(draft, &now)))
    }
}
