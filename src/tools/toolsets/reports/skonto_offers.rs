//! Reads which open bills can still be paid with Skonto.

use std::collections::HashMap;

use crate::books::paying::SkontoOffer;
use crate::books::reports::{DocumentKey, Remarks};
use crate::books::voucher::skonto_terms;
use crate::books::{Day, Document};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::sevdesk::unless_failed;

pub async fn read(
    books: &CopyReader,
    open: &[&Document],
    today: Day,
    remarks: &mut Remarks,
) -> Result<HashMap<DocumentKey, SkontoOffer>> {
    let bills: Vec<_> = open.iter().filter(|bill| SkontoOffer::may_apply_to(bill, today)).collect();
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
