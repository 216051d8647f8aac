//! What paying a supplier's bill early would save.

use serde::Serialize;

use super::claim_total;
use crate::books::{Day, Document, DocumentType, Money, Skonto};

/// Terms that run longer than this are so rare that older bills are not looked at.
const MAX_DAYS_OF_TERMS: i32 = 60;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SkontoOffer {
    pub until: Day,
    percent: String,
    pub saving: Money,
    pay: Money,
}

impl SkontoOffer {
    /// Whether it is worth reading the bill's terms.
    pub fn may_apply_to(bill: &Document, today: Day) -> bool {
        bill.r#type == DocumentType::Expense
            && !bill.is_refund()
            && bill.due.is_none_or(|due| due >= today || Some(due) == bill.day)
            && bill.day.is_some_and(|day| today.days_since(day) <= MAX_DAYS_OF_TERMS)
    }

    /// Returns `None` once the terms have run out.
    pub fn of(bill: &Document, Skonto { percent, days }: Skonto, today: Day) -> Option<Self> {
        let (until, saving) = (bill.day?.plus_days(days), claim_total(bill).percent(percent));
        let pay = bill.payable_amount() - saving;
        (until >= today && pay > Money::ZERO).then(|| Self {
            until,
            percent: percent.normalize().to_string(),
            saving,
            pay,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::paying::examples::{day, euros, expense};

    #[test]
    fn the_offer_holds_through_its_last_day_and_for_what_is_still_open() {
        let (bill, terms) = (expense(1, "1190"), Skonto { percent: 2.into(), days: 10 });
        let offer = SkontoOffer::of(&bill, terms, day("2026-06-11")).expect("an offer");
        assert_eq!((offer.until, offer.saving, offer.pay), (day("2026-06-11"), euros("23.80"), euros("1166.20")));
        assert_eq!(SkontoOffer::of(&bill, terms, day("2026-06-12")), None);
        let partly_paid = Document { paid: euros("1000"), ..bill };
        let rest = SkontoOffer::of(&partly_paid, terms, day("2026-06-02")).map(|offer| offer.pay);
        assert_eq!(rest, Some(euros("166.20")));
    }
}
