//! The VAT returns that were sent to the tax office. Nothing checks them against the documents.

use serde_json::Value;

use super::Database;
use crate::practice::id::Id;
use crate::practice::moment::Moment;
use crate::practice::vat_basis::VatBasis;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VatPeriod {
    Month(i8),
    Quarter(i8),
}

#[derive(Clone, Debug, Hash)]
pub struct VatReturn {
    pub year: i16,
    pub period: VatPeriod,
    pub basis: VatBasis,
    /// A test case was sent only to try the connection, so it does not count as filed.
    pub test_case: bool,
    pub corrected: bool,
    /// The values by the number of their line on the form (Kennzahl). Bases are whole euros as numbers, and taxes are
    /// strings with two decimals.
    pub values: Value,
}

#[derive(Hash)]
pub struct FiledReturn {
    pub filed: Moment,
    pub content: VatReturn,
    /// The `Document` that holds the protocol.
    pub protocol: Id,
}

impl Database {
    pub fn file_vat_return(&mut self, content: &VatReturn) -> Id {
        let protocol = self.store_receipt("Übertragungsprotokoll zur Umsatzsteuer-Voranmeldung".into());
        let id = self.new_id();
        self.vat_returns.insert(id, FiledReturn { filed: self.now(), content: content.clone(), protocol });
        id
    }
}
