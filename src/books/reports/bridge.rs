//! Explains, step by step, why the balances of the bank and cash accounts changed by another amount than the profit.

use serde::Serialize;

use super::Remarks;
use super::journal::Journal;
use super::profit::balance;
use crate::books::Money;
use crate::books::chart::AccountClass;

/// The balances as sevDesk reports them, summed over all accounts in euros.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Balances {
    opening: Money,
    closing: Money,
    change: Money,
}

#[derive(Debug, Serialize)]
pub struct BridgeStep {
    step: Cause,
    /// It is positive where it raises the balances.
    amount: Money,
    subtotal: Money,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Cause {
    Profit,
    /// The part of the change in the balances that no transaction explains.
    Unexplained,
    #[serde(untagged)]
    Class(AccountClass),
}

impl Balances {
    pub fn new(opening: Money, closing: Money) -> Self {
        Self { opening, closing, change: closing - opening }
    }
}

/// The amounts add up to the change in `balances`, which is therefore the last subtotal.
pub fn steps(journal: &Journal, balances: Option<Balances>, remarks: &mut Remarks) -> Vec<BridgeStep> {
    let mut amounts = vec![(Cause::Profit, -balance(journal, AccountClass::is_in_profit))];
    for class in AccountClass::ALL.into_iter().filter(|class| !class.is_in_profit() && *class != AccountClass::Bank) {
        let amount = -balance(journal, |other| other == class);
        if amount.is_zero() {
            continue;
        }
        amounts.push((Cause::Class(class), amount));
        if class == AccountClass::Transfers {
            remarks.add_general_note(
                "Transfers between own accounts come to nothing. What `transfers` holds is under way, went to an \
                 account outside sevDesk, or is loan principal: sevDesk books those without a document.",
            );
        }
    }
    let posted: Money = amounts.iter().map(|(_, amount)| *amount).sum();
    if let Some(Balances { change, .. }) = balances
        && change != posted
    {
        amounts.push((Cause::Unexplained, change - posted));
        remarks.gaps.push(format!(
            "sevDesk's balances changed by {change} EUR, but the transactions that it lists add up to {posted} EUR."
        ));
    }
    let mut subtotal = Money::ZERO;
    let step = |(step, amount)| {
        subtotal += amount;
        BridgeStep { step, amount, subtotal }
    };
    amounts.into_iter().map(step).collect()
}
