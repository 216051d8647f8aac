//! An order confirmation or a delivery note, from an offer or a confirmation.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Intent, Recipe, live_order, made_from};
use crate::books::{DocumentId, DocumentKind, DocumentType};
use crate::error::{Error, Result};
use crate::language::Language;
use crate::sevdesk::{Derivation, Reader};
use crate::tools::documents::describe;

pub struct FollowUp;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    id: DocumentId,
    r#type: Wanted,
}

#[derive(Clone, Copy, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Wanted {
    Confirmation,
    DeliveryNote,
}

#[async_trait]
impl Recipe for FollowUp {
    type Args = Args;

    async fn intend(&self, books: &Reader, _: Language, args: &Args) -> Result<Intent> {
        let source = live_order(books, args.id).await?;
        let (derivation, r#type) = match (args.r#type, source.document.r#type) {
            (Wanted::Confirmation, DocumentType::Offer) => (Derivation::Confirmation, DocumentType::Confirmation),
            (Wanted::DeliveryNote, DocumentType::Offer | DocumentType::Confirmation) => {
                (Derivation::DeliveryNote, DocumentType::DeliveryNote)
            }
            _ => {
                let name = describe::called(&source.document);
                return Err(Error::validation(format!(
                    "This cannot be made from the {name}. A confirmation follows an offer, and a delivery note an offer or a confirmation."
                )));
            }
        };
        let earlier = made_from(books, &source.document, DocumentKind::Order, Some(r#type)).await?;
        let likely_duplicate =
            earlier.first().map(|earlier| format!("The {} was made from it already.", describe::called(earlier)));
        Ok(Intent { likely_duplicate, ..Intent::copy(source, derivation, r#type) })
    }
}
