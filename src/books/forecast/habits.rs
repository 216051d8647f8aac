//! When each customer really pays.

use std::collections::HashMap;

use super::ForecastInputs;
use crate::books::{ContactId, Day, DocumentKind};

/// One invoice shows no habit.
const MIN_INVOICES: usize = 2;
/// A customer who is later than anybody has been is expected after this time.
const DAYS_WITHOUT_PRECEDENT: i32 = 30;

/// By how many days each invoice of the past year was paid late, in rising order. An early payment is negative.
pub(super) struct PayHabits {
    by_customer: HashMap<ContactId, Vec<i32>>,
    of_all: Vec<i32>,
    today: Day,
}

impl PayHabits {
    pub fn of(inputs: ForecastInputs) -> Self {
        let (mut by_customer, mut of_all) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (invoice, paid_on) in inputs.paid_sales().filter(|(sale, _)| sale.kind == DocumentKind::Invoice) {
            let days_late = invoice.days_late(paid_on);
            of_all.push(days_late);
            if let Some(customer) = invoice.party.id {
                by_customer.entry(customer).or_default().push(days_late);
            }
        }
        by_customer.retain(|_, delays| delays.len() >= MIN_INVOICES);
        by_customer.values_mut().chain([&mut of_all]).for_each(|delays| delays.sort_unstable());
        Self { by_customer, of_all, today: inputs.today }
    }

    /// Takes the median of the delays that are still possible for an invoice which is unpaid today.
    pub fn expected_day(&self, customer: Option<ContactId>, due: Day) -> Day {
        let days_late = self.today.days_since(due);
        let median_ahead = |delays: &Vec<i32>| {
            let ahead = &delays[delays.partition_point(|delay| *delay < days_late)..];
            ahead.get(ahead.len() / 2).copied()
        };
        let own = customer.and_then(|customer| self.by_customer.get(&customer));
        match own.and_then(median_ahead).or_else(|| median_ahead(&self.of_all)) {
            Some(delay) => due.plus_days(delay),
            None if days_late <= 0 => due,
            None => self.today.plus_days(DAYS_WITHOUT_PRECEDENT),
        }
    }
}
