//! Reading receipt files and e-invoices.

mod einvoices;
mod encodings;
mod folders;
mod hostile;
mod published;
mod receipt_folder;
