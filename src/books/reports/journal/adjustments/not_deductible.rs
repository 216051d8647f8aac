//! Costs that the Anlage EÜR does not deduct, in whole or in part.

use std::collections::HashSet;

use super::change::EuerChange;
use crate::books::TaxRule;
use crate::books::chart::{AccountClass, TaxTreatment};
use crate::books::reports::Remarks;
use crate::books::reports::journal::{EuerAdjustment, Journal, Posting, PostingEvent};

/// This share of business meals is not deductible (§4(5) Nr. 2 EStG).
const ENTERTAINMENT_NOT_DEDUCTIBLE_PERCENT: u8 = 30;

pub fn changes<'a>(journal: &Journal<'a>) -> Vec<EuerChange<'a>> {
    let costs =
        journal.postings_of(PostingEvent::Payment).filter(|posting| posting.account.class == AccountClass::Cost);
    let rests = costs.clone().filter(|posting| posting.account.has_treatment(TaxTreatment::EntertainmentNotDeductible));
    let split_already: HashSet<_> = rests.map(|posting| posting.record.reference()).collect();
    let change = |posting: &Posting<'a>| {
        let (reason, amount) = match posting.account.treatment? {
            TaxTreatment::NotDeductible => (EuerAdjustment::NotDeductible, posting.amount),
            TaxTreatment::EntertainmentNotDeductible => (EuerAdjustment::Entertainment, posting.amount),
            TaxTreatment::Entertainment if !split_already.contains(&posting.record.reference()) => {
                (EuerAdjustment::Entertainment, posting.amount.percent(ENTERTAINMENT_NOT_DEDUCTIBLE_PERCENT.into()))
            }
            _ => return None,
        };
        Some(EuerChange::to_expenses(reason, posting, -amount))
    };
    costs.filter_map(change).collect()
}

/// Reports input VAT on costs that are not deductible. The VAT return does not read the accounts of ordinary vouchers,
/// so only this report can see it.
pub fn remark_on_input_vat(journal: &Journal, remarks: &mut Remarks) {
    for (origin, share) in journal.postings_of(PostingEvent::Payment).filter_map(Posting::share) {
        if share.is_on_account_with(TaxTreatment::NotDeductible)
            && origin.rule == Some(TaxRule::INPUT_VAT)
            && !share.sums.tax.is_zero()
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
