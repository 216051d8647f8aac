//! Sales, from the offer to the payment.

mod abroad;
mod arithmetic;
mod contact_details;
mod copies;
mod corrections;
mod document_files;
mod drafts;
mod e_invoice_duty;
mod e_invoices;
mod finalizing;
mod foreign_payments;
mod interrupted;
mod invoice_drafts;
mod journeys;
mod master_data;
mod money_moved;
mod offset;
mod recurring;
mod related_documents;
mod reminders;
mod service_days;
mod spellings;
mod tax_rules;
