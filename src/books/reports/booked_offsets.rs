//! Recognises an offset that was booked as two payments: the same amount on a credit note and its invoice, on one day.

use super::LedgerEntry;
use super::portion::{Instalment, Portion, PortionRange};
use crate::books::{Day, Money};

pub(super) struct BookedOffset<'a> {
    pub note: LedgerEntry<'a>,
    pub on_note: Instalment,
    on_invoice: Instalment,
}

fn size(instalment: &Instalment) -> Money {
    instalment.after - instalment.before
}

/// `notes` are the invoice's credit notes, each with its payments.
pub(super) fn find<'a>(
    on_invoice: &[Instalment],
    notes: impl Iterator<Item = (LedgerEntry<'a>, Vec<Instalment>)>,
) -> Vec<BookedOffset<'a>> {
    let (mut unpaired, mut offsets) = (on_invoice.to_vec(), Vec::new());
    for (note, refunds) in notes {
        for on_note in refunds {
            let is_other_half = |paid: &Instalment| paid.day == on_note.day && size(paid) == size(&on_note);
            if let Some(index) = unpaired.iter().position(is_other_half) {
                offsets.push(BookedOffset { note, on_note, on_invoice: unpaired.remove(index) });
            }
        }
    }
    offsets
}

/// The payments on a credit note without these offsets of it, counted up anew.
pub(super) fn refunds_without(on_note: &[Instalment], offsets: &[BookedOffset]) -> Vec<Instalment> {
    let is_offset = |refund: &Instalment| offsets.iter().any(|offset| offset.on_note.before == refund.before);
    let mut so_far = Money::ZERO;
    let counted_anew = |refund: &Instalment| {
        let before = so_far;
        so_far += size(refund);
        Instalment { before, after: so_far, ..*refund }
    };
    on_note.iter().filter(|refund| !is_offset(refund)).map(counted_anew).collect()
}

/// The day of the invoice's last real payment, or of a later credit note that was offset. The day on which somebody
/// entered the offset does not count, so that entering it changes no earlier period.
pub(super) fn day_of_settling(on_invoice: &[Instalment], offsets: &[BookedOffset]) -> Option<Day> {
    let is_money = |paid: &&Instalment| offsets.iter().all(|offset| offset.on_invoice.before != paid.before);
    let issued = offsets.iter().map(|offset| offset.note.document.day.unwrap_or(offset.on_note.day));
    on_invoice.iter().filter(is_money).map(|paid| paid.day).chain(issued).max()
}

impl<'a> BookedOffset<'a> {
    pub fn amount(&self) -> Money {
        size(&self.on_invoice)
    }

    /// The portions that take both payments back on their day, and count them again once the invoice is settled.
    pub fn postponed(&self, invoice: LedgerEntry<'a>, settled_on: Option<Day>) -> Vec<Portion<'a>> {
        let mut portions = Vec::new();
        for (entry, Instalment { day, before, after, .. }) in [(invoice, self.on_invoice), (self.note, self.on_note)] {
            if settled_on != Some(day) {
                portions.push(Portion { entry, day, range: PortionRange::Offset(after, before) });
                portions.extend(settled_on.map(|day| Portion {
                    entry,
                    day,
                    range: PortionRange::Offset(before, after),
                }));
            }
        }
        portions
    }
}
