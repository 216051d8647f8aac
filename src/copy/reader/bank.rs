//! Answers questions about transactions and balances.

use std::collections::{HashMap, HashSet};

use futures_util::future::try_join_all;

use super::CopyReader;
use super::ranked::{Ranked, first_ids};
use crate::books::matching::UnassignedTransaction;
use crate::books::reports::journal::BankActivity;
use crate::books::{
    BankAccount, BankAccountId, CompactTransaction, Day, Money, Period, Transaction, TransactionId, TransactionStatus,
};
use crate::copy::records::Need;
use crate::copy::table::HeldRow;
use crate::error::Result;
use crate::sevdesk::{Listing, codes_of_transactions};
use crate::sync::lock;

/// The client sends four requests at once, and this leaves one of them to other calls.
const LOGS_AT_ONCE: usize = 3;

impl CopyReader {
    /// The transactions whose value date is in `period`, in the order of their ids.
    pub async fn transactions(
        &self,
        period: Period,
        status: Option<TransactionStatus>,
    ) -> Result<Listing<Transaction>> {
        let Ranked { rows, gaps, .. } = self.ranked_transactions(period, status, |_| Some(()), usize::MAX).await?;
        Ok(Listing { rows, gaps })
    }

    /// Returns the newest `wanted` transactions of all time, and reads no others unless the copy has them already.
    pub async fn newest_transactions(
        &self,
        account: Option<BankAccountId>,
        status: Option<TransactionStatus>,
        wanted: usize,
    ) -> Result<Ranked<Transaction>> {
        if !self.records().has(Need::Transactions(None))
            && let Some(newest) = self.recent.newest_transactions(account, status, wanted).await?
        {
            return Ok(Ranked { rows: newest.rows, total: newest.total, gaps: Vec::new() });
        }
        let rank = |row: &Transaction| row.is_listed_under(account, None).then_some(row.newest_first());
        self.ranked_transactions(Period::ALL_TIME, status, rank, wanted).await
    }

    /// `rank` returns `None` for a transaction that is not wanted. sevDesk's own date filter compares the entry date,
    /// so a period is read from today back.
    pub async fn ranked_transactions<Rank: Ord>(
        &self,
        period: Period,
        status: Option<TransactionStatus>,
        rank: impl Fn(&Transaction) -> Option<Rank>,
        wanted: usize,
    ) -> Result<Ranked<Transaction>> {
        let codes = status.map(codes_of_transactions).unwrap_or_default();
        let of_period = Need::Transactions(period.from);
        let need = match codes[..] {
            [code] if !self.records().has(of_period) => Need::TransactionsWithStatus(code),
            _ => of_period,
        };
        let _hold = self.hold(&[need]).await?;
        let table = self.records().transactions.table();
        let may_match =
            |row: &HeldRow<_>| period.contains(row.day) && (codes.is_empty() || codes.contains(&row.status_code));
        let held = table.rows().filter(|(_, row)| may_match(row)).filter_map(|(_, row)| row.record.as_ref().ok());
        let listed = held.map(CompactTransaction::expand).filter(|row| row.is_listed_under(None, status));
        let (ids, total) = first_ids(listed.filter_map(|row| Some((rank(&row)?, row.id.0))).collect(), wanted);
        let rows = ids.into_iter().filter_map(|id| table.record(id)).map(CompactTransaction::expand).collect();
        Ok(Ranked { rows, total, gaps: table.gaps_among(period, &codes) })
    }

    /// Returns the transactions that are not fully assigned to documents, each with its unassigned amount. Accounts
    /// that are not in euros are left out.
    pub async fn unassigned_transactions(&self) -> Result<Listing<UnassignedTransaction>> {
        let with_status = |status| self.transactions(Period::ALL_TIME, Some(status));
        let (whole, partly, accounts) = tokio::try_join!(
            with_status(TransactionStatus::Unassigned),
            with_status(TransactionStatus::PartlyAssigned),
            self.recent.bank_accounts()
        )?;
        let mut gaps = Vec::new();
        let mut transactions = [whole.collect_gaps(&mut gaps), partly.collect_gaps(&mut gaps)].concat();
        transactions.retain(|transaction| !transaction.is_in_foreign_currency(&accounts.rows));
        let is_partly_assigned = |line: &&Transaction| line.status == TransactionStatus::PartlyAssigned;
        let partly: Vec<_> = transactions.iter().filter(is_partly_assigned).map(|line| line.id).collect();
        let mut payments = HashMap::new();
        for ids in partly.chunks(LOGS_AT_ONCE) {
            let logs = try_join_all(ids.iter().map(|id| self.recent.payments(Some(*id))).collect::<Vec<_>>()).await?;
            payments.extend(ids.iter().copied().zip(logs.into_iter().map(|log| log.collect_gaps(&mut gaps))));
        }
        let with_rest = |transaction: Transaction| UnassignedTransaction {
            unassigned_amount: transaction.unassigned(payments.get(&transaction.id).map_or(&[], Vec::as_slice)),
            transaction,
        };
        let rows = transactions.into_iter().map(with_rest).collect();
        Ok(Listing { rows, gaps }.retain(|transaction| !transaction.unassigned_amount.is_zero()))
    }

    pub async fn bank(&self, period: Period, gaps: &mut Vec<String>) -> Result<BankActivity> {
        let (transactions, accounts) =
            tokio::try_join!(self.transactions(period, None), self.accounts_with_money(period))?;
        Ok(BankActivity::new(transactions.collect_gaps(gaps), accounts.collect_gaps(gaps)))
    }

    /// The accounts as they were when we last saw a transaction on a new one.
    async fn accounts_with_money(&self, period: Period) -> Result<Listing<BankAccount>> {
        let _hold = self.hold(&[Need::Transactions(period.from)]).await?;
        if let Some(rows) = lock(&self.records().balances).accounts.clone() {
            return Ok(Listing { rows, gaps: Vec::new() });
        }
        let accounts = self.uncached.bank_accounts().await?;
        lock(&self.records().balances).accounts = accounts.gaps.is_empty().then(|| accounts.rows.clone());
        Ok(accounts)
    }

    pub(super) async fn private_transactions(&self) -> Result<(HashSet<TransactionId>, Vec<String>)> {
        let Listing { rows, gaps } = self.transactions(Period::ALL_TIME, Some(TransactionStatus::Private)).await?;
        Ok((rows.iter().map(|transaction| transaction.id).collect(), gaps))
    }

    /// The balance at the end of `day`. It is kept only if the copy has the transactions after that day, from which it
    /// learns when the balance changes.
    pub async fn balance(&self, account: BankAccountId, day: Day) -> Result<Money> {
        let _hold = self.hold(&[Need::Transactions(Some(day.plus_days(1)))]).await?;
        if let Some(balance) = lock(&self.records().balances).by_day.get(&(account, day)) {
            return Ok(*balance);
        }
        let balance = self.uncached.balance(account, day).await?;
        lock(&self.records().balances).by_day.insert((account, day), balance);
        Ok(balance)
    }
}
