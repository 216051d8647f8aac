//! Changes to a bank transaction itself. Booking it is a change to a document.

use reqwest::Method;
use serde_json::json;

use super::client::Writer;
use super::request::Request;
use super::wire::TransactionRow;
use crate::books::{Transaction, TransactionStatus};
use crate::error::Result;

impl Writer {
    pub async fn set_transaction_status(&self, transaction: &Transaction, status: TransactionStatus) -> Result<()> {
        let code = TransactionRow::STATUS_CODES.iter().find(|(_, known)| *known == status).map(|(code, _)| code);
        let request = Request::new(Method::PUT, format!("/CheckAccountTransaction/{}", transaction.id));
        self.send(&request.body(json!({"status": code}))).await?;
        self.changed(transaction.reference());
        Ok(())
    }

    pub async fn enshrine_transaction(&self, transaction: &Transaction) -> Result<()> {
        self.send(&Request::new(Method::PUT, format!("/CheckAccountTransaction/{}/enshrine", transaction.id))).await?;
        self.changed(transaction.reference());
        Ok(())
    }
}
