//! What each document adds to the profit of a period, so that the profit can be divided into groups.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::Serialize;

use super::journal::{Journal, PostingEvent};
use crate::books::chart::AccountClass;
use crate::books::{Document, Money};

#[derive(Debug, Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProfitShare {
    income: Money,
    expenses: Money,
    profit: Money,
    /// What was paid for fixed assets. It is not in the profit, but it is part of what a project cost.
    #[serde(skip_serializing_if = "is_zero")]
    fixed_assets: Money,
}

fn is_zero(amount: &Money) -> bool {
    amount.is_zero()
}

impl ProfitShare {
    /// A group whose income and expenses cancel out is still a large one.
    pub fn size(&self) -> Money {
        self.income.abs() + self.expenses.abs()
    }
}

impl AddAssign for ProfitShare {
    fn add_assign(&mut self, other: Self) {
        self.income += other.income;
        self.expenses += other.expenses;
        self.profit += other.profit;
        self.fixed_assets += other.fixed_assets;
    }
}

/// Only documents post payments to income and cost accounts, so the shares add up to the profit statement.
pub fn by_document<'a>(journal: &Journal<'a>) -> Vec<(&'a Document, ProfitShare)> {
    let mut shares = BTreeMap::new();
    for posting in journal.postings_of(PostingEvent::Payment) {
        let (Some(origin), amount, none) = (posting.origin(), posting.amount, ProfitShare::default()) else { continue };
        let share = match posting.account.class {
            class if class.is_income() => ProfitShare { income: -amount, profit: -amount, ..none },
            AccountClass::Cost => ProfitShare { expenses: amount, profit: -amount, ..none },
            AccountClass::FixedAssets => ProfitShare { fixed_assets: amount, ..none },
            _ => continue,
        };
        shares.entry(origin.document.key()).or_insert((origin.document, none)).1 += share;
    }
    shares.into_values().collect()
}
