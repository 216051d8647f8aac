//! Locking a finished document for good.

use async_trait::async_trait;

use super::describe;
use super::read::DocumentIdArgs;
use super::view::{DocumentSummary, FullDocument};
use crate::books::sales::lifecycle::{self, EnshrineRefusal};
use crate::books::{DocumentKind, RecordRef};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};

pub struct Enshrine(pub DocumentKind);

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
        let document = sevdesk.document(self.0, args.id).await?;
        lifecycle::check_enshrine(&document).map_err(|refusal| {
            let state = match refusal {
                EnshrineRefusal::Draft => {
                    let advice = format!("Finalize it first, with {}.", describe::tool_for(self.0, "finalize"));
                    return describe::refusal(&document, &advice);
                }
                EnshrineRefusal::Enshrined => "enshrined already",
                EnshrineRefusal::Template => "a recurring template, which is never enshrined",
            };
            Error::validation(format!("The {} is {state}, so there is nothing to do.", describe::called(&document)))
        })?;
        let (noun, name) = (describe::noun(language, document.r#type), describe::name(language, &document));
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
        describe::contents(&mut preview, language, &contents);
        describe::receipt(&mut preview, sevdesk, &contents.document);
        Ok(PreparedChange { preview, footprint: describe::footprint(&contents.document), plan: contents })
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
        let now = sevdesk.document(self.0, plan.document.id).await?;
        let warnings = Vec::from_iter(describe::changed_totals(&plan.document, &now));
        Ok(now.enshrined.then(|| AppliedChange {
            record: DocumentSummary::of(&now),
            affected: vec![now.reference()],
            warnings,
        }))
    }
}
