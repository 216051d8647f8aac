//! Finalizes, sends, books, cancels, resets, enshrines and deletes documents.

use reqwest::Method;
use serde_json::{Value, json};

use super::json::{reference, without_nulls};
use crate::books::paying::SettlementKind;
use crate::books::{
    BankAccountId, Day, Document, Money, RecordRef, SentVia, ShortfallReason, Status, TransactionId, text,
};
use crate::error::Result;
use crate::sevdesk::client::Writer;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{send_type_code, status_codes};

#[derive(Debug, Clone, Hash)]
pub struct Email {
    pub to: String,
    pub cc: Vec<String>,
    pub bcc: Vec<String>,
    pub subject: String,
    /// The body, as plain text.
    pub text: String,
    /// Whether to attach the XML of an e-invoice in place of the PDF.
    pub as_xml: bool,
}

#[derive(Debug, Clone, Hash)]
pub struct PaymentBooking {
    /// The amount is positive. `book_payment` gives it the sign of the bank transaction.
    pub amount: Money,
    pub day: Day,
    pub account: BankAccountId,
    pub transaction: Option<TransactionId>,
    pub settlement: SettlementKind,
}

impl Writer {
    /// Finalizes the document by marking it as sent. Nothing goes to the customer.
    pub async fn finalize(&self, document: &Document, via: SentVia) -> Result<()> {
        self.send_action(
            Method::PUT,
            document,
            "/sendBy",
            Some(json!({"sendType": send_type_code(via), "sendDraft": false})),
        )
        .await
    }

    pub async fn enshrine(&self, document: &Document) -> Result<()> {
        self.send_action(Method::PUT, document, "/enshrine", None).await
    }

    pub async fn cancel(&self, invoice: &Document) -> Result<()> {
        self.send_action(Method::POST, invoice, "/cancelInvoice", None).await
    }

    pub async fn reset(&self, document: &Document, to: Status) -> Result<()> {
        self.send_action(
            Method::PUT,
            document,
            if to == Status::Draft { "/resetToDraft" } else { "/resetToOpen" },
            None,
        )
        .await
    }

    pub async fn set_order_status(&self, order: &Document, status: Status) -> Result<()> {
        let code = status_codes(order.kind).iter().find(|(_, known)| *known == status).map(|(code, _)| code);
        self.send_action(Method::PUT, order, "", Some(json!({"status": code}))).await
    }

    pub async fn delete_draft(&self, document: &Document) -> Result<()> {
        self.send_action(Method::DELETE, document, "", None).await
    }

    pub async fn send_email(&self, document: &Document, email: &Email) -> Result<()> {
        let list = |addresses: &[String]| (!addresses.is_empty()).then(|| addresses.join(","));
        let body = json!({
            "toEmail": email.to,
            "subject": email.subject,
            "text": text::to_html(&email.text),
            "ccEmail": list(&email.cc),
            "bccEmail": list(&email.bcc),
            "sendXml": email.as_xml.then_some(true),
        });
        self.send_action(Method::POST, document, "/sendViaEmail", Some(without_nulls(body))).await
    }

    pub async fn book_payment(&self, document: &Document, booking: &PaymentBooking) -> Result<()> {
        // The sign must be right: sevDesk accepts the wrong one too, and the document is then stuck.
        let movement = if document.brings_money_in() { booking.amount } else { -booking.amount };
        let booking_type = match booking.settlement {
            SettlementKind::Full => "FULL_PAYMENT",
            SettlementKind::Partial => "N",
            SettlementKind::Short(ShortfallReason::Skonto) => "CB",
            SettlementKind::Short(ShortfallReason::Fees) => "MTC",
            // The type for currency fluctuations, `CF`, is gone in bookkeeping system 2.0.
            SettlementKind::Short(ShortfallReason::ExchangeRate) => "O",
        };
        let body = json!({
            "amount": movement,
            // Noon keeps the day in any time zone that sevDesk may read it in.
            "date": booking.day.unix_seconds_at_hour(12),
            "type": booking_type,
            "checkAccount": reference("CheckAccount", booking.account),
            "checkAccountTransaction": booking.transaction.map(|id| reference("CheckAccountTransaction", id)),
        });
        self.send_action(Method::PUT, document, "/bookAmount", Some(without_nulls(body))).await?;
        if let Some(id) = booking.transaction {
            self.mark_affected(RecordRef::new("CheckAccountTransaction", id));
        }
        Ok(())
    }

    async fn send_action(&self, method: Method, document: &Document, action: &str, body: Option<Value>) -> Result<()> {
        let path = format!("/{}/{}{action}", document.kind.object_name(), document.id);
        self.send(&Request { body, ..Request::new(method, path) }).await?;
        self.mark_affected(document.reference());
        Ok(())
    }
}
