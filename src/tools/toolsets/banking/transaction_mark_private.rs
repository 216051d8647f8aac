//! `sevdesk_transaction_mark_private`: keeps a transaction out of the books.

use async_trait::async_trait;

use super::transaction_get::TransactionIdArgs;
use super::view::TransactionDetail;
use super::{matches, status_change};
use crate::books::paying::transaction::StateChange;
use crate::books::{RecordRef, Transaction, TransactionStatus};
use crate::error::Result;
use crate::guard::{AppliedChange, Change, PreparedChange};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};

pub struct MarkPrivate;

#[async_trait]
impl Change for MarkPrivate {
    type Args = TransactionIdArgs;
    type Plan = Transaction;
    type Record = TransactionDetail;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &TransactionIdArgs,
    ) -> Result<PreparedChange<Transaction>> {
        let transaction = status_change::load_for_change(sevdesk, args, StateChange::MarkPrivate).await?;
        let topic = say!(language, "Mark a transaction as private", "Umsatz als privat markieren");
        let consequence = say!(
            language,
            "A private transaction counts in no figure, and pays no document until it is reset.",
            "Ein privater Umsatz zählt in keiner Auswertung und bezahlt kein Dokument, bis er zurückgesetzt wird."
        );
        let (mut preview, footprint) =
            status_change::preview_and_footprint(sevdesk, language, &transaction, topic, consequence).await?;
        if !matches::own_company(sevdesk).await?.category_of(&transaction).can_be_private() {
            preview.warnings.push(say!(
                language,
                "This looks like a fee, a tax, wages, a payout, a loan, a returned debit or a transfer between your \
                 own accounts. Those usually belong in the books.",
                "Das sieht nach Gebühr, Steuer, Lohn, Auszahlung, Darlehen, Rücklastschrift oder Umbuchung aus. So \
                 etwas gehört meist in die Buchhaltung."
            ));
        }
        Ok(PreparedChange { preview, footprint, plan: transaction })
    }

    async fn execute(&self, sevdesk: &Writer, transaction: &Transaction) -> Result<()> {
        sevdesk.set_transaction_status(transaction, TransactionStatus::Private).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        before: &Transaction,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<TransactionDetail>>> {
        status_change::applied_change(sevdesk, before, |now| now.status == TransactionStatus::Private).await
    }
}
