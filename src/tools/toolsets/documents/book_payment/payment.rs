//! One booking on one document, and how to tell afterwards whether sevDesk applied it.

use crate::books::paying::{BookingRole, SettlementKind};
use crate::books::{Day, Document, DocumentKind, FullDocument, Money, Status};
use crate::sevdesk::PaymentBooking;
use crate::tools::toolsets::documents::receipt::attachment::ReceiptAttachment;
use crate::tools::toolsets::documents::{naming, read_back};

#[derive(Hash)]
pub struct PlannedPayment {
    /// The document before the booking. A new voucher has no id yet.
    pub document: Document,
    pub booking: PaymentBooking,
    pub role: BookingRole,
    pub preparation: Option<Preparation>,
    /// The receipt of a new voucher.
    pub file: Option<ReceiptAttachment>,
    /// The index of the `PaymentRequest` that this booking comes from.
    pub request: usize,
}

/// What must happen to a voucher before a payment can be booked on it.
#[derive(Hash)]
pub enum Preparation {
    Finalize(FullDocument),
    Create(FullDocument),
}

impl PlannedPayment {
    pub fn creates_voucher(&self) -> bool {
        matches!(self.preparation, Some(Preparation::Create(_)))
    }

    /// Whether this is a fee that was deducted from a payout, so that its money flows the other way than the
    /// transaction's.
    pub fn is_netted(&self) -> bool {
        self.role != BookingRole::Paid && self.booking.transaction.is_some()
    }

    pub fn has_write_off(&self) -> bool {
        matches!(self.booking.settlement, SettlementKind::Short(_))
    }

    pub fn written_off(&self) -> Money {
        if self.has_write_off() { self.document.payable_amount() - self.booking.amount } else { Money::ZERO }
    }

    /// The euros beyond what was open, which only an exchange rate can bring about.
    pub fn excess(&self) -> Money {
        (self.booking.amount - self.document.payable_amount()).max(Money::ZERO)
    }

    pub fn open_afterwards(&self) -> Money {
        self.document.payable_amount() - self.booking.amount - self.written_off() + self.excess()
    }

    /// The largest amount that this booking makes binding. Where it finalizes a voucher, that is all that is open on
    /// it.
    pub fn binding_amount(&self) -> Money {
        if self.preparation.is_some() {
            self.document.payable_amount()
        } else {
            self.booking.amount + self.written_off()
        }
    }

    pub fn days(&self) -> impl Iterator<Item = Day> {
        let finalized_day = if self.preparation.is_some() { self.document.day } else { None };
        finalized_day.into_iter().chain([self.booking.day])
    }

    /// Returns how much more counts as paid now than before. sevDesk may or may not count a written-off rest or an
    /// excess as paid, and a closed credit note does not say how many euros closed it.
    fn newly_paid(&self, now: &Document) -> Money {
        let is_foreign_credit = now.kind == DocumentKind::CreditNote && now.foreign.is_some();
        if now.status == Status::Paid && (self.has_write_off() || !self.excess().is_zero() || is_foreign_credit) {
            self.booking.amount
        } else {
            self.document.as_payment(now.paid - self.document.paid)
        }
    }

    /// Whether the document shows this booking. If sevDesk did not confirm it, only the exact amount proves that the
    /// payment is ours.
    pub fn is_shown_in(&self, now: &Document, is_confirmed: bool) -> bool {
        let added = self.newly_paid(now);
        if is_confirmed { !added.is_zero() } else { added == self.booking.amount }
    }

    /// Returns a warning for each way in which the document now differs from the preview.
    pub fn warnings(&self, now: &Document) -> impl Iterator<Item = String> {
        let (added, amount, name) = (self.newly_paid(now), self.booking.amount, naming::for_model(now));
        let miscounted = (added != amount).then(|| {
            format!(
                "sevDesk counts {added} EUR more as paid on the {name}, not the {amount} EUR of the preview. Tell the \
                 user."
            )
        });
        let unsettled = (self.has_write_off() && now.status != Status::Paid).then(|| {
            format!("sevDesk did not write the rest off: {} EUR is still open. Tell the user.", now.open_amount())
        });
        [miscounted, unsettled, read_back::about_changed_totals(&self.document, now)].into_iter().flatten()
    }
}
