//! Profit and loss for a period.

use std::sync::Arc;

use serde::Serialize;

use super::report::{Covering, NO_TAX_ADVICE, Report, Scope, Tally};
use super::shelf::Shelf;
use crate::books::reports::Remarks;
use crate::books::reports::profit::{self, Statement};
use crate::books::{Money, Period};
use crate::error::Result;
use crate::tools::toolbox::Context;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Profit {
    #[serde(flatten)]
    covering: Covering,
    amounts: &'static str,
    #[serde(flatten)]
    statement: Statement,
    unassigned_incoming: Tally,
    unassigned_outgoing: Tally,
}

pub async fn run(context: Context, scope: Scope) -> Result<Report<Profit>> {
    let (from, to) = scope.period.closed()?;
    let period = Period::between(from, to);
    let work = |shelf: Arc<Shelf>| async move {
        let mut remarks = Remarks::default();
        let (ledger, payments, company, movements) =
            tokio::try_join!(shelf.ledger(), shelf.payments(), shelf.company(), shelf.unassigned())?;
        let ledger = ledger.noting(&mut remarks);
        let portions = payments.noting(&mut remarks).portions_of(ledger, |_| true, period, &mut remarks);
        let positions = shelf.positions(ledger, profit::wanted_positions(&portions)).await?;
        let statement = profit::statement(ledger, &portions, &positions, company.small_business, &mut remarks);

        let unassigned =
            movements.noting(&mut remarks).iter().filter(|own| period.contains(Some(own.transaction.date)));
        let rests = unassigned.map(|movement| movement.rest);
        remarks.in_general(
            "`vat`, `fixedAssets`, `notTaxable` and unassigned money stand apart, and are not in the profit.",
        );
        remarks.in_general(&format!("Money by the day it moved. Depreciation, private use and limits on deductions are left out. {NO_TAX_ADVICE}"));
        let profit = Profit {
            covering: period.into(),
            amounts: if company.small_business { "gross" } else { "net" },
            statement,
            unassigned_incoming: rests.clone().filter(|rest| *rest > Money::ZERO).collect(),
            unassigned_outgoing: rests.filter(|rest| *rest < Money::ZERO).map(Money::abs).collect(),
        };
        Ok((profit, remarks))
    };
    context.report(scope.reading(), work).await
}
