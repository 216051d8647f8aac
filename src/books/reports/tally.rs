//! Counts and sums amounts.

use serde::Serialize;

use crate::books::Money;

#[derive(Default, Serialize)]
pub struct Tally {
    pub count: usize,
    pub total: Money,
}

impl Tally {
    fn add(&mut self, amount: Money) {
        self.count += 1;
        self.total += amount;
    }
}

impl FromIterator<Money> for Tally {
    fn from_iter<I: IntoIterator<Item = Money>>(amounts: I) -> Self {
        let mut tally = Self::default();
        for amount in amounts {
            tally.add(amount);
        }
        tally
    }
}

/// Money that moved on a bank account and belongs to no document yet. Both totals are positive.
#[derive(Default)]
pub struct UnassignedMoney {
    pub incoming: Tally,
    pub outgoing: Tally,
}

impl UnassignedMoney {
    /// Takes the unassigned amount of each transaction, which is negative for money that left.
    pub fn of(amounts: impl IntoIterator<Item = Money>) -> Self {
        let mut money = Self::default();
        for amount in amounts {
            if amount > Money::ZERO {
                money.incoming.add(amount);
            } else if amount < Money::ZERO {
                money.outgoing.add(amount.abs());
            }
        }
        money
    }
}
