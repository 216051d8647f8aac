//! A product or service on the price list, which sevDesk calls a part.

use rust_decimal::Decimal;

use super::{PartId, ReferenceId};

#[derive(Debug, Clone, PartialEq, Hash)]
pub struct Part {
    pub id: PartId,
    pub name: String,
    pub number: Option<String>,
    pub text: Option<String>,
    pub active: bool,
    pub unit_id: Option<ReferenceId>,
    pub tax_rate: Option<Decimal>,
    pub price_net: Option<Decimal>,
    pub price_gross: Option<Decimal>,
    pub price_purchase: Option<Decimal>,
    /// It is `None` where stock is not tracked.
    pub stock: Option<Decimal>,
    pub note: Option<String>,
}
