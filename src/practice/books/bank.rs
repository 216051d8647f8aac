//! Payment accounts, their transactions, and booking them on documents.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::document::Document;
use super::kind::{Kind, PARTLY_SETTLED, SETTLED};
use super::{Books, Id, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::moment::{Moment, days_after};

pub const UNASSIGNED: u16 = 100;
pub const PARTLY_ASSIGNED: u16 = 200;
pub const PRIVATE: u16 = 300;
pub const BOOKED: u16 = 400;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum AccountType {
    Online,
    Offline,
    Register,
}

#[derive(Hash)]
pub struct CheckAccount {
    pub created: Moment,
    pub name: String,
    pub account_type: AccountType,
    pub is_default: bool,
    pub accounting_number: String,
    pub iban: Option<String>,
    pub bic: Option<String>,
}

/// A line of a bank statement.
#[derive(Clone, Default, Hash)]
pub struct Movement {
    pub account: Id,
    pub amount: Decimal,
    pub value_date: Moment,
    pub entry_date: Moment,
    pub counterparty: Option<String>,
    pub counterparty_iban: Option<String>,
    pub counterparty_bic: Option<String>,
    pub purpose: Option<String>,
}

#[derive(Hash)]
pub struct Transaction {
    pub created: Moment,
    pub updated: Moment,
    pub movement: Movement,
    pub status: u16,
    /// How much of the amount no document has claimed, without sign.
    pub unassigned: Decimal,
    pub enshrined: Option<Moment>,
    pub deleted: Option<Moment>,
}

/// An entry of the transaction log: which transaction paid what.
#[derive(Hash)]
pub struct Assignment {
    pub created: Moment,
    pub transaction: Id,
    pub document: (Kind, Id),
    pub amount: Decimal,
    pub booking_date: Moment,
    pub from_status: u16,
    pub to_status: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BookingType {
    Full,
    Partial,
    /// Settles the document although the amount differs, as with an early-payment discount.
    WithDifference,
}

pub struct Payment {
    /// With the sign of the bank movement.
    pub amount: Decimal,
    pub date: Moment,
    pub booking_type: BookingType,
    pub account: Id,
    pub transaction: Option<Id>,
}

/// What a booking did to its document.
pub struct Booking {
    pub id: Id,
    pub from_status: u16,
    pub to_status: u16,
    pub amount: Decimal,
    pub date: Moment,
}

impl Books {
    pub fn balance(&self, account: Id, day: Date) -> Result<Decimal> {
        find(&self.check_accounts, "CheckAccount", account)?;
        let next_day = Moment::midnight(days_after(day, 1));
        let movements = self.live_transactions().map(|(_, transaction)| &transaction.movement);
        Ok(movements
            .filter(|movement| movement.account == account && movement.value_date < next_day)
            .map(|movement| movement.amount)
            .sum())
    }

    pub fn book_payment(&mut self, kind: Kind, id: Id, payment: &Payment) -> Result<Booking> {
        let document = self.document(kind, id)?;
        check_payable(document)?;
        self.check_source(payment)?;
        let (to_status, paid) = outcome(document, payment)?;
        let (from_status, amount) = (document.status, payment.amount * document.payment_sign());

        let transaction = match payment.transaction {
            Some(transaction) => transaction,
            None => self.store_transaction(self.movement_for(document, payment)),
        };
        let date = self.assign(transaction, (kind, id), payment.amount)?;
        let document = self.change_document(kind, id)?;
        document.status = to_status;
        document.paid = paid;
        document.pay_date = (to_status == SETTLED).then_some(date);
        Ok(Booking { id: self.new_id(), from_status, to_status, amount, date })
    }

    fn check_source(&self, payment: &Payment) -> Result<()> {
        let account = find(&self.check_accounts, "CheckAccount", payment.account)?;
        let Some(id) = payment.transaction else {
            return match account.account_type {
                AccountType::Online => Err(Refusal::invalid("A booking on an online account needs a transaction")),
                AccountType::Offline | AccountType::Register => Ok(()),
            };
        };
        let transaction = self.changeable_transaction(id)?;
        let size = payment.amount.abs();
        let problem = if transaction.movement.account != payment.account {
            "The transaction belongs to another account"
        } else if !matches!(transaction.status, UNASSIGNED | PARTLY_ASSIGNED) {
            "The transaction is not open"
        } else if size > transaction.unassigned {
            "The amount exceeds what is left of the transaction"
        } else if payment.booking_type == BookingType::Full && size < transaction.unassigned {
            "A full payment must use up the transaction"
        } else {
            return Ok(());
        };
        Err(Refusal::invalid(problem))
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

    pub(super) fn store_transaction(&mut self, movement: Movement) -> Id {
        let (id, now) = (self.new_id(), self.now());
        let unassigned = movement.amount.abs();
        self.transactions.insert(
            id,
            Transaction {
                created: now,
                updated: now,
                movement,
                status: UNASSIGNED,
                unassigned,
                enshrined: None,
                deleted: None,
            },
        );
        id
    }

    /// Returns the payment date, which is the transaction's value date.
    fn assign(&mut self, id: Id, document: (Kind, Id), amount: Decimal) -> Result<Moment> {
        let transaction = self.change_transaction(id)?;
        let (from_status, booking_date) = (transaction.status, transaction.movement.value_date);
        transaction.unassigned -= amount.abs();
        transaction.status = if transaction.unassigned.is_zero() { BOOKED } else { PARTLY_ASSIGNED };
        let to_status = transaction.status;
        let entry =
            Assignment { created: self.now(), transaction: id, document, amount, booking_date, from_status, to_status };
        let entry_id = self.new_id();
        self.assignments.insert(entry_id, entry);
        Ok(booking_date)
    }

    pub(super) fn change_transaction(&mut self, id: Id) -> Result<&mut Transaction> {
        let now = self.now();
        let transaction =
            self.transactions.get_mut(&id).ok_or_else(|| Refusal::not_found("CheckAccountTransaction", id))?;
        transaction.updated = now;
        Ok(transaction)
    }
}

fn check_payable(document: &Document) -> Result<()> {
    let refuse = |(status, code), message| Err(Refusal::coded(status, code, message));
    match &document.kind.traits().booking {
        Some(codes) if document.is_draft() => refuse(codes.on_draft, "A draft cannot be paid"),
        Some(codes) if document.status == SETTLED => refuse(codes.on_paid, "The document has already been paid"),
        Some(_) if !document.head.is_template() => Ok(()),
        _ => Err(Refusal::invalid("This type of document cannot be paid")),
    }
}

/// The status and the paid amount of the document after the payment.
fn outcome(document: &Document, payment: &Payment) -> Result<(u16, Decimal)> {
    let total = document.totals.euros.gross();
    let amount = payment.amount * document.payment_sign();
    let paid = document.paid + amount;
    // A refund has a negative total, and all comparisons turn round.
    let direction = if total < Decimal::ZERO { Decimal::NEGATIVE_ONE } else { Decimal::ONE };
    if amount * direction < Decimal::ZERO {
        // sevDesk accepts the wrong sign and leaves the document partly paid.
        return Ok((PARTLY_SETTLED, paid));
    }
    if paid * direction >= total * direction {
        let capped = document.kind == Kind::Voucher && document.head.foreign.is_none();
        return Ok((SETTLED, if capped { total } else { paid }));
    }
    match payment.booking_type {
        BookingType::Full => Err(Refusal::invalid("The amount does not cover the document")),
        BookingType::Partial => Ok((PARTLY_SETTLED, paid)),
        BookingType::WithDifference => Ok((SETTLED, paid)),
    }
}
