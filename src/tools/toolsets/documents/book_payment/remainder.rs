//! What is left to do when the bookings of a payment stop part-way.

use super::payment::PlannedPayment;
use super::plan::{PaymentPlan, PaymentStep};
use crate::books::ShortfallReason;
use crate::books::paying::{BookingRole, SettlementKind};
use crate::guard::RemainingWork;
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::describe;

impl PaymentPlan {
    /// `None` for a single plain payment, whose error says all.
    pub async fn remaining_work(&self, sevdesk: &Reader, is_in_doubt: bool) -> Option<RemainingWork> {
        let steps = self.steps();
        if steps.len() == 1 && !self.payments[0].is_short() {
            return None;
        }
        let stopped_at = self.confirmed_steps();
        let last_request_landed = is_in_doubt
            && stopped_at + 1 < steps.len()
            && self.shows(sevdesk, steps[stopped_at]).await.unwrap_or_default();
        let (done, left) = steps.split_at(stopped_at + usize::from(last_request_landed));
        if left.is_empty() {
            return None;
        }

        let mut sentences = Vec::new();
        let done = listed(done.iter().filter_map(|step| self.as_done(*step)), "; ");
        if !done.is_empty() {
            sentences.push(format!("Done so far: {done}."));
        }
        let condition = if is_in_doubt && !last_request_landed { ", unless it shows there by now" } else { "" };
        let to_do = listed(left.iter().filter_map(|step| self.as_to_do(*step)), "; then ");
        sentences.push(format!("Tell the user what is left to do in sevDesk{condition}: {to_do}."));
        if self.payments.iter().any(PlannedPayment::is_netted) {
            sentences.push("Each is assigned as \"Teil einer Sammelbuchung\", in this order.".to_owned());
        }
        if self.has_fees() || self.payments.iter().any(PlannedPayment::is_short) {
            sentences.push("Do not book a partial payment in its place.".to_owned());
        }
        if !is_in_doubt || last_request_landed {
            sentences.push(
                "If the cause was a passing one, a new call can book what is left. Repeating this one needs \
                 `allowDuplicate`."
                    .to_owned(),
            );
        }
        Some(RemainingWork { advice: sentences.join(" "), last_request_was_applied: last_request_landed })
    }

    fn name(&self, place: usize) -> String {
        let document = self.document(place);
        let name = match self.payments[place].role {
            BookingRole::Fee => format!("fee voucher {}", document.number.as_deref().unwrap_or_default()),
            BookingRole::Paid | BookingRole::Netted => describe::called(&document),
        };
        format!("the {name}")
    }

    fn as_done(&self, step: PaymentStep) -> Option<String> {
        Some(match step {
            PaymentStep::Prepare(place) if self.payments[place].is_new() => {
                format!("{} was made (id {})", self.name(place), self.document(place).id)
            }
            PaymentStep::Prepare(place) => format!("{} was finalized", self.name(place)),
            PaymentStep::Book(place) => {
                format!("{} EUR was booked on {}", self.payments[place].booking.amount, self.name(place))
            }
            PaymentStep::CheckNetting => return None,
        })
    }

    fn as_to_do(&self, step: PaymentStep) -> Option<String> {
        Some(match step {
            PaymentStep::Prepare(place) if self.payments[place].is_new() => format!(
                "create {} as an expense of {} EUR without VAT, on the account Nebenkosten des Geldverkehrs",
                self.name(place),
                self.payments[place].booking.amount
            ),
            PaymentStep::Prepare(place) => format!("finalize {}", self.name(place)),
            PaymentStep::Book(place) => self.booking_to_do(place),
            PaymentStep::CheckNetting => return None,
        })
    }

    fn booking_to_do(&self, place: usize) -> String {
        let (payment, name) = (&self.payments[place], self.name(place));
        let (amount, day, rest) = (payment.booking.amount, payment.booking.day, payment.written_off());
        let extent = if amount == payment.document.payable_amount() { "in full" } else { "in part" };
        let action = match self.transaction {
            Some(_) if payment.is_netted() => format!("assign {name} to the payout of {day} first"),
            Some(_) => format!("assign {name} to the transaction of {day}"),
            None => format!("mark {name} as paid on {day}"),
        };
        let settled_as = |reason| format!("{action}, with {amount} EUR, and settle the missing {rest} EUR as {reason}");
        match payment.booking.settlement {
            SettlementKind::Short(ShortfallReason::Skonto) => settled_as("Skonto"),
            SettlementKind::Short(ShortfallReason::Fees) => settled_as("bank fees (Kosten des Geldverkehrs)"),
            SettlementKind::Full | SettlementKind::Partial => format!("{action}, {extent} ({amount} EUR)"),
        }
    }
}

fn listed(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
