//! Recurring invoices: their switches, and the invoices that their runs make.

use jiff::civil::Date;

use super::Database;
use super::document::{Document, Head};
use super::kind::{DEACTIVATED, Kind};
use super::lifecycle::{Attachment, Message};
use super::recurrence::Recurrence;
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::moment::Moment;

const NUMBER_PLACEHOLDER: &str = "[%Rechnungsnummer%]";

impl Document {
    pub fn is_paused(&self) -> bool {
        self.head.is_recurring_invoice() && self.status == DEACTIVATED
    }
}

impl Database {
    /// Completes the saving of a recurring invoice, which `status` may pause or resume.
    pub fn schedule(&mut self, id: Id, status: Option<u16>) -> Result<()> {
        let guesses = self.guesses.schedule;
        let template = self.change_document(Kind::Invoice, id)?;
        template.status = status.unwrap_or(template.status);
        let is_paused = template.is_paused();
        if let Some(recurrence) = &mut template.head.recurrence {
            recurrence.settle(is_paused, guesses);
        }
        self.scheduled.insert(id);
        Ok(())
    }

    pub fn change_recurrence(&mut self, id: Id, change: impl FnOnce(&mut Recurrence)) -> Result<()> {
        if self.document(Kind::Invoice, id)?.head.recurrence.is_none() {
            return Err(Refusal::invalid("This invoice is not a recurring one"));
        }
        if let Some(recurrence) = &mut self.change_document(Kind::Invoice, id)?.head.recurrence {
            change(recurrence);
        }
        Ok(())
    }

    /// sevDesk catches up on one period a minute. Here no time passes between them.
    pub fn make_due_invoices(&mut self) {
        for id in self.scheduled.clone() {
            while self.run_if_due(id).is_some() {}
        }
    }

    fn run_if_due(&mut self, id: Id) -> Option<()> {
        let guesses = self.guesses.schedule;
        let template = self.documents(Kind::Invoice).get(&id).filter(|it| it.head.is_recurring_invoice())?;
        let mut recurrence = template.head.recurrence.clone().filter(|it| it.generates && !template.is_paused())?;
        let due = recurrence.next?.day();
        if due > self.now().day() || recurrence.is_over_on(due, guesses) {
            return None;
        }
        let (period, following) = (recurrence.period_of(due, guesses)?, recurrence.run_after(due, guesses)?);
        self.clock.tick();
        let invoice = self.draft_run(id, period).ok()?;
        if recurrence.sends {
            // An invoice that cannot be sent stays a draft.
            self.send_run(invoice).ok();
        }
        let now = self.now();
        recurrence.last = Some(if guesses.last_run_is_when_it_was_made { now } else { Moment::midnight(due) });
        recurrence.next = Some(Moment::midnight(following));
        recurrence.settle(false, guesses);
        let template = self.documents[Kind::Invoice as usize].get_mut(&id)?;
        template.head.recurrence = Some(recurrence);
        if guesses.run_moves_update {
            template.updated = now;
        }
        Some(())
    }

    fn draft_run(&mut self, template: Id, (first, last): (Date, Date)) -> Result<Id> {
        let mut draft = self.derived_draft(self.document(Kind::Invoice, template)?, "RE");
        let number = self.peek_number(Kind::Invoice, "RE")?;
        draft.head = Head {
            header: draft.head.header.map(|header| header.replace(NUMBER_PLACEHOLDER, &number)),
            number: Some(number),
            has_provisional_number: true,
            delivery_date: Some(Moment::midnight(first)),
            delivery_until: Some(Moment::midnight(last)),
            recurrence: None,
            ..draft.head
        };
        self.create_draft(Kind::Invoice, draft)
    }

    fn send_run(&mut self, id: Id) -> Result<()> {
        let head = &self.document(Kind::Invoice, id)?.head;
        let message = Message {
            to: head.contact.and_then(|contact| self.email_of(contact)).unwrap_or_default().into(),
            cc: None,
            bcc: None,
            subject: head.numbered_title(),
            text: "Im Anhang finden Sie Ihre Rechnung.".into(),
            copy_to_self: false,
            attachment: Attachment::Pdf,
        };
        self.send_email(Kind::Invoice, id, message)?;
        self.enshrine(Kind::Invoice, id)
    }
}
