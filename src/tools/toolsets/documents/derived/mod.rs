//! Drafts that sevDesk makes from another document. Each kind has its own checks, and they share
//! the sending and the reading back.

mod credit_note;
mod follow_up;
mod invoice;
mod reminder;

use std::hash::Hash;

use async_trait::async_trait;

pub use credit_note::{CreditInvoice, check_credit, load_for_credit};
pub use follow_up::FollowUp;
pub use invoice::InvoiceOrder;
pub use reminder::Remind;

use super::view::DocumentDetail;
use super::{describe, drafts, warnings};
use crate::books::sales::orders;
use crate::books::{Day, Document, DocumentId, DocumentKind, DocumentType, FullDocument, Money, RecordRef};
use crate::digest::digest;
use crate::error::{Error, ErrorKind, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview, Unhashed};
use crate::language::{Language, say};
use crate::sevdesk::{Derivation, Reader, Writer};

pub struct CreateDerivedDraft<R>(pub R);

#[async_trait]
pub trait DerivedDraftKind: Send + Sync + 'static {
    type Args: Hash + Send + Sync + 'static;

    async fn intend(&self, sevdesk: &Reader, language: Language, args: &Self::Args) -> Result<DerivedDraft>;
}

pub struct DerivedDraft {
    source: FullDocument,
    derivation: Derivation,
    r#type: DocumentType,
    /// What the new document should come to.
    amount: Money,
    likely_duplicate: Option<String>,
    facts: Vec<(&'static str, String)>,
    warnings: Vec<String>,
}

impl DerivedDraft {
    /// A new document over the whole of its source.
    fn copy(source: FullDocument, derivation: Derivation, r#type: DocumentType) -> Self {
        Self {
            amount: source.document.sums.gross,
            source,
            derivation,
            r#type,
            likely_duplicate: None,
            facts: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

#[derive(Hash)]
pub struct DerivationPlan {
    source: FullDocument,
    derivation: Derivation,
    r#type: DocumentType,
    amount: Money,
    /// The documents that could be mistaken for ours, should sevDesk's reply get lost.
    already_there: Unhashed<Vec<DocumentId>>,
}

/// sevDesk decides whether an invoice over the rest of an order is a final one.
async fn siblings(
    sevdesk: &Reader,
    source: &Document,
    derivation: Derivation,
    r#type: DocumentType,
) -> Result<Vec<Document>> {
    sevdesk.made_from(source, derivation.kind(), (derivation != Derivation::Invoice).then_some(r#type)).await
}

async fn source_order(sevdesk: &Reader, id: DocumentId) -> Result<FullDocument> {
    let order = sevdesk.document(DocumentKind::Order, id).await?;
    orders::check_source(&order).map_err(|refusal| describe::order_refusal(&order, refusal))?;
    FullDocument::load(sevdesk, order).await
}

#[async_trait]
impl<R: DerivedDraftKind> Change for CreateDerivedDraft<R> {
    type Args = R::Args;
    type Plan = DerivationPlan;
    type Record = DocumentDetail;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &R::Args,
    ) -> Result<PreparedChange<DerivationPlan>> {
        let (_, intent) = tokio::try_join!(drafts::writable_company(sevdesk), self.0.intend(sevdesk, language, args))?;
        let DerivedDraft { source, derivation, r#type, amount, likely_duplicate, facts, warnings } = intent;
        let (noun, name) = (describe::noun(language, r#type), describe::name(language, &source.document));
        let mut preview = Preview::new(
            say!(language, "Draft {noun}", "{noun} entwerfen"),
            say!(language, "Create a new {noun} draft from {name}.", "{noun} zu {name} als Entwurf anlegen."),
            drafts::binds_nobody(language),
        );
        preview.fact(language.pick("Total of the new draft", "Betrag des neuen Entwurfs"), language.euros(amount));
        facts.into_iter().for_each(|(label, value)| preview.fact(label, value));
        preview.fact(language.pick("Made from", "Grundlage"), name);
        describe::contents(&mut preview, language, &source);
        preview.set_party_and_amount(source.document.party.name.as_deref(), Some(amount));
        preview.warnings.extend(warnings);
        if source.document.kind == DocumentKind::Order && derivation != Derivation::DeliveryNote {
            preview.prepend_consequence(&say!(
                language,
                "sevDesk moves the status of the offer or order on.",
                "sevDesk setzt den Status des Angebots oder Auftrags weiter."
            ));
        }

        let footprint = Footprint {
            records: vec![source.document.reference()],
            effect_hash: Some(digest(&(source.document.reference(), derivation, r#type, amount))),
            likely_duplicate,
            amount: Some(amount),
            days: vec![Day::today()],
            ..Footprint::default()
        };
        let already_there = Unhashed(
            siblings(sevdesk, &source.document, derivation, r#type).await?.iter().map(|other| other.id).collect(),
        );
        Ok(PreparedChange {
            preview,
            footprint,
            plan: DerivationPlan { source, derivation, r#type, amount, already_there },
        })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &DerivationPlan) -> Result<()> {
        sevdesk.derive(&plan.source.document, plan.derivation).await.map_err(|error| {
            if plan.r#type != DocumentType::Final || error.kind != ErrorKind::Validation {
                return error;
            }
            let advice = "sevDesk's API may be unable to make a final invoice after an advance. The user can write it \
                          in sevDesk, from the order.";
            Error { message: format!("{error} {advice}"), ..error }
        })
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &DerivationPlan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        let (source, kind) = (&plan.source.document, plan.derivation.kind());
        let created = match confirmed.first().and_then(|record| record.id.parse().ok()) {
            Some(id) => Some(sevdesk.document(kind, DocumentId(id)).await?),
            None => siblings(sevdesk, source, plan.derivation, plan.r#type)
                .await?
                .into_iter()
                .find(|other| !plan.already_there.0.contains(&other.id)),
        };
        let Some(created) = created else { return Ok(None) };
        let mut affected = vec![created.reference()];
        if sevdesk.document(source.kind, source.id).await?.status != source.status {
            affected.push(source.reference());
        }

        let (amount, expected) = (describe::amount(&created) - created.billed_before, plan.amount);
        let mut problems = Vec::new();
        if amount != expected {
            problems.push(format!(
                "sevDesk made the draft over {amount} EUR, not the {expected} EUR of the preview. Tell the user, and \
                 check it before it is finalized."
            ));
        }
        if confirmed.is_empty() && kind != DocumentKind::Invoice {
            problems.push(
                "Its number could not be reserved, so sevDesk may hand it out again. Delete the draft and create it \
                 anew."
                    .to_owned(),
            );
        }
        let created = FullDocument::load(sevdesk, created).await?;
        problems.extend(warnings::about_draft(sevdesk, Language::English, &created).await?);
        Ok(Some(AppliedChange { record: created.detail(), affected, warnings: problems }))
    }
}
