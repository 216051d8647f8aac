//! Creating a draft.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::Fields;
use super::positions::{self, PositionArgs};
use super::{e_invoice, recipient};
use crate::books::draft::Draft;
use crate::books::sales::drafting::{self, looks_like};
use crate::books::sales::{credit, terms};
use crate::books::{
    Company, ContactId, Contents, Day, Document, DocumentId, DocumentKind, DocumentType, RecordRef, Status,
};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::guard::{Change, Footprint, Landed, Prepared, Preview, Unbound};
use crate::language::{Language, say};
use crate::sevdesk::{DocumentQuery, Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::toolsets::documents::describe;
use crate::tools::toolsets::documents::view::Detail;

pub struct CreateDraft(pub DocumentKind);

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    contact_id: ContactId,
    #[schemars(length(max = 100))]
    positions: Vec<PositionArgs>,
    #[schemars(with = "Option<String>")]
    r#type: Option<DocumentType>,
    /// The invoice that it credits
    invoice_id: Option<DocumentId>,
    #[serde(flatten, deserialize_with = "group")]
    fields: Fields,
}

#[derive(Hash)]
pub struct Plan {
    draft: Draft,
    /// The documents that could be mistaken for ours, should sevDesk's reply get lost.
    already_there: Unbound<Vec<DocumentId>>,
}

impl CreateDraft {
    async fn blank(&self, books: &Reader, company: &Company, args: &Args) -> Result<Document> {
        let r#type = args.r#type.unwrap_or(match self.0 {
            DocumentKind::CreditNote => DocumentType::CreditNote,
            DocumentKind::Order => DocumentType::Offer,
            _ => DocumentType::Invoice,
        });
        let day = args.fields.date.unwrap_or_else(Day::today);
        let mut document = drafting::new_draft(self.0, r#type, day, company.small_business);
        document.header = Some(describe::noun(Language::German, r#type).to_owned());
        match (r#type, args.invoice_id) {
            (DocumentType::CreditNote, Some(id)) => {
                credit::refer_to(&mut document, &books.document(DocumentKind::Invoice, id).await?);
            }
            (DocumentType::CreditNote, None) => {
                return Err(Error::validation(
                    "`invoiceId` is required: a credit note lowers one invoice. For a commission that you pay, set `type` to commission.",
                ));
            }
            (_, Some(_)) => return Err(Error::validation("A commission credits no invoice. Leave `invoiceId` out.")),
            (_, None) => {}
        }
        Ok(document)
    }

    async fn draft(&self, books: &Reader, args: &Args) -> Result<Draft> {
        let company = super::writable_company(books).await?;
        let (document, units, author) =
            tokio::try_join!(self.blank(books, &company, args), books.units(), recipient::author(books))?;
        let after = Contents { document, positions: Vec::new(), discounts: Vec::new(), units: units.rows };
        let mut draft = Draft { before: None, after, recipient: None, author: Some(author), e_invoice: None };
        let contact = recipient::address_to(books, &mut draft, args.contact_id).await?;
        if self.0 == DocumentKind::Invoice {
            let document = &mut draft.after.document;
            let days = terms::days_to_pay(contact.days_to_pay, company.days_to_pay);
            document.due = document.day.map(|day| day.plus_days(days));
        }
        args.fields.apply(books, &mut draft).await?;
        let entries = args.positions.iter().map(|position| (position, None)).collect();
        draft.after.positions = positions::resolve(books, &draft.after, "positions", entries).await?;
        draft.settle();
        super::check(books, &company, &draft.after).await?;
        Ok(draft)
    }
}

#[async_trait]
impl Change for CreateDraft {
    type Args = Args;
    type Plan = Plan;
    type Record = Detail;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, books: &Reader, language: Language, args: &Args) -> Result<Prepared<Plan>> {
        let draft = self.draft(books, args).await?;
        let document = &draft.after.document;
        let noun = describe::noun(language, document.r#type);
        let mut preview = Preview::new(
            say!(language, "Draft {noun}", "{noun} entwerfen"),
            say!(language, "Create a new {noun} draft.", "{noun} als Entwurf anlegen."),
            super::binds_nobody(language),
        );
        super::describe_draft(&mut preview, books, language, &draft).await?;
        if self.0 != DocumentKind::Invoice {
            preview.fact(
                language.pick("Number", "Nummer"),
                language.pick(
                    "The next free one, taken when the draft is created",
                    "Die nächste freie, vergeben beim Anlegen",
                ),
            );
        }

        let neighbours = neighbours(books, document).await?;
        let twin = neighbours.iter().find(|other| looks_like(document, other));
        let mut footprint = Footprint {
            records: Vec::new(),
            effect: Some(digest(&draft)),
            likely_duplicate: twin.map(|twin| {
                format!("The {} has the same contact and total, and nearly the same date.", describe::called(twin))
            }),
            ..describe::footprint(document)
        };
        e_invoice::add_to_footprint(&mut footprint, &draft);
        let already_there = Unbound(neighbours.iter().map(|other| other.id).collect());
        Ok(Prepared { preview, footprint, plan: Plan { draft, already_there } })
    }

    async fn execute(&self, books: &Writer, plan: &Plan) -> Result<()> {
        books.save_draft(&plan.draft).await
    }

    async fn read_back(&self, books: &Reader, plan: &Plan, confirmed: &[RecordRef]) -> Result<Option<Landed<Detail>>> {
        let expected = &plan.draft.after;
        let confirmed_draft = confirmed.iter().find(|record| record.object_name == self.0.object_name());
        let created = match confirmed_draft.and_then(|record| record.id.parse().ok()) {
            Some(id) => Some(books.document(self.0, DocumentId(id)).await?),
            None => {
                let is_ours = |other: &Document| {
                    !plan.already_there.0.contains(&other.id)
                        && other.status == Status::Draft
                        && looks_like(&expected.document, other)
                };
                neighbours(books, &expected.document).await?.into_iter().find(is_ours)
            }
        };
        let Some(created) = created else { return Ok(None) };
        Ok(Some(super::landed(&plan.draft, &Contents::load(books, created).await?)))
    }

    async fn partly_landed(&self, books: &Reader, plan: &Plan) -> Result<Vec<RecordRef>> {
        e_invoice::partly_landed(books, &plan.draft).await
    }
}

/// The contact's documents of this type from around the same day.
async fn neighbours(books: &Reader, document: &Document) -> Result<Vec<Document>> {
    let period = drafting::duplicate_period(document);
    let query =
        DocumentQuery { period, contact: document.party.id, r#type: Some(document.r#type), ..DocumentQuery::default() };
    Ok(books.documents(document.kind, &query).await?.rows)
}
