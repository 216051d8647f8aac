//! `sevdesk_order_set_status`: notes the customer's answer to an offer.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::sales::orders;
use crate::books::{Document, DocumentId, DocumentKind, RecordRef, Status};
use crate::error::Result;
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::toolsets::documents::view::DocumentSummary;
use crate::tools::toolsets::documents::{footprint, naming, previews, refusals};

pub struct SetStatus;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    id: DocumentId,
    // The tool's declaration lists the allowed values, with `Tool::with_choices`.
    #[schemars(with = "String")]
    status: Status,
}

#[async_trait]
impl Change for SetStatus {
    type Args = Args;
    type Plan = (Document, Status);
    type Record = DocumentSummary;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<Self::Plan>> {
        let order = sevdesk.document(DocumentKind::Order, args.id).await?;
        orders::check_answer(&order, args.status).map_err(|refusal| refusals::about_order(&order, refusal))?;
        let name = naming::for_user(language, &order);
        let word = match args.status {
            Status::Accepted => language.pick("accepted", "angenommen"),
            Status::Rejected => language.pick("rejected", "abgelehnt"),
            _ => language.pick("sent and unanswered", "versendet und unbeantwortet"),
        };
        let mut preview = Preview::new(
            say!(language, "Set status", "Status setzen"),
            say!(language, "Mark {name} as {word}.", "{name} als {word} markieren."),
            say!(
                language,
                "A status rules nothing out: it can be set back.",
                "Ein Status schließt nichts aus: Er lässt sich zurücksetzen."
            ),
        );
        previews::add_main_document(&mut preview, &order, previews::of_head(language, &order));
        // The customer's answer changes no figure, so the footprint names no day.
        let footprint = Footprint { days: Vec::new(), ..footprint::of_document(&order) };
        Ok(PreparedChange { preview, footprint, plan: (order, args.status) })
    }

    async fn execute(&self, sevdesk: &Writer, (order, status): &Self::Plan) -> Result<()> {
        sevdesk.set_order_status(order, *status).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        (order, status): &Self::Plan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentSummary>>> {
        let now = sevdesk.document(order.kind, order.id).await?;
        Ok((now.status == *status).then(|| AppliedChange {
            record: DocumentSummary::of(&now),
            affected: vec![now.reference()],
            warnings: Vec::new(),
        }))
    }
}
