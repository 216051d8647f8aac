//! Routine sales and purchases that bring the history up to the number of documents that was asked for.

use super::history_writer::{DocumentKey, HistoryWriter};
use super::purchases::VoucherItem;
use super::sales::free_of_vat;
use super::{articles, parties};
use crate::practice::database::document::Discount;
use crate::practice::error::Result;
use crate::practice::id::Id;
use crate::practice::reference::{accounts, tax_rules};

/// The scenarios produce about this many documents by themselves.
const SCENARIO_DOCUMENTS_A_YEAR: usize = 500;

const CUSTOMERS: &[&str] =
    &[parties::MUELLER, parties::BAKERY, parties::BOOKSHOP, parties::CLUB, parties::GARDENERS, parties::AUTHOR];

/// Each cost has a supplier, a booking account, a comment and a tax rate.
const COSTS: &[(&str, Id, &str, u8)] = &[
    (parties::PRINTER, accounts::SUBCONTRACTING, "Druckauftrag", 19),
    (parties::PRINTER, accounts::SUBCONTRACTING, "Weiterverarbeitung", 19),
    (parties::PRINTER, accounts::ADVERTISING, "Eigenwerbung", 19),
    (parties::STATIONER, accounts::OFFICE_SUPPLIES, "Büromaterial", 19),
    (parties::STATIONER, accounts::GOODS_FOR_RESALE, "Papier und Karton", 19),
    (parties::TELECOM, accounts::TELEPHONE, "Mobilfunk", 19),
    ("Paketdienst Musterbote", accounts::POSTAGE, "Paketversand", 19),
    ("Musterbahn AG", accounts::TRAVEL, "Fahrkarte", 7),
];

pub fn write_day(history: &mut HistoryWriter, documents_a_year: usize) -> Result<()> {
    let extra = documents_a_year.saturating_sub(SCENARIO_DOCUMENTS_A_YEAR);
    let due_by =
        |day: i16| extra * usize::from(day.unsigned_abs()) / usize::from(history.day.days_in_year().unsigned_abs());
    let day = history.day.day_of_year();
    for serial in due_by(day - 1)..due_by(day) {
        // Each document gets its own second, because no firm creates hundreds of documents at once.
        history.database.clock.tick();
        let document = if serial % 5 < 3 { sale(history)? } else { purchase(history, serial)? };
        settle(history, document);
    }
    Ok(())
}

fn sale(history: &mut HistoryWriter) -> Result<DocumentKey> {
    let percentile = history.random_in(0..=99);
    let customer = if percentile < 3 { parties::DUTCH } else { history.one_of(CUSTOMERS) };
    let mut items = vec![(history.one_of(&[articles::DESIGN, articles::WEB]), history.random_in(3..=12))];
    let printed_books = (history.one_of(&[articles::HANDBOOK, articles::BROCHURE]), history.random_in(1..=20));
    match percentile {
        3..13 => items.push(printed_books),
        13..18 => items = vec![printed_books],
        18..45 => items.push((history.one_of(&[articles::FLYERS, articles::POSTER]), history.random_in(1..=20))),
        _ => {}
    }
    let mut draft = history.sale(customer, &items);
    if customer == parties::DUTCH {
        free_of_vat(&mut draft, tax_rules::EU_SERVICE, "Steuerschuldnerschaft des Leistungsempfängers");
    }
    if history.random_in(0..=99) < 3 {
        draft.discounts.push(Discount {
            text: Some("Rabatt".into()),
            value: 5.into(),
            is_percentage: true,
            is_surcharge: false,
        });
    }
    history.invoice(draft)
}

fn purchase(history: &mut HistoryWriter, serial: usize) -> Result<DocumentKey> {
    let number = format!("{}-{serial}", history.dated_number("EK"));
    let cents = history.random_in(1000..=60000);
    let draft = match history.random_in(0..=99) {
        0..4 => {
            let mut draft =
                history.purchase(parties::IRISH_SOFTWARE, number, &[(accounts::SOFTWARE, "Lizenz", cents, 0)]);
            draft.head.tax_rule = tax_rules::REVERSE_CHARGE_EU_PURCHASE;
            draft
        }
        4..12 => {
            let literature: VoucherItem = (accounts::LITERATURE, "Fachbuch", history.random_in(1500..=7000), 7);
            history.purchase(
                parties::STATIONER,
                number,
                &[(accounts::OFFICE_SUPPLIES, "Büromaterial", cents, 19), literature],
            )
        }
        _ => {
            let (supplier, account, comment, tax_rate) = history.one_of(COSTS);
            history.purchase(supplier, number, &[(account, comment, cents, tax_rate)])
        }
    };
    history.voucher_due_in(14, draft)
}

fn settle(history: &mut HistoryWriter, document: DocumentKey) {
    let days = history.random_in(2..=18);
    match history.random_in(0..=99) {
        0..3 => history.pay_in_two(days, days + 30, document),
        3..8 => history.pay_after(days * 7, document),
        _ => history.pay_after(days, document),
    }
}
