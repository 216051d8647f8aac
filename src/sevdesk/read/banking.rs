//! Reads bank accounts, transactions and payments.

use crate::books::matching::UnassignedTransaction;
use crate::books::{
    BankAccount, BankAccountId, Day, Money, Payment, Period, Transaction, TransactionId, TransactionStatus,
};
use crate::error::{Error, Remedy, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::{DateFilter, Listing};
use crate::sevdesk::reply::unreadable_reply;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{BankAccountRow, PaymentRow, Scalar, TransactionRow};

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

    /// Returns the transactions whose value date is in `period`. sevDesk's own date filter compares
    /// the entry date, so it is not used.
    pub async fn transactions(
        &self,
        period: Period,
        account: Option<BankAccountId>,
        status: Option<TransactionStatus>,
    ) -> Result<Listing<Transaction>> {
        let codes: Vec<u64> = TransactionRow::STATUS_CODES
            .iter()
            .filter(|(_, known)| Some(*known) == status)
            .map(|(code, _)| *code)
            .collect();
        let request = Request::get("/CheckAccountTransaction")
            .reference("checkAccount", "CheckAccount", account)
            .optional_param("status", if codes.len() == 1 { codes.first() } else { None });
        let listing = self
            .list_dated::<TransactionRow>(request, period.from.map_or(DateFilter::None, DateFilter::NewestFirstDownTo))
            .await?;
        Ok(listing.retain(|row| {
            !row.deleted
                && period.contains(Some(row.date))
                && account.is_none_or(|account| row.check_account_id == account)
                && status.is_none_or(|status| row.status == status)
        }))
    }

    pub async fn transaction_even_if_deleted(&self, id: TransactionId) -> Result<Transaction> {
        let missing = || {
            Error::not_found(format!("There is no transaction with the id {id}."))
                .with_remedy(Remedy::FindTransactionId)
        };
        self.read_one::<TransactionRow>(Request::get(format!("/CheckAccountTransaction/{id}")), missing).await
    }

    /// Returns the transactions that are not fully assigned to documents, each with its unassigned amount. Accounts
    /// that are not in euros are left out.
    pub async fn unassigned_transactions(&self) -> Result<Listing<UnassignedTransaction>> {
        let with_status = |status| self.transactions(Period::ALL_TIME, None, Some(status));
        let (whole, partly, accounts) = tokio::try_join!(
            with_status(TransactionStatus::Unassigned),
            with_status(TransactionStatus::PartlyAssigned),
            self.bank_accounts()
        )?;
        let mut gaps = Vec::new();
        let mut transactions = [whole.collect_gaps(&mut gaps), partly.collect_gaps(&mut gaps)].concat();
        transactions.retain(|transaction| !transaction.is_in_foreign_currency(&accounts.rows));
        let mut rows = Vec::new();
        for transaction in transactions {
            let is_partly = transaction.status == TransactionStatus::PartlyAssigned;
            let payments =
                if is_partly { self.payments(Some(transaction.id)).await?.collect_gaps(&mut gaps) } else { Vec::new() };
            rows.push(UnassignedTransaction { unassigned_amount: transaction.unassigned(&payments), transaction });
        }
        Ok(Listing { rows, gaps }.retain(|transaction| !transaction.unassigned_amount.is_zero()))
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
        let request = Request::get("/CheckAccountTransactionLog").reference(
            "checkAccountTransaction",
            "CheckAccountTransaction",
            transaction,
        );
        let listing = self.list::<PaymentRow>(request).await?;
        Ok(listing.retain(|payment| {
            !payment.amount.is_zero() && (transaction.is_none() || payment.transaction_id == transaction)
        }))
    }
}
