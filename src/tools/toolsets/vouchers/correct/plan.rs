//! The requests of a correction, in their order.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::books::paying::SettlementKind;
use crate::books::voucher::VoucherDraft;
use crate::books::voucher::correction::{PaidFrom, paid_total};
use crate::books::{Document, RecordRef, Status};
use crate::error::Result;
use crate::guard::Unhashed;
use crate::sevdesk::{PaymentBooking, Writer};
use crate::tools::toolsets::documents::receipt::attachment::ReceiptAttachment;

#[derive(Hash)]
pub struct CorrectionPlan {
    pub before: Document,
    pub draft: VoucherDraft,
    attachment: Option<ReceiptAttachment>,
    pub payments: Vec<PaidFrom>,
    /// How many steps sevDesk has confirmed.
    confirmed: Unhashed<AtomicUsize>,
}

enum Step<'a> {
    Reset(Status),
    Save,
    Pay(&'a PaidFrom),
}

impl CorrectionPlan {
    pub fn new(
        before: Document,
        draft: VoucherDraft,
        attachment: Option<ReceiptAttachment>,
        payments: Vec<PaidFrom>,
    ) -> Self {
        Self { before, draft, attachment, payments, confirmed: Unhashed::default() }
    }

    fn steps(&self) -> Vec<Step<'_>> {
        let take_back = (!self.payments.is_empty()).then_some(Step::Reset(Status::Open));
        let change = [Step::Reset(Status::Draft), Step::Save];
        take_back.into_iter().chain(change).chain(self.payments.iter().map(Step::Pay)).collect()
    }

    /// The voucher, and then its transactions.
    pub fn records(&self) -> Vec<RecordRef> {
        let transactions: BTreeSet<_> = self.payments.iter().map(|paid| paid.transaction.reference()).collect();
        [self.before.reference()].into_iter().chain(transactions).collect()
    }

    pub async fn execute(&self, sevdesk: &Writer) -> Result<()> {
        // An upload changes nothing, so a refused file stops the correction before anything is reset.
        let mut file = ReceiptAttachment::upload(self.attachment.as_ref(), sevdesk).await?;
        for step in self.steps() {
            match step {
                Step::Reset(to) => sevdesk.reset(&self.before, to).await?,
                Step::Save => sevdesk.save_and_finalize_voucher(&self.draft, file.take()).await?,
                Step::Pay(paid) => sevdesk.book_payment(&self.draft.after.document, &self.booking(paid)).await?,
            }
            self.records().into_iter().for_each(|record| sevdesk.mark_affected(record));
            self.confirmed.0.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    }

    fn booking(&self, PaidFrom { payment, transaction, account }: &PaidFrom) -> PaymentBooking {
        let amount = payment.amount.abs();
        let is_whole = amount == transaction.amount.abs() && amount == self.draft.after.document.sums.gross.abs();
        PaymentBooking {
            amount,
            day: transaction.date,
            account: account.id,
            transaction: Some(transaction.id),
            settlement: if is_whole { SettlementKind::Full } else { SettlementKind::Partial },
        }
    }

    pub fn has_begun(&self) -> bool {
        self.confirmed.0.load(Ordering::Relaxed) > 0
    }

    /// The voucher ends in the state in which it began, so that state proves something only after the last request.
    pub fn is_complete_in(&self, now: &Document) -> bool {
        self.confirmed.0.load(Ordering::Relaxed) + 1 >= self.steps().len()
            && now.status != Status::Draft
            && now.paid.abs() == paid_total(&self.payments)
    }
}
