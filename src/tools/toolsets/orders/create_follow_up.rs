//! `sevdesk_order_create_follow_up`: drafts an order confirmation or a delivery note from an offer or a confirmation.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::sales::orders;
use crate::books::{DocumentId, DocumentKind, DocumentType};
use crate::error::{Error, Result};
use crate::language::Language;
use crate::sevdesk::{Derivation, Reader};
use crate::tools::toolsets::documents::derived_draft::{DerivedDraft, DerivedDraftKind, load_source_order};
use crate::tools::toolsets::documents::naming;

pub struct FollowUp;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    id: DocumentId,
    r#type: FollowUpType,
}

#[derive(Clone, Copy, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum FollowUpType {
    Confirmation,
    DeliveryNote,
}

#[async_trait]
impl DerivedDraftKind for FollowUp {
    type Args = Args;

    async fn describe_draft(&self, sevdesk: &Reader, _: Language, args: &Args) -> Result<DerivedDraft> {
        let source = load_source_order(sevdesk, args.id).await?;
        let (derivation, r#type) = match args.r#type {
            FollowUpType::Confirmation => (Derivation::Confirmation, DocumentType::Confirmation),
            FollowUpType::DeliveryNote => (Derivation::DeliveryNote, DocumentType::DeliveryNote),
        };
        if !orders::may_follow(r#type, source.document.r#type) {
            let name = naming::for_model(&source.document);
            return Err(Error::validation(format!(
                "This cannot be made from the {name}. A confirmation follows an offer, and a delivery note an offer or \
                 a confirmation."
            )));
        }
        let earlier = sevdesk.made_from(&source.document, DocumentKind::Order, Some(r#type)).await?;
        let likely_duplicate =
            earlier.first().map(|earlier| format!("The {} was made from it already.", naming::for_model(earlier)));
        Ok(DerivedDraft { likely_duplicate, ..DerivedDraft::for_whole_source(source, derivation, r#type) })
    }
}
