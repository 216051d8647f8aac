//! Reads the books for a search, which may answer before it has them all.

use tokio::time::Instant;

use super::CopyReader;
use super::documents::is_long_past;
use crate::books::{DocumentKind, Period};
use crate::copy::records::Need;
use crate::copy::table::Reach;
use crate::error::Result;

/// A list that can be too long to read within one call.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Searchable {
    Documents(DocumentKind),
    Transactions,
}

fn needs(lists: &[Searchable], period: Period) -> Vec<Need> {
    let need = |list: &Searchable| match *list {
        Searchable::Documents(_) if is_long_past(period) => None,
        Searchable::Documents(kind) => Some(Need::Documents(kind, period.from)),
        Searchable::Transactions => Some(Need::Transactions(period.from)),
    };
    lists.iter().filter_map(need).collect()
}

impl CopyReader {
    pub fn has_read(&self, lists: &[Searchable], period: Period) -> bool {
        !is_long_past(period) && needs(lists, period).into_iter().all(|need| self.records().has(need))
    }

    /// Reads from today back, and goes on doing so after `deadline`. Returns the part of `period` that all the lists
    /// had reached by then, if there is any.
    pub async fn read_until(&self, deadline: Instant, lists: &[Searchable], period: Period) -> Result<Option<Period>> {
        let needs = needs(lists, period);
        let read = tokio::time::timeout_at(deadline, self.hold(&needs)).await.ok().transpose()?.map(drop);
        if read.is_some() {
            return Ok(Some(period));
        }
        let mut reached = period;
        for need in needs {
            let reach = match need {
                Need::Documents(kind, _) => self.records().documents(kind).table().reach,
                _ => self.records().transactions.table().reach,
            };
            match reach {
                Reach::Nothing => return Ok(None),
                Reach::From(day) => reached.from = reached.from.max(Some(day)),
                Reach::Everything => {}
            }
        }
        Ok((reached.to.is_none() || reached.from <= reached.to).then_some(reached))
    }
}
