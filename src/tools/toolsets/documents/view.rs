//! Documents as results show them.

use std::collections::BTreeSet;

use serde::Serialize;

use super::schedule::ScheduleView;
use crate::books::voucher::skonto_terms;
use crate::books::{
    ContactId, CostCentre, Currency, Day, Discount, Document, DocumentId, DocumentKind, DocumentType, ForeignSums,
    FullDocument, Link, Money, PartId, Position, PostedAccount, PrintLanguage, SentVia, Status, Sums, TaxRule, Unit,
};
use crate::error::Result;
use crate::personal::PersonalText;
use crate::sevdesk::Reader;
use crate::tools::framework::values::price_text;

impl FullDocument {
    pub async fn load(sevdesk: &Reader, document: Document) -> Result<Self> {
        let units = async {
            if document.kind == DocumentKind::Voucher { Ok(Vec::new()) } else { Ok(sevdesk.units().await?.rows) }
        };
        let (positions, discounts, units, cost_centre) = tokio::try_join!(
            sevdesk.positions(document.kind, document.id),
            sevdesk.discounts(&document),
            units,
            sevdesk.named_cost_centre(&document)
        )?;
        let (positions, discounts) = (positions.require_complete()?, discounts.require_complete()?);
        let mut contents = Self { document: Document { cost_centre, ..document }, positions, discounts, units };
        skonto_terms::take_from_positions(&mut contents);
        Ok(contents)
    }

    /// The booking accounts of a voucher's positions, each once.
    pub fn account_labels(&self) -> Vec<String> {
        let accounts: BTreeSet<_> = self.positions.iter().filter_map(|position| position.account.as_ref()).collect();
        let mut labels: Vec<String> = accounts.into_iter().map(PostedAccount::label).collect();
        labels.dedup();
        labels
    }

    /// Reads the document and its positions side by side. The reader must have a cache.
    pub async fn read(sevdesk: &Reader, kind: DocumentKind, id: DocumentId) -> Result<Self> {
        let (document, _) = tokio::join!(sevdesk.document(kind, id), sevdesk.positions(kind, id));
        Self::load(sevdesk, document?).await
    }

    pub fn detail(&self) -> DocumentDetail {
        let document = &self.document;
        DocumentDetail {
            summary: DocumentSummary::of(document),
            paid: document.is_claim().then_some(document.paid),
            paid_on: document.paid_on,
            delivery_date: document.service_from,
            delivery_date_until: document.service_until,
            tax_rule: document.tax_rule,
            tax_rule_name: document.tax_rule.map(TaxRule::english),
            delivery_country: document.delivery_country.clone(),
            language: None,
            prices: match document.kind {
                DocumentKind::Voucher => None,
                _ if document.prices_are_net => Some("net"),
                _ => Some("gross"),
            },
            skonto: document.skonto.map(|skonto| SkontoView { percent: skonto.percent.to_string(), days: skonto.days }),
            iban: document.iban.clone(),
            accounts: self.account_labels(),
            cost_centre: document.cost_centre.clone(),
            tags: None,
            tags_are_unknown: None,
            sent_on: document.sent_at.and_then(Day::of),
            sent_via: document.sent_via,
            address: document.address.clone(),
            header: document.header.clone(),
            head_text: document.head_text.clone(),
            foot_text: document.foot_text.clone(),
            payment_terms: document.payment_terms.clone(),
            delivery_terms: document.delivery_terms.clone(),
            reference: document.reference_text.clone(),
            leitweg_id: document.buyer_reference.clone(),
            positions: (1..).zip(&self.positions).map(|(number, position)| self.position(number, position)).collect(),
            discounts: self.discounts_counted().map(DiscountView::of).collect(),
        }
    }

    fn position(&self, number: usize, position: &Position) -> PositionView {
        let foreign = self.document.foreign.map(|foreign| ForeignSums::new(foreign.currency, position.foreign_sums));
        PositionView {
            number,
            name: position.name.clone(),
            text: position.text.clone(),
            quantity: position.quantity.map(|quantity| quantity.to_string()),
            unit: Unit::find(&self.units, position.unit_id).map(|unit| unit.our_name().to_owned()),
            price: position.price.map(price_text),
            price_currency: position.price.and(foreign).map(|foreign| foreign.currency),
            discount_percent: position.discount_percent.map(|percent| percent.to_string()),
            discount_amount: position.discount_amount.map(price_text),
            tax_rate: position.tax_rate.to_string(),
            sums: position.sums,
            foreign,
            part_id: position.part_id,
            booking_account: position.account.as_ref().map(PostedAccount::label),
            optional: position.optional.then_some(true),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentSummary {
    pub id: DocumentId,
    number: Option<String>,
    r#type: DocumentType,
    status: Status,
    date: Option<Day>,
    due: Option<Day>,
    days_overdue: Option<i32>,
    contact_id: Option<ContactId>,
    contact: Option<String>,
    #[serde(flatten)]
    sums: Sums,
    open: Option<Money>,
    open_is_uncertain: Option<&'static str>,
    billed_by_advances: Option<Money>,
    /// The currency of the amounts above. Those in a document's own currency are under `foreign`.
    currency: &'static str,
    foreign: Option<ForeignSums>,
    enshrined: Option<bool>,
    has_file: Option<bool>,
    origin: Option<OriginView>,
    cancelled_by: Option<DocumentId>,
    recurring: Option<ScheduleView>,
    reminder_level: Option<i32>,
    reminder_total: Option<Money>,
    /// For a reminder, the amount that is still open on its invoice.
    invoice_open: Option<Money>,
    link: Option<Link>,
}

#[derive(Serialize)]
struct OriginView {
    kind: DocumentKind,
    id: DocumentId,
}

impl DocumentSummary {
    pub fn of(document: &Document) -> Self {
        Self { link: Link::to_document(document), ..Self::in_list(document) }
    }

    /// A link in every row would cost more than it is used.
    pub fn in_list(document: &Document) -> Self {
        Self {
            id: document.id,
            number: document.number.clone(),
            r#type: document.r#type,
            status: document.status,
            date: document.day,
            due: if document.is_claim() { document.due } else { None },
            days_overdue: document.days_overdue(Day::today()),
            contact_id: document.party.id,
            contact: document.party.name.clone(),
            sums: document.sums,
            open: document.is_claim().then(|| document.open_amount()),
            open_is_uncertain: document.doubt.map(|doubt| doubt.explanation()),
            billed_by_advances: (!document.billed_before.is_zero()).then_some(document.billed_before),
            currency: "EUR",
            foreign: document.foreign,
            enshrined: (document.kind != DocumentKind::Order).then_some(document.enshrined),
            has_file: (document.kind == DocumentKind::Voucher).then_some(document.has_file),
            origin: document.origin.map(|(kind, id)| OriginView { kind, id }),
            cancelled_by: document.cancelled_by,
            recurring: document.recurrence.as_deref().map(ScheduleView::of),
            reminder_level: document.reminder_level,
            reminder_total: document.reminder_total,
            invoice_open: document.invoice_open_amount,
            link: None,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentDetail {
    #[serde(flatten)]
    summary: DocumentSummary,
    paid: Option<Money>,
    paid_on: Option<Day>,
    delivery_date: Option<Day>,
    delivery_date_until: Option<Day>,
    tax_rule: Option<TaxRule>,
    tax_rule_name: Option<&'static str>,
    delivery_country: Option<String>,
    /// No read shows it, so only a write that sets it has it.
    language: Option<PrintLanguage>,
    prices: Option<&'static str>,
    skonto: Option<SkontoView>,
    iban: Option<PersonalText>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    accounts: Vec<String>,
    cost_centre: Option<CostCentre>,
    /// Tags take requests of their own, so the result of a write leaves them out.
    tags: Option<Vec<String>>,
    tags_are_unknown: Option<&'static str>,
    sent_on: Option<Day>,
    sent_via: Option<SentVia>,
    address: Option<PersonalText>,
    header: Option<String>,
    head_text: Option<String>,
    foot_text: Option<String>,
    payment_terms: Option<String>,
    delivery_terms: Option<String>,
    reference: Option<String>,
    /// The Leitweg-ID that the document's contact has today.
    leitweg_id: Option<String>,
    positions: Vec<PositionView>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    discounts: Vec<DiscountView>,
}

impl DocumentDetail {
    pub fn without_link(self) -> Self {
        Self { summary: DocumentSummary { link: None, ..self.summary }, ..self }
    }

    pub fn with_language(self, language: Option<PrintLanguage>) -> Self {
        Self { language, ..self }
    }

    /// `tags` is `None` if they could not be read.
    pub fn with_tags(self, tags: Option<Vec<String>>) -> Self {
        let tags_are_unknown = tags.is_none().then_some("Its tags could not be read, so it may have some.");
        Self { tags, tags_are_unknown, ..self }
    }
}

#[derive(Serialize)]
struct SkontoView {
    percent: String,
    days: i32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PositionView {
    number: usize,
    name: Option<String>,
    text: Option<String>,
    quantity: Option<String>,
    unit: Option<String>,
    price: Option<String>,
    price_currency: Option<Currency>,
    discount_percent: Option<String>,
    discount_amount: Option<String>,
    tax_rate: String,
    #[serde(flatten)]
    sums: Sums,
    foreign: Option<ForeignSums>,
    part_id: Option<PartId>,
    booking_account: Option<String>,
    optional: Option<bool>,
}

#[derive(Serialize)]
struct DiscountView {
    text: Option<String>,
    percent: Option<String>,
    amount: Option<Money>,
    surcharge: Option<bool>,
    /// sevDesk counts only the newest discount or surcharge, and this is an older one.
    #[serde(rename = "notInTotal")]
    not_in_total: Option<bool>,
}

impl DiscountView {
    fn of((discount, counts): (&Discount, bool)) -> Self {
        Self {
            text: discount.text.clone(),
            percent: discount.is_percentage.then(|| discount.value.to_string()),
            amount: (!discount.is_percentage).then(|| Money::round(discount.value)),
            surcharge: discount.is_surcharge.then_some(true),
            not_in_total: (!counts).then_some(true),
        }
    }
}

/// Which document a result is about.
#[derive(Serialize)]
pub struct DocumentLabel {
    pub kind: DocumentKind,
    pub id: DocumentId,
    pub number: Option<String>,
    pub draft: bool,
}

impl DocumentLabel {
    pub fn of(document: Document) -> Self {
        Self { kind: document.kind, id: document.id, number: document.number, draft: document.status == Status::Draft }
    }
}
