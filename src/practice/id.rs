//! The ids of records.

pub type Id = u64;

/// The ids of the account's own records lie above this, far from any that sevDesk has given out.
pub const ID_FLOOR: Id = 9_000_000_000;
pub const CLIENT_ID: Id = ID_FLOOR + 1;
pub const USER_ID: Id = ID_FLOOR + 2;
