//! Drafts that sevDesk makes from another document. Each kind has its own checks, and they share
//! the sending and the reading back.

use std::hash::Hash;

use async_trait::async_trait;

use super::view::DocumentDetail;
use super::{company, footprint, naming, previews, refusals, related, warnings};
use crate::books::sales::{credit, orders};
use crate::books::{Day, Document, DocumentId, DocumentKind, DocumentType, FullDocument, Money, RecordRef};
use crate::digest::digest;
use crate::error::{Error, ErrorKind, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview, Unhashed};
use crate::language::{Language, say};
use crate::sevdesk::{Derivation, Reader, Writer};

/// The write tool for one kind of derived draft.
pub struct CreateDerivedDraft<R>(pub R);

/// One way of deriving a draft, with its own arguments and checks.
#[async_trait]
pub trait DerivedDraftKind: Send + Sync + 'static {
    type Args: Hash + Send + Sync + 'static;

    async fn describe_draft(&self, sevdesk: &Reader, language: Language, args: &Self::Args) -> Result<DerivedDraft>;
}

/// The draft that sevDesk is expected to make, and what its preview says about it.
pub struct DerivedDraft {
    pub source: FullDocument,
    pub derivation: Derivation,
    pub r#type: DocumentType,
    /// The gross total that the new document should have, in its own currency. A reminder's is in euros.
    pub amount: Money,
    pub likely_duplicate: Option<String>,
    pub duplicate_search_has_gaps: bool,
    pub facts: Vec<(&'static str, String)>,
    pub warnings: Vec<String>,
}

impl DerivedDraft {
    /// Describes a new document for the full amount of its source.
    pub fn for_whole_source(source: FullDocument, derivation: Derivation, r#type: DocumentType) -> Self {
        Self {
            amount: source.document.sums_in_own_currency().gross,
            source,
            derivation,
            r#type,
            likely_duplicate: None,
            duplicate_search_has_gaps: false,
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
    /// The similar documents that exist beforehand. If sevDesk's reply gets lost, they must not be taken for the new
    /// one.
    existing_ids: Unhashed<Vec<DocumentId>>,
}

/// Fetches the documents that were derived from `source` in the same way. For an invoice over the rest of an order any
/// type counts, because sevDesk decides whether it becomes a final invoice.
async fn derived_alike(
    sevdesk: &Reader,
    source: &Document,
    derivation: Derivation,
    r#type: DocumentType,
) -> Result<Vec<Document>> {
    let only_type = if derivation == Derivation::Invoice { None } else { Some(r#type) };
    sevdesk.made_from(source, derivation.kind(), only_type).await
}

pub async fn load_source_order(sevdesk: &Reader, id: DocumentId) -> Result<FullDocument> {
    let order = sevdesk.document(DocumentKind::Order, id).await?;
    orders::check_source(&order).map_err(|refusal| refusals::about_order(&order, refusal))?;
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
        let (_, draft) =
            tokio::try_join!(company::writable_company(sevdesk), self.0.describe_draft(sevdesk, language, args))?;
        let DerivedDraft { source, derivation, r#type, amount, likely_duplicate, facts, warnings, .. } = draft;
        let (noun, name) = (naming::noun(language, r#type), naming::for_user(language, &source.document));
        let mut preview = Preview::new(
            say!(language, "Draft {noun}", "{noun} entwerfen"),
            say!(language, "Create a new {noun} draft from {name}.", "{noun} zu {name} als Entwurf anlegen."),
            previews::draft_is_not_binding(language),
        );
        preview.fact(language.pick("Total of the new draft", "Betrag des neuen Entwurfs"), language.money(amount));
        for (label, value) in facts {
            preview.fact(label, value);
        }
        preview.fact(language.pick("Made from", "Grundlage"), name);
        previews::add_contents(&mut preview, language, &source);
        let Document { party, sums, .. } = &source.document;
        let euros = if amount.currency().is_foreign() { sums.gross } else { amount };
        preview.set_parties_and_amount(&party.name, Some(euros));
        preview.warnings.extend(warnings);
        preview.warnings.extend(related::about_language_of(sevdesk, language, &source.document).await?);
        if source.document.kind == DocumentKind::Order && derivation != Derivation::DeliveryNote {
            preview.add_own_consequence(say!(
                language,
                "sevDesk moves the status of the offer or order on.",
                "sevDesk setzt den Status des Angebots oder Auftrags weiter."
            ));
        }

        let footprint = Footprint {
            records: vec![source.document.reference()],
            effect_hash: Some(digest(&(source.document.reference(), derivation, r#type, amount))),
            likely_duplicate,
            duplicate_search_has_gaps: draft.duplicate_search_has_gaps,
            amount: Some(euros),
            days: vec![Day::today()],
            ..Footprint::default()
        };
        let existing_ids = Unhashed(
            derived_alike(sevdesk, &source.document, derivation, r#type).await?.iter().map(|other| other.id).collect(),
        );
        Ok(PreparedChange {
            preview,
            footprint,
            plan: DerivationPlan { source, derivation, r#type, amount, existing_ids },
        })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &DerivationPlan) -> Result<()> {
        sevdesk.derive(&plan.source.document, plan.derivation).await.map(drop).map_err(|error| {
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
            None => derived_alike(sevdesk, source, plan.derivation, plan.r#type)
                .await?
                .into_iter()
                .find(|other| !plan.existing_ids.0.contains(&other.id)),
        };
        let Some(created) = created else { return Ok(None) };
        let mut affected = vec![created.reference()];
        if sevdesk.document(source.kind, source.id).await?.status != source.status {
            affected.push(source.reference());
        }

        let expected = plan.amount;
        let amount = match created.r#type {
            DocumentType::Reminder => footprint::relevant_amount(&created),
            _ => credit::own_total(&created),
        };
        let mut problems = Vec::new();
        if amount != expected {
            problems.push(format!(
                "sevDesk made the draft over {}, not the {} of the preview. Tell the user, and check it before it is \
                 finalized.",
                amount.with_code(),
                expected.with_code()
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
        problems.extend(warnings::about_draft(sevdesk, Language::English, &created, None).await?);
        Ok(Some(AppliedChange { record: created.detail(), affected, warnings: problems }))
    }
}
