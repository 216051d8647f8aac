//! The `…_enshrine` tools, which lock a finished document for good (festschreiben).

use async_trait::async_trait;

use super::get::DocumentIdArgs;
use super::view::DocumentSummary;
use super::{advice, footprint, naming, read_back, receipt, refusals};
use crate::books::sales::lifecycle::{self, EnshrineRefusal};
use crate::books::{DocumentKind, FullDocument, RecordRef};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};

pub struct Enshrine {
    pub kind: DocumentKind,
}

#[async_trait]
impl Change for Enshrine {
    type Args = DocumentIdArgs;
    type Plan = FullDocument;
    type Record = DocumentSummary;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &DocumentIdArgs,
    ) -> Result<PreparedChange<FullDocument>> {
        let document = sevdesk.document(self.kind, args.id).await?;
        lifecycle::check_enshrine(&document).map_err(|refusal| {
            let state = match refusal {
                EnshrineRefusal::Draft => {
                    return refusals::wrong_status(&document, &advice::finalize_first(self.kind));
                }
                EnshrineRefusal::Enshrined => "enshrined already",
                EnshrineRefusal::Template => "a recurring template, which is never enshrined",
            };
            Error::validation(format!("The {} is {state}, so there is nothing to do.", naming::for_model(&document)))
        })?;
        let (noun, name) = (naming::noun(language, document.r#type), naming::for_user(language, &document));
        let mut preview = Preview::new(
            say!(language, "Enshrine {noun}", "{noun} festschreiben"),
            say!(language, "Enshrine {name}.", "{name} festschreiben."),
            say!(
                language,
                "An enshrined document can never again be edited or turned back into a draft. Payments can still be \
                 booked on it.",
                "Ein festgeschriebenes Dokument lässt sich nie mehr bearbeiten oder zum Entwurf zurücksetzen. \
                 Zahlungen können weiter gebucht werden.",
            ),
        );
        preview.irreversible = true;
        let contents = FullDocument::load(sevdesk, document).await?;
        receipt::add_contents_and_receipt(&mut preview, sevdesk, language, &contents).await?;
        Ok(PreparedChange { preview, footprint: footprint::of_document(&contents.document), plan: contents })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &FullDocument) -> Result<()> {
        sevdesk.enshrine(&plan.document).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &FullDocument,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentSummary>>> {
        let now = sevdesk.document(self.kind, plan.document.id).await?;
        let warnings = Vec::from_iter(read_back::about_changed_totals(&plan.document, &now));
        Ok(now.enshrined.then(|| AppliedChange {
            record: DocumentSummary::of(&now),
            affected: vec![now.reference()],
            warnings,
        }))
    }
}
