//! Sales, from the offer to the payment.

mod arithmetic;
mod contact_details;
mod corrections;
mod document_files;
mod drafts;
mod e_invoices;
mod finalizing;
mod interrupted;
mod invoice_drafts;
mod journeys;
mod master_data;
mod recurring;
mod related_documents;
mod service_days;
mod spellings;
