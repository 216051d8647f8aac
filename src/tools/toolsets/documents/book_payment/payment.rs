//! One booking on one document, and its proof.

use crate::books::paying::{BookingRole, SettlementKind};
use crate::books::{Day, Document, FullDocument, Money, Status};
use crate::sevdesk::PaymentBooking;
use crate::tools::toolsets::documents::describe;

#[derive(Hash)]
pub struct PlannedPayment {
    /// As it is before. A new fee voucher has no id yet.
    pub document: Document,
    pub booking: PaymentBooking,
    pub role: BookingRole,
    pub preparation: Option<Preparation>,
    /// The place of the request that it comes from.
    pub request: usize,
}

/// What a voucher needs before it takes a booking.
#[derive(Hash)]
pub enum Preparation {
    Finalize(FullDocument),
    Create(FullDocument),
}

impl PlannedPayment {
    pub fn is_new(&self) -> bool {
        matches!(self.preparation, Some(Preparation::Create(_)))
    }

    /// Its money flows against the transaction's.
    pub fn is_netted(&self) -> bool {
        self.role != BookingRole::Paid && self.booking.transaction.is_some()
    }

    pub fn is_short(&self) -> bool {
        matches!(self.booking.settlement, SettlementKind::Short(_))
    }

    pub fn written_off(&self) -> Money {
        if self.is_short() { self.document.payable_amount() - self.booking.amount } else { Money::ZERO }
    }

    pub fn open_afterwards(&self) -> Money {
        self.document.payable_amount() - self.booking.amount - self.written_off()
    }

    /// The largest amount that it makes binding.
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

    /// sevDesk may or may not count a written-off rest as paid.
    fn added(&self, now: &Document) -> Money {
        if self.is_short() && now.status == Status::Paid {
            self.booking.amount
        } else {
            self.document.as_payment(now.paid - self.document.paid)
        }
    }

    /// Without sevDesk's word, only the exact amount shows that the payment is ours.
    pub fn shows_in(&self, now: &Document, is_confirmed: bool) -> bool {
        let added = self.added(now);
        if is_confirmed { !added.is_zero() } else { added == self.booking.amount }
    }

    /// Where the document differs from the preview.
    pub fn warnings(&self, now: &Document) -> impl Iterator<Item = String> {
        let (added, amount, name) = (self.added(now), self.booking.amount, describe::called(now));
        let miscounted = (added != amount).then(|| {
            format!(
                "sevDesk counts {added} EUR more as paid on the {name}, not the {amount} EUR of the preview. Tell the \
                 user."
            )
        });
        let unsettled = (self.is_short() && now.status != Status::Paid).then(|| {
            format!("sevDesk did not write the rest off: {} EUR is still open. Tell the user.", now.open_amount())
        });
        [miscounted, unsettled, describe::changed_totals(&self.document, now)].into_iter().flatten()
    }
}
