//! Payment accounts, their transactions, and the log of what these paid.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::kind::Kind;
use super::{Database, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::moment::{Moment, days_after};

pub const UNASSIGNED: u16 = 100;
pub const PARTLY_ASSIGNED: u16 = 200;
pub const PRIVATE: u16 = 300;
pub const BOOKED_AUTOMATICALLY: u16 = 350;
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
    /// The unsigned amount that is not assigned to any document yet. Booking a withheld fee raises it.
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
    /// How much this took of the transaction's unassigned amount. It is negative for a withheld fee.
    pub taken: Decimal,
    pub booking_date: Moment,
    pub from_status: u16,
    pub to_status: u16,
}

impl Database {
    pub fn balance(&self, account: Id, day: Date) -> Result<Decimal> {
        find(&self.check_accounts, "CheckAccount", account)?;
        let next_day = Moment::midnight(days_after(day, 1));
        let movements = self.undeleted_transactions().map(|(_, transaction)| &transaction.movement);
        Ok(movements
            .filter(|movement| movement.account == account && movement.value_date < next_day)
            .map(|movement| movement.amount)
            .sum())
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

    pub(super) fn change_transaction(&mut self, id: Id) -> Result<&mut Transaction> {
        let now = self.now();
        let transaction =
            self.transactions.get_mut(&id).ok_or_else(|| Refusal::not_found("CheckAccountTransaction", id))?;
        transaction.updated = now;
        Ok(transaction)
    }
}
