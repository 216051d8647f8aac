//! The VAT that falls due within the forecast.

use super::inputs::last_day;
use super::{CashFlow, CashSource, ForecastInputs};
use crate::books::Money;
use crate::books::reports::vat::Basis;
use crate::books::taxes_due::VatPeriod;
use crate::books::taxes_due::outstanding::OutstandingVat;

/// The VAT in the forecast's own sales that arises in `period`, and is not in the books yet.
pub(super) fn still_to_arise(period: VatPeriod, basis: Basis, sales: &[CashFlow]) -> Money {
    let arises_on = |sale: &CashFlow| if basis == Basis::Cash { Some(sale.day) } else { sale.issued_on };
    sales.iter().filter(|sale| period.days().contains(arises_on(sale))).map(|sale| sale.tax).sum()
}

pub(super) fn flows(inputs: ForecastInputs, sales: &[CashFlow]) -> Vec<CashFlow> {
    let Some(schedule) = inputs.vat_schedule else { return Vec::new() };
    let flow_of = |owed: &OutstandingVat| {
        let mut amount = owed.amount + still_to_arise(owed.period, schedule.basis, sales);
        // Early in a period the bills are in before the sales, and that is no refund to count on.
        if owed.period.last_day() >= inputs.today {
            amount = amount.max(Money::ZERO);
        }
        let day = OutstandingVat { amount, ..*owed }.settled_on().max(inputs.today);
        CashFlow {
            certain: owed.filed,
            due: Some(owed.due),
            period: Some(owed.period),
            ..CashFlow::estimate(day, CashSource::Vat, -amount)
        }
    };
    let flows = inputs.outstanding_vat.iter().map(flow_of);
    flows.filter(|flow| !flow.amount.is_zero() && flow.day <= last_day(inputs.today)).collect()
}
