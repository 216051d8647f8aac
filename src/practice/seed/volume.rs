//! Routine business that scales the books up.

use super::cast;
use super::purchases::Item;
use super::sales::free_of_vat;
use super::scribe::{Handle, Scribe};
use crate::practice::books::Id;
use crate::practice::books::document::Discount;
use crate::practice::error::Result;
use crate::practice::reference::{accounts, tax_rules};

/// About what the stories produce by themselves.
const STORY_DOCUMENTS_A_YEAR: usize = 500;

const CUSTOMERS: &[&str] = &[cast::MUELLER, cast::BAKERY, cast::BOOKSHOP, cast::CLUB, cast::GARDENERS, cast::AUTHOR];

/// Supplier, booking account, comment and tax rate.
const COSTS: &[(&str, Id, &str, u8)] = &[
    (cast::PRINTER, accounts::SUBCONTRACTING, "Druckauftrag", 19),
    (cast::PRINTER, accounts::SUBCONTRACTING, "Weiterverarbeitung", 19),
    (cast::PRINTER, accounts::ADVERTISING, "Eigenwerbung", 19),
    (cast::STATIONER, accounts::OFFICE_SUPPLIES, "Büromaterial", 19),
    (cast::STATIONER, accounts::GOODS_FOR_RESALE, "Papier und Karton", 19),
    (cast::TELECOM, accounts::TELEPHONE, "Mobilfunk", 19),
    ("Paketdienst Musterbote", accounts::POSTAGE, "Paketversand", 19),
    ("Musterbahn AG", accounts::TRAVEL, "Fahrkarte", 7),
];

pub fn of_the_day(scribe: &mut Scribe, documents_a_year: usize) -> Result<()> {
    let extra = documents_a_year.saturating_sub(STORY_DOCUMENTS_A_YEAR);
    let due_by =
        |day: i16| extra * usize::from(day.unsigned_abs()) / usize::from(scribe.day.days_in_year().unsigned_abs());
    let day = scribe.day.day_of_year();
    for serial in due_by(day - 1)..due_by(day) {
        // Written one after the other: no firm creates hundreds of documents within a second.
        scribe.books.clock.tick();
        let document = if serial % 5 < 3 { sale(scribe)? } else { purchase(scribe, serial)? };
        settle(scribe, document);
    }
    Ok(())
}

fn sale(scribe: &mut Scribe) -> Result<Handle> {
    let percentile = scribe.between(0..=99);
    let customer = if percentile < 3 { cast::DUTCH } else { scribe.one_of(CUSTOMERS) };
    let mut items = vec![(scribe.one_of(&[cast::DESIGN, cast::WEB]), scribe.between(3..=12))];
    let books = (scribe.one_of(&[cast::HANDBOOK, cast::BROCHURE]), scribe.between(1..=20));
    match percentile {
        3..13 => items.push(books),
        13..18 => items = vec![books],
        18..45 => items.push((scribe.one_of(&[cast::FLYERS, cast::POSTER]), scribe.between(1..=20))),
        _ => {}
    }
    let mut draft = scribe.sale(customer, &items);
    if customer == cast::DUTCH {
        free_of_vat(&mut draft, tax_rules::EU_SERVICE, "Steuerschuldnerschaft des Leistungsempfängers");
    }
    if scribe.between(0..=99) < 3 {
        draft.discounts.push(Discount {
            text: Some("Rabatt".into()),
            value: 5.into(),
            percentage: true,
            surcharge: false,
        });
    }
    scribe.invoice(draft)
}

fn purchase(scribe: &mut Scribe, serial: usize) -> Result<Handle> {
    let number = format!("{}-{serial}", scribe.dated_number("EK"));
    let cents = scribe.between(1000..=60000);
    let draft = match scribe.between(0..=99) {
        0..4 => {
            let mut draft = scribe.purchase(cast::IRISH_SOFTWARE, number, &[(accounts::SOFTWARE, "Lizenz", cents, 0)]);
            draft.head.tax_rule = tax_rules::REVERSE_CHARGE_EU_PURCHASE;
            draft
        }
        4..12 => {
            let journal: Item = (accounts::LITERATURE, "Fachbuch", scribe.between(1500..=7000), 7);
            scribe.purchase(cast::STATIONER, number, &[(accounts::OFFICE_SUPPLIES, "Büromaterial", cents, 19), journal])
        }
        _ => {
            let (supplier, account, comment, tax_rate) = scribe.one_of(COSTS);
            scribe.purchase(supplier, number, &[(account, comment, cents, tax_rate)])
        }
    };
    scribe.voucher_due_in(14, draft)
}

fn settle(scribe: &mut Scribe, document: Handle) {
    let days = scribe.between(2..=18);
    match scribe.between(0..=99) {
        0..3 => scribe.pay_in_two(days, days + 30, document),
        3..8 => scribe.pay_after(days * 7, document),
        _ => scribe.pay_after(days, document),
    }
}
