//! Taking a voucher out of draft. It is sent to nobody, so it shares little with finalizing an invoice.

use async_trait::async_trait;

use super::booking::check_account;
use super::known::Known;
use crate::books::{Contents, Document, DocumentKind, DocumentType, RecordRef, Status};
use crate::error::{Error, Result};
use crate::guard::{Change, Footprint, Landed, Prepared, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::documents::{Detail, IdArgs, describe, writable_company};

pub struct Finalize;

/// sevDesk saves any draft, and objects only now.
pub async fn ready_draft(books: &Reader, voucher: Document) -> Result<Contents> {
    let (company, accounts, draft) =
        tokio::try_join!(writable_company(books), books.booking_accounts(), Contents::load(books, voucher))?;
    let voucher = &draft.document;
    let unfit = |problem: &str| {
        Error::validation(format!(
            "The {} cannot be finalized. {problem} Change it with sevdesk_voucher_update_draft.",
            describe::called(voucher)
        ))
    };
    if voucher.r#type == DocumentType::Template {
        return Err(describe::refusal(voucher, &describe::way_to_correct(voucher)));
    }
    let (Some(rule), Some(_), Some(_), false) =
        (voucher.tax_rule, &voucher.number, voucher.day, draft.positions.is_empty())
    else {
        return Err(unfit("It needs a `number`, a `date`, a `taxRule` and `positions`."));
    };
    let rates = draft.positions.iter().map(|position| position.tax_rate);
    rule.check_voucher(voucher.r#type == DocumentType::Revenue, company.small_business, rates)
        .map_err(|problem| unfit(&problem))?;
    for position in &draft.positions {
        let id = position.account.as_ref().ok_or_else(|| unfit("A position has no booking `account`."))?.id;
        // The guidance leaves out accounts that sevDesk itself accepts.
        if let Some(account) = accounts.iter().find(|account| account.id == id) {
            check_account(account, voucher.r#type, rule, position.tax_rate).map_err(|error| unfit(&error.message))?;
        }
    }
    Ok(draft)
}

pub fn counts_from_now(language: Language) -> String {
    say!(
        language,
        "A finalized voucher counts in the books and for VAT. It can be edited or given a file from here only after a reset.",
        "Ein fertiggestellter Beleg zählt in der Buchhaltung und für die Umsatzsteuer. Von hier aus lässt er sich erst nach dem Zurücksetzen ändern oder mit einer Datei versehen."
    )
}

pub(super) fn about_twin(language: Language, known: &Known, voucher: &Document) -> Option<String> {
    let id = known.twin_of(voucher)?.id;
    Some(say!(
        language,
        "The voucher with the id {id} looks like the same bill.",
        "Der Beleg mit der ID {id} sieht nach derselben Rechnung aus."
    ))
}

pub async fn warnings_on_finalizing(books: &Reader, language: Language, voucher: &Document) -> Result<Vec<String>> {
    let twin = about_twin(language, &Known::around(books, voucher.day).await?, voucher);
    let no_file = (!voucher.has_file)
        .then(|| say!(language, "The voucher has no receipt file.", "Dem Beleg fehlt die Belegdatei."));
    Ok(twin.into_iter().chain(no_file).chain(about_attached_iban(books, language, voucher).await).collect())
}

/// An import asks nobody, so this may be the first page on which the user can see it.
async fn about_attached_iban(books: &Reader, language: Language, voucher: &Document) -> Option<String> {
    let known = books.contact(voucher.party.id.filter(|_| voucher.has_file)?).await.ok()?.iban?;
    let (_, file) = books.document_file(voucher.kind, voucher.id).await.ok()?;
    super::import::about_iban(language, &crate::files::read_einvoice(&file).await.ok()??, &known)
}

#[async_trait]
impl Change for Finalize {
    type Args = IdArgs;
    type Plan = Contents;
    type Record = Detail;

    async fn prepare(&self, books: &Reader, language: Language, args: &IdArgs) -> Result<Prepared<Contents>> {
        let voucher = books.document(DocumentKind::Voucher, args.id).await?;
        if voucher.status != Status::Draft {
            return Err(describe::refusal(&voucher, "Only a draft can be finalized, so there is nothing to do."));
        }
        let draft = ready_draft(books, voucher).await?;
        let (noun, name) = (describe::noun(language, draft.document.r#type), describe::name(language, &draft.document));
        let action = say!(language, "Finalize {name}.", "{name} fertigstellen.");
        let mut preview =
            Preview::new(say!(language, "Finalize {noun}", "{noun} fertigstellen"), action, counts_from_now(language));
        describe::contents(&mut preview, language, &draft);
        describe::receipt(&mut preview, books, &draft.document);
        preview.warnings.extend(warnings_on_finalizing(books, language, &draft.document).await?);
        Ok(Prepared {
            preview,
            footprint: Footprint { finalizes: true, ..describe::footprint(&draft.document) },
            plan: draft,
        })
    }

    async fn execute(&self, books: &Writer, draft: &Contents) -> Result<()> {
        books.finalize_voucher(draft).await
    }

    async fn read_back(&self, books: &Reader, draft: &Contents, _: &[RecordRef]) -> Result<Option<Landed<Detail>>> {
        let now = Contents::load(books, books.document(DocumentKind::Voucher, draft.document.id).await?).await?;
        Ok((now.document.status != Status::Draft).then(|| super::create::landed(draft, &now)))
    }
}
