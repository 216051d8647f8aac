//! Changes to a bank transaction itself, and what netting a fee needs. Booking is a change to a document.

use reqwest::Method;
use serde_json::{Value, json};

use super::documents::without_nulls;
use super::drafts::id_in;
use super::vouchers::{OPEN, editable_fields, head, position, save_request};
use crate::books::{DocumentId, FullDocument, Money, Transaction, TransactionId, TransactionStatus};
use crate::error::Result;
use crate::sevdesk::client::Writer;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::TransactionRow;

impl Writer {
    /// A new voucher in euros, without a file. One request makes it open, so a refusal leaves no draft behind.
    pub async fn create_open_voucher(&self, contents: &FullDocument) -> Result<DocumentId> {
        let voucher = &contents.document;
        let mut head = head(voucher, true, OPEN);
        head["currency"] = voucher.currency().into();
        for (key, value) in without_nulls(editable_fields(voucher)).as_object().into_iter().flatten() {
            head[key] = value.clone();
        }
        let positions = contents.positions.iter().map(|own| position(voucher, own, false)).collect();
        let id = id_in(&self.send(&save_request(head, positions, Value::Null, None)).await?, voucher.kind)?;
        self.mark_affected(voucher.kind.reference(id));
        Ok(id)
    }

    /// What the transaction can still pay, with its sign, for a check between two bookings.
    pub async fn unassigned_amount(&self, id: TransactionId) -> Result<Money> {
        let (transaction, payments) =
            tokio::try_join!(self.reader().transaction(id), self.reader().payments(Some(id)))?;
        Ok(transaction.unassigned(&payments.require_complete()?))
    }

    pub async fn set_transaction_status(&self, transaction: &Transaction, status: TransactionStatus) -> Result<()> {
        let code = TransactionRow::STATUS_CODES.iter().find(|(_, known)| *known == status).map(|(code, _)| code);
        let request = Request::new(Method::PUT, format!("/CheckAccountTransaction/{}", transaction.id));
        self.send(&request.body(json!({"status": code}))).await?;
        self.mark_affected(transaction.reference());
        Ok(())
    }

    pub async fn enshrine_transaction(&self, transaction: &Transaction) -> Result<()> {
        self.send(&Request::new(Method::PUT, format!("/CheckAccountTransaction/{}/enshrine", transaction.id))).await?;
        self.mark_affected(transaction.reference());
        Ok(())
    }
}
