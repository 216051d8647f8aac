//! Saving a voucher, and what a change of the exchange rate does to it.

use super::Database;
use super::document::{Document, Draft, Head, Line};
use super::kind::Kind;
use super::revise::Revision;
use super::sums::{Sums, Totals};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::reference::euros_per_unit;

pub struct VoucherSave {
    /// This is `None` for a new voucher.
    pub id: Option<Id>,
    pub revision: Revision,
    /// The stored positions that the request named again.
    pub resent: Vec<Id>,
    pub opens: bool,
}

impl Database {
    pub fn voucher_draft(&self, id: Id) -> Result<&Document> {
        let voucher = self.document(Kind::Voucher, id)?;
        if !voucher.is_draft() {
            return Err(Refusal::with_code(400, 90400, "Only a draft voucher can be updated"));
        }
        Ok(voucher)
    }

    pub fn save_voucher(&mut self, mut save: VoucherSave) -> Result<Id> {
        let kind = Kind::Voucher;
        let stored = save.id.map(|id| self.voucher_draft(id)).transpose()?;
        let converted = stored.is_some_and(|stored| convert_again(&stored.head, &mut save.revision));
        let draft = save.revision.to_draft();
        // The checks come before any change, so that a refusal leaves nothing behind.
        self.check_references(kind, &draft)?;
        if save.opens {
            self.check_ready_to_finalize(kind, &draft.head, &draft.lines)?;
        }
        let receipt = draft.head.voucher.receipt;
        let id = match stored {
            None => self.create_draft(kind, draft)?,
            Some(stored) => {
                let id = stored.id;
                let untouched = !converted && stored.positions.len() == draft.lines.len();
                let totals = totals_of_request(&save).or(untouched.then_some(stored.totals));
                save.revision.head.voucher.supplier_name_at_save = self.contact_name(draft.head.contact);
                self.revise(kind, id, save.revision)?;
                if let Some(totals) = totals {
                    self.change_document(kind, id)?.totals = totals;
                }
                id
            }
        };
        if let Some(receipt) = receipt {
            self.keep_upload(receipt);
        }
        if save.opens {
            self.finalize(kind, id)?;
        }
        Ok(id)
    }

    pub(super) fn contact_name(&self, id: Option<Id>) -> Option<String> {
        Some(self.contacts.get(&id?)?.display_name())
    }
}

/// Positions that a request leaves out stay on the voucher, but drop out of its totals.
fn totals_of_request(save: &VoucherSave) -> Option<Totals> {
    let sent = save.revision.lines.iter().filter(|(id, _)| id.is_none_or(|id| save.resent.contains(&id)));
    let lines: Vec<Line> = sent.map(|(_, line)| line.clone()).collect();
    (!lines.is_empty()).then(|| Totals::of(&Draft { head: save.revision.head.clone(), lines, discounts: Vec::new() }))
}

/// When the exchange rate changes, sevDesk takes the euro amounts of the stored positions for foreign amounts and
/// converts them again. Returns whether that happened.
fn convert_again(before: &Head, revision: &mut Revision) -> bool {
    let rate = |head: &Head| head.foreign.as_ref().map(|currency| currency.euros_per_unit);
    if rate(before) == rate(&revision.head) {
        return false;
    }
    for (_, line) in revision.lines.iter_mut().filter(|(id, _)| id.is_some()) {
        let euros = Sums::of_line(line, before).in_euros(before);
        line.price = if before.has_gross_prices { euros.gross() } else { euros.net };
    }
    true
}

impl Document {
    /// Replaces the rate that the voucher was saved with by today's.
    pub(super) fn convert_at_todays_rate(&mut self) {
        if let Some(currency) = &mut self.head.foreign
            && let Some(rate) = euros_per_unit(&currency.code)
        {
            currency.euros_per_unit = rate;
            self.totals = Totals::of(&self.to_draft());
        }
    }
}
