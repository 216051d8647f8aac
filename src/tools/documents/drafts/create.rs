//! Creating a draft.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::Fields;
use super::positions::{self, PositionArgs};
use super::recipient;
use crate::books::draft::Draft;
use crate::books::{
    Company, ContactId, Contents, Day, Document, DocumentId, DocumentKind, DocumentType, Period, RecordRef, Status,
    TaxRule,
};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::guard::{Change, Footprint, Landed, Prepared, Preview, Unbound};
use crate::language::{Language, say};
use crate::sevdesk::{DocumentQuery, Reader, Writer};
use crate::tools::arguments::group;
use crate::tools::documents::describe;
use crate::tools::documents::view::Detail;

const USUAL_DAYS_TO_PAY: i32 = 14;
/// Short of a week, so that weekly billing is not taken for a mistake.
const DUPLICATE_DAYS: i32 = 5;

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
        let mut document = Document::blank(self.0, r#type, args.fields.date.unwrap_or_else(Day::today));
        document.header = Some(describe::noun(Language::German, r#type).to_owned());
        document.service_from = document.day.filter(|_| self.0 != DocumentKind::Order);
        document.tax_rule = Some(match (r#type, company.small_business) {
            (DocumentType::Commission, true) => TaxRule::NO_INPUT_VAT,
            (DocumentType::Commission, false) => TaxRule::INPUT_VAT,
            (_, true) => TaxRule::SMALL_BUSINESS,
            (_, false) => TaxRule::DOMESTIC,
        });
        match (r#type, args.invoice_id) {
            (DocumentType::CreditNote, Some(id)) => {
                let invoice = books.document(DocumentKind::Invoice, id).await?;
                (document.origin, document.tax_rule) =
                    (Some((invoice.kind, id)), invoice.tax_rule.or(document.tax_rule));
                document.prices_are_net = invoice.prices_are_net;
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
            document.due = document
                .day
                .map(|day| day.plus_days(contact.days_to_pay.or(company.days_to_pay).unwrap_or(USUAL_DAYS_TO_PAY)));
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
        let footprint = Footprint {
            records: Vec::new(),
            effect: Some(digest(&draft)),
            likely_duplicate: twin.map(|twin| {
                format!("The {} has the same contact and total, and nearly the same date.", describe::called(twin))
            }),
            ..describe::footprint(document)
        };
        let already_there = Unbound(neighbours.iter().map(|other| other.id).collect());
        Ok(Prepared { preview, footprint, plan: Plan { draft, already_there } })
    }

    async fn execute(&self, books: &Writer, plan: &Plan) -> Result<()> {
        books.save_draft(&plan.draft).await
    }

    async fn read_back(&self, books: &Reader, plan: &Plan, confirmed: &[RecordRef]) -> Result<Option<Landed<Detail>>> {
        let expected = &plan.draft.after;
        let created = match confirmed.first().and_then(|record| record.id.parse().ok()) {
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
        let created = Contents::load(books, created).await?;
        Ok(Some(Landed {
            record: created.detail(),
            affected: vec![created.document.reference()],
            warnings: super::read_back_warnings(expected, &created),
        }))
    }
}

/// The contact's documents of this type from around the same day.
async fn neighbours(books: &Reader, document: &Document) -> Result<Vec<Document>> {
    let around = |days| document.day.map(|day| day.plus_days(days));
    let period = Period { from: around(-DUPLICATE_DAYS), to: around(DUPLICATE_DAYS) };
    let query =
        DocumentQuery { period, contact: document.party.id, r#type: Some(document.r#type), ..DocumentQuery::default() };
    Ok(books.documents(document.kind, &query).await?.rows)
}

/// Two references, or two service dates that were set on purpose, tell two jobs apart.
fn looks_like(new: &Document, other: &Document) -> bool {
    let named_service = |document: &Document| document.service_from.filter(|day| Some(*day) != document.day);
    let other_job =
        new.reference_text.as_ref().zip(other.reference_text.as_ref()).is_some_and(|(one, other)| one != other)
            || (named_service(new).is_some() && new.service_from != other.service_from);
    new.sums.gross == other.sums.gross && !matches!(other.status, Status::Cancelled | Status::Rejected) && !other_job
}
