//! Pairs a returned direct debit (Rücklastschrift) with the payment that it takes back.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::UnassignedTransaction;
use crate::books::names::{Likeness, Name};
use crate::books::words::Words;
use crate::books::{Money, Period, Transaction, TransactionId, text};

/// A payer can object to a debit for eight weeks, and the banks take a few days more.
const MAX_DAYS_TO_RETURN: i32 = 70;
/// A debit that the bank itself refuses is back within this time.
const USUAL_DAYS_TO_RETURN: i32 = 10;
const MAX_FEE_CENTS: i64 = 1500;
const RETURN_WORDS: &str = "ruecklast rucklast lastschriftrueckgabe lastschriftwiderspruch rueckbelastung \
                            retourlastschrift lastschrift_retour retoure_lastschrift retoure_sepa sepa_retour \
                            rueckgabe_lastschrift lastschrift_rueckgabe mangels_deckung";
/// The SEPA codes for a closed or blocked account, a lack of funds, a missing mandate and an objection.
const RETURN_CODES: [&str; 9] = ["ac01", "ac04", "ac06", "ag01", "am04", "md01", "md06", "ms02", "ms03"];

#[derive(Debug, Clone)]
pub struct ReturnedDebit {
    pub original: Transaction,
    pub returned: Transaction,
}

impl ReturnedDebit {
    /// What the bank charged for the return within the same transaction.
    pub fn fee(&self) -> Money {
        fee_between(&self.original, &self.returned)
    }

    pub fn other_than(&self, id: TransactionId) -> &Transaction {
        if self.original.id == id { &self.returned } else { &self.original }
    }
}

#[derive(Default)]
pub struct Returns {
    /// Each pair is here under both of its transactions.
    pub pairs: HashMap<TransactionId, ReturnedDebit>,
    /// The payments of which one may have been returned, though the return does not say which.
    pub doubtful: HashSet<TransactionId>,
}

pub fn is_worded_as_return(transaction: &Transaction) -> bool {
    let purpose = transaction.purpose_for_matching();
    let has_code = |folded: String| folded.split_whitespace().any(|word| RETURN_CODES.contains(&word));
    Words::of([purpose]).has_part(RETURN_WORDS) || purpose.map(text::folded).is_some_and(has_code)
}

fn fee_between(original: &Transaction, returned: &Transaction) -> Money {
    -(original.amount + returned.amount)
}

/// The runs of digits that can tell one payment from another. Years and the parts of a date cannot.
fn references(transaction: &Transaction) -> BTreeSet<&str> {
    let runs = transaction.purpose_for_matching().unwrap_or_default().split(|c: char| !c.is_ascii_digit());
    runs.filter(|run| run.len() > 2 && !(run.len() == 4 && run.starts_with("20"))).collect()
}

fn shared_references(one: &Transaction, other: &Transaction) -> usize {
    references(one).intersection(&references(other)).count()
}

fn may_take_back(returned: &Transaction, original: &Transaction) -> bool {
    let name = |transaction: &Transaction| Name::of(transaction.name_for_matching().unwrap_or_default());
    let is_same_party = || {
        (original.iban.is_some() && original.iban == returned.iban)
            || name(original).likeness(&name(returned)) != Likeness::Different
            || name(original).occurs_in(&Name::of(returned.purpose_for_matching().unwrap_or_default()))
    };
    original.check_account_id == returned.check_account_id
        && (original.amount > Money::ZERO) != (returned.amount > Money::ZERO)
        && (Money::ZERO..=Money::cents(MAX_FEE_CENTS)).contains(&fee_between(original, returned))
        && (0..=MAX_DAYS_TO_RETURN).contains(&returned.date.days_since(original.date))
        && !is_worded_as_return(original)
        && (is_same_party() || shared_references(original, returned) > 0)
}

/// The days whose transactions `find` must be given, or `None` if no return concerns an unassigned transaction.
/// `settled` holds returns that are booked already.
pub fn period_of_returns(unassigned: &[UnassignedTransaction], settled: &[Transaction]) -> Option<Period> {
    let unassigned = || unassigned.iter().map(|unassigned| &unassigned.transaction);
    let concerns_one = |returned: &&Transaction| unassigned().any(|original| may_take_back(returned, original));
    let returns = unassigned().chain(settled.iter().filter(concerns_one)).filter(|row| is_worded_as_return(row));
    Some(Period { from: Some(returns.map(|returned| returned.date).min()?.plus_days(-MAX_DAYS_TO_RETURN)), to: None })
}

pub fn find(mut transactions: Vec<&Transaction>) -> Returns {
    transactions.sort_by_key(|transaction| (transaction.date, transaction.id));
    transactions.dedup_by_key(|transaction| transaction.id);
    let mut found = Returns::default();
    for returned in transactions.iter().copied().filter(|transaction| is_worded_as_return(transaction)) {
        let mut originals = transactions.clone();
        originals.retain(|original| may_take_back(returned, original) && !found.pairs.contains_key(&original.id));
        let most_shared = originals.iter().map(|original| shared_references(original, returned)).max();
        originals.retain(|original| Some(shared_references(original, returned)) == most_shared);
        let is_recent = |original: &&Transaction| returned.date.days_since(original.date) <= USUAL_DAYS_TO_RETURN;
        if originals.iter().any(is_recent) {
            originals.retain(is_recent);
        }
        let cites_another = |original: &Transaction| {
            most_shared == Some(0) && !references(original).is_empty() && !references(returned).is_empty()
        };
        match originals[..] {
            [original] if !cites_another(original) => {
                let pair = ReturnedDebit { original: original.clone(), returned: returned.clone() };
                found.pairs.extend([(original.id, pair.clone()), (returned.id, pair)]);
            }
            _ => found.doubtful.extend(originals.iter().map(|original| original.id)),
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::paying::examples::{day, transaction};

    /// Each row holds the days after the first of June, the amount and the purpose. The last row is the return.
    fn original_of(rows: &[(i32, &str, &str)]) -> (Option<u64>, usize) {
        let row = |(id, (days, amount, purpose)): (u64, &(i32, &str, &str))| Transaction {
            id: TransactionId(id),
            date: day("2026-06-01").plus_days(*days),
            name: Some("Beispiel GmbH".into()),
            purpose: Some((*purpose).into()),
            ..transaction(amount)
        };
        let transactions: Vec<Transaction> = (0..).zip(rows).map(row).collect();
        let found = find(transactions.iter().collect());
        (found.pairs.get(&TransactionId(rows.len() as u64 - 1)).map(|pair| pair.original.id.0), found.doubtful.len())
    }

    #[test]
    fn a_return_takes_back_the_one_payment_that_it_can_mean() {
        let (first, second) = ((0, "595", "RE-1042"), (30, "595", "RE-1050"));
        for (rows, expected) in [
            (&[first, (3, "-598", "Rücklastschrift RE-1042")][..], (Some(0), 0)),
            (&[first, second, (33, "-595", "AM04 RE-1042")], (Some(0), 0)),
            (&[first, second, (33, "-595", "RUECKLASTSCHRIFT")], (Some(1), 0)),
            (&[first, second, (50, "-595", "Rücklastschrift")], (None, 2)),
            (&[first, (3, "-595", "Rücklastschrift RE-1007")], (None, 1)),
            (&[first, (3, "-611", "Rücklastschrift RE-1042")], (None, 0)),
            (&[first, (71, "-595", "Rücklastschrift RE-1042")], (None, 0)),
            (&[first, (3, "-595", "Erstattung RE-1042")], (None, 0)),
            (&[(0, "-598", "Rücklastschrift RE-1042"), (9, "598", "RE-1042 mit Rücklastschriftgebühr")], (None, 0)),
        ] {
            assert_eq!(original_of(rows), expected, "{rows:?}");
        }
    }
}
