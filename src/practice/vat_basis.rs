//! The two ways in which VAT on sales can become due.

/// When the VAT on a sale becomes due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VatBasis {
    /// Tax is owed when the service is done (Soll-Versteuerung).
    Accrual,
    /// Tax is owed when the money arrives (Ist-Versteuerung).
    Cash,
}
