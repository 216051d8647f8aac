//! Ids that cannot be mixed up, and cannot carry anything but digits into a URL.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )*};
}

ids!(
    BankAccountId,
    ContactId,
    DocumentId,
    PartId,
    /// A row of a reference list, such as a unit, a country or a user.
    ReferenceId,
    TransactionId
);

/// Any record, named as sevDesk names it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RecordRef {
    pub object_name: String,
    pub id: String,
}

impl RecordRef {
    pub fn new(object_name: &str, id: impl fmt::Display) -> Self {
        Self { object_name: object_name.to_owned(), id: id.to_string() }
    }
}

impl fmt::Display for RecordRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.object_name, self.id)
    }
}
