//! Money, days, documents, tax rules and sums. Nothing here does I/O.

pub mod aging;
mod asset;
mod banking;
pub mod chart;
mod compact;
mod company;
mod contact;
mod cost_centre;
mod currency;
mod day;
pub mod discount;
mod document;
pub mod doubt;
pub mod draft;
pub mod einvoice;
mod file;
pub mod forecast;
mod full_document;
pub mod iban;
mod id;
mod link;
pub mod matching;
mod money;
pub mod month;
pub mod names;
pub mod number;
mod part;
pub mod paying;
mod print_language;
mod recurrence;
pub mod reports;
pub mod sales;
pub mod self_test;
pub mod standard_accounts;
pub mod system_one;
pub mod tags;
mod tax;
pub mod taxes_due;
pub mod text;
pub mod vat_id;
pub mod voucher;
pub mod words;
mod written_values;

pub use asset::Asset;
pub use banking::{
    BankAccount, BankAccountKind, Payment, ShortfallReason, Transaction, TransactionStatus, add_paid_amounts,
};
pub use compact::{CompactDocument, CompactTransaction};
pub use company::{BookingAccount, Company, Country, Region, Unit, User};
pub use contact::{Address, AddressUse, Channel, ChannelKind, Contact, ContactCategory, ContactProfile};
pub use cost_centre::CostCentre;
pub use currency::Currency;
pub use day::{Day, Month, Period};
pub use document::{
    Discount, Document, DocumentKind, DocumentType, ForeignSums, Party, Position, PostedAccount, SentVia, Skonto,
    Status,
};
pub use file::{FileType, TypedFile};
pub use full_document::FullDocument;
pub use id::{BankAccountId, ContactId, DocumentId, PartId, RecordRef, ReferenceId, TransactionId};
pub use link::Link;
pub use money::{Money, Sums};
pub use part::Part;
pub use print_language::PrintLanguage;
pub use recurrence::{Interval, Recurrence, RecurrenceState};
pub use tax::{TaxRule, TaxSide};
