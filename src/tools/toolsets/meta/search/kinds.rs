//! The kinds of record that a search covers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::DocumentKind;
use crate::copy::Searchable;
use crate::settings::Toolset;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RecordKind {
    Contact,
    Part,
    Invoice,
    CreditNote,
    Order,
    Voucher,
    Transaction,
}

pub const KINDS: [(RecordKind, Toolset); 7] = [
    (RecordKind::Contact, Toolset::Contacts),
    (RecordKind::Part, Toolset::Parts),
    (RecordKind::Invoice, Toolset::Invoices),
    (RecordKind::CreditNote, Toolset::CreditNotes),
    (RecordKind::Order, Toolset::Orders),
    (RecordKind::Voucher, Toolset::Vouchers),
    (RecordKind::Transaction, Toolset::Banking),
];

impl RecordKind {
    /// The list that holds them, if they have dates and grow with the years.
    pub fn long_list(self) -> Option<Searchable> {
        match self {
            Self::Contact | Self::Part => None,
            Self::Invoice => Some(Searchable::Documents(DocumentKind::Invoice)),
            Self::CreditNote => Some(Searchable::Documents(DocumentKind::CreditNote)),
            Self::Order => Some(Searchable::Documents(DocumentKind::Order)),
            Self::Voucher => Some(Searchable::Documents(DocumentKind::Voucher)),
            Self::Transaction => Some(Searchable::Transactions),
        }
    }
}
