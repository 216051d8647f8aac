//! Saves drafts of invoices, credit notes and orders.

use reqwest::Method;
use serde_json::{Map, Value, json};

use super::json::{german_date, list_or_null, new_document_id, reference, set_fields, without_nulls};
use super::schedule;
use crate::books::draft::{BuyerReferenceChange, EInvoiceChoice, SalesDraft};
use crate::books::{
    Discount, Document, DocumentId, DocumentKind, DocumentType, Position, RecordRef, ReferenceId, text,
};
use crate::error::{Error, Outcome, Result};
use crate::personal::PersonalText;
use crate::sevdesk::client::Writer;
use crate::sevdesk::read::documents::field_name;
use crate::sevdesk::reply::unreadable_reply;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{Scalar, type_code};

/// Returns every field of the document's own row that a read shows, under sevDesk's name for it.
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
        "currency": document.currency(),
        "deliveryAddressCountry": document.delivery_country.as_deref().map(str::to_lowercase),
        "taxRule": document.tax_rule.map(|rule| reference("TaxRule", rule.0)),
        "taxText": document.tax_text,
    }));
    if document.kind == DocumentKind::Order {
        add(json!({"paymentTerms": document.payment_terms, "deliveryTerms": document.delivery_terms}));
    } else {
        add(json!({
            "deliveryDate": document.service_from.map(german_date),
            "deliveryDateUntil": document.service_until.map(|day| day.unix_seconds_at_hour(0)),
            "costCentre": document.cost_centre_id().map(|id| reference("CostCentre", id)),
        }));
    }
    if document.kind == DocumentKind::Invoice {
        let (percent, days) = document.skonto.map(|skonto| (skonto.percent, skonto.days)).unwrap_or_default();
        add(json!({"timeToPay": document.days_to_pay(), "discount": percent.to_string(), "discountTime": days}));
    }
    fields.into_iter().collect()
}

/// Builds the document's own fields for a save. Unchanged fields are left out, so sevDesk keeps them as they are,
/// including the formatting of texts.
fn document_json(draft: &SalesDraft, number: Option<&str>) -> Value {
    let document = &draft.after.document;
    let (kind, name) = (document.kind, field_name(document.kind));
    let before = draft.before.as_ref().map(|before| readable_fields(&before.document)).unwrap_or_default();
    let mut document_json = minimal_draft_json(kind, draft.before.as_ref().map(|before| before.document.id), number);
    for (key, value) in readable_fields(document) {
        if before.get(&key).unwrap_or(&Value::Null) != &value {
            document_json[key] = value;
        }
    }
    let mut add = |more: Value| set_fields(&mut document_json, without_nulls(more));
    if draft.before.is_none() {
        let category = if document.r#type == DocumentType::Commission { "PROVISION" } else { "UNDERACHIEVEMENT" };
        add(json!({
            format!("{name}Type"): type_code(document.r#type),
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
        document_json["address"] = json!(recipient.address_block());
        document_json["addressName"] = json!(recipient.name);
        document_json["addressStreet"] = json!(recipient.street.as_ref().map(PersonalText::reveal));
        document_json["addressZip"] = json!(recipient.zip);
        document_json["addressCity"] = json!(recipient.city);
        document_json["addressCountry"] = reference("StaticCountry", recipient.country_id);
    }
    if let Some(after) = &document.recurrence {
        let before = draft.before.as_ref().and_then(|before| before.document.recurrence.as_deref());
        schedule::add_to_head(&mut document_json, before, after);
    }
    document_json
}

pub(super) fn minimal_draft_json(kind: DocumentKind, id: Option<DocumentId>, number: Option<&str>) -> Value {
    without_nulls(json!({
        "id": id.map(|id| id.0),
        "objectName": kind.object_name(),
        "mapAll": true,
        "status": 100,
        format!("{}Number", field_name(kind)): number,
    }))
}

fn position_json(kind: DocumentKind, position_number: usize, position: &Position) -> Value {
    without_nulls(json!({
        "objectName": format!("{}Pos", kind.object_name()),
        "mapAll": true,
        "positionNumber": position_number,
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

fn discount_json(discount: &Discount) -> Value {
    json!({
        "objectName": "Discounts",
        "mapAll": true,
        "discount": !discount.is_surcharge,
        "text": discount.text,
        "percentage": discount.is_percentage,
        "value": discount.value.to_string(),
    })
}

/// `lists` holds the positions to save and to delete, and then the discounts to save and to delete.
/// The spec requires this order.
pub(super) fn save_request(kind: DocumentKind, document_json: Value, lists: [Value; 4]) -> Request {
    let name = field_name(kind);
    let keys =
        [format!("{name}PosSave"), format!("{name}PosDelete"), "discountSave".to_owned(), "discountDelete".to_owned()];
    let body = [(name.to_owned(), document_json)].into_iter().chain(keys.into_iter().zip(lists)).collect();
    Request::new(Method::POST, format!("/{0}/Factory/save{0}", kind.object_name())).body(Value::Object(body))
}

impl Writer {
    /// Saves the draft. A change to the contact's Leitweg-ID (the routing code of a public buyer) is sent first,
    /// because sevDesk may check it when it saves an e-invoice.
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
            lists[0] = list_or_null(
                after
                    .positions
                    .iter()
                    .enumerate()
                    .map(|(position_number, position)| position_json(kind, position_number, position)),
            );
            lists[1] = references(
                format!("{}Pos", kind.object_name()),
                before.iter().flat_map(|before| &before.positions).map(|old| old.id).collect(),
            );
        }
        if before.as_ref().is_none_or(|before| before.discounts != after.discounts) {
            lists[2] = list_or_null(after.discounts.iter().map(discount_json));
            lists[3] = references(
                "Discounts".to_owned(),
                before.iter().flat_map(|before| &before.discounts).map(|old| old.id).collect(),
            );
        }
        let (head, stored_id) = (document_json(draft, number.as_deref()), before.as_ref().map(|it| it.document.id));
        let changes_nothing = head == minimal_draft_json(kind, stored_id, None) && lists.iter().all(Value::is_null);
        let id = match stored_id {
            // Saving again may use up an invoice number, which a change of language alone is not worth.
            Some(id) if changes_nothing => id,
            _ => {
                let reply = self.send(&save_request(kind, head, lists)).await?;
                let id = stored_id.map_or_else(|| new_document_id(&reply, kind), Ok)?;
                self.mark_affected(kind.reference(id));
                id
            }
        };
        match draft.language {
            Some(language) => self.set_language((kind, id), language).await,
            None => Ok(()),
        }
    }

    pub(super) async fn reserve_number(&self, document: &Document) -> Result<String> {
        let order_type = if document.kind == DocumentKind::Order { type_code(document.r#type) } else { None };
        let request = Request::get(format!("/{0}/Factory/getNext{0}Number", document.kind.object_name()))
            .optional_param("orderType", order_type)
            .param("useNextNumber", true);
        self.send(&request).await?.objects::<Scalar>()?.text().ok_or_else(|| unreadable_reply("there is no number"))
    }
}
