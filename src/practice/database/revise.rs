//! Saving a document for the first time or again.

use super::Database;
use super::document::{Discount, Document, Draft, Head, Line, Position};
use super::kind::Kind;
use super::sums::{Sums, Totals};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;

/// A draft whose rows remember the ids that they are stored under.
#[derive(Default)]
pub struct Revision {
    pub head: Head,
    pub lines: Vec<(Option<Id>, Line)>,
    pub discounts: Vec<(Option<Id>, Discount)>,
}

impl Revision {
    pub fn to_draft(&self) -> Draft {
        Draft {
            head: self.head.clone(),
            lines: self.lines.iter().map(|(_, line)| line.clone()).collect(),
            discounts: self.discounts.iter().map(|(_, discount)| discount.clone()).collect(),
        }
    }
}

impl Document {
    pub fn to_revision(&self) -> Revision {
        Revision {
            head: self.head.clone(),
            lines: self.positions.iter().map(|position| (Some(position.id), position.line.clone())).collect(),
            discounts: self.discounts.iter().map(|(id, discount)| (Some(*id), discount.clone())).collect(),
        }
    }
}

impl Database {
    pub fn save_new(&mut self, kind: Kind, mut draft: Draft) -> Result<Id> {
        self.fill_in_defaults(kind, &mut draft.head);
        self.check_saved(kind, None, &draft)?;
        self.create_draft(kind, draft)
    }

    /// `id` is that of the document, if it is stored already.
    fn check_saved(&self, kind: Kind, id: Option<Id>, draft: &Draft) -> Result<()> {
        match kind {
            Kind::Invoice => self.check_invoice_type(&draft.head)?,
            Kind::CreditNote => self.check_credit(id, draft)?,
            Kind::Order | Kind::Voucher => {}
        }
        if draft.head.is_e_invoice && self.api.checks_e_invoice_on_saving {
            self.check_e_invoice(&draft.head)?;
        }
        Ok(())
    }

    /// Finalizing does not protect a document from this: an open invoice can be changed, and so can any credit note.
    pub fn revise(&mut self, kind: Kind, id: Id, revision: Revision) -> Result<()> {
        let stored = self.document(kind, id)?;
        let draft = revision.to_draft();
        self.check_references(kind, &draft)?;
        match kind {
            Kind::Invoice if stored.enshrined.is_some() => return Err(Refusal::enshrined()),
            Kind::Invoice if stored.status > kind.spec().open => {
                return Err(Refusal::invalid("A paid or cancelled invoice cannot be changed"));
            }
            _ => {}
        }
        self.check_saved(kind, Some(id), &draft)?;
        if !stored.is_draft() && !stored.is_paused() && kind != Kind::Order {
            self.check_ready_to_finalize(kind, &draft.head, &draft.lines)?;
        }
        let totals = Totals::of(&draft);
        let Revision { mut head, lines, discounts } = revision;
        // Saving again uses up an invoice number, although the draft may never be sent.
        if kind == Kind::Invoice && head.lacks_number() && self.api.saving_again_numbers_an_invoice {
            head.number = Some(self.take_number(kind, &head.document_type)?);
        }
        let mut kept_or_new = |id: Option<Id>| id.unwrap_or_else(|| self.new_id());
        let positions = lines
            .into_iter()
            .map(|(id, line)| Position { id: kept_or_new(id), sums: Sums::of_line(&line, &head), line })
            .collect();
        let discounts = discounts.into_iter().map(|(id, discount)| (kept_or_new(id), discount)).collect();
        let document = self.change_document(kind, id)?;
        document.head = head;
        document.positions = positions;
        document.discounts = discounts;
        document.totals = totals;
        Ok(())
    }
}
