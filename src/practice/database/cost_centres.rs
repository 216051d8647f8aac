//! Adding, assigning and deleting cost centres.

use super::kind::Kind;
use super::master_data::CostCentre;
use super::{Database, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;

impl Database {
    pub fn add_cost_centre(&mut self, number: &str, name: &str) -> Id {
        let id = self.new_id();
        self.cost_centres.insert(id, CostCentre { created: self.now(), number: number.into(), name: name.into() });
        id
    }

    /// Gives a document of the history the cost centre that it had from the start, so its time stamp stays.
    pub fn backdate_cost_centre(&mut self, (kind, id): (Kind, Id), centre: Id) {
        self.documents[kind as usize].entry(id).and_modify(|document| document.head.cost_centre = Some(centre));
    }

    pub fn delete_cost_centre(&mut self, id: Id) -> Result<()> {
        find(&self.cost_centres, "CostCentre", id)?;
        let documents = self.documents.iter().flat_map(|table| table.values());
        let users: Vec<_> =
            documents.filter(|row| row.head.cost_centre == Some(id)).map(|row| (row.kind.model(), row.id)).collect();
        if !users.is_empty() {
            return Err(Refusal::in_use(("CostCentre", id), &users));
        }
        self.cost_centres.remove(&id);
        Ok(())
    }
}
