//! The requests that change documents.

use std::fmt::Display;

use reqwest::Method;
use serde_json::{Value, json};

use super::client::Writer;
use super::read_documents::field_name;
use super::reply::unexpected;
use super::request::Request;
use super::wire::send_type_code;
use crate::books::draft::{Draft, Line};
use crate::books::{
    BankAccountId, Day, Document, DocumentId, DocumentKind, Money, RecordRef, SentVia, TransactionId, text,
};
use crate::error::{Outcome, Result};

#[derive(Debug, Clone, Hash)]
pub struct Email {
    pub to: String,
    pub cc: Vec<String>,
    pub bcc: Vec<String>,
    pub subject: String,
    /// Plain text.
    pub text: String,
}

#[derive(Debug, Clone, Hash)]
pub struct Booking {
    /// As it counts towards the document. The sign for the bank is added here.
    pub amount: Money,
    pub day: Day,
    pub account: BankAccountId,
    pub transaction: Option<TransactionId>,
    pub settlement: Settlement,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Settlement {
    /// Pays all that is open and uses up the transaction.
    Full,
    /// Leaves something over on the document or on the transaction.
    Partial,
}

fn reference(object_name: &str, id: impl Display) -> Value {
    let id = id.to_string();
    json!({"id": id.parse::<u64>().map_or(Value::from(id), Value::from), "objectName": object_name})
}

fn german_date(day: Day) -> String {
    day.date().strftime("%d.%m.%Y").to_string()
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

fn position(kind: DocumentKind, place: usize, line: &Line) -> Value {
    without_nulls(json!({
        "objectName": format!("{}Pos", kind.object_name()),
        "mapAll": true,
        "positionNumber": place,
        "name": line.name,
        "text": line.text,
        "quantity": line.quantity.to_string(),
        "unity": reference("Unity", line.unit.id),
        "price": line.price.to_string(),
        "taxRate": line.tax_rate.to_string(),
        "part": line.part_id.map(|id| reference("Part", id)),
    }))
}

fn invoice_head(draft: &Draft) -> Value {
    let recipient = &draft.recipient;
    without_nulls(json!({
        "objectName": "Invoice",
        "mapAll": true,
        "status": 100,
        "invoiceType": "RE",
        "contact": reference("Contact", draft.contact_id),
        "contactPerson": reference("SevUser", draft.author.id),
        "invoiceDate": german_date(draft.day),
        "deliveryDate": german_date(draft.service_from),
        "deliveryDateUntil": draft.service_until.map(|day| day.at_hour(0)),
        "timeToPay": draft.days_to_pay,
        "header": draft.header,
        "headText": draft.head_text.as_deref().map(text::to_html),
        "footText": draft.foot_text.as_deref().map(text::to_html),
        "customerInternalNote": draft.reference_text,
        "currency": "EUR",
        "showNet": draft.prices_are_net,
        "discount": 0,
        "taxRule": reference("TaxRule", draft.tax_rule.0),
        "taxRate": 0,
        "taxText": draft.tax_text(),
        // sevDesk copies neither form from the contact, nor one from the other.
        "address": recipient.printed(),
        "addressName": recipient.name,
        "addressStreet": recipient.street,
        "addressZip": recipient.zip,
        "addressCity": recipient.city,
        "addressCountry": reference("StaticCountry", recipient.country_id),
    }))
}

impl Writer {
    /// No number is sent: sevDesk assigns one when the invoice is finalized.
    pub async fn create_invoice_draft(&self, draft: &Draft) -> Result<DocumentId> {
        let kind = DocumentKind::Invoice;
        let positions: Vec<Value> =
            draft.lines.iter().enumerate().map(|(place, line)| position(kind, place, line)).collect();
        let body = json!({
            "invoice": invoice_head(draft),
            "invoicePosSave": positions,
            "invoicePosDelete": null,
            "discountSave": null,
            "discountDelete": null,
        });
        let reply = self.send(&Request::new(Method::POST, "/Invoice/Factory/saveInvoice").body(body)).await?;
        // The rest of a write's reply is typed unlike any read, so only the id is taken.
        let id = reply.objects::<Value>().ok().and_then(|objects| {
            let id = &objects[field_name(kind)]["id"];
            id.as_u64().or_else(|| id.as_str()?.parse().ok())
        });
        let id =
            DocumentId(id.ok_or_else(|| unexpected("the reply names no new record").with_outcome(Outcome::Unknown))?);
        self.changed(kind.reference(id));
        Ok(id)
    }

    /// Only marks the document as sent. Nothing goes to the customer.
    pub async fn finalize(&self, document: &Document, via: SentVia) -> Result<()> {
        self.act(Method::PUT, document, "/sendBy", Some(json!({"sendType": send_type_code(via), "sendDraft": false})))
            .await
    }

    pub async fn enshrine(&self, document: &Document) -> Result<()> {
        self.act(Method::PUT, document, "/enshrine", None).await
    }

    pub async fn delete_draft(&self, document: &Document) -> Result<()> {
        self.act(Method::DELETE, document, "", None).await
    }

    pub async fn send_email(&self, document: &Document, email: &Email) -> Result<()> {
        let list = |addresses: &[String]| (!addresses.is_empty()).then(|| addresses.join(","));
        let body = json!({
            "toEmail": email.to,
            "subject": email.subject,
            "text": text::to_html(&email.text),
            "ccEmail": list(&email.cc),
            "bccEmail": list(&email.bcc),
        });
        self.act(Method::POST, document, "/sendViaEmail", Some(without_nulls(body))).await
    }

    pub async fn book_payment(&self, document: &Document, booking: &Booking) -> Result<()> {
        // sevDesk accepts the wrong sign too, and leaves the document stuck.
        let movement = if document.is_paid_to_us() { booking.amount } else { -booking.amount };
        let body = json!({
            "amount": movement,
            // Noon keeps the day in any time zone that sevDesk may read it in.
            "date": booking.day.at_hour(12),
            "type": match booking.settlement {
                Settlement::Full => "FULL_PAYMENT",
                Settlement::Partial => "N",
            },
            "checkAccount": reference("CheckAccount", booking.account),
            "checkAccountTransaction": booking.transaction.map(|id| reference("CheckAccountTransaction", id)),
        });
        self.act(Method::PUT, document, "/bookAmount", Some(without_nulls(body))).await?;
        if let Some(id) = booking.transaction {
            self.changed(RecordRef::new("CheckAccountTransaction", id));
        }
        Ok(())
    }

    async fn act(&self, method: Method, document: &Document, action: &str, body: Option<Value>) -> Result<()> {
        let path = format!("/{}/{}{action}", document.kind.object_name(), document.id);
        self.send(&Request { body, ..Request::new(method, path) }).await?;
        self.changed(document.reference());
        Ok(())
    }
}
