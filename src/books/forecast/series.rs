//! Finds the payments that recur among those to one payee.

use super::bank_history::Spending;
use crate::books::matching::TransactionCategory;
use crate::books::taxes_due::purpose::Tax;
use crate::books::{Day, Interval, Money};

struct Rhythm {
    interval: Interval,
    /// By how many days a payment may miss its turn.
    leeway: i32,
    /// How many payments it takes if their amounts are equal, and if they differ.
    needs_equal: usize,
    needs_unequal: usize,
}

const WEEKLY: Rhythm = Rhythm { interval: Interval::Weeks(1), leeway: 2, needs_equal: 4, needs_unequal: 6 };
const MONTHLY: Rhythm = Rhythm { interval: Interval::Months(1), leeway: 12, needs_equal: 2, needs_unequal: 3 };
const RHYTHMS: [Rhythm; 5] = [
    WEEKLY,
    MONTHLY,
    Rhythm { interval: Interval::Months(3), leeway: 14, needs_equal: 2, needs_unequal: 3 },
    Rhythm { interval: Interval::Months(6), leeway: 14, needs_equal: 2, needs_unequal: 3 },
    Rhythm { interval: Interval::Months(12), leeway: 14, needs_equal: 2, needs_unequal: 2 },
];
/// Among other payments to the same payee, two equal ones are easily chance.
const MIN_PAYMENTS_AMONG_OTHERS: usize = 3;
/// Two contracts of the same amount are paid within this time of each other.
const SAME_TURN_DAYS: i32 = 2;
/// The newest amount is taken for a new price if it is this near to the usual one.
const MAX_PRICE_CHANGE_PERCENT: u8 = 25;
/// A payee without a rhythm counts as regular if it was paid in each of this many months.
const MONTHS_WITHOUT_RHYTHM: i32 = 4;

pub(super) struct Series<'a> {
    pub interval: Interval,
    pub leeway: i32,
    /// What each coming payment is expected to be. It is positive.
    pub amount: Money,
    /// The amount is that of a week's payments together.
    pub is_sum: bool,
    /// The day of the turn that was paid last. That payment may have come a little earlier or later.
    pub last_turn: Day,
    /// The newest comes first.
    pub payments: Vec<&'a Spending>,
}

impl Series<'_> {
    pub fn last_paid(&self) -> &Spending {
        self.payments[0]
    }
}

fn day_of(payment: &Spending) -> Day {
    payment.transaction.date
}

fn amount_of(payment: &Spending) -> Money {
    payment.amount
}

fn is_near(one: Money, other: Money, percent: u8) -> bool {
    (one - other).abs() <= other.percent(percent.into())
}

fn median<T: Ord + Copy>(mut values: Vec<T>) -> T {
    values.sort();
    values[values.len() / 2]
}

/// `payments` has the newest first. A series has ended if it missed a turn before `known_until`.
pub(super) fn among(mut payments: Vec<&Spending>, known_until: Day) -> Vec<Series<'_>> {
    if let Some(only) = of_all(&payments, known_until).or_else(|| just_begun(&payments, known_until)) {
        return vec![only];
    }
    // One payee can have several contracts, as the tax office and an insurer do.
    let mut found = Vec::new();
    while let Some(series) = of_equal_amounts(&payments, known_until) {
        let is_in_series = |payment: &Spending| series.payments.iter().any(|own| std::ptr::eq(*own, payment));
        payments.retain(|payment| !is_in_series(payment));
        found.push(series);
    }
    found.extend(of_all(&payments, known_until).or_else(|| without_rhythm(&payments, known_until)));
    found
}

impl Rhythm {
    fn goes_on_after(&self, last_turn: Day, known_until: Day) -> bool {
        self.interval.after(last_turn, 1).plus_days(self.leeway) >= known_until
    }

    /// Wages go out early before Christmas, so the day of a turn is judged by the last three payments.
    fn last_turn(&self, chain: &[&Spending]) -> Day {
        median((0..3).zip(chain).map(|(back, payment)| self.interval.after(day_of(payment), back)).collect())
    }

    /// Goes back from the first of `payments`, turn by turn, until a turn has no payment.
    fn chain<'a>(&self, payments: &[&'a Spending]) -> Vec<&'a Spending> {
        let mut chain = vec![payments[0]];
        loop {
            let later = chain[chain.len() - 1];
            let turn = self.interval.after(day_of(later), -1);
            let in_turn = payments.iter().filter(|payment| day_of(payment).days_since(turn).abs() <= self.leeway);
            match in_turn.min_by_key(|payment| (amount_of(payment) - amount_of(later)).abs()) {
                Some(earlier) => chain.push(earlier),
                None => return chain,
            }
        }
    }

    fn series<'a>(&self, payments: Vec<&'a Spending>) -> Series<'a> {
        let newest = amount_of(payments[0]);
        let usual = median(payments.iter().take(3).map(|payment| amount_of(payment)).collect());
        // The tax office sets a prepayment anew, by any amount.
        let is_assessed = payments[0].tax.is_some_and(|it| matches!(it.tax, Some(Tax::Income | Tax::Trade)));
        let amount = if is_assessed || is_near(newest, usual, MAX_PRICE_CHANGE_PERCENT) { newest } else { usual };
        let last_turn = self.last_turn(&payments);
        Series { interval: self.interval, leeway: self.leeway, amount, is_sum: false, last_turn, payments }
    }
}

/// The payee's recent payments are all one series.
fn of_all<'a>(payments: &[&'a Spending], known_until: Day) -> Option<Series<'a>> {
    let newest = *payments.first()?;
    RHYTHMS.iter().find_map(|rhythm| {
        let chain = rhythm.chain(payments);
        let are_equal = amount_of(chain.get(1)?) == amount_of(newest);
        let needed = if are_equal { rhythm.needs_equal } else { rhythm.needs_unequal };
        let first = *chain.get(needed - 1)?;
        let has_no_others = payments.iter().filter(|payment| day_of(payment) >= day_of(first)).count() == needed;
        // Two purchases a year apart are a series only if they cost about the same.
        let is_alike = needed > 2 || is_near(amount_of(newest), amount_of(first), MAX_PRICE_CHANGE_PERCENT);
        (has_no_others && is_alike && rhythm.goes_on_after(rhythm.last_turn(&chain), known_until))
            .then(|| rhythm.series(chain))
    })
}

/// Wages and instalments recur by their nature, so the first payment is enough.
fn just_begun<'a>(payments: &[&'a Spending], known_until: Day) -> Option<Series<'a>> {
    use TransactionCategory::{Loan, SocialInsurance, Wages};
    let is_first_of_many = |payment: &Spending| {
        matches!(payment.category, Wages | SocialInsurance | Loan)
            && MONTHLY.goes_on_after(day_of(payment), known_until)
    };
    let has_begun = match payments {
        [only] => is_first_of_many(only),
        [second, _] => is_first_of_many(second) && MONTHLY.chain(payments).len() == 2,
        _ => false,
    };
    has_begun.then(|| Series { amount: amount_of(payments[0]), ..MONTHLY.series(payments.to_vec()) })
}

fn of_equal_amounts<'a>(payments: &[&'a Spending], known_until: Day) -> Option<Series<'a>> {
    RHYTHMS.iter().find_map(|rhythm| {
        let is_recent =
            |payment: &&&Spending| rhythm.goes_on_after(day_of(payment).plus_days(rhythm.leeway), known_until);
        payments.iter().take_while(is_recent).find_map(|anchor| {
            let equal: Vec<&Spending> = payments.iter().copied().filter(|it| it.amount == anchor.amount).collect();
            let chain = rhythm.chain(&equal);
            let last_needed = rhythm.needs_equal.max(MIN_PAYMENTS_AMONG_OTHERS) - 1;
            let first_day = day_of(chain.get(last_needed)?);
            // Every third payment of a monthly series is no quarterly one.
            let is_in_turn = |day: Day| chain.iter().any(|own| day.days_since(day_of(own)).abs() <= SAME_TURN_DAYS);
            let has_no_others = equal.iter().map(|it| day_of(it)).take_while(|day| *day >= first_day).all(is_in_turn);
            (has_no_others && rhythm.goes_on_after(rhythm.last_turn(&chain), known_until)).then(|| rhythm.series(chain))
        })
    })
}

/// A supplier who is paid every month, on any days and in any number of payments.
fn without_rhythm<'a>(payments: &[&'a Spending], known_until: Day) -> Option<Series<'a>> {
    let sum_of_month = |back: i32| -> Money {
        let (after, until) = (known_until.plus_months(-back - 1), known_until.plus_months(-back));
        let in_month = payments.iter().filter(|payment| after < day_of(payment) && day_of(payment) <= until);
        in_month.map(|payment| amount_of(payment)).sum()
    };
    let mut sums: Vec<Money> = (0..MONTHS_WITHOUT_RHYTHM).map(sum_of_month).collect();
    if sums.iter().any(|sum| sum.is_zero()) {
        return None;
    }
    // The dearest month may hold a purchase that does not come again.
    sums.sort();
    sums.pop();
    let amount = median(sums).scaled(Money::cents(12), Money::cents(52));
    // Each week's sum stands in the middle of its week.
    Some(Series { amount, is_sum: true, last_turn: known_until.plus_days(-4), ..WEEKLY.series(payments.to_vec()) })
}
