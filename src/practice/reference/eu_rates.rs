//! The VAT rates that a One Stop Shop sale into another EU country may carry.

use rust_decimal::Decimal;

/// The rates are in tenths of a percent, and include those that were replaced since 2024. A model supplied them from
/// its knowledge, because sevDesk does not publish its own list.
#[rustfmt::skip]
const RATES: &[(&str, &[u16])] = &[
    ("at", &[200, 130, 100]), ("be", &[210, 120, 60]), ("bg", &[200, 90]), ("cy", &[190, 90, 50, 30]),
    ("cz", &[210, 120]), ("dk", &[250]), ("ee", &[240, 220, 130, 90]), ("es", &[210, 100, 40]),
    ("fi", &[255, 240, 140, 135, 100]), ("fr", &[200, 100, 55, 21]), ("gr", &[240, 130, 60]),
    ("hr", &[250, 130, 50]), ("hu", &[270, 180, 50]), ("ie", &[230, 135, 90, 48]), ("it", &[220, 100, 50, 40]),
    ("lt", &[210, 120, 90, 50]), ("lu", &[170, 140, 80, 30]), ("lv", &[210, 120, 50]), ("mt", &[180, 120, 70, 50]),
    ("nl", &[210, 90]), ("pl", &[230, 80, 50]), ("pt", &[230, 130, 60]), ("ro", &[210, 190, 110, 90, 50]),
    ("se", &[250, 120, 60]), ("si", &[220, 95, 50]), ("sk", &[230, 200, 190, 100, 50]),
];

/// Germany and the countries outside the EU have no such rate.
pub fn has_rate(country: &str, rate: Decimal) -> bool {
    let mut rates = RATES.iter().filter(|(code, _)| *code == country).flat_map(|(_, rates)| *rates);
    rates.any(|tenths| Decimal::new((*tenths).into(), 1) == rate)
}
