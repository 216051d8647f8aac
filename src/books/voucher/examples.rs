//! A few of sevDesk's accounts, and vouchers on them, for the tables of cases.

use rust_decimal::Decimal;

use crate::books::{
    BookingAccount, Day, Document, DocumentKind, DocumentType, FullDocument, Money, Party, Position, PostedAccount,
    ReferenceId, Status, Sums, TaxRule,
};

const COSTS: &[u64] = &[8, 9, 12, 13, 14];
const SERVICES: &[u64] = &[9, 12, 13, 14];

/// Number in SKR04 and in SKR03, name, and rules.
const OFFERED: [(&str, &str, &str, &[u64]); 13] = [
    ("1370", "1590", "Durchlaufende Posten", &[16, 22]),
    ("4200", "8200", "Erlöse", &[1, 2, 3, 4, 5, 17]),
    ("5425", "3425", "Innergemeinschaftlicher Erwerb", &[8]),
    ("5900", "3100", "Fremdleistungen", SERVICES),
    ("5901", "3101", "Fremdleistungen", SERVICES),
    ("5960", "3160", "Leistungen § 13b mit Vorsteuerabzug", &[12, 14]),
    ("6020", "4120", "Gehälter", &[9]),
    ("6036", "4194", "Pauschale Steuern Minijobber", &[16]),
    ("6300", "4900", "sonstige betriebliche Aufwendungen", COSTS),
    ("6400", "4360", "Versicherung", SERVICES),
    ("6815", "4930", "Bürobedarf", COSTS),
    ("6837", "4964", "laufende Gebühren für Lizenzen", SERVICES),
    ("7100", "2650", "Sonstige Zinsen und ähnliche Erträge", &[22]),
];

pub fn money(amount: &str) -> Money {
    Money::round(amount.parse().expect("an amount"))
}

pub fn day(day: &str) -> Day {
    day.parse().expect("a day")
}

/// An invented id, which is the SKR04 number with a 1 before it.
fn id_of(skr04: &str) -> ReferenceId {
    ReferenceId(format!("1{skr04}").parse().expect("a number"))
}

pub fn guidance(is_skr03: bool, small_business: bool) -> Vec<BookingAccount> {
    let account = |(skr04, skr03, name, rules): (&str, &str, &str, &[u64])| {
        let rates: &[u8] = if skr04 == "6400" { &[0] } else { &[0, 7, 19] };
        let account = BookingAccount {
            id: id_of(skr04),
            number: Some(if is_skr03 { skr03 } else { skr04 }.to_owned()),
            name: Some(name.to_owned()),
            description: None,
            tax_rules: rules.iter().copied().map(TaxRule).collect(),
            rates: rates.iter().map(|rate| (TaxRule::INPUT_VAT, Decimal::from(*rate))).collect(),
            for_revenue: rules.contains(&1) || rules.contains(&22),
            for_expenses: rules.iter().any(|rule| (8..=16).contains(rule)),
        };
        if small_business { account.for_small_business() } else { account }
    };
    OFFERED.into_iter().map(account).collect()
}

/// Numbers below 1000 are fixed assets.
pub fn posted(skr04: &str) -> PostedAccount {
    let unnamed = guidance(false, false).remove(0).to_posted_account();
    PostedAccount { number: skr04.to_owned(), id: id_of(skr04), is_asset: skr04.len() < 4, ..unnamed }
}

/// An open expense of 15 June 2026, with 119 € on each of these SKR04 accounts at its rate.
pub fn voucher_on(rule: u64, positions: &[(&str, u8)]) -> FullDocument {
    let position = |(account, rate): &(&str, u8)| Position {
        tax_rate: Decimal::from(*rate),
        sums: Sums::of(money("119"), Decimal::from(*rate), false),
        account: (!account.is_empty()).then(|| posted(account)),
        ..Position::default()
    };
    let positions: Vec<Position> = positions.iter().map(position).collect();
    let document = Document {
        number: Some("B-1".to_owned()),
        status: Status::Open,
        party: Party { id: None, name: Some("Musterklammer GmbH".to_owned()) },
        sums: positions.iter().map(|position| position.sums).sum(),
        tax_rule: Some(TaxRule(rule)),
        ..Document::blank(DocumentKind::Voucher, DocumentType::Expense, day("2026-06-15"))
    };
    FullDocument { document, positions, discounts: Vec::new(), units: Vec::new() }
}
