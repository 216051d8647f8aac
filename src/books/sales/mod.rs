//! The rules for invoices, credit notes and orders that are to be saved.
