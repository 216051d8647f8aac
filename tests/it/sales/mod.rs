//! Sales, from the offer to the payment.

mod arithmetic;
mod corrections;
pub mod desk;
mod drafts;
mod e_invoices;
mod files;
mod interrupted;
mod journeys;
mod master_data;
mod related;
mod service_days;
