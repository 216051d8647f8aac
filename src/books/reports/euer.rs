//! The profit as the Anlage EÜR counts it, which is the cash-basis profit statement of the German tax return.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Flow;
use super::journal::{EuerAdjustment, Journal, PostingEvent};
use super::profit::ProfitStatement;
use crate::books::Money;
use crate::books::chart::AccountClass;

#[derive(Debug, Serialize)]
pub struct Euer {
    income: Money,
    expenses: Money,
    profit: Money,
    adjustments: Vec<AdjustmentLine>,
    /// What the books cannot show, and the user must add.
    missing: [&'static str; 2],
}

/// What one reason adds to the income or the expenses of the statement.
#[derive(Debug, Serialize)]
struct AdjustmentLine {
    reason: EuerAdjustment,
    side: &'static str,
    amount: Money,
}

pub fn compute(journal: &Journal, statement: &ProfitStatement) -> Euer {
    let mut lines = BTreeMap::<(Flow, EuerAdjustment), Money>::new();
    for posting in journal.postings() {
        let (reason, flow) = match (posting.event, posting.account.class) {
            (_, AccountClass::Counterpart) => continue,
            (PostingEvent::Adjustment(reason, flow), _) => (reason, flow),
            (_, AccountClass::OutputVat) => (EuerAdjustment::VatReceived, Flow::Revenue),
            (_, AccountClass::InputVat) => (EuerAdjustment::VatPaid, Flow::Expense),
            (_, AccountClass::VatPayments) if posting.amount < Money::ZERO => {
                (EuerAdjustment::VatRefunded, Flow::Revenue)
            }
            (_, AccountClass::VatPayments) => (EuerAdjustment::VatRemitted, Flow::Expense),
            _ => continue,
        };
        *lines.entry((flow, reason)).or_default() += flow.as_debit(posting.amount);
    }
    lines.retain(|_, amount| !amount.is_zero());
    let added = |flow| lines.iter().filter(|((line_flow, _), _)| *line_flow == flow).map(|(_, amount)| *amount).sum();
    let (income, expenses) = (statement.income + added(Flow::Revenue), statement.expenses + added(Flow::Expense));
    Euer {
        income,
        expenses,
        profit: income - expenses,
        adjustments: lines
            .into_iter()
            .map(|((flow, reason), amount)| AdjustmentLine { reason, side: flow.side(), amount })
            .collect(),
        missing: [
            "private use, as of a car, unless a paid voucher books it",
            "home office, unless a paid voucher books it",
        ],
    }
}
