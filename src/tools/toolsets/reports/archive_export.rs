//! `sevdesk_archive_export`: saves the PDFs and receipts of a period's finished documents as one ZIP archive.

use std::pin::pin;
use std::sync::OnceLock;

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::{Day, Document, DocumentKind, Period, RecordRef, Status, TypedFile};
use crate::error::{Error, ErrorKind, Outcome, Result};
use crate::files::archive::Archive;
use crate::files::spreadsheet::{self, Cell};
use crate::files::{SavedFile, file_stem};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview, Unhashed};
use crate::language::{Language, say};
use crate::sevdesk::{DocumentQuery, Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::framework::services::Services;
use crate::tools::framework::values::PeriodArgs;
use crate::tools::toolsets::documents::naming;

/// Each document takes a request, and the archive is built in memory.
const MAX_DOCUMENTS: usize = 500;
const MAX_MEGABYTES: usize = 150;
const FILES_AT_ONCE: usize = 3;
const INDEX_HEADER: [&str; 8] = ["Art", "ID", "Nummer", "Datum", "Kontakt", "Brutto EUR", "Datei", "Hinweis"];

pub struct ExportArchive(pub Services);

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten, deserialize_with = "group")]
    period: PeriodArgs,
}

#[derive(Hash)]
pub struct ArchivePlan {
    days: (Day, Day),
    documents: Vec<Document>,
    /// The files are only read, which a `Writer` does not do.
    sevdesk: Unhashed<Reader>,
    saved: Unhashed<OnceLock<SavedDocuments>>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedDocuments {
    id: String,
    #[serde(flatten)]
    saved: SavedFile,
    files: usize,
    /// The index in the archive names these documents, with the reason.
    without_file: usize,
}

fn folder_of(kind: DocumentKind) -> &'static str {
    match kind {
        DocumentKind::Voucher => "Belege",
        DocumentKind::CreditNote => "Gutschriften",
        DocumentKind::Invoice | DocumentKind::Order => "Rechnungen",
    }
}

#[async_trait]
impl Change for ExportArchive {
    type Args = Args;
    type Plan = ArchivePlan;
    type Record = SavedDocuments;

    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<ArchivePlan>> {
        let (from, to) = args.period.first_and_last_day()?;
        let query = DocumentQuery { period: Period::between(from, to), ..DocumentQuery::default() };
        let (first, last) = (language.day(from), language.day(to));
        let mut preview = Preview::new(
            say!(language, "Archive of documents", "Belegarchiv"),
            say!(language, "Save the documents from {first} to {last}.", "Dokumente vom {first} bis {last} speichern."),
            say!(
                language,
                "Nothing is locked or changed in the books.",
                "In der Buchhaltung wird nichts festgeschrieben oder geändert."
            ),
        );
        let mut documents = Vec::new();
        for (kind, english) in DocumentKind::WITH_PAYMENTS.into_iter().zip(["Invoices", "Credit notes", "Vouchers"]) {
            let finished = sevdesk.documents(kind, &query).await?.retain(|document| document.status != Status::Draft);
            let finished = finished.require_complete()?;
            preview.fact(language.pick(english, folder_of(kind)), finished.len().to_string());
            documents.extend(finished);
            if documents.len() > MAX_DOCUMENTS {
                return Err(Error::validation(format!(
                    "This period has more than {MAX_DOCUMENTS} documents. Export it in shorter ones."
                )));
            }
        }
        if documents.is_empty() {
            return Err(Error::validation("This period has no finished invoice, credit note or voucher."));
        }
        documents.sort_by_key(|document| (document.kind, document.day, document.id));
        let (sevdesk, saved) = (Unhashed(sevdesk.without_cache()), Unhashed::default());
        Ok(PreparedChange {
            preview,
            footprint: Footprint::default(),
            plan: ArchivePlan { days: (from, to), documents, sevdesk, saved },
        })
    }

    /// An export changes nothing in the books, so every failure is reported as not applied.
    async fn execute(&self, _: &Writer, plan: &ArchivePlan) -> Result<()> {
        let saved = self.pack_and_save(plan).await.map_err(|error| error.with_outcome(Outcome::NotApplied))?;
        plan.saved.0.get_or_init(|| saved);
        Ok(())
    }

    async fn read_back(
        &self,
        _: &Reader,
        plan: &ArchivePlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<SavedDocuments>>> {
        let applied = |saved: &SavedDocuments| AppliedChange {
            affected: vec![RecordRef::new("Archive", &saved.id)],
            warnings: Vec::from_iter((saved.without_file > 0).then(|| {
                format!(
                    "{} documents have no file in the archive. Its index names them. Tell the user.",
                    saved.without_file
                )
            })),
            record: saved.clone(),
        };
        Ok(plan.saved.0.get().map(applied))
    }
}

impl ExportArchive {
    async fn pack_and_save(&self, plan: &ArchivePlan) -> Result<SavedDocuments> {
        let not_written =
            |error: std::io::Error| Error::internal(format!("The archive could not be written: {error}."));
        let fetch = |index: usize| file_or_reason(&plan.sevdesk.0, &plan.documents[index]);
        let mut fetched = pin!(stream::iter(0..plan.documents.len()).map(fetch).buffered(FILES_AT_ONCE));
        let (mut archive, mut index, mut bytes, mut files) = (Archive::empty(), Vec::new(), 0, 0);
        while let Some(file) = fetched.next().await {
            let (document, file) = (&plan.documents[index.len()], file?);
            let path = file.as_ref().ok().map(|file| path_of(document, file));
            if let Some((path, file)) = path.as_ref().zip(file.as_ref().ok()) {
                (bytes, files) = (bytes + file.content.len(), files + 1);
                archive.add(path, &file.content).map_err(not_written)?;
            }
            if bytes > MAX_MEGABYTES * 1_000_000 {
                return Err(Error::validation(format!(
                    "The files of this period take more than {MAX_MEGABYTES} MB. Export it in shorter ones."
                )));
            }
            if self.0.guard.is_shutting_down() {
                return Err(Error::new(ErrorKind::Aborted, "The server was stopped, so nothing was saved."));
            }
            index.push(index_row(document, path, file.err()));
        }
        let index_file = spreadsheet::csv(&INDEX_HEADER, &index).map_err(|error| not_written(error.into()))?;
        archive.add("Verzeichnis.csv", &index_file).map_err(not_written)?;
        let (from, to) = plan.days;
        let saved =
            self.0.save(&format!("Belege {from} to {to}"), "zip", archive.into_bytes().map_err(not_written)?).await?;
        Ok(SavedDocuments { id: format!("{from}_{to}"), saved, files, without_file: index.len() - files })
    }
}

/// One document without a file does not stop the export, but an outage does.
async fn file_or_reason(sevdesk: &Reader, document: &Document) -> Result<Result<TypedFile, &'static str>> {
    if document.kind == DocumentKind::Voucher && !document.has_file {
        return Ok(Err("Der Beleg hat keine Datei."));
    }
    match sevdesk.file_of(document).await {
        Err(error) if matches!(error.kind, ErrorKind::Validation | ErrorKind::NotFound | ErrorKind::OutputInvalid) => {
            Ok(Err("sevDesk hat keine lesbare Datei geliefert."))
        }
        read => read.map(Ok),
    }
}

/// The id keeps two vouchers with one number apart.
fn path_of(document: &Document, file: &TypedFile) -> String {
    let day = document.day.map(|day| day.to_string()).unwrap_or_default();
    let texts = [&document.number, &document.party.name].map(|text| text.as_deref().unwrap_or_default());
    let stem = file_stem(&format!("{day} {}", texts.join(" ")), false);
    format!("{}/{stem}-{}.{}", folder_of(document.kind), document.id, file.r#type.extension())
}

fn index_row(document: &Document, path: Option<String>, reason: Option<&str>) -> Vec<Cell> {
    vec![
        Cell::text(naming::noun(Language::German, document.r#type)),
        Cell::text(document.id.to_string()),
        Cell::Text(document.number.clone()),
        Cell::Day(document.day),
        Cell::Text(document.party.name.clone()),
        Cell::Amount(Some(document.sums.gross)),
        Cell::Text(path),
        Cell::Text(reason.map(str::to_owned)),
    ]
}
