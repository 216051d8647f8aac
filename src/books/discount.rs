//! A discount or surcharge on the whole document. Of several, sevDesk counts only the newest.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::{Discount, Money, Position, Sums};

/// The totals of these positions after the discount.
///
/// Each tax rate gives up its share of the net deduction, and the odd cent falls to the rate with the largest net. Its
/// tax is the remaining net times the rate. A fixed amount is net or gross as the prices are.
pub fn totals<'a>(positions: impl Iterator<Item = &'a Position>, discount: &Discount, prices_are_net: bool) -> Sums {
    let (mut whole, mut net_by_rate) = (Sums::default(), BTreeMap::<Decimal, Money>::new());
    for position in positions {
        whole += position.sums;
        *net_by_rate.entry(position.tax_rate).or_default() += position.sums.net;
    }
    let size = if discount.is_percentage {
        whole.net.percent(discount.value)
    } else if prices_are_net {
        Money::round(discount.value)
    } else {
        Money::round(discount.value).scaled(whole.net, whole.gross)
    };
    let deduction = if discount.is_surcharge { -size } else { size };

    let share_of = |net: &Money| deduction.scaled(*net, whole.net);
    let odd_cents = deduction - net_by_rate.values().map(share_of).sum();
    let largest = net_by_rate.iter().max_by_key(|(_, net)| **net).map(|(rate, _)| *rate);
    let remaining = |(rate, net): (&Decimal, &Money)| {
        let share = if Some(*rate) == largest { share_of(net) + odd_cents } else { share_of(net) };
        Sums::of(*net - share, *rate, true)
    };
    net_by_rate.iter().map(remaining).sum()
}

/// The draft has a surcharge, which would stop counting if a discount were added.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WouldDisplaceSurcharge;

/// Makes this the only row of `discounts`, so that no older one stays behind or counts again. Zero removes them.
pub fn set(discounts: &mut Vec<Discount>, value: Decimal, is_percentage: bool) -> Result<(), WouldDisplaceSurcharge> {
    let newest = discounts.last();
    if newest.is_some_and(|newest| newest.is_surcharge) {
        return if value.is_zero() { Ok(()) } else { Err(WouldDisplaceSurcharge) };
    }
    let text = newest.and_then(|newest| newest.text.clone()).unwrap_or_else(|| "Rabatt".to_owned());
    discounts.clear();
    if !value.is_zero() {
        discounts.push(Discount { id: None, text: Some(text), value, is_percentage, is_surcharge: false });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::sales::examples::{contents, decimal};
    use crate::books::{DocumentType, Status};

    /// Such as `-3%`, `-9.99` or `+5`.
    fn row(text: &str) -> Discount {
        Discount {
            id: None,
            text: Some("Rabatt".to_owned()),
            value: decimal(text.trim_matches(['+', '-', '%'])),
            is_percentage: text.ends_with('%'),
            is_surcharge: text.starts_with('+'),
        }
    }

    fn rows(texts: &str) -> Vec<Discount> {
        texts.split_whitespace().map(row).collect()
    }

    #[test]
    fn the_tax_follows_from_what_remains_of_each_rate() {
        let (net, gross) = (true, false);
        for (lines, prices_are_net, discounts, expected) in [
            // These two were measured on a live account.
            (&[("26.92", 7), ("76.54", 19)][..], net, "-3%", "100.36 15.94 116.30"),
            (&[("60.42", 19), ("142.47", 7)], net, "-9.99", "192.90 20.40 213.30"),
            // The shares round to 0.08 and 0.03. The larger net keeps the cent that is too much.
            (&[("300", 0), ("100", 19)], net, "-0.10", "399.90 18.99 418.89"),
            (&[("119", 19)], gross, "-11.90", "90.00 17.10 107.10"),
            (&[("119", 19), ("107", 7)], gross, "-22.60", "180.00 23.40 203.40"),
            (&[("100", 19)], net, "+5", "105.00 19.95 124.95"),
            (&[("100", 19)], net, "-50% -10", "90.00 17.10 107.10"),
            (&[("100", 19)], net, "-10 +10%", "110.00 20.90 130.90"),
            // Without a discount, each position's tax is rounded on its own.
            (&[("0.02", 19), ("0.02", 19)], net, "", "0.04 0.00 0.04"),
        ] {
            let mut draft = contents(DocumentType::Invoice, Status::Draft, lines);
            (draft.document.prices_are_net, draft.discounts) = (prices_are_net, rows(discounts));
            draft.recalculate();
            let Sums { net, tax, gross } = draft.document.sums;
            assert_eq!(format!("{net} {tax} {gross}"), expected, "{lines:?} {discounts}");
        }
    }

    #[test]
    fn a_new_discount_is_the_only_row() {
        for (before, percent, expected) in [
            ("", 5, Ok("-5%")),
            ("-10 -3%", 5, Ok("-5%")),
            ("+10 -3%", 5, Ok("-5%")),
            ("+10 -3%", 0, Ok("")),
            ("+10", 0, Ok("+10")),
            ("+10", 5, Err(WouldDisplaceSurcharge)),
        ] {
            let mut discounts = rows(before);
            assert_eq!(set(&mut discounts, percent.into(), true).map(|()| discounts), expected.map(rows), "{before}");
        }
    }
}
