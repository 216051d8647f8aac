//! Routine business that scales the books up.

use super::cast;
use super::scribe::Scribe;
use crate::practice::error::Result;
use crate::practice::reference::accounts;

/// About what the stories produce by themselves.
const STORY_DOCUMENTS_A_YEAR: usize = 450;

const CUSTOMERS: &[&str] = &[cast::MUELLER, cast::BAKERY, cast::BOOKSHOP, cast::CLUB, cast::GARDENERS, cast::AUTHOR];
const GOODS: &[cast::Article] = &[cast::FLYERS, cast::POSTER, cast::HANDBOOK, cast::BROCHURE];

pub fn of_the_day(scribe: &mut Scribe, documents_a_year: usize) -> Result<()> {
    let extra = documents_a_year.saturating_sub(STORY_DOCUMENTS_A_YEAR);
    let due_by =
        |day: i16| extra * usize::from(day.unsigned_abs()) / usize::from(scribe.day.days_in_year().unsigned_abs());
    let day = scribe.day.day_of_year();
    for serial in due_by(day - 1)..due_by(day) {
        if serial % 5 < 3 { sale(scribe)? } else { purchase(scribe, serial)? }
    }
    Ok(())
}

fn sale(scribe: &mut Scribe) -> Result<()> {
    let customer = scribe.one_of(CUSTOMERS);
    let mut draft = scribe.hours_for(customer);
    if scribe.between(0..=1) == 1 {
        let goods = (scribe.one_of(GOODS), scribe.between(1..=20));
        draft.lines.extend(scribe.sale(customer, &[goods]).lines);
        draft.lines[1].number = Some(1);
    }
    scribe.invoice_paid_soon(draft).map(drop)
}

fn purchase(scribe: &mut Scribe, serial: usize) -> Result<()> {
    let (supplier, account, comment) = scribe.one_of(&[
        (cast::PRINTER, accounts::SUBCONTRACTING, "Druckauftrag"),
        (cast::PRINTER, accounts::ADVERTISING, "Eigenwerbung"),
        (cast::STATIONER, accounts::OFFICE_SUPPLIES, "Büromaterial"),
    ]);
    let item = (account, comment, scribe.between(1000..=60000), 19);
    let number = format!("{}-{serial}", scribe.dated_number("EK"));
    let voucher = scribe.voucher(scribe.purchase(supplier, number, &[item]))?;
    let days = scribe.between(2..=14);
    scribe.pay_after(days, voucher);
    Ok(())
}
