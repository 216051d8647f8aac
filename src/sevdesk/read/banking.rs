//! Reads bank accounts, transactions and payments.

use super::lists::codes_of_transactions;
use crate::books::matching::UnassignedTransaction;
use crate::books::{
    BankAccount, BankAccountId, Day, Money, Payment, Period, Transaction, TransactionId, TransactionStatus,
};
use crate::error::{Error, Remedy, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::{List, Listing};
use crate::sevdesk::reply::unreadable_reply;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{BankAccountRow, Scalar, TransactionRow};

/// A bank enters a transaction within this many days of its value date.
const MAX_DAYS_TO_ENTRY: i32 = 14;

impl Reader {
    pub async fn bank_accounts(&self) -> Result<Listing<BankAccount>> {
        self.list::<BankAccountRow>(Request::get("/CheckAccount")).await
    }

    pub async fn bank_account(&self, id: BankAccountId) -> Result<BankAccount> {
        let missing = || {
            Error::not_found(format!("There is no bank account with the id {id}."))
                .with_remedy(Remedy::FindBankAccountId)
        };
        self.read_one::<BankAccountRow>(Request::get(format!("/CheckAccount/{id}")), missing).await
    }

    /// Returns the sum of the account's transactions up to `day`. sevDesk does not keep the
    /// account's `balance` field current.
    pub async fn balance(&self, id: BankAccountId, day: Day) -> Result<Money> {
        let reply = self.get(&Request::get(format!("/CheckAccount/{id}/getBalanceAtDate")).param("date", day)).await?;
        reply.objects::<Scalar>()?.money().map_err(|_| unreadable_reply("the balance is not a number"))
    }

    pub async fn unassigned_transactions(&self) -> Result<Listing<Transaction>> {
        self.transactions_with_status(TransactionStatus::Unassigned).await
    }

    async fn transactions_with_status(&self, status: TransactionStatus) -> Result<Listing<Transaction>> {
        let list = List::transactions().with_status(codes_of_transactions(status)[0]);
        let listing = self.whole_list(&list, None).await?.into_listing().map(|row| row.expand());
        Ok(listing.retain(|row| !row.deleted && row.status == status))
    }

    /// The incoming transactions of which all or a part is not assigned yet.
    pub async fn unassigned_receipts(&self) -> Result<Vec<UnassignedTransaction>> {
        let (whole, partly) = tokio::try_join!(
            self.unassigned_transactions(),
            self.transactions_with_status(TransactionStatus::PartlyAssigned)
        )?;
        let mut receipts = Vec::new();
        let transactions = [whole.require_complete()?, partly.require_complete()?].concat();
        for transaction in transactions.into_iter().filter(|transaction| transaction.amount > Money::ZERO) {
            let payments = match transaction.status {
                TransactionStatus::PartlyAssigned => self.payments(Some(transaction.id)).await?.require_complete()?,
                _ => Vec::new(),
            };
            receipts.push(UnassignedTransaction { unassigned_amount: transaction.unassigned(&payments), transaction });
        }
        receipts.retain(|receipt| !receipt.unassigned_amount.is_zero());
        Ok(receipts)
    }

    /// The account's transactions with this value date. sevDesk filters by the entry date, which can be any later day.
    pub async fn transactions_of_day(&self, account: BankAccountId, day: Day) -> Result<Listing<Transaction>> {
        let entered = Period { from: Some(day.plus_days(-MAX_DAYS_TO_ENTRY)), to: None };
        let list = List::transactions().on_account(Some(account)).within(entered);
        let listing = self.whole_list(&list, None).await?.into_listing().map(|row| row.expand());
        Ok(listing.retain(|row| row.date == day && row.is_listed_under(Some(account), None)))
    }

    pub async fn transaction_even_if_deleted(&self, id: TransactionId) -> Result<Transaction> {
        let missing = || {
            Error::not_found(format!("There is no transaction with the id {id}."))
                .with_remedy(Remedy::FindTransactionId)
        };
        self.read_one::<TransactionRow>(Request::get(format!("/CheckAccountTransaction/{id}")), missing).await
    }

    pub async fn transaction(&self, id: TransactionId) -> Result<Transaction> {
        let transaction = self.transaction_even_if_deleted(id).await?;
        if transaction.deleted {
            Err(Error::not_found(format!("Transaction {id} was deleted in sevDesk.")))
        } else {
            Ok(transaction)
        }
    }

    /// Reads the payment log, which sevDesk cannot filter by document. Cancelling leaves entries with an amount of
    /// zero, which are not payments and are left out.
    pub async fn payments(&self, transaction: Option<TransactionId>) -> Result<Listing<Payment>> {
        let list = transaction.map_or_else(List::payments, List::payments_from);
        let listing = self.whole_list(&list, None).await?.into_listing();
        Ok(listing.retain(|payment| {
            !payment.amount.is_zero() && (transaction.is_none() || payment.transaction_id == transaction)
        }))
    }
}
