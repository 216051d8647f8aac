//! Booking a payment on a document.

use rust_decimal::Decimal;

use super::bank::{AccountType, Assignment, BOOKED, Movement, PARTLY_ASSIGNED, UNASSIGNED};
use super::document::Document;
use super::kind::{Kind, PARTLY_SETTLED, SETTLED};
use super::{Database, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::moment::Moment;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BookingType {
    Full,
    Partial,
    /// Settles the document although the amount differs, as with an early-payment discount.
    WithDifference,
}

pub struct Payment {
    /// The amount has the sign of the bank movement.
    pub amount: Decimal,
    pub date: Moment,
    pub booking_type: BookingType,
    pub account: Id,
    pub transaction: Option<Id>,
}

/// What a booking did to its document.
pub struct Booking {
    pub id: Id,
    pub created: Moment,
    pub from_status: u16,
    pub to_status: u16,
    pub amount: Decimal,
    pub date: Moment,
}

impl Database {
    pub fn book_payment(&mut self, kind: Kind, id: Id, payment: &Payment) -> Result<Booking> {
        if payment.booking_type == BookingType::WithDifference && !self.api.accepts_difference_bookings {
            return Err(Refusal::invalid("This payment difference is not supported"));
        }
        let document = self.document(kind, id)?;
        check_payable(document)?;
        let taken = self.amount_taken_from_transaction(document, payment)?;
        let (to_status, paid) = self.status_and_paid_after(document, payment)?;
        let (from_status, amount) = (document.status, payment.amount * document.payment_sign());
        let updated = if self.guesses.payment_moves_update { self.now() } else { document.updated };

        let transaction = match payment.transaction {
            Some(transaction) => transaction,
            None => self.store_transaction(self.movement_for(document, payment)),
        };
        let date = self.assign(transaction, (kind, id), payment.amount, taken)?;
        let document = self.change_document(kind, id)?;
        document.updated = updated;
        document.status = to_status;
        document.paid = paid;
        document.pay_date = (to_status == SETTLED).then_some(date);
        Ok(Booking { id: self.new_id(), created: self.now(), from_status, to_status, amount, date })
    }

    /// Returns how much of the transaction the payment uses up. A fee that was withheld from a payout adds to what is
    /// left, so it has to be booked before the invoices.
    fn amount_taken_from_transaction(&self, document: &Document, payment: &Payment) -> Result<Decimal> {
        let account = find(&self.check_accounts, "CheckAccount", payment.account)?;
        let size = payment.amount.abs();
        let Some(id) = payment.transaction else {
            return match account.account_type {
                AccountType::Online => Err(Refusal::invalid("A booking on an online account needs a transaction")),
                AccountType::Offline | AccountType::Register => Ok(size),
            };
        };
        let transaction = self.changeable_transaction(id)?;
        let against_transaction = payment.amount * transaction.movement.amount < Decimal::ZERO;
        let nets = against_transaction && !has_wrong_sign(document, payment);
        let taken = if nets { -size } else { size };
        let problem = if transaction.movement.account != payment.account {
            "The transaction belongs to another account"
        } else if !matches!(transaction.status, UNASSIGNED | PARTLY_ASSIGNED) {
            "The transaction is not open"
        } else if against_transaction && !self.api.nets_bookings {
            "The amount must have the sign of the transaction"
        } else if taken > transaction.unassigned {
            "The amount exceeds what is left of the transaction"
        } else if payment.booking_type == BookingType::Full && taken < transaction.unassigned {
            "A full payment must use up the transaction"
        } else {
            return Ok(taken);
        };
        Err(Refusal::invalid(problem))
    }

    /// Returns the status and the paid amount of the document after the payment.
    fn status_and_paid_after(&self, document: &Document, payment: &Payment) -> Result<(u16, Decimal)> {
        let total = if self.api.settles_in_euros { document.totals.euros } else { document.totals.own }.gross();
        let paid = document.paid + payment.amount * document.payment_sign();
        if has_wrong_sign(document, payment) {
            // sevDesk accepts the wrong sign and leaves the document partly paid.
            return Ok((PARTLY_SETTLED, paid));
        }
        if (paid - total) * sign_of_total(document) >= Decimal::ZERO {
            let capped = document.kind == Kind::Voucher && document.head.foreign.is_none();
            return Ok((SETTLED, if capped { total } else { paid }));
        }
        match payment.booking_type {
            BookingType::Full => Err(Refusal::invalid("The amount does not cover the document")),
            BookingType::Partial => Ok((PARTLY_SETTLED, paid)),
            BookingType::WithDifference if self.guesses.difference_counts_as_paid => Ok((SETTLED, total)),
            BookingType::WithDifference => Ok((SETTLED, paid)),
        }
    }

    fn movement_for(&self, document: &Document, payment: &Payment) -> Movement {
        let head = &document.head;
        Movement {
            account: payment.account,
            amount: payment.amount,
            value_date: payment.date,
            entry_date: payment.date,
            counterparty: self.contact_name(head.contact).or_else(|| head.voucher.supplier_name.clone()),
            counterparty_iban: None,
            counterparty_bic: None,
            purpose: head.number.clone(),
        }
    }

    /// Returns the payment date, which is the transaction's value date.
    fn assign(&mut self, id: Id, document: (Kind, Id), amount: Decimal, taken: Decimal) -> Result<Moment> {
        let transaction = self.change_transaction(id)?;
        let (from_status, booking_date) = (transaction.status, transaction.movement.value_date);
        transaction.unassigned -= taken;
        transaction.status = if transaction.unassigned.is_zero() { BOOKED } else { PARTLY_ASSIGNED };
        let (created, to_status) = (transaction.updated, transaction.status);
        let entry =
            Assignment { created, transaction: id, document, amount, taken, booking_date, from_status, to_status };
        let entry_id = self.new_id();
        self.assignments.insert(entry_id, entry);
        Ok(booking_date)
    }
}

fn check_payable(document: &Document) -> Result<()> {
    let refuse = |(status, code), message| Err(Refusal::with_code(status, code, message));
    match &document.kind.spec().booking {
        Some(codes) if document.is_draft() => refuse(codes.on_draft, "A draft cannot be paid"),
        Some(codes) if document.status == SETTLED => refuse(codes.on_paid, "The document has already been paid"),
        Some(_) if !document.head.is_template() => Ok(()),
        _ => Err(Refusal::invalid("This type of document cannot be paid")),
    }
}

/// Returns the sign of the document's total. A refund has a negative total, which reverses all comparisons.
fn sign_of_total(document: &Document) -> Decimal {
    if document.totals.euros.gross() < Decimal::ZERO { Decimal::NEGATIVE_ONE } else { Decimal::ONE }
}

fn has_wrong_sign(document: &Document, payment: &Payment) -> bool {
    payment.amount * document.payment_sign() * sign_of_total(document) < Decimal::ZERO
}
