//! Reads e-invoices: XRechnung and Peppol in UBL or CII, and ZUGFeRD / Factur-X. Nothing here does I/O.

mod checks;
mod cii;
mod error;
mod invoice;
mod pdf;
mod read;
mod skonto;
mod ubl;
mod values;
mod xml;

pub use invoice::{AllowanceOrCharge, EInvoice, InvoiceLine, InvoiceParty, SkontoTerm, Syntax, VatBreakdownRow};
pub use pdf::xml_in_pdf;
pub use read::{encoded_attachment, read_xml};
