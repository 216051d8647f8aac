//! Creates, changes and deletes bank transactions. Booking a payment changes a document, and is in `documents`.

use reqwest::Method;
use serde_json::json;

use super::json::{new_id, reference, without_nulls};
use crate::books::{Day, Money, RecordRef, Transaction, TransactionId, TransactionStatus};
use crate::error::Result;
use crate::personal::PersonalText;
use crate::sevdesk::client::Writer;
use crate::sevdesk::read::lists::unassigned_code;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::TransactionRow;

const OBJECT_NAME: &str = "CheckAccountTransaction";

impl Writer {
    /// The entry date is sent too, because sevDesk's date filters compare that one.
    pub async fn create_transaction(&self, transaction: &Transaction) -> Result<()> {
        // Noon keeps the day in any time zone that sevDesk may read it in.
        let noon = Day::format_berlin_time(transaction.date.at(jiff::civil::time(12, 0, 0, 0)));
        let [name, purpose, iban] = [&transaction.name, &transaction.purpose, &transaction.iban]
            .map(|text| text.as_ref().map(PersonalText::reveal));
        let body = json!({
            "valueDate": noon,
            "entryDate": noon,
            "amount": transaction.amount,
            "payeePayerName": name,
            "paymtPurpose": purpose,
            "payeePayerAcctNo": iban,
            "checkAccount": reference("CheckAccount", transaction.check_account_id),
            "status": unassigned_code(),
        });
        let reply =
            self.send(&Request::new(Method::POST, "/CheckAccountTransaction").body(without_nulls(body))).await?;
        self.mark_affected(RecordRef::new(OBJECT_NAME, new_id(&reply, OBJECT_NAME, "checkAccountTransaction")?));
        Ok(())
    }

    pub async fn delete_transaction(&self, transaction: &Transaction) -> Result<()> {
        self.send(&Request::new(Method::DELETE, format!("/CheckAccountTransaction/{}", transaction.id))).await?;
        self.mark_affected(transaction.reference());
        Ok(())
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
