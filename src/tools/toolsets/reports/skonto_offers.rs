//! Which open bills can still be paid with Skonto.

use std::collections::HashMap;

use serde::Serialize;

use crate::books::aging::ProbablePayments;
use crate::books::paying::SkontoOffer;
use crate::books::reports::{DocumentKey, Remarks};
use crate::books::voucher::skonto_terms;
use crate::books::{Day, Document, DocumentId, Money};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::sevdesk::unless_failed;

const MAX_LISTED: usize = 10;

/// The offers of all open bills, since a page of the aging holds only some.
#[derive(Serialize)]
pub struct SkontoSummary {
    count: usize,
    saving: Money,
    /// Those that end first.
    pub items: Vec<BillWithOffer>,
}

#[derive(Serialize)]
pub struct BillWithOffer {
    id: DocumentId,
    number: Option<String>,
    pub contact: Option<String>,
    #[serde(flatten)]
    pub offer: SkontoOffer,
}

impl SkontoSummary {
    /// Returns `None` if no bill has an offer.
    pub fn of<'a>(
        bills: impl Iterator<Item = &'a Document>,
        offers: &HashMap<DocumentKey, SkontoOffer>,
    ) -> Option<Self> {
        let with_offer = |bill: &Document| {
            let offer = offers.get(&bill.key())?.clone();
            Some(BillWithOffer { id: bill.id, number: bill.number.clone(), contact: bill.party.name.clone(), offer })
        };
        let mut items: Vec<_> = bills.filter_map(with_offer).collect();
        items.sort_by_key(|bill| (bill.offer.until, bill.id));
        let (count, saving) = (items.len(), items.iter().map(|bill| bill.offer.saving).sum());
        items.truncate(MAX_LISTED);
        (count > 0).then_some(Self { count, saving, items })
    }
}

/// A bill that an unassigned transaction has probably paid has no offer any more.
pub async fn read(
    books: &CopyReader,
    open: &[&Document],
    probably_paid: &ProbablePayments,
    today: Day,
    remarks: &mut Remarks,
) -> Result<HashMap<DocumentKey, SkontoOffer>> {
    let may_have_offer =
        |bill: &&&Document| SkontoOffer::may_apply_to(bill, today) && !probably_paid.contains_key(&bill.key());
    let bills: Vec<_> = open.iter().filter(may_have_offer).collect();
    if bills.is_empty() {
        return Ok(HashMap::new());
    }
    let keys = bills.iter().map(|bill| bill.key()).collect();
    let positions = unless_failed(books.positions(keys).await)?.unwrap_or_default();
    let mut offers = HashMap::new();
    for bill in bills {
        let Some(Some(shares)) = positions.get(&bill.key()) else {
            remarks.add_general_note("The terms of some bills could not be read, so their `skonto` may be missing.");
            continue;
        };
        let names = shares.iter().flat_map(|share| share.products.iter()).filter_map(|(it, _)| it.name.as_deref());
        let offer = skonto_terms::among(names).and_then(|terms| SkontoOffer::of(bill, terms, today));
        offers.extend(offer.map(|offer| (bill.key(), offer)));
    }
    Ok(offers)
}
