//! Sales, from the offer to the payment.

mod arithmetic;
mod contact_details;
mod corrections;
mod document_files;
mod drafts;
mod e_invoices;
mod finalizing;
mod foreign_payments;
mod interrupted;
mod invoice_drafts;
mod journeys;
mod master_data;
mod money_moved;
mod offset;
mod related_documents;
mod service_days;
mod spellings;
