//! A supplier's Skonto terms on a voucher. sevDesk has no field for them, so they end the text of its first position,
//! where the owner sees them in sevDesk too.

use crate::books::{DocumentKind, FullDocument, Skonto};

const START: &str = "[Skonto ";
const MIDDLE: &str = " % bis ";
const END: &str = " Tage]";

/// The text that sevDesk keeps for the position at `index`.
pub fn stored_name(voucher: &FullDocument, index: usize) -> Option<String> {
    let name = voucher.positions[index].name.clone();
    let Some(Skonto { percent, days }) = voucher.document.skonto.filter(|_| index == 0) else { return name };
    Some(format!("{} {START}{percent}{MIDDLE}{days}{END}", name.unwrap_or_default()).trim_start().to_owned())
}

/// Moves the terms from the text of a position to the voucher's head.
pub fn take_from_positions(voucher: &mut FullDocument) {
    if voucher.document.kind != DocumentKind::Voucher {
        return;
    }
    for position in &mut voucher.positions {
        if let Some((name, skonto)) = position.name.as_deref().and_then(split) {
            (position.name, voucher.document.skonto) = ((!name.is_empty()).then(|| name.to_owned()), Some(skonto));
        }
    }
}

/// Finds the terms in the texts of a voucher's positions, as sevDesk keeps them.
pub fn among<'a>(mut stored_names: impl Iterator<Item = &'a str>) -> Option<Skonto> {
    stored_names.find_map(|name| Some(split(name)?.1))
}

fn split(stored: &str) -> Option<(&str, Skonto)> {
    let (name, terms) = stored.strip_suffix(END)?.rsplit_once(START)?;
    let (percent, days) = terms.split_once(MIDDLE)?;
    let skonto = Skonto { percent: percent.parse().ok()?, days: days.parse::<u16>().ok()?.into() };
    (skonto.percent > 0.into() && skonto.percent < 100.into()).then_some((name.trim_end(), skonto))
}

#[cfg(test)]
mod tests {
    use super::super::examples::voucher_on;
    use super::*;

    #[test]
    fn the_terms_come_back_as_they_were_stored() {
        for name in [None, Some("Papier [A4]".to_owned())] {
            let mut voucher = voucher_on(9, &[("6815", 19), ("6300", 7)]);
            voucher.positions[0].name = name;
            voucher.document.skonto = Some(Skonto { percent: "2.5".parse().expect("a rate"), days: 14 });
            let mut read = voucher.clone();
            read.document.skonto = None;
            (0..2).for_each(|index| read.positions[index].name = stored_name(&voucher, index));
            assert!(read.positions[0].name.as_ref().is_some_and(|name| name.ends_with("[Skonto 2.5 % bis 14 Tage]")));
            take_from_positions(&mut read);
            assert_eq!((read.document, read.positions), (voucher.document, voucher.positions));
        }
    }
}
