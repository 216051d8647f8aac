//! The postings by which the Anlage EÜR (the profit statement of the tax return) differs from the money that moved.

mod depreciation;
mod ten_days;

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;

use super::accounts::Accounts;
use super::{Journal, JournalInputs, Leg, PostedRecord, Posting, PostingEvent};
use crate::books::chart::{AccountClass, ChartAccount, Treatment};
use crate::books::reports::shares::Portion;
use crate::books::reports::{Flow, Remarks};
use crate::books::{Day, Money, Period, TaxRule};

/// This share of business meals is not deductible (§4(5) Nr. 2 EStG).
const ENTERTAINMENT_NOT_DEDUCTIBLE_PERCENT: u8 = 30;

/// The variants are in the order in which a result lists them. The first four are sums of payments, and the others have
/// postings of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EuerAdjustment {
    VatReceived,
    VatRefunded,
    VatPaid,
    VatRemitted,
    Depreciation,
    BookValueOfAssetsSold,
    Entertainment,
    NotDeductible,
    TenDayRule,
}

/// An amount that is added to the income or the expenses of the Anlage EÜR.
struct Change<'a> {
    reason: EuerAdjustment,
    flow: Flow,
    day: Day,
    record: PostedRecord<'a>,
    account: Arc<ChartAccount>,
    amount: Money,
}

impl<'a> Change<'a> {
    fn to_expenses(reason: EuerAdjustment, posting: &Posting<'a>, amount: Money) -> Self {
        let Posting { day, record, .. } = *posting;
        Self { reason, flow: Flow::Expense, day, record, account: Arc::clone(&posting.account), amount }
    }
}

/// The documents and payments that must be posted beside the period's own payments, because they can cause an
/// adjustment in the period.
pub(super) fn surroundings(sources: JournalInputs<'_>, period: Period) -> Vec<(PostingEvent, Portion<'_>)> {
    let vouchers = depreciation::possible_vouchers(sources, period).map(|portion| (PostingEvent::Document, portion));
    let payments =
        ten_days::payments_around(sources, period).into_iter().map(|portion| (PostingEvent::Payment, portion));
    vouchers.chain(payments).collect()
}

pub(super) fn post<'a>(
    journal: &mut Journal<'a>,
    surroundings: &Journal<'a>,
    sources: JournalInputs<'a>,
    period: Period,
    accounts: &mut Accounts,
    remarks: &mut Remarks,
) {
    name_input_vat_at_stake(journal, remarks);
    let mut changes = not_deductible(journal);
    changes.extend(depreciation::changes(journal, surroundings, sources, period, accounts, remarks));
    changes.extend(ten_days::changes(
        journal.postings_of(PostingEvent::Payment).chain(surroundings.postings_of(PostingEvent::Payment)),
        remarks,
    ));
    let counterpart = accounts.unnumbered(AccountClass::Counterpart, "Adjustments for the Anlage EÜR");
    for Change { reason, flow, day, record, account, amount } in changes {
        if period.contains(Some(day)) {
            let debit = flow.as_debit(amount);
            let legs = vec![Leg::new(account, debit), Leg::new(Arc::clone(&counterpart), -debit)];
            journal.book(PostingEvent::Adjustment(reason, flow), day, record, legs);
        }
    }
}

/// Reports input VAT on costs that are not deductible. The VAT return does not read the accounts of ordinary vouchers,
/// so only this report can see it.
fn name_input_vat_at_stake(journal: &Journal, remarks: &mut Remarks) {
    for (origin, share) in journal.postings_of(PostingEvent::Payment).filter_map(Posting::share) {
        if share.is_on(Treatment::NotDeductible) && origin.rule == Some(TaxRule::INPUT_VAT) && !share.sums.tax.is_zero()
        {
            let cause = format!(
                "It claims {} EUR input VAT on a cost that is not deductible. On a gift that VAT is lost too (§15(1a) \
                 UStG), but `euer` and the VAT return count it as booked.",
                share.sums.tax
            );
            remarks.add_gap(origin.document, &cause);
        }
    }
}

fn not_deductible<'a>(journal: &Journal<'a>) -> Vec<Change<'a>> {
    let costs =
        journal.postings_of(PostingEvent::Payment).filter(|posting| posting.account.class == AccountClass::Cost);
    let rests = costs.clone().filter(|posting| posting.account.is(Treatment::EntertainmentRest));
    let split_already: HashSet<_> = rests.map(|posting| posting.record.reference()).collect();
    let change = |posting: &Posting<'a>| {
        let (reason, amount) = match posting.account.treatment? {
            Treatment::NotDeductible => (EuerAdjustment::NotDeductible, posting.amount),
            Treatment::EntertainmentRest => (EuerAdjustment::Entertainment, posting.amount),
            Treatment::Entertainment if !split_already.contains(&posting.record.reference()) => {
                (EuerAdjustment::Entertainment, posting.amount.percent(ENTERTAINMENT_NOT_DEDUCTIBLE_PERCENT.into()))
            }
            _ => return None,
        };
        Some(Change::to_expenses(reason, posting, -amount))
    };
    costs.filter_map(change).collect()
}
