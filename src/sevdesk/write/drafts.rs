//! Saving drafts of every kind, and deriving one document from another.

use reqwest::Method;
use serde_json::{Map, Value, json};

use super::documents::{reference, without_nulls};
use crate::books::draft::{BuyerReferenceChange, EInvoiceChoice, SalesDraft};
use crate::books::{
    Day, Discount, Document, DocumentId, DocumentKind, DocumentType, Money, Position, RecordRef, ReferenceId, text,
};
use crate::error::{Error, Outcome, Result};
use crate::sevdesk::client::Writer;
use crate::sevdesk::read::documents::field_name;
use crate::sevdesk::reply::{Reply, unexpected};
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{Scalar, type_code};

/// What sevDesk's factories can make of a document.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Derivation {
    Confirmation,
    DeliveryNote,
    /// All of the order, or all that earlier invoices have left.
    Invoice,
    Advance {
        gross: Money,
    },
    Partial {
        gross: Money,
    },
    CreditNote,
    Reminder,
}

impl Derivation {
    pub fn kind(self) -> DocumentKind {
        match self {
            Self::Confirmation | Self::DeliveryNote => DocumentKind::Order,
            Self::CreditNote => DocumentKind::CreditNote,
            _ => DocumentKind::Invoice,
        }
    }

    fn request(self, source: &Document) -> Request {
        let (name, origin) = (field_name(source.kind), reference(source.kind.object_name(), source.id));
        let factory =
            |action: &str| Request::new(Method::POST, format!("/{}/Factory/{action}", self.kind().object_name()));
        let with_query = |action| factory(action).reference(name, source.kind.object_name(), Some(source.id));
        let part = |code, gross| {
            factory("createInvoiceFromOrder")
                .body(json!({name: origin, "type": "gross", "amount": gross, "partialType": code}))
        };
        match self {
            Self::Confirmation => with_query("createContractNoteFromOrder").body(origin),
            Self::DeliveryNote => with_query("createPackingListFromOrder").body(origin),
            Self::Invoice => factory("createInvoiceFromOrder").body(json!({name: origin, "partialType": "RE"})),
            Self::Advance { gross } => part("AR", gross),
            Self::Partial { gross } => part("TR", gross),
            Self::CreditNote => factory("createFromInvoice").body(json!({name: origin})),
            Self::Reminder => with_query("createInvoiceReminder").body(json!({name: origin})),
        }
    }
}

pub(super) fn german_date(day: Day) -> String {
    day.date().strftime("%d.%m.%Y").to_string()
}

/// Every head field that a read shows, under sevDesk's name for it.
fn readable_fields(document: &Document) -> Map<String, Value> {
    let html = |plain: &Option<String>| plain.as_deref().map(text::to_html);
    let mut fields = vec![
        (format!("{}Date", field_name(document.kind)), json!(document.day.map(german_date))),
        ("contact".to_owned(), json!(document.party.id.map(|id| reference("Contact", id)))),
    ];
    let mut add = |more: Value| fields.extend(more.as_object().cloned().into_iter().flatten());
    add(json!({
        "header": document.header,
        "headText": html(&document.head_text),
        "footText": html(&document.foot_text),
        "customerInternalNote": document.reference_text,
        "showNet": document.prices_are_net,
        "taxRule": document.tax_rule.map(|rule| reference("TaxRule", rule.0)),
        "taxText": document.tax_text,
    }));
    if document.kind == DocumentKind::Order {
        add(json!({"paymentTerms": document.payment_terms, "deliveryTerms": document.delivery_terms}));
    } else {
        add(
            json!({"deliveryDate": document.service_from.map(german_date), "deliveryDateUntil": document.service_until.map(|day| day.unix_seconds_at_hour(0))}),
        );
    }
    if document.kind == DocumentKind::Invoice {
        let (percent, days) = document.skonto.map(|skonto| (skonto.percent, skonto.days)).unwrap_or_default();
        add(json!({"timeToPay": document.days_to_pay(), "discount": percent.to_string(), "discountTime": days}));
    }
    fields.into_iter().collect()
}

/// Fields that are left out stay as they are, which also keeps the formatting of untouched texts.
fn head(draft: &SalesDraft, number: Option<&str>) -> Value {
    let document = &draft.after.document;
    let (kind, name) = (document.kind, field_name(document.kind));
    let before = draft.before.as_ref().map(|before| readable_fields(&before.document)).unwrap_or_default();
    let mut head = draft_head(kind, draft.before.as_ref().map(|before| before.document.id), number);
    for (key, value) in readable_fields(document) {
        if before.get(&key).unwrap_or(&Value::Null) != &value {
            head[key] = value;
        }
    }
    let mut add = |more: Value| {
        without_nulls(more).as_object().cloned().into_iter().flatten().for_each(|(key, value)| head[key] = value)
    };
    if draft.before.is_none() {
        let category = if document.r#type == DocumentType::Commission { "PROVISION" } else { "UNDERACHIEVEMENT" };
        add(json!({
            format!("{name}Type"): type_code(document.r#type),
            "currency": "EUR",
            "taxRate": 0,
            "version": (kind == DocumentKind::Order).then_some(0),
            "bookingCategory": (kind == DocumentKind::CreditNote).then_some(category),
            "refSrcInvoice": document.origin.map(|(kind, id)| reference(kind.object_name(), id)),
        }));
    }
    add(json!({"contactPerson": draft.author.as_ref().map(|user| reference("SevUser", user.id))}));
    match &draft.e_invoice {
        Some(EInvoiceChoice::Yes { payment_method, .. }) => {
            add(json!({"propertyIsEInvoice": true, "paymentMethod": reference("PaymentMethod", payment_method)}));
        }
        Some(EInvoiceChoice::No) => add(json!({"propertyIsEInvoice": false})),
        None => {}
    }
    // sevDesk copies neither form of the address from the contact, nor one from the other.
    if let Some(recipient) = &draft.recipient {
        head["address"] = json!(recipient.address_block());
        head["addressName"] = json!(recipient.name);
        head["addressStreet"] = json!(recipient.street);
        head["addressZip"] = json!(recipient.zip);
        head["addressCity"] = json!(recipient.city);
        head["addressCountry"] = reference("StaticCountry", recipient.country_id);
    }
    head
}

fn draft_head(kind: DocumentKind, id: Option<DocumentId>, number: Option<&str>) -> Value {
    without_nulls(
        json!({"id": id.map(|id| id.0), "objectName": kind.object_name(), "mapAll": true, "status": 100, format!("{}Number", field_name(kind)): number}),
    )
}

fn position(kind: DocumentKind, place: usize, position: &Position) -> Value {
    without_nulls(json!({
        "objectName": format!("{}Pos", kind.object_name()),
        "mapAll": true,
        "positionNumber": place,
        "name": position.name,
        "text": position.text,
        "quantity": position.quantity.map(|quantity| quantity.to_string()),
        "unity": position.unit_id.map(|id| reference("Unity", id)),
        "price": position.price.map(|price| price.to_string()),
        "discount": position.discount_percent.map(|percent| percent.to_string()),
        "taxRate": position.tax_rate.to_string(),
        "part": position.part_id.map(|id| reference("Part", id)),
        "optional": position.optional.then_some(true),
    }))
}

fn discount(discount: &Discount) -> Value {
    json!({
        "objectName": "Discounts",
        "mapAll": true,
        "discount": !discount.is_surcharge,
        "text": discount.text,
        "percentage": discount.is_percentage,
        "value": discount.value.to_string(),
    })
}

pub(super) fn list_or_null(items: impl Iterator<Item = Value>) -> Value {
    let items: Vec<Value> = items.collect();
    if items.is_empty() { Value::Null } else { items.into() }
}

/// `lists` are the positions to save and to delete, then the discounts to save and to delete: the
/// order on which the spec insists.
fn save_request(kind: DocumentKind, head: Value, lists: [Value; 4]) -> Request {
    let name = field_name(kind);
    let keys =
        [format!("{name}PosSave"), format!("{name}PosDelete"), "discountSave".to_owned(), "discountDelete".to_owned()];
    let body = [(name.to_owned(), head)].into_iter().chain(keys.into_iter().zip(lists)).collect();
    Request::new(Method::POST, format!("/{0}/Factory/save{0}", kind.object_name())).body(Value::Object(body))
}

/// The rest of a write's reply is typed unlike any read, so only the id is taken.
pub(super) fn new_id(reply: &Reply, object_name: &str, key: &str) -> Result<u64> {
    let objects = reply.objects::<Value>().unwrap_or_default();
    let record = [&objects[key], &objects[0], &objects].into_iter().find(|record| record["objectName"] == object_name);
    let id = record.and_then(|record| record["id"].as_u64().or_else(|| record["id"].as_str()?.parse().ok()));
    id.ok_or_else(|| unexpected("the reply names no new record").with_outcome(Outcome::Unknown))
}

pub(super) fn id_in(reply: &Reply, kind: DocumentKind) -> Result<DocumentId> {
    new_id(reply, kind.object_name(), field_name(kind)).map(DocumentId)
}

impl Writer {
    /// The contact goes first, because sevDesk may check its Leitweg-ID when it saves an e-invoice.
    pub async fn save_draft(&self, draft: &SalesDraft) -> Result<()> {
        let Some(change) = draft.contact_change() else { return self.save_document(draft).await };
        self.set_buyer_reference(change).await?;
        self.save_document(draft).await.map_err(|error| {
            let message = format!("The contact has the new Leitweg-ID, but saving the draft failed. {error}");
            Error { message, ..error }
        })
    }

    async fn set_buyer_reference(&self, change: &BuyerReferenceChange) -> Result<()> {
        let request = Request::new(Method::PUT, format!("/Contact/{}", change.contact));
        self.send(&request.body(json!({"buyerReference": change.after}))).await?;
        self.mark_affected(RecordRef::new("Contact", change.contact));
        Ok(())
    }

    /// An invoice gets its number when it is finalized. The other kinds need one from the start.
    async fn save_document(&self, draft: &SalesDraft) -> Result<()> {
        let SalesDraft { before, after, .. } = draft;
        let kind = after.document.kind;
        let mut number = None;
        if before.is_none() && kind != DocumentKind::Invoice {
            let reserved = self.reserve_number(&after.document).await.map_err(|error| {
                let message = format!(
                    "No number could be reserved, so no draft was created; one number may have been used up. {error}"
                );
                Error { message, ..error }.with_outcome(Outcome::NotApplied)
            });
            number = Some(reserved?);
        }
        let references = |name: String, ids: Vec<Option<ReferenceId>>| {
            list_or_null(ids.into_iter().flatten().map(|id| reference(&name, id)))
        };
        let mut lists = [const { Value::Null }; 4];
        // A position that is sent with its id keeps its old price, so all are replaced.
        if draft.changes_positions() {
            lists[0] = list_or_null(after.positions.iter().enumerate().map(|(place, own)| position(kind, place, own)));
            lists[1] = references(
                format!("{}Pos", kind.object_name()),
                before.iter().flat_map(|before| &before.positions).map(|old| old.id).collect(),
            );
        }
        if before.as_ref().is_none_or(|before| before.discounts != after.discounts) {
            lists[2] = list_or_null(after.discounts.iter().map(discount));
            lists[3] = references(
                "Discounts".to_owned(),
                before.iter().flat_map(|before| &before.discounts).map(|old| old.id).collect(),
            );
        }
        let reply = self.send(&save_request(kind, head(draft, number.as_deref()), lists)).await?;
        let id = before.as_ref().map_or_else(|| id_in(&reply, kind), |before| Ok(before.document.id))?;
        self.mark_affected(kind.reference(id));
        Ok(())
    }

    /// The new document is the first of the changed records.
    pub async fn derive(&self, source: &Document, derivation: Derivation) -> Result<()> {
        let kind = derivation.kind();
        let id = id_in(&self.send(&derivation.request(source)).await?, kind)?;
        self.mark_affected(kind.reference(id));
        if source.kind == DocumentKind::Order
            && self.reader().head(source.kind, source.id).await.is_ok_and(|now| now.status != source.status)
        {
            self.mark_affected(source.reference());
        }
        if kind == DocumentKind::Invoice {
            return Ok(());
        }
        self.claim_number(kind, id).await.map_err(|error| {
            let message = format!(
                "The draft was created, but its number could not be reserved, so sevDesk may hand it out again. Delete \
                 the draft and create it anew. {error}"
            );
            let outcome = if error.outcome.is_none_or(|outcome| outcome == Outcome::NotApplied) {
                Outcome::NotApplied
            } else {
                Outcome::UnknownMidway
            };
            Error { message, ..error }.with_outcome(outcome)
        })
    }

    /// A factory gives its draft the next number without moving the counter.
    async fn claim_number(&self, kind: DocumentKind, id: DocumentId) -> Result<()> {
        let created = self.reader().head(kind, id).await?;
        let number = self.reserve_number(&created).await?;
        if created.number.as_ref() != Some(&number) {
            self.send(&save_request(kind, draft_head(kind, Some(id), Some(&number)), [const { Value::Null }; 4]))
                .await?;
        }
        Ok(())
    }

    async fn reserve_number(&self, document: &Document) -> Result<String> {
        let order_type = type_code(document.r#type).filter(|_| document.kind == DocumentKind::Order);
        let request = Request::get(format!("/{0}/Factory/getNext{0}Number", document.kind.object_name()))
            .optional_param("orderType", order_type)
            .param("useNextNumber", true);
        self.send(&request).await?.objects::<Scalar>()?.text().ok_or_else(|| unexpected("there is no number"))
    }
}
