//! Finalizing a sales draft, which makes it binding.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::lookalikes::about_issued_lookalike;
use super::view::DocumentDetail;
use super::{dates, footprint, naming, previews, read_back, refusals, reminding, warnings};
use crate::books::sales::lifecycle::{self, FinalizeRefusal};
use crate::books::{DocumentId, DocumentKind, DocumentType, FullDocument, RecordRef, SentVia, Status};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};

pub struct Finalize {
    pub kind: DocumentKind,
}

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    id: DocumentId,
    /// Only noted; default download
    sent_via: Option<SentVia>,
}

#[derive(Hash)]
pub struct FinalizePlan {
    draft: FullDocument,
    via: SentVia,
}

pub async fn check_ready(sevdesk: &Reader, draft: &FullDocument) -> Result<()> {
    let document = &draft.document;
    let cannot_finalize = |problem: &str| {
        Error::validation(format!("The {} cannot be finalized: {problem}", naming::for_model(document)))
    };
    lifecycle::check_finalize(draft).map_err(|refusal| {
        cannot_finalize(match refusal {
            FinalizeRefusal::Template => "it is a recurring template, which only makes invoices.",
            FinalizeRefusal::RuleAllowsNoAdvances => refusals::RULE_ALLOWS_NO_ADVANCES,
            FinalizeRefusal::NoNumber => {
                "it has no number, and sevDesk may then fail or give it one that is taken. The user should give it one \
                 in sevDesk."
            }
            FinalizeRefusal::NoPositions => "it has no positions.",
            FinalizeRefusal::NegativeTotal => "its total is negative. Use a credit note.",
        })
    })?;
    if document.r#type == DocumentType::Reminder {
        return Ok(());
    }
    draft.check_tax(sevdesk.company().await?.small_business).map_err(|problem| cannot_finalize(&problem))?;
    dates::check(sevdesk, document).await
}

pub fn consequence_of_finalizing(language: Language, kind: DocumentKind) -> String {
    if kind == DocumentKind::Order {
        return say!(
            language,
            "A finalized offer or order counts as sent, and can no longer be edited or deleted from here.",
            "Ein fertiggestelltes Angebot oder Auftragsdokument gilt als versendet und lässt sich von hier aus nicht \
             mehr ändern oder löschen.",
        );
    }
    if kind == DocumentKind::CreditNote {
        return say!(
            language,
            "A finalized credit note is binding. If your account locks finished documents, it can then be neither \
             edited nor deleted.",
            "Eine fertiggestellte Gutschrift ist verbindlich. Schreibt Ihr Konto fertige Dokumente fest, lässt sie \
             sich weder ändern noch löschen.",
        );
    }
    say!(
        language,
        "A finalized document has its number and is binding. If your account locks finished documents, it can then \
         only be cancelled, not edited.",
        "Ein fertiggestelltes Dokument hat seine Nummer und ist verbindlich. Schreibt Ihr Konto fertige Dokumente \
         fest, lässt es sich nur noch stornieren, nicht mehr bearbeiten.",
    )
}

#[async_trait]
impl Change for Finalize {
    type Args = Args;
    type Plan = FinalizePlan;
    type Record = DocumentDetail;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<FinalizePlan>> {
        let document = sevdesk.document(self.kind, args.id).await?;
        if document.status != Status::Draft {
            return Err(refusals::wrong_status(&document, "Only a draft can be finalized, so there is nothing to do."));
        }
        let draft = FullDocument::load(sevdesk, document).await?;
        check_ready(sevdesk, &draft).await?;

        let (noun, name) = (naming::noun(language, draft.document.r#type), naming::for_user(language, &draft.document));
        let mut preview = Preview::new(
            say!(language, "Finalize {noun}", "{noun} fertigstellen"),
            say!(language, "Finalize {name}.", "{name} fertigstellen."),
            consequence_of_finalizing(language, self.kind),
        );
        preview.irreversible = true;
        previews::add_contents(&mut preview, language, &draft);
        preview.warnings.extend(warnings::about_draft(sevdesk, language, &draft, None).await?);
        preview.warnings.extend(reminding::about_reminder(sevdesk, language, &draft.document).await?);
        preview.warnings_about_others.0.extend(about_issued_lookalike(sevdesk, language, &draft.document).await?);
        let via = args.sent_via.unwrap_or(SentVia::Download);
        let noted_as = match via {
            SentVia::Download => language.pick("downloaded", "heruntergeladen"),
            SentVia::Email => language.pick("sent by e-mail", "per E-Mail versendet"),
            SentVia::Post => language.pick("sent by post", "per Post versendet"),
            SentVia::Print => language.pick("printed", "gedruckt"),
        };
        preview.fact(
            language.pick("Dispatch", "Versand"),
            say!(
                language,
                "Only noted as {noted_as}. Nothing goes to the customer.",
                "Nur als {noted_as} vermerkt. An den Kunden wird nichts gesendet."
            ),
        );
        let footprint = Footprint { finalizes: true, ..footprint::of_document(&draft.document) };
        Ok(PreparedChange { preview, footprint, plan: FinalizePlan { draft, via } })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &FinalizePlan) -> Result<()> {
        sevdesk.finalize(&plan.draft.document, plan.via).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &FinalizePlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        let before = &plan.draft.document;
        let now = sevdesk.document(self.kind, before.id).await?;
        if now.status == Status::Draft {
            return Ok(None);
        }
        let mut warnings = Vec::from_iter(read_back::about_changed_totals(before, &now));
        if before.number.is_some() && before.number != now.number {
            warnings.push("sevDesk gave it another number than the draft had. Tell the user.".to_owned());
        }
        Ok(Some(AppliedChange {
            affected: vec![now.reference()],
            record: FullDocument::load(sevdesk, now).await?.detail(),
            warnings,
        }))
    }
}
