//! Changing the given fields of a sales draft, and no others.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::edits::DraftEdits;
use super::{checks, compare, e_invoice, preview};
use crate::books::draft::SalesDraft;
use crate::books::sales::lifecycle;
use crate::books::{DocumentId, DocumentKind, FullDocument, RecordRef};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, PreparedChange, Preview, RemainingWork};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::toolsets::documents::view::DocumentDetail;
use crate::tools::toolsets::documents::{company, footprint, labels, naming, previews, refusals};

pub struct UpdateDraft {
    pub kind: DocumentKind,
}

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    id: DocumentId,
    #[serde(flatten, deserialize_with = "group")]
    edits: DraftEdits,
}

#[async_trait]
impl Change for UpdateDraft {
    type Args = Args;
    type Plan = SalesDraft;
    type Record = DocumentDetail;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<SalesDraft>> {
        let (company, document) =
            tokio::try_join!(company::writable_company(sevdesk), sevdesk.document(self.kind, args.id))?;
        if !lifecycle::may_edit(&document) {
            let advice = labels::how_to_change(&document, args.edits.changes_cost_centre());
            if document.recurrence.is_some() {
                return Err(Error::validation(advice));
            }
            return Err(refusals::wrong_status(&document, &format!("Only a draft can be edited. {advice}")));
        }
        let before = FullDocument::load(sevdesk, document).await?;
        let mut draft = SalesDraft::changing(before.clone(), args.edits.fields.language);
        args.edits.apply(sevdesk, &company, &mut draft).await?;
        checks::check_draft(sevdesk, &company, &draft.after).await?;
        let mut changed = compare::names_of_changes(language, &before, &draft.after);
        if draft.e_invoice.is_some() {
            changed.push(language.pick("e-invoice", "E-Rechnung"));
        }
        let saves_again = !changed.is_empty();
        if draft.language.is_some() {
            changed.push(language.pick("language", "Sprache"));
        }
        if changed.is_empty() {
            return Err(Error::validation(
                "The draft is like this already, so nothing was saved. Name what should change; to empty a field, use \
                 `clear`.",
            ));
        }

        let (old, new) = (&before.document, &draft.after.document);
        let name = naming::for_user(language, old);
        let mut preview = Preview::new(
            say!(language, "Change draft", "Entwurf ändern"),
            say!(language, "Change {name}.", "{name} ändern."),
            previews::stays_a_draft(language),
        );
        preview::add_changes(&mut preview, language, &changed, old, new);
        preview::add_draft(&mut preview, sevdesk, language, &draft).await?;
        if self.kind == DocumentKind::Invoice && old.number.is_none() && saves_again {
            preview.warnings.push(say!(
                language,
                "Saving a draft again may use up an invoice number. Deleting the draft afterwards would then leave a \
                 gap.",
                "Erneutes Speichern kann eine Rechnungsnummer verbrauchen. Wird der Entwurf danach gelöscht, bleibt \
                 eine Lücke.",
            ));
        }
        let mut footprint = footprint::of_change(old, new);
        e_invoice::add_to_footprint(&mut footprint, &draft);
        Ok(PreparedChange { preview, footprint, plan: draft })
    }

    async fn execute(&self, sevdesk: &Writer, draft: &SalesDraft) -> Result<()> {
        sevdesk.save_draft(draft).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        draft: &SalesDraft,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        let saved = FullDocument::load(sevdesk, sevdesk.document(self.kind, draft.after.document.id).await?).await?;
        // The Leitweg-ID is the contact's, so its change does not show that the draft was saved.
        let has_changed = draft.before.as_ref().is_some_and(|before| {
            compare::differing_fields(before, &saved).iter().any(|(field, _)| *field != compare::LEITWEG_ID)
        });
        // No field shows whether a document is an e-invoice, so for that change we rely on sevDesk's confirmation.
        let is_confirmed = draft.e_invoice.is_some() && confirmed.contains(&saved.document.reference());
        let printed_in = compare::language_if_set(sevdesk, draft, &saved).await?;
        let is_as_wanted = compare::differing_fields(&draft.after, &saved).is_empty();
        let has_language = is_as_wanted && printed_in.is_some() && printed_in == draft.language;
        Ok((has_changed || is_confirmed || has_language).then(|| compare::applied_change(draft, &saved, printed_in)))
    }

    async fn remaining_work(&self, sevdesk: &Reader, draft: &SalesDraft, _: bool) -> Option<RemainingWork> {
        draft.language?;
        let saved = FullDocument::read(&sevdesk.with_cache(), self.kind, draft.after.document.id).await.ok()?;
        compare::differing_fields(&draft.after, &saved)
            .is_empty()
            .then(|| compare::language_left_to_set(&saved.document))
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, draft: &SalesDraft) -> Result<Vec<RecordRef>> {
        e_invoice::partly_applied_records(sevdesk, draft).await
    }
}
