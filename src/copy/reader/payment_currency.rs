//! Asks the bank transactions in which currency a foreign document was paid, where the payment log leaves that open.

use futures_util::future::try_join_all;

use super::CopyReader;
use crate::books::TransactionId;
use crate::books::reports::{Ledger, PaymentLog};
use crate::error::{OrAbsent, Result};

impl CopyReader {
    /// Few documents are in question, so their transactions are read singly and not through the copy.
    pub(super) async fn confirm_euro_payments(&self, ledger: &Ledger, payments: &mut PaymentLog) -> Result<()> {
        let in_question = payments.transactions_of_unclear_currency(ledger);
        let answers = try_join_all(in_question.iter().map(|id| self.was_booked_in_euros(*id))).await?;
        payments.confirm_as_euros(in_question.into_iter().zip(answers).filter_map(|(id, is_so)| is_so.then_some(id)));
        Ok(())
    }

    async fn was_booked_in_euros(&self, id: TransactionId) -> Result<bool> {
        let sevdesk = self.sevdesk();
        let Some(transaction) = sevdesk.transaction_even_if_deleted(id).await.or_absent()? else { return Ok(false) };
        let (accounts, payments) = tokio::try_join!(sevdesk.bank_accounts(), sevdesk.payments(Some(id)))?;
        Ok(transaction.shows_payments_as_euros(&accounts.rows, &payments.rows))
    }
}
