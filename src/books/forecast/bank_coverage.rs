//! For which days the bank's transactions are known. sevDesk may not have fetched an account for weeks, and a payment
//! that is missing there has not stopped.

use std::collections::HashMap;

use crate::books::{BankAccount, BankAccountId, Day, Transaction};

/// A busy account that has shown nothing for longer than this has probably not been fetched.
const MAX_QUIET_DAYS: i32 = 14;
/// After this time it is more likely to be no longer in use.
const MAX_DAYS_UNFETCHED: i32 = 120;
/// How busy an account is shows in this many of its last transactions.
const TRANSACTIONS_JUDGED: usize = 10;

pub(super) struct BankCoverage {
    today: Day,
    /// The days of the oldest and of the newest transaction up to today.
    span: Option<(Day, Day)>,
    /// The accounts that seem not to have been fetched, each with the day of its newest transaction.
    unfetched: HashMap<BankAccountId, Day>,
}

impl BankCoverage {
    /// `lines` has the oldest first.
    pub fn of(lines: &[&Transaction], accounts: &[BankAccount], today: Day) -> Self {
        let past = &lines[..lines.partition_point(|line| line.date <= today)];
        let span = past.first().zip(past.last()).map(|(first, last)| (first.date, last.date));
        let mut coverage = Self { today, span, unfetched: HashMap::new() };
        for account in accounts.iter().filter(|account| account.active) {
            let own = past.iter().rev().filter(|line| line.check_account_id == account.id);
            let days: Vec<Day> = own.take(TRANSACTIONS_JUDGED).map(|line| line.date).collect();
            let Some(&newest) = days.first() else { continue };
            let longest_pause = days.windows(2).map(|pair| pair[0].days_since(pair[1])).max();
            let silence = today.days_since(newest);
            let is_unusual = coverage.is_all_quiet() || longest_pause.is_some_and(|pause| silence > 2 * pause);
            if is_unusual && silence > MAX_QUIET_DAYS && silence <= MAX_DAYS_UNFETCHED {
                coverage.unfetched.insert(account.id, newest);
            }
        }
        coverage
    }

    /// For how many days up to today there is a history.
    pub fn days(&self) -> i32 {
        self.span.map_or(0, |(first, _)| self.today.days_since(first) + 1)
    }

    pub fn known_until(&self, account: BankAccountId) -> Day {
        self.unfetched.get(&account).copied().unwrap_or(self.today)
    }

    pub fn is_stale(&self) -> bool {
        self.is_all_quiet() || !self.unfetched.is_empty()
    }

    fn is_all_quiet(&self) -> bool {
        self.span.is_some_and(|(_, newest)| self.today.days_since(newest) > MAX_QUIET_DAYS)
    }
}
