//! The rules that tie a credit note to its invoice.

use rust_decimal::Decimal;

use super::Database;
use super::document::{Document, Draft, Head};
use super::kind::Kind;
use super::sums::Totals;
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::reference::tax_rules::{self, Side};

impl Database {
    fn credit_notes_for(&self, invoice: Id) -> impl Iterator<Item = &Document> {
        self.documents(Kind::CreditNote).values().filter(move |note| note.head.credited_invoice == Some(invoice))
    }

    pub(super) fn check_uncredited(&self, document: &Document) -> Result<()> {
        match self.credit_notes_for(document.id).next() {
            Some(_) => Err(Refusal::with_code(422, 170, "A credit note refers to this invoice")),
            None => Ok(()),
        }
    }

    pub(super) fn creditable_invoice(&self, id: Id) -> Result<&Document> {
        let invoice = self.document(Kind::Invoice, id)?;
        if invoice.is_draft() {
            return Err(Refusal::with_code(422, 251, "A draft invoice cannot be credited"));
        }
        invoice.check_uncancelled()?;
        let head = &invoice.head;
        let bills_a_part = matches!(head.document_type.as_str(), "AR" | "TR");
        if head.is_template() || head.reminder.is_some() || (bills_a_part && self.api.enforces_unobserved_credit_rules)
        {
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
        let Some(source) = note.head.credited_invoice else {
            return Err(Refusal::with_code(422, 456, "An underachievement needs refSrcInvoice"));
        };
        let invoice = self.creditable_invoice(source)?;
        if note.lines.iter().any(|line| invoice.lines().all(|billed| billed.tax_rate != line.tax_rate)) {
            return Err(Refusal::with_code(422, 456, "A tax rate of the credit note is not on the invoice"));
        }
        self.check_service_period(&note.head, &invoice.head)?;
        let counts = |other: &Document| !other.is_draft() || self.api.draft_credits_count_towards_the_limit;
        let others = self.credit_notes_for(source).filter(|other| counts(other) && Some(other.id) != id);
        let credited: Decimal = others.map(|other| other.totals.own.gross()).sum();
        if credited + Totals::of(note).own.gross() > invoice.totals.own.gross() {
            return Err(Refusal::with_code(422, 455, "The credit notes exceed the sum of the invoice"));
        }
        Ok(())
    }

    fn check_service_period(&self, note: &Head, invoice: &Head) -> Result<()> {
        let problem = match (note.delivery_until, invoice.delivery_until) {
            (Some(_), None) => "The credit note has a deliveryDateUntil, but its invoice has none",
            (ours, Some(theirs))
                if self.api.enforces_unobserved_credit_rules && ours.is_none_or(|ours| ours.day() < theirs.day()) =>
            {
                "The credit note needs a deliveryDateUntil that is not before that of its invoice"
            }
            _ => return Ok(()),
        };
        Err(Refusal::with_code(422, 463, problem))
    }
}
