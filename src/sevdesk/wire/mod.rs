//! sevDesk's rows as they arrive. Any value may be a string, a number, null or missing.

mod account;
mod asset;
mod banking;
mod contact;
mod document;
mod filed_return;
mod position;
mod probed;
#[cfg(test)]
mod recorded;
mod reference;
mod scalar;
mod stamped;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

pub use account::{AccountRow, TaxSetRow};
pub use asset::AssetRow;
pub use banking::{BankAccountRow, PaymentRow, TransactionRow};
pub use contact::{AddressRow, ChannelRow, ContactRow};
pub use document::{DocumentRow, send_type_code, status_codes, type_code};
pub use filed_return::FiledReturnRow;
pub use position::{DiscountRow, PlacedPosition, PositionRow};
pub use probed::{FixedIdRow, Probed, ProbedRow};
pub use reference::{CompanyRow, CountryRow, GuidanceRow, NameRow, PartRow, UnitRow, UserRow};
pub use scalar::Scalar;
pub use stamped::{StampedRow, Timestamped};

use crate::books::Day;

/// Why a row could not be read.
pub type Unreadable = String;

pub trait Row: DeserializeOwned + 'static {
    type Read: Send + 'static;

    fn id(&self) -> &Scalar;

    /// The day that its list is filtered or sorted by.
    fn day(&self) -> Option<Day> {
        None
    }

    fn read(self, id: u64) -> Result<Self::Read, Unreadable>;
}

/// One row, which fails alone.
pub struct Parsed<T> {
    pub id: Option<u64>,
    pub day: Option<Day>,
    pub read: Result<T, Unreadable>,
}

impl<T> Parsed<T> {
    pub fn of<W: Row<Read = T>>(raw: &RawValue) -> Self {
        match serde_json::from_str::<W>(raw.get()) {
            Ok(row) => {
                let (id, day) = (row.id().id(), row.day());
                Self { id, day, read: id.ok_or_else(|| "it has no id".to_owned()).and_then(|id| row.read(id)) }
            }
            Err(_) => {
                let id = serde_json::from_str::<Reference>(raw.get()).ok().and_then(|row| row.id.id());
                Self { id, day: None, read: Err("a field has an unexpected shape".to_owned()) }
            }
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reference {
    pub id: Scalar,
    pub object_name: Scalar,
}

fn id_of(reference: &Option<Reference>) -> Option<u64> {
    reference.as_ref()?.id.id()
}

/// Names the field in the cause, and never its value, which is text from outside.
fn field<T>(name: &str, value: Result<T, &'static str>) -> Result<T, Unreadable> {
    value.map_err(|expected| format!("`{name}` is not {expected}"))
}
