//! What all types of row have in common, and the helpers with which they read their fields.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::scalar::Scalar;
use crate::books::Day;

/// Why a row could not be read.
pub type Unreadable = String;

/// A row in sevDesk's JSON, which `read` converts into one of our own types.
pub trait Row: DeserializeOwned + 'static {
    type Read: Send + 'static;

    fn id(&self) -> &Scalar;

    /// The day that its list is filtered or sorted by.
    fn day(&self) -> Option<Day> {
        None
    }

    fn read(self, id: u64) -> Result<Self::Read, Unreadable>;
}

/// The result of reading one row. An unreadable row does not make the rest of its list fail.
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

/// How one row refers to another.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reference {
    pub id: Scalar,
    pub object_name: Scalar,
}

pub fn id_of(reference: &Option<Reference>) -> Option<u64> {
    reference.as_ref()?.id.id()
}

/// Adds the field's name to a failed conversion. Its value is text from outside, and is never included.
pub fn field<T>(name: &str, value: Result<T, &'static str>) -> Result<T, Unreadable> {
    value.map_err(|expected| format!("`{name}` is not {expected}"))
}
