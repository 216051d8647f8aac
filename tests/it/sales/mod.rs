//! Sales, from the offer to the payment.

mod arithmetic;
mod corrections;
pub mod desk;
mod drafts;
mod files;
mod interrupted;
mod journeys;
mod master_data;
mod related;
