//! Changes bank transactions, and creates the voucher for a fee that was deducted from a payment. Booking a payment
//! changes a document, and is in `documents`.

use reqwest::Method;
use serde_json::{Value, json};

use super::json::{new_document_id, set_fields, without_nulls};
use super::vouchers::{OPEN_STATUS, editable_fields, position_json, save_request, voucher_json};
use crate::books::{DocumentId, FullDocument, Money, Transaction, TransactionId, TransactionStatus};
use crate::error::Result;
use crate::sevdesk::client::Writer;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::TransactionRow;

impl Writer {
    /// Creates an open voucher in euros, without a file. That takes one request, so a refusal leaves no draft behind.
    pub async fn create_open_voucher(&self, contents: &FullDocument) -> Result<DocumentId> {
        let voucher = &contents.document;
        let mut voucher_json = voucher_json(voucher, true, OPEN_STATUS);
        voucher_json["currency"] = voucher.currency().into();
        set_fields(&mut voucher_json, without_nulls(editable_fields(voucher)));
        let positions = contents.positions.iter().map(|position| position_json(voucher, position, false)).collect();
        let id = new_document_id(
            &self.send(&save_request(voucher_json, positions, Value::Null, None)).await?,
            voucher.kind,
        )?;
        self.mark_affected(voucher.kind.reference(id));
        Ok(id)
    }

    /// Returns the signed amount of the transaction that is not assigned yet, for a check between two bookings.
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
