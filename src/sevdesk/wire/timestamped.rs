//! Any row, with the times at which it was made and last changed.

use jiff::Timestamp;
use serde::Deserialize;

use super::row::{Row, RowMarks, Unreadable};
use super::scalar::Scalar;
use crate::books::Day;

#[derive(Deserialize)]
#[serde(transparent)]
pub struct TimestampedRow<W>(W);

pub struct Timestamped<T> {
    pub created: Option<Timestamp>,
    pub updated: Timestamp,
    pub record: T,
}

impl<W: Row> Row for TimestampedRow<W> {
    type Read = Timestamped<W::Read>;

    fn id(&self) -> &Scalar {
        self.0.id()
    }

    fn day(&self) -> Option<Day> {
        self.0.day()
    }

    fn read(self, id: u64) -> Result<Self::Read, Unreadable> {
        let RowMarks { created, updated, .. } = self.0.marks();
        Ok(Timestamped { created, updated: updated.ok_or("`update` is not a time")?, record: self.0.read(id)? })
    }
}
