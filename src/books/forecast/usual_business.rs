//! What the sales and costs that nobody knows of yet will add, if they are like those of the past year.
//!
//! A past payment that came some days after its document would have been an open item during those days. So it stands
//! only for the days of the forecast that lie further ahead than that.

use std::collections::{HashMap, HashSet};

use rust_decimal::Decimal;

use super::bank_history::Spending;
use super::inputs::DAYS_OF_HISTORY;
use super::series::Series;
use super::{CashFlow, ForecastInputs, recurring_invoices, vat};
use crate::books::matching::TransactionCategory;
use crate::books::{Day, Document, Money};

/// A shorter history has no average worth showing, and hides quarterly costs.
pub(super) const MIN_DAYS_OF_HISTORY: i32 = 120;

pub(super) struct UsualBusiness {
    today: Day,
    days_of_history: i32,
    /// Each past payment that no other part of the forecast stands for, with the days for which it was known before.
    payments: Vec<(Money, i32)>,
    /// The VAT on the new business, by the day on which it is paid.
    vat: Vec<(Day, Money)>,
}

impl UsualBusiness {
    /// `sales` are the flows from open and recurring invoices.
    pub fn of(inputs: ForecastInputs, recurring_costs: &[Series], sales: &[CashFlow]) -> Option<Self> {
        let (today, days_of_history) = (inputs.today, inputs.bank.coverage.days().min(DAYS_OF_HISTORY));
        if days_of_history < MIN_DAYS_OF_HISTORY {
            return None;
        }
        let mut usual = Self { today, days_of_history, payments: Vec::new(), vat: Vec::new() };
        usual.add_sales(inputs);
        usual.add_costs(inputs, recurring_costs);
        usual.add_vat(inputs, sales);
        Some(usual)
    }

    /// The change of the balance up to the end of `day`.
    pub fn until(&self, day: Day) -> Money {
        let days_ahead = day.days_since(self.today);
        let weighted = |(amount, notice): &(Money, i32)| amount.decimal() * Decimal::from((days_ahead - notice).max(0));
        let vat: Money = self.vat.iter().filter(|(paid_on, _)| *paid_on <= day).map(|(_, amount)| *amount).sum();
        self.daily_average(self.payments.iter().map(weighted).sum()) - vat
    }

    fn daily_average(&self, sum: Decimal) -> Money {
        Money::round(sum / Decimal::from(self.days_of_history))
    }

    fn is_in_history(&self, day: Day) -> bool {
        (0..self.days_of_history).contains(&self.today.days_since(day))
    }

    fn add_sales(&mut self, inputs: ForecastInputs) {
        let terms = |document: &Document| (document.party.id, document.sums.gross);
        let in_use = inputs.templates.iter().filter(|template| recurring_invoices::is_in_use(template, inputs.today));
        let recurring: HashSet<_> = in_use.map(terms).collect();
        for (sale, paid_on) in inputs.paid_sales().filter(|(sale, _)| !recurring.contains(&terms(sale))) {
            if self.is_in_history(paid_on) {
                self.payments.push((sale.paid.min(sale.sums.gross), notice_of(sale, paid_on)));
            }
        }
        // A shop's takings may have no documents yet, and the costs are counted without any too.
        for (line, outcome) in inputs.unassigned.iter().zip(inputs.matches) {
            let is_sale = matches!(outcome.category(), Some(TransactionCategory::Income | TransactionCategory::Payout));
            if is_sale && self.is_in_history(line.transaction.date) {
                self.payments.push((line.unassigned_amount, 0));
            }
        }
    }

    fn add_costs(&mut self, inputs: ForecastInputs, recurring_costs: &[Series]) {
        let in_series = recurring_costs.iter().flat_map(|series| &series.payments);
        let recurring: HashSet<_> = in_series.map(|payment| (payment.transaction.id, payment.amount)).collect();
        let bills = inputs.documents.iter().filter(|document| !document.brings_money_in());
        let by_payment: HashMap<_, _> = bills.map(|bill| ((bill.paid_on, bill.sums.gross), bill)).collect();
        for Spending { transaction: line, amount, .. } in &inputs.bank.spending {
            if self.is_in_history(line.date) && !recurring.contains(&(line.id, *amount)) {
                let bill = by_payment.get(&(Some(line.date), *amount));
                self.payments.push((-*amount, bill.map_or(0, |bill| notice_of(bill, line.date))));
            }
        }
    }

    fn add_vat(&mut self, inputs: ForecastInputs, sales: &[CashFlow]) {
        let Some(schedule) = inputs.vat_schedule else { return };
        let past = inputs.bank.vat_payments.iter().filter(|payment| self.is_in_history(payment.day));
        let paid: Money = past.map(|payment| payment.amount).sum();
        for owed in inputs.outstanding_vat {
            let days_ahead = owed.period.last_day().days_since(self.today.max(owed.period.first_day.plus_days(-1)));
            let usual = self.daily_average(paid.decimal() * Decimal::from(days_ahead.max(0)));
            self.vat
                .push((owed.due, (usual - vat::still_to_arise(owed.period, schedule.basis, sales)).max(Money::ZERO)));
        }
    }
}

fn notice_of(document: &Document, paid_on: Day) -> i32 {
    document.day.map_or(0, |day| paid_on.days_since(day).max(0))
}
