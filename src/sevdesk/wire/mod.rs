//! sevDesk's rows as they arrive. Any value may be a string, a number, null or missing.

mod account;
mod asset;
mod banking;
mod compact;
mod contact;
mod document;
mod document_codes;
mod filed_return;
mod inspected;
mod position;
#[cfg(test)]
mod recorded;
mod recurrence;
mod reference;
mod row;
mod scalar;
mod tag;
mod timestamped;

pub use account::{AccountRow, TaxSetRow};
pub use asset::AssetRow;
pub use banking::{BankAccountRow, PaymentRow, TransactionRow};
pub use compact::{CompactTransactionRow, ListedDocument, ListedDocumentRow};
pub use contact::{AddressRow, ChannelRow, ContactRow};
pub use document::DocumentRow;
pub use document_codes::{codes_of_documents, send_type_code, status_codes, type_code};
pub use filed_return::FiledReturnRow;
pub use inspected::{FixedIdRow, Inspected, InspectedRow};
pub use position::{DiscountRow, PositionInDocument, PositionRow};
pub use recurrence::{SWITCHES, interval_code};
pub use reference::{CompanyRow, CountryRow, GuidanceRow, NameRow, NamedRow, PartRow, UnitRow, UserRow};
pub use row::{Parsed, Row, RowMarks};
pub use scalar::Scalar;
pub use tag::{TagRelationRow, TagRow};
pub use timestamped::{Timestamped, TimestampedRow};
