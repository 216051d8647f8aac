//! Creating a draft.

use async_trait::async_trait;

use super::draft_arguments::{DraftArgs, Resolved};
use super::view::{Contents, Detail};
use super::{describe, warnings};
use crate::books::draft::Draft;
use crate::books::{Document, DocumentId, DocumentKind, Period, RecordRef, Status};
use crate::digest::digest;
use crate::error::Result;
use crate::guard::{Change, Footprint, Landed, Prepared, Preview, Unbound};
use crate::language::{Language, say};
use crate::sevdesk::{DocumentQuery, Reader, Writer};

const KIND: DocumentKind = DocumentKind::Invoice;

pub struct CreateDraft;

#[derive(Hash)]
pub struct Plan {
    draft: Draft,
    /// The drafts that could be mistaken for ours, should sevDesk's reply get lost.
    already_there: Unbound<Vec<DocumentId>>,
}

#[async_trait]
impl Change for CreateDraft {
    type Args = DraftArgs;
    type Plan = Plan;
    type Record = Detail;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, books: &Reader, language: Language, args: &DraftArgs) -> Result<Prepared<Plan>> {
        let Resolved { draft, contact, units } = args.resolve(books).await?;
        let expected = Contents {
            document: draft.expected_document(&contact.name),
            positions: draft.expected_positions(),
            discounts: Vec::new(),
            units,
        };
        let mut preview = Preview::new(
            say!(language, "Draft an invoice", "Rechnungsentwurf anlegen"),
            say!(language, "Create an invoice draft.", "Einen Rechnungsentwurf anlegen."),
            say!(
                language,
                "A draft rules nothing out: it is not binding, and can be changed or deleted.",
                "Ein Entwurf schließt nichts aus: Er ist unverbindlich und lässt sich ändern oder löschen.",
            ),
        );
        describe::contents(&mut preview, language, &expected);
        preview.fact(language.pick("Contact person", "Ansprechpartner"), &draft.author.name);
        preview.warnings.extend(warnings::about_draft(books, language, &expected).await?);
        let footprint =
            Footprint { records: Vec::new(), effect: Some(digest(&draft)), ..describe::footprint(&expected.document) };
        let already_there = Unbound(same_day_drafts(books, &draft).await?.iter().map(|other| other.id).collect());
        Ok(Prepared { preview, footprint, plan: Plan { draft, already_there } })
    }

    async fn execute(&self, books: &Writer, plan: &Plan) -> Result<()> {
        books.create_invoice_draft(&plan.draft).await.map(drop)
    }

    async fn read_back(&self, books: &Reader, plan: &Plan, confirmed: &[RecordRef]) -> Result<Option<Landed<Detail>>> {
        let draft = &plan.draft;
        let created = match confirmed.first().and_then(|record| record.id.parse().ok()) {
            Some(id) => Some(books.document(KIND, DocumentId(id)).await?),
            None => {
                let is_ours = |other: &Document| {
                    !plan.already_there.0.contains(&other.id) && other.sums.gross == draft.sums().gross
                };
                same_day_drafts(books, draft).await?.into_iter().find(is_ours)
            }
        };
        let Some(created) = created else { return Ok(None) };
        let created = Contents::load(books, created).await?;
        Ok(Some(Landed {
            record: created.detail(),
            affected: vec![created.document.reference()],
            warnings: differences(draft, &created),
        }))
    }
}

async fn same_day_drafts(books: &Reader, draft: &Draft) -> Result<Vec<Document>> {
    let query = DocumentQuery {
        period: Period::between(draft.day, draft.day),
        contact: Some(draft.contact_id),
        statuses: vec![Status::Draft],
        ..DocumentQuery::default()
    };
    Ok(books.documents(KIND, &query).await?.rows)
}

/// sevDesk drops what it does not understand and still reports success.
fn differences(draft: &Draft, created: &Contents) -> Vec<String> {
    let (expected, actual) = (draft.expected_document(""), &created.document);
    let lost = [
        ("date", expected.day != actual.day),
        ("due date", expected.due != actual.due),
        (
            "service dates",
            (expected.service_from, expected.service_until) != (actual.service_from, actual.service_until),
        ),
        ("customer", expected.party.id != actual.party.id),
        ("address", expected.address != actual.address),
        ("tax rule", expected.tax_rule != actual.tax_rule),
        ("status", expected.status != actual.status),
        ("number of positions", draft.lines.len() != created.positions.len()),
    ];
    let lost: Vec<&str> = lost.into_iter().filter_map(|(name, differs)| differs.then_some(name)).collect();
    let others = (!lost.is_empty())
        .then(|| format!("sevDesk holds something else than the preview for: {}. Tell the user.", lost.join(", ")));
    describe::changed_totals(&expected, actual).into_iter().chain(others).collect()
}
