//! Deleting a draft.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::describe;
use super::read::IdArgs;
use super::view::Contents;
use crate::books::sales::lifecycle;
use crate::books::{DocumentKind, RecordRef, Status};
use crate::error::{OrAbsent, Result};
use crate::guard::{Change, Footprint, Landed, Prepared, Preview, Removal};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};

pub struct DeleteDraft(pub DocumentKind);

#[async_trait]
impl Change for DeleteDraft {
    type Args = IdArgs;
    type Plan = Contents;
    type Record = Value;

    async fn prepare(&self, books: &Reader, language: Language, args: &IdArgs) -> Result<Prepared<Contents>> {
        let document = books.document(self.0, args.id).await?;
        if document.status != Status::Draft {
            return Err(describe::refusal(
                &document,
                &format!("Only a draft can be deleted. {}", describe::way_to_correct(&document)),
            ));
        }
        let name = describe::name(language, &document);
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
        let draft = Contents::load(books, document).await?;
        describe::contents(&mut preview, language, &draft);

        let document = &draft.document;
        describe::receipt(&mut preview, books, document);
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
            record: json!(draft.detail()),
        };
        Ok(Prepared {
            preview,
            footprint: Footprint { removal: Some(removal), ..describe::footprint(document) },
            plan: draft,
        })
    }

    async fn execute(&self, books: &Writer, plan: &Contents) -> Result<()> {
        books.delete_draft(&plan.document).await
    }

    async fn read_back(&self, books: &Reader, plan: &Contents, _: &[RecordRef]) -> Result<Option<Landed<Value>>> {
        let document = &plan.document;
        let is_gone = books.document(self.0, document.id).await.or_absent()?.is_none();
        Ok(is_gone.then(|| Landed {
            record: json!({"id": document.id, "status": "deleted"}),
            affected: vec![document.reference()],
            warnings: Vec::new(),
        }))
    }
}
