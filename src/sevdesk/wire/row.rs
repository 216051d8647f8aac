//! What all types of row have in common, and the helpers with which they read their fields.

use jiff::Timestamp;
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

    fn marks(&self) -> RowMarks {
        RowMarks::default()
    }

    fn read(self, id: u64) -> Result<Self::Read, Unreadable>;
}

/// What sevDesk's filters and counts see of a row. It is known even if the rest of the row cannot be read.
#[derive(Debug, Clone, Copy, Default)]
pub struct RowMarks {
    /// sevDesk's own code, or zero if the row has none.
    pub status_code: u16,
    pub created: Option<Timestamp>,
    pub updated: Option<Timestamp>,
    /// sevDesk still gives a deleted transaction to whoever asks for its id.
    pub is_deleted: bool,
}

impl RowMarks {
    pub(super) fn of(create: &Scalar, update: &Scalar) -> Self {
        let created = create.instant();
        Self { created, updated: update.instant().or(created), ..Self::default() }
    }

    pub(super) fn with_status(self, status: &Scalar) -> Self {
        Self { status_code: status.id().and_then(|code| code.try_into().ok()).unwrap_or_default(), ..self }
    }
}

/// The result of reading one row. An unreadable row does not make the rest of its list fail.
pub struct Parsed<T> {
    pub id: Option<u64>,
    pub day: Option<Day>,
    pub marks: RowMarks,
    pub read: Result<T, Unreadable>,
}

impl<T> Parsed<T> {
    pub fn of<W: Row<Read = T>>(raw: &RawValue) -> Self {
        match serde_json::from_str::<W>(raw.get()) {
            Ok(row) => {
                let (id, day, marks) = (row.id().id(), row.day(), row.marks());
                let read = id.ok_or_else(|| "it has no id".to_owned()).and_then(|id| row.read(id));
                Self { id, day, marks, read }
            }
            Err(_) => {
                let id = serde_json::from_str::<Reference>(raw.get()).ok().and_then(|row| row.id.id());
                let read = Err("a field has an unexpected shape".to_owned());
                Self { id, day: None, marks: RowMarks::default(), read }
            }
        }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Parsed<U> {
        Parsed { id: self.id, day: self.day, marks: self.marks, read: self.read.map(convert) }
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
