//! What is left to do when the bookings of a payment stop part-way.

use super::payment::PlannedPayment;
use super::plan::{PaymentPlan, PaymentStep};
use crate::books::ShortfallReason;
use crate::books::paying::{BookingRole, SettlementKind};
use crate::guard::RemainingWork;
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::naming;

impl PaymentPlan {
    /// Words what is done and what is left to do. Returns `None` for a single plain payment, whose error says enough.
    pub async fn remaining_work(&self, sevdesk: &Reader, is_in_doubt: bool) -> Option<RemainingWork> {
        let steps = self.steps();
        if steps.len() == 1 && !self.payments[0].has_write_off() {
            return None;
        }
        let stopped_at = self.confirmed_steps();
        let last_request_was_applied = is_in_doubt
            && stopped_at + 1 < steps.len()
            && self.is_step_applied(sevdesk, steps[stopped_at]).await.unwrap_or_default();
        let (done, left) = steps.split_at(stopped_at + usize::from(last_request_was_applied));
        let has_only_new_vouchers = !self.has_fees() && self.payments.iter().any(PlannedPayment::creates_voucher);
        if left.is_empty() || (has_only_new_vouchers && done.is_empty() && !is_in_doubt) {
            return None;
        }

        let mut sentences = Vec::new();
        let done = joined(done.iter().filter_map(|step| self.describe_done_step(*step)), "; ");
        if !done.is_empty() {
            sentences.push(format!("Done so far: {done}."));
        }
        let condition = if is_in_doubt && !last_request_was_applied { ", unless it shows there by now" } else { "" };
        let to_do = joined(left.iter().filter_map(|step| self.describe_remaining_step(*step)), "; then ");
        sentences.push(format!("Tell the user what is left to do in sevDesk{condition}: {to_do}."));
        if self.payments.iter().any(PlannedPayment::is_netted) {
            sentences.push("Each is assigned as \"Teil einer Sammelbuchung\", in this order.".to_owned());
        }
        if self.has_fees() || self.payments.iter().any(PlannedPayment::has_write_off) {
            sentences.push("Do not book a partial payment in its place.".to_owned());
        }
        if !is_in_doubt || last_request_was_applied {
            sentences.push(
                "If the cause was a passing one, a new call can book what is left. Repeating this one needs \
                 `allowDuplicate`."
                    .to_owned(),
            );
        }
        Some(RemainingWork { advice: sentences.join(" "), last_request_was_applied })
    }

    fn name(&self, index: usize) -> String {
        let document = self.document(index);
        let name = match self.payments[index].role {
            BookingRole::Fee => format!("fee voucher {}", document.number.as_deref().unwrap_or_default()),
            BookingRole::Paid | BookingRole::Netted => naming::for_model(&document),
        };
        format!("the {name}")
    }

    fn describe_done_step(&self, step: PaymentStep) -> Option<String> {
        Some(match step {
            PaymentStep::Prepare(index) if self.payments[index].creates_voucher() => {
                format!("{} was made (id {})", self.name(index), self.document(index).id)
            }
            PaymentStep::Prepare(index) => format!("{} was finalized", self.name(index)),
            PaymentStep::Book(index) => {
                format!("{} EUR was booked on {}", self.payments[index].booking.amount, self.name(index))
            }
            PaymentStep::CheckNetting => return None,
        })
    }

    fn describe_remaining_step(&self, step: PaymentStep) -> Option<String> {
        Some(match step {
            PaymentStep::Prepare(index) if self.payments[index].creates_voucher() && !self.has_fees() => {
                format!("create {} over {} EUR", self.name(index), self.payments[index].booking.amount)
            }
            PaymentStep::Prepare(index) if self.payments[index].creates_voucher() => format!(
                "create {} as an expense of {} EUR without VAT, on the account Nebenkosten des Geldverkehrs",
                self.name(index),
                self.payments[index].booking.amount
            ),
            PaymentStep::Prepare(index) => format!("finalize {}", self.name(index)),
            PaymentStep::Book(index) => self.describe_remaining_booking(index),
            PaymentStep::CheckNetting => return None,
        })
    }

    fn describe_remaining_booking(&self, index: usize) -> String {
        let (payment, name) = (&self.payments[index], self.name(index));
        let (amount, day, rest) = (payment.booking.amount, payment.booking.day, payment.written_off());
        let extent = if amount >= payment.document.payable_amount() { "in full" } else { "in part" };
        let action = match self.transaction {
            Some(_) if payment.is_netted() => format!("assign {name} to the payout of {day} first"),
            Some(_) => format!("assign {name} to the transaction of {day}"),
            None => format!("mark {name} as paid on {day}"),
        };
        let settled_as = |reason| format!("{action}, with {amount} EUR, and settle the missing {rest} EUR as {reason}");
        match payment.booking.settlement {
            SettlementKind::Short(ShortfallReason::Skonto) => settled_as("Skonto"),
            SettlementKind::Short(ShortfallReason::Fees) => settled_as("bank fees (Kosten des Geldverkehrs)"),
            SettlementKind::Short(ShortfallReason::ExchangeRate) => settled_as("an exchange rate difference"),
            SettlementKind::Full | SettlementKind::Partial => format!("{action}, {extent} ({amount} EUR)"),
        }
    }
}

fn joined(phrases: impl Iterator<Item = String>, separator: &str) -> String {
    phrases.collect::<Vec<_>>().join(separator)
}
