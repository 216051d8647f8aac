//! The `…_delete_draft` tools, which delete a draft of any kind of document.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::get::DocumentIdArgs;
use super::{advice, footprint, naming, receipt, refusals};
use crate::books::sales::lifecycle;
use crate::books::{DocumentKind, FullDocument, RecordRef};
use crate::error::{OrAbsent, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview, Removal};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};

pub struct DeleteDraft {
    pub kind: DocumentKind,
}

#[async_trait]
impl Change for DeleteDraft {
    type Args = DocumentIdArgs;
    type Plan = FullDocument;
    type Record = Value;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &DocumentIdArgs,
    ) -> Result<PreparedChange<FullDocument>> {
        let document = sevdesk.document(self.kind, args.id).await?;
        if !lifecycle::may_delete(&document) {
            return Err(refusals::wrong_status(
                &document,
                &format!("Only a draft can be deleted. {}", advice::how_to_correct(&document)),
            ));
        }
        let name = naming::for_user(language, &document);
        let mut preview = Preview::new(
            say!(language, "Delete draft", "Entwurf löschen"),
            say!(language, "Delete {name}.", "{name} löschen."),
            say!(
                language,
                "A deleted draft is gone from sevDesk. It can only be entered again, as a new record.",
                "Ein gelöschter Entwurf ist aus sevDesk entfernt. Er lässt sich nur neu anlegen.",
            ),
        );
        preview.irreversible = true;
        let draft = FullDocument::load(sevdesk, document).await?;
        receipt::add_contents_and_receipt(&mut preview, sevdesk, language, &draft).await?;

        let document = &draft.document;
        if lifecycle::deleting_leaves_gap(document) {
            preview.warnings.push(say!(
                language,
                "This draft already has a number, which may leave a gap in your numbering.",
                "Dieser Entwurf hat schon eine Nummer. Im Nummernkreis kann eine Lücke bleiben."
            ));
        }
        let removal = Removal {
            reference: document.reference(),
            number: document.number.clone(),
            day: document.day,
            amount: Some(document.sums.gross),
            record: json!(draft.detail().without_link()),
        };
        Ok(PreparedChange {
            preview,
            footprint: Footprint { removal: Some(removal), ..footprint::of_document(document) },
            plan: draft,
        })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &FullDocument) -> Result<()> {
        sevdesk.delete_draft(&plan.document).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &FullDocument,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<Value>>> {
        let document = &plan.document;
        let is_gone = sevdesk.document(self.kind, document.id).await.or_absent()?.is_none();
        Ok(is_gone.then(|| AppliedChange {
            record: json!({"id": document.id, "status": "deleted"}),
            affected: vec![document.reference()],
            warnings: Vec::new(),
        }))
    }
}
