//! Counts depreciation once: from a year's vouchers if it has any, and otherwise from the asset register.

use std::collections::BTreeMap;

use super::change::EuerChange;
use crate::books::chart::{AccountClass, TaxTreatment};
use crate::books::reports::journal::accounts::{Accounts, BOOK_VALUE, DEPRECIATION, LOW_VALUE_ASSETS};
use crate::books::reports::journal::{EuerAdjustment, Journal, JournalInputs, PostedRecord, Posting, PostingEvent};
use crate::books::reports::portion::{Portion, PortionRange};
use crate::books::reports::{Flow, LedgerEntry, Remarks};
use crate::books::{Asset, Day, DocumentType, Money, Period, TaxRule};

/// Vouchers for depreciation are often rounded to whole euros, once for each asset.
const MAX_ROUNDING_CENTS_PER_ASSET: i64 = 100;

/// Above this net price, an asset does not count as low-value (GWG, §6(2) EStG).
const MAX_LOW_VALUE_ASSET_CENTS: i64 = 80_000;

fn year(day: Day) -> i16 {
    day.date().year()
}

/// The vouchers that may book depreciation, which are the expenses without VAT. If there is an asset register, whole
/// years are searched, because any such voucher in a year replaces the register for that year.
pub fn possible_vouchers(inputs: JournalInputs<'_>, period: Period) -> impl Iterator<Item = Portion<'_>> {
    let whole_years = Period { from: period.from.map(Day::first_of_year), to: period.to.map(Day::last_of_year) };
    let period = if inputs.assets.is_empty() { period } else { whole_years };
    let is_untaxed_expense = |entry: &LedgerEntry| {
        entry.document.r#type == DocumentType::Expense
            && entry.sums.tax.is_zero()
            && !entry.rule.is_some_and(TaxRule::is_owed_by_buyer)
    };
    inputs.ledger.entries().filter(is_untaxed_expense).filter_map(move |entry| {
        let day = entry.document.day?;
        period.contains(Some(day)).then_some(Portion { entry, day, range: PortionRange::Whole })
    })
}

pub fn changes<'a>(
    journal: &Journal<'a>,
    adjustment_sources: &Journal<'a>,
    inputs: JournalInputs<'a>,
    period: Period,
    accounts: &mut Accounts,
    remarks: &mut Remarks,
) -> Vec<EuerChange<'a>> {
    remark_on_unregistered_assets(journal, inputs, remarks);
    remark_on_unrecorded_sales(journal, inputs, remarks);
    // A voucher's depreciation counts on its own day, paid or not. So its payment is taken out again.
    let is_depreciation = |posting: &&Posting| {
        posting.account.class == AccountClass::Cost
            && posting.account.has_treatment(TaxTreatment::Depreciation)
            && posting.origin().is_some_and(|origin| origin.flow == Flow::Expense && origin.document.sums.tax.is_zero())
    };
    let paid = journal.postings_of(PostingEvent::Payment).filter(is_depreciation);
    let mut changes: Vec<_> =
        paid.map(|posting| EuerChange::to_expenses(EuerAdjustment::Depreciation, posting, -posting.amount)).collect();
    // For each year with such vouchers, this holds their depreciation and that of the register.
    let mut years = BTreeMap::<i16, (Money, Money)>::new();
    for posting in adjustment_sources.postings_of(PostingEvent::Document).filter(is_depreciation) {
        years.entry(year(posting.day)).or_default().0 += posting.amount;
        changes.push(EuerChange::to_expenses(EuerAdjustment::Depreciation, posting, posting.amount));
    }

    for asset in inputs.assets.iter().filter(|asset| !asset.is_booked_as_cost()) {
        let is_low_value = asset.net_price <= Money::cents(MAX_LOW_VALUE_ASSET_CENTS);
        if asset.useful_years == 0 && !is_low_value && period.contains(Some(asset.acquired)) {
            remarks.notes.push(format!(
                "{}: The register writes it off at once. Above 800 EUR, only computers and software may be.",
                asset.reference()
            ));
        }
        let schedule = asset.depreciation_schedule(asset.cost(inputs.company.small_business));
        let mut change = |reason, account, (day, amount)| {
            let (record, account) = (PostedRecord::Asset(asset), accounts.standard(account));
            changes.push(EuerChange { reason, flow: Flow::Expense, day, record, account, amount });
        };
        let account = if asset.useful_years == 0 { LOW_VALUE_ASSETS } else { DEPRECIATION };
        for (day, amount) in schedule.depreciation.into_iter().filter(|(day, _)| *day <= inputs.today) {
            match years.get_mut(&year(day)) {
                Some((_, by_register)) => *by_register += amount,
                None => change(EuerAdjustment::Depreciation, account, (day, amount)),
            }
        }
        if let Some(book_value) = schedule.book_value {
            change(EuerAdjustment::BookValueOfAssetsSold, BOOK_VALUE, book_value);
        }
    }

    let rounding = Money::cents(MAX_ROUNDING_CENTS_PER_ASSET * i64::try_from(inputs.assets.len()).unwrap_or_default());
    for (year, (by_vouchers, by_register)) in years {
        if !by_register.is_zero() && (by_vouchers - by_register).abs() > rounding {
            remarks.gaps.push(format!(
                "Vouchers write off {by_vouchers} EUR in {year}, and the asset register {by_register} EUR. They may be \
                 for the same assets, so `euer` counts only the vouchers."
            ));
        }
    }
    changes
}

fn remark_on_unregistered_assets(journal: &Journal, inputs: JournalInputs, remarks: &mut Remarks) {
    let purchases =
        journal.postings_of(PostingEvent::Payment).filter(|posting| posting.account.class == AccountClass::FixedAssets);
    for origin in purchases.filter_map(Posting::origin).filter(|origin| origin.flow == Flow::Expense) {
        let voucher = origin.document;
        let days = [voucher.day, voucher.service_from, voucher.paid_on];
        let is_on_it = |asset: &Asset| {
            asset.net_price == voucher.sums.net
                || (asset.net_price < voucher.sums.net && days.contains(&Some(asset.acquired)))
        };
        if !inputs.assets.iter().any(is_on_it) {
            let remark =
                "It buys a fixed asset that is not in sevDesk's asset register, so `euer` lacks its depreciation.";
            remarks.add_note(voucher, remark);
        }
    }
}

fn remark_on_unrecorded_sales(journal: &Journal, inputs: JournalInputs, remarks: &mut Remarks) {
    for sale in journal
        .postings_of(PostingEvent::Payment)
        .filter(|posting| posting.account.has_treatment(TaxTreatment::AssetSale))
    {
        let Some((voucher, day)) = sale.origin().and_then(|origin| Some((origin.document, origin.document.day?)))
        else {
            continue;
        };
        let is_recorded = inputs.assets.iter().any(|asset| asset.sold.is_some_and(|sold| year(sold) == year(day)));
        let has_value_left = |asset: &Asset| {
            asset.acquired <= day
                && asset.depreciation_schedule(asset.net_price).depreciation.iter().any(|(due, _)| *due > day)
        };
        if !is_recorded && inputs.assets.iter().any(has_value_left) {
            let cause = "It sells a fixed asset, but the asset register shows no sale in that year. If the asset is in \
                         it, `euer` goes on writing it off, and lacks its book value.";
            remarks.add_gap(voucher, cause);
        }
    }
}
