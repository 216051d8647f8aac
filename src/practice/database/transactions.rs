//! What can be done to a transaction apart from booking it.

use super::bank::{AccountType, BOOKED_AUTOMATICALLY, Movement, PRIVATE, Transaction, UNASSIGNED};
use super::{Database, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;

pub const MODEL: &str = "CheckAccountTransaction";

impl Database {
    /// A deleted transaction can only be fetched by its id.
    pub fn undeleted_transactions(&self) -> impl Iterator<Item = (&Id, &Transaction)> {
        self.transactions.iter().filter(|(_, transaction)| transaction.deleted.is_none())
    }

    pub fn changeable_transaction(&self, id: Id) -> Result<&Transaction> {
        let transaction = find(&self.transactions, MODEL, id)?;
        if transaction.deleted.is_some() {
            return Err(Refusal::not_found(MODEL, id));
        }
        if transaction.enshrined.is_some() {
            return Err(Refusal::enshrined());
        }
        Ok(transaction)
    }

    pub fn import_transaction(&mut self, movement: Movement) -> Result<Id> {
        if find(&self.check_accounts, "CheckAccount", movement.account)?.account_type != AccountType::Online {
            return Err(Refusal::invalid("You can only create transactions on online checkaccounts."));
        }
        Ok(self.store_transaction(movement))
    }

    pub fn mark_private(&mut self, id: Id) -> Result<()> {
        let movement = self.changeable_transaction(id)?.movement.clone();
        self.revise_transaction(id, movement, PRIVATE)
    }

    pub fn mark_booked_automatically(&mut self, id: Id) -> Result<()> {
        self.change_transaction(id)?.status = BOOKED_AUTOMATICALLY;
        Ok(())
    }

    pub fn revise_transaction(&mut self, id: Id, movement: Movement, status: u16) -> Result<()> {
        let stored = self.changeable_transaction(id)?;
        let without_documents = |status| matches!(status, UNASSIGNED | PRIVATE);
        let amount_changes = movement.amount != stored.movement.amount;
        if (status != stored.status || amount_changes)
            && !(without_documents(stored.status) && without_documents(status))
        {
            return Err(Refusal::invalid("Only an unassigned or private transaction can be changed in this way"));
        }
        let transaction = self.change_transaction(id)?;
        if amount_changes {
            transaction.unassigned = movement.amount.abs();
        }
        transaction.movement = movement;
        transaction.status = status;
        Ok(())
    }

    pub fn enshrine_transaction(&mut self, id: Id) -> Result<()> {
        let transaction = find(&self.transactions, MODEL, id)?;
        if transaction.status == UNASSIGNED {
            return Err(Refusal::invalid("An unassigned transaction cannot be enshrined"));
        }
        if transaction.enshrined.is_none() {
            let transaction = self.change_transaction(id)?;
            transaction.enshrined = Some(transaction.updated);
        }
        Ok(())
    }

    pub fn delete_transaction(&mut self, id: Id) -> Result<()> {
        if find(&self.transactions, MODEL, id)?.status != UNASSIGNED {
            return Err(Refusal::with_code(409, 159, "Only an unassigned transaction can be deleted"));
        }
        self.changeable_transaction(id)?;
        let transaction = self.change_transaction(id)?;
        transaction.deleted = Some(transaction.updated);
        Ok(())
    }
}
