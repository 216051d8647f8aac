//! Any row, with the times at which it was made and last changed.

use jiff::Timestamp;
use serde::Deserialize;

use super::row::{Row, Unreadable};
use super::scalar::Scalar;
use crate::books::Day;

#[derive(Deserialize)]
pub struct TimestampedRow<W> {
    #[serde(default)]
    create: Scalar,
    #[serde(default)]
    update: Scalar,
    #[serde(flatten)]
    row: W,
}

pub struct Timestamped<T> {
    pub created: Option<Timestamp>,
    pub updated: Timestamp,
    pub record: T,
}

impl<W: Row> Row for TimestampedRow<W> {
    type Read = Timestamped<W::Read>;

    fn id(&self) -> &Scalar {
        self.row.id()
    }

    fn day(&self) -> Option<Day> {
        self.row.day()
    }

    fn read(self, id: u64) -> Result<Self::Read, Unreadable> {
        let created = self.create.instant();
        let updated = self.update.instant().or(created).ok_or("`update` is not a time")?;
        Ok(Timestamped { created, updated, record: self.row.read(id)? })
    }
}
