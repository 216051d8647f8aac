//! The two bookings of an offset: sending them, reading them back, and what is left if they stop half-way.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;
use serde_json::json;

use crate::books::{Document, Money, RecordRef};
use crate::error::Result;
use crate::guard::{AppliedChange, RemainingWork, Unhashed};
use crate::sevdesk::{PaymentBooking, Reader, Writer};
use crate::tools::toolsets::documents::book_payment::payment::PlannedPayment;
use crate::tools::toolsets::documents::naming;
use crate::tools::toolsets::documents::view::DocumentSummary;

#[derive(Hash)]
pub struct OffsetPlan {
    /// It is booked first, because it can be taken back. An invoice that has a credit note cannot be reset.
    pub(super) on_note: PlannedPayment,
    pub(super) on_invoice: PlannedPayment,
    /// How many bookings sevDesk has confirmed.
    pub(super) confirmed: Unhashed<AtomicUsize>,
}

#[derive(Serialize)]
pub struct OffsetDocuments {
    #[serde(flatten)]
    note: DocumentSummary,
    offset: Money,
    invoice: DocumentSummary,
}

async fn read_anew(sevdesk: &Reader, payment: &PlannedPayment) -> Result<Document> {
    sevdesk.document(payment.document.kind, payment.document.id).await
}

impl OffsetPlan {
    pub(super) fn payments(&self) -> [&PlannedPayment; 2] {
        [&self.on_note, &self.on_invoice]
    }

    fn confirmed(&self) -> usize {
        self.confirmed.0.load(Ordering::SeqCst)
    }

    pub(super) async fn execute(&self, sevdesk: &Writer) -> Result<()> {
        for payment in self.payments() {
            sevdesk.book_payment(&payment.document, &payment.booking).await?;
            self.confirmed.0.fetch_add(1, Ordering::SeqCst);
        }
        Ok(())
    }

    pub(super) async fn read_back(&self, sevdesk: &Reader) -> Result<Option<AppliedChange<OffsetDocuments>>> {
        let (note, invoice) =
            tokio::try_join!(read_anew(sevdesk, &self.on_note), read_anew(sevdesk, &self.on_invoice))?;
        let is_shown = self.on_note.is_shown_in(&note, self.confirmed() > 0)
            && self.on_invoice.is_shown_in(&invoice, self.confirmed() > 1);
        Ok(is_shown.then(|| AppliedChange {
            affected: vec![note.reference(), invoice.reference()],
            warnings: self.on_note.warnings(&note).chain(self.on_invoice.warnings(&invoice)).collect(),
            record: OffsetDocuments {
                note: DocumentSummary::of(&note),
                offset: self.on_note.booking.amount,
                invoice: DocumentSummary::of(&invoice),
            },
        }))
    }

    pub(super) async fn partly_applied_records(&self, sevdesk: &Reader) -> Result<Vec<RecordRef>> {
        let mut changed = Vec::new();
        for payment in self.payments() {
            let now = read_anew(sevdesk, payment).await?;
            changed.extend((now.paid != payment.document.paid).then(|| now.reference()));
        }
        Ok(changed)
    }

    pub(super) async fn remaining_work(&self, sevdesk: &Reader, is_in_doubt: bool) -> Option<RemainingWork> {
        let last_request_was_applied = is_in_doubt
            && self.confirmed() == 0
            && read_anew(sevdesk, &self.on_note).await.is_ok_and(|now| self.on_note.is_shown_in(&now, false));
        let (amount, finish) = (self.on_note.booking.amount, self.call_that_finishes());
        let [note, invoice] = self.payments().map(|payment| naming::for_model(&payment.document));
        let advice = match self.confirmed() + usize::from(last_request_was_applied) {
            0 if is_in_doubt => format!(
                "Nothing was sent for the {invoice}. If the {note} shows the {amount} EUR by now, {finish}. Otherwise \
                 offset it again, with `allowDuplicate`."
            ),
            1 => {
                let is_open = is_in_doubt && !last_request_was_applied;
                let condition = if is_open { "Unless the invoice shows them by now" } else { "To finish" };
                format!(
                    "Done so far: {amount} EUR was booked on the {note}. The account's balance is that much too low \
                     until the {invoice} has them too. Do not offset it again. {condition}, {finish}."
                )
            }
            _ => return None,
        };
        Some(RemainingWork { advice, last_request_was_applied })
    }

    pub(super) fn call_that_finishes(&self) -> String {
        let PaymentBooking { amount, day, account, .. } = self.on_invoice.booking;
        let id = self.on_invoice.document.id;
        let arguments = json!({"id": id, "amount": amount, "date": day, "checkAccountId": account});
        format!("call sevdesk_invoice_book_payment with {arguments}")
    }
}
