//! What ties a credit note to its invoice.

use rust_decimal::Decimal;

use super::document::{Document, Draft};
use super::kind::Kind;
use super::sums::Totals;
use super::{Books, Id};
use crate::practice::error::{Refusal, Result};
use crate::practice::reference::tax_rules::{self, Side};

impl Books {
    pub(super) fn check_uncredited(&self, document: &Document) -> Result<()> {
        match self.derived(Kind::CreditNote, document).next() {
            Some(_) => Err(Refusal::coded(422, 170, "A credit note refers to this invoice")),
            None => Ok(()),
        }
    }

    pub(super) fn creditable_invoice(&self, id: Id) -> Result<&Document> {
        let invoice = self.document(Kind::Invoice, id)?;
        if invoice.is_draft() {
            return Err(Refusal::coded(422, 251, "A draft invoice cannot be credited"));
        }
        invoice.check_uncancelled()?;
        if invoice.head.is_template() || invoice.head.reminder.is_some() {
            return Err(Refusal::invalid("This type of invoice cannot be credited"));
        }
        Ok(invoice)
    }

    /// `id` is that of the credit note, if it is stored already.
    pub(super) fn check_credit(&self, id: Option<Id>, note: &Draft) -> Result<()> {
        match note.head.booking_category.as_deref() {
            Some("UNDERACHIEVEMENT") => self.check_against_invoice(id, note),
            Some("PROVISION" | "ROYALTY_ASSIGNED" | "ROYALTY_UNASSIGNED") => {
                if tax_rules::find(note.head.tax_rule)?.suits_side(Side::Expense) {
                    Ok(())
                } else {
                    Err(Refusal::invalid("This booking category needs a tax rule for expenses"))
                }
            }
            _ => Err(Refusal::invalid("The bookingCategory is not supported")),
        }
    }

    fn check_against_invoice(&self, id: Option<Id>, note: &Draft) -> Result<()> {
        let Some((Kind::Invoice, source)) = note.head.origin else {
            return Err(Refusal::coded(422, 456, "An underachievement needs refSrcInvoice"));
        };
        let invoice = self.creditable_invoice(source)?;
        if note.lines.iter().any(|line| invoice.lines().all(|billed| billed.tax_rate != line.tax_rate)) {
            return Err(Refusal::coded(422, 456, "A tax rate of the credit note is not on the invoice"));
        }
        let others = self.derived(Kind::CreditNote, invoice).filter(|other| !other.is_draft() && Some(other.id) != id);
        let credited: Decimal = others.map(|other| other.totals.own.gross()).sum();
        if credited + Totals::of(note).own.gross() > invoice.totals.own.gross() {
            return Err(Refusal::coded(422, 455, "The credit notes exceed the sum of the invoice"));
        }
        Ok(())
    }
}
