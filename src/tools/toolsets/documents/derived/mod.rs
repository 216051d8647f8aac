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

use super::view::Detail;
use super::{describe, drafts, warnings};
use crate::books::sales::orders;
use crate::books::{Contents, Day, Document, DocumentId, DocumentKind, DocumentType, Money, RecordRef};
use crate::digest::digest;
use crate::error::{Error, ErrorKind, Result};
use crate::guard::{Change, Footprint, Landed, Prepared, Preview, Unbound};
use crate::language::{Language, say};
use crate::sevdesk::{Derivation, Reader, Writer};

pub struct Derive<R>(pub R);

#[async_trait]
pub trait Recipe: Send + Sync + 'static {
    type Args: Hash + Send + Sync + 'static;

    async fn intend(&self, books: &Reader, language: Language, args: &Self::Args) -> Result<Intent>;
}

pub struct Intent {
    source: Contents,
    derivation: Derivation,
    r#type: DocumentType,
    /// What the new document should come to.
    amount: Money,
    likely_duplicate: Option<String>,
    facts: Vec<(&'static str, String)>,
    warnings: Vec<String>,
}

impl Intent {
    /// A new document over the whole of its source.
    fn copy(source: Contents, derivation: Derivation, r#type: DocumentType) -> Self {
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
pub struct Plan {
    source: Contents,
    derivation: Derivation,
    r#type: DocumentType,
    amount: Money,
    /// The documents that could be mistaken for ours, should sevDesk's reply get lost.
    already_there: Unbound<Vec<DocumentId>>,
}

/// sevDesk decides whether an invoice over the rest of an order is a final one.
async fn siblings(
    books: &Reader,
    source: &Document,
    derivation: Derivation,
    r#type: DocumentType,
) -> Result<Vec<Document>> {
    books.made_from(source, derivation.kind(), (derivation != Derivation::Invoice).then_some(r#type)).await
}

async fn source_order(books: &Reader, id: DocumentId) -> Result<Contents> {
    let order = books.document(DocumentKind::Order, id).await?;
    orders::check_source(&order).map_err(|refusal| describe::order_refusal(&order, refusal))?;
    Contents::load(books, order).await
}

#[async_trait]
impl<R: Recipe> Change for Derive<R> {
    type Args = R::Args;
    type Plan = Plan;
    type Record = Detail;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, books: &Reader, language: Language, args: &R::Args) -> Result<Prepared<Plan>> {
        let (_, intent) = tokio::try_join!(drafts::writable_company(books), self.0.intend(books, language, args))?;
        let Intent { source, derivation, r#type, amount, likely_duplicate, facts, warnings } = intent;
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
        preview.concerning(source.document.party.name.as_deref(), Some(amount));
        preview.warnings.extend(warnings);
        if source.document.kind == DocumentKind::Order && derivation != Derivation::DeliveryNote {
            preview.afterwards(&say!(
                language,
                "sevDesk moves the status of the offer or order on.",
                "sevDesk setzt den Status des Angebots oder Auftrags weiter."
            ));
        }

        let footprint = Footprint {
            records: vec![source.document.reference()],
            effect: Some(digest(&(source.document.reference(), derivation, r#type, amount))),
            likely_duplicate,
            amount: Some(amount),
            days: vec![Day::today()],
            ..Footprint::default()
        };
        let already_there = Unbound(
            siblings(books, &source.document, derivation, r#type).await?.iter().map(|other| other.id).collect(),
        );
        Ok(Prepared { preview, footprint, plan: Plan { source, derivation, r#type, amount, already_there } })
    }

    async fn execute(&self, books: &Writer, plan: &Plan) -> Result<()> {
        books.derive(&plan.source.document, plan.derivation).await.map_err(|error| {
            if plan.r#type != DocumentType::Final || error.kind != ErrorKind::Validation {
                return error;
            }
            let advice = "sevDesk's API may be unable to make a final invoice after an advance. The user can write it in sevDesk, from the order.";
            Error { message: format!("{error} {advice}"), ..error }
        })
    }

    async fn read_back(&self, books: &Reader, plan: &Plan, confirmed: &[RecordRef]) -> Result<Option<Landed<Detail>>> {
        let (source, kind) = (&plan.source.document, plan.derivation.kind());
        let created = match confirmed.first().and_then(|record| record.id.parse().ok()) {
            Some(id) => Some(books.document(kind, DocumentId(id)).await?),
            None => siblings(books, source, plan.derivation, plan.r#type)
                .await?
                .into_iter()
                .find(|other| !plan.already_there.0.contains(&other.id)),
        };
        let Some(created) = created else { return Ok(None) };
        let mut affected = vec![created.reference()];
        if books.document(source.kind, source.id).await?.status != source.status {
            affected.push(source.reference());
        }

        let (amount, expected) = (describe::amount(&created) - created.billed_before, plan.amount);
        let mut problems = Vec::new();
        if amount != expected {
            problems.push(format!("sevDesk made the draft over {amount} EUR, not the {expected} EUR of the preview. Tell the user, and check it before it is finalized."));
        }
        if confirmed.is_empty() && kind != DocumentKind::Invoice {
            problems.push("Its number could not be reserved, so sevDesk may hand it out again. Delete the draft and create it anew.".to_owned());
        }
        let created = Contents::load(books, created).await?;
        problems.extend(warnings::about_draft(books, Language::English, &created).await?);
        Ok(Some(Landed { record: created.detail(), affected, warnings: problems }))
    }
}
