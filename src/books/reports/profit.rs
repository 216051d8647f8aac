//! The profit statement: money received less money paid, by booking account.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::journal::{Journal, Posting, PostingEvent};
use super::{Flow, Remarks};
use crate::books::Money;
use crate::books::chart::AccountClass;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProfitStatement {
    pub income: Money,
    pub expenses: Money,
    pub profit: Money,
    pub accounts: Vec<AccountLine>,
    pub vat: VatFlows,
    pub fixed_assets: Vec<AccountLine>,
    /// The other documents outside the profit: taxes, private and pass-through money, loans and deposits.
    pub not_taxable: Vec<AccountLine>,
}

#[derive(Debug, Serialize)]
pub struct AccountLine {
    side: &'static str,
    number: Option<String>,
    name: String,
    amount: Money,
    /// It is set only for an account that does not count towards the profit.
    class: Option<AccountClass>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    derived: bool,
}

#[derive(Debug, Serialize)]
pub struct VatFlows {
    pub received: Money,
    pub paid: Money,
}

/// The debits less the credits on the accounts that `counts` picks.
pub(super) fn balance(journal: &Journal, counts: impl Fn(AccountClass) -> bool) -> Money {
    journal
        .postings_of(PostingEvent::Payment)
        .filter(|posting| counts(posting.account.class))
        .map(|posting| posting.amount)
        .sum()
}

pub fn statement(journal: &Journal, small_business: bool, remarks: &mut Remarks) -> ProfitStatement {
    let mut shares = journal.postings_of(PostingEvent::Payment).filter_map(Posting::share);
    if small_business && shares.any(|(origin, share)| origin.flow == Flow::Revenue && !share.sums.tax.is_zero()) {
        remarks.add_general_note(
            "The account is a small business now, so amounts are gross, but some sales here charge VAT. If it was none \
             then, this profit includes VAT.",
        );
    }
    let income = -balance(journal, AccountClass::is_income);
    let expenses = balance(journal, |class| class == AccountClass::Cost);
    let is_outside = |class: AccountClass| {
        !class.is_in_profit() && !matches!(class, AccountClass::FixedAssets | AccountClass::InputVat)
    };
    ProfitStatement {
        income,
        expenses,
        profit: income - expenses,
        accounts: lines(journal, |posting| posting.account.class.is_in_profit()),
        vat: VatFlows {
            received: -balance(journal, |class| class == AccountClass::OutputVat),
            paid: balance(journal, |class| class == AccountClass::InputVat),
        },
        fixed_assets: lines(journal, |posting| posting.account.class == AccountClass::FixedAssets),
        not_taxable: lines(journal, |posting| posting.share().is_some() && is_outside(posting.account.class)),
    }
}

/// Income comes first, and on each side the largest amount comes first.
fn lines(journal: &Journal, counts: impl Fn(&Posting) -> bool) -> Vec<AccountLine> {
    let mut by_account = BTreeMap::<_, (Flow, AccountLine)>::new();
    for posting in journal.postings_of(PostingEvent::Payment).filter(|posting| counts(posting)) {
        let account = &posting.account;
        let flow = match posting.origin() {
            _ if account.class.is_income() => Flow::Revenue,
            Some(origin) if !account.class.is_in_profit() => origin.flow,
            _ => Flow::Expense,
        };
        let empty = || AccountLine {
            side: flow.side(),
            number: account.number.map(|number| number.to_string()),
            name: account.name.clone(),
            amount: Money::ZERO,
            class: (!account.class.is_in_profit()).then_some(account.class),
            derived: false,
        };
        let (_, line) = by_account.entry((flow, account.key())).or_insert_with(|| (flow, empty()));
        line.amount += flow.as_debit(posting.amount);
        line.derived |= account.derived;
    }
    let mut rows: Vec<_> = by_account.into_values().filter(|(_, line)| !line.amount.is_zero()).collect();
    rows.sort_by_key(|(flow, line)| (*flow, Reverse(line.amount)));
    rows.into_iter().map(|(_, line)| line).collect()
}
