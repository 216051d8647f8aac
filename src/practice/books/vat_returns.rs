//! The VAT returns that were sent to the tax office. Nothing checks them against the books.

use serde_json::Value;

use super::{Books, Id};
use crate::practice::moment::Moment;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VatBasis {
    /// Soll: tax is owed when the service is done.
    Accrual,
    /// Ist: tax is owed when the money arrives.
    Cash,
}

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
    /// Sent to try the connection, so it is no filing.
    pub test_case: bool,
    pub corrected: bool,
    /// From Kennzahl to value: bases are whole euros as numbers, and taxes are strings with two decimals.
    pub values: Value,
}

#[derive(Hash)]
pub struct FiledReturn {
    pub filed: Moment,
    pub content: VatReturn,
    /// The `Document` that holds the protocol.
    pub protocol: Id,
}

impl Books {
    pub fn file_vat_return(&mut self, content: &VatReturn) -> Id {
        let protocol = self.store_receipt("Übertragungsprotokoll zur Umsatzsteuer-Voranmeldung".into());
        let id = self.new_id();
        self.vat_returns.insert(id, FiledReturn { filed: self.now(), content: content.clone(), protocol });
        id
    }
}
