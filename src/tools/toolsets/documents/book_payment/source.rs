//! Where and when the money of a payment moved.

use super::refusal;
use crate::books::paying::{TransactionFunds, transaction};
use crate::books::{BankAccount, BankAccountId, Day, Document, Payment, Transaction, TransactionId, TransactionStatus};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;

pub struct PaymentSource {
    pub account: BankAccount,
    pub transaction: Option<Transaction>,
    pub funds: Option<TransactionFunds>,
    pub day: Day,
    /// The payments that were booked from the transaction earlier.
    assigned: Vec<Payment>,
}

impl PaymentSource {
    pub async fn of(
        sevdesk: &Reader,
        transaction: Option<TransactionId>,
        account: Option<BankAccountId>,
        asked_day: Option<Day>,
    ) -> Result<Self> {
        let transaction = match transaction {
            Some(id) => Some(sevdesk.transaction(id).await?),
            None => None,
        };
        let own_account = transaction.as_ref().map(|transaction| transaction.check_account_id);
        let account = match (own_account, account) {
            (Some(actual), Some(given)) if actual != given => {
                return Err(Error::validation(format!(
                    "The transaction is on account {actual}, not on {given}. Leave `checkAccountId` out."
                )));
            }
            (Some(id), _) | (None, Some(id)) => sevdesk.bank_account(id).await?,
            (None, None) => {
                return Err(Error::validation(
                    "Give `transactionId` for a bank payment, or `checkAccountId` for cash or an offline account. \
                     sevdesk_bank_accounts_list shows the accounts.",
                ));
            }
        };
        let assigned = match &transaction {
            Some(transaction) if transaction.status == TransactionStatus::PartlyAssigned => {
                sevdesk.payments(Some(transaction.id)).await?.require_complete()?
            }
            _ => Vec::new(),
        };
        let refuse = |problem| refusal::source(&account, transaction.as_ref(), problem);
        let funds = transaction::available_funds(&account, transaction.as_ref(), &assigned).map_err(refuse)?;
        let day = transaction::payment_day(transaction.as_ref(), asked_day, Day::today()).map_err(refuse)?;
        Ok(Self { account, transaction, funds, day, assigned })
    }

    pub async fn of_transaction(sevdesk: &Reader, id: TransactionId) -> Result<(Self, Transaction)> {
        let source = Self::of(sevdesk, Some(id), None, None).await?;
        let transaction = source.transaction.clone().expect("a source that is given a transaction has it");
        Ok((source, transaction))
    }

    pub fn has_paid(&self, document: &Document) -> bool {
        self.assigned.iter().any(|payment| payment.document == Some(document.key()))
    }
}
