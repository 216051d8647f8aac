//! The copy of the books that reports, searches, lists and matching share. It lives in memory, belongs to one token,
//! holds only what was asked for, and is checked against sevDesk before it answers.
//!
//! `table` holds the rows of one list, and `records` all the tables. `load` fills them and `check` brings them up to
//! date. A call reads through a `CopyReader`, which `copies` hands out.

mod check;
mod clock;
mod copies;
mod freshness;
mod load;
mod part;
mod positions;
mod reader;
mod records;
mod rows;
mod table;

pub use copies::{Copies, CopyAccess, CopyLimits};
pub use reader::{Changes, CopyReader, JournalRecords, Ranked, Searchable};
