//! Locking a finished document for good.

use async_trait::async_trait;

use super::describe;
use super::read::IdArgs;
use super::view::{Contents, Summary};
use crate::books::sales::lifecycle::{self, EnshrineRefusal};
use crate::books::{DocumentKind, RecordRef};
use crate::error::{Error, Result};
use crate::guard::{Change, Landed, Prepared, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};

pub struct Enshrine(pub DocumentKind);

#[async_trait]
impl Change for Enshrine {
    type Args = IdArgs;
    type Plan = Contents;
    type Record = Summary;

    async fn prepare(&self, books: &Reader, language: Language, args: &IdArgs) -> Result<Prepared<Contents>> {
        let document = books.document(self.0, args.id).await?;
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
                "An enshrined document can never again be edited or turned back into a draft. Payments can still be booked on it.",
                "Ein festgeschriebenes Dokument lässt sich nie mehr bearbeiten oder zum Entwurf zurücksetzen. Zahlungen können weiter gebucht werden.",
            ),
        );
        preview.irreversible = true;
        let contents = Contents::load(books, document).await?;
        describe::contents(&mut preview, language, &contents);
        describe::receipt(&mut preview, books, &contents.document);
        Ok(Prepared { preview, footprint: describe::footprint(&contents.document), plan: contents })
    }

    async fn execute(&self, books: &Writer, plan: &Contents) -> Result<()> {
        books.enshrine(&plan.document).await
    }

    async fn read_back(&self, books: &Reader, plan: &Contents, _: &[RecordRef]) -> Result<Option<Landed<Summary>>> {
        let now = books.document(self.0, plan.document.id).await?;
        let warnings = Vec::from_iter(describe::changed_totals(&plan.document, &now));
        Ok(now.enshrined.then(|| Landed { record: Summary::of(&now), affected: vec![now.reference()], warnings }))
    }
}
