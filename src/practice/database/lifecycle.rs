//! Finalizing, sending, enshrining and deleting a document, and setting an order's status.

use rust_decimal::Decimal;

use super::Database;
use super::document::Document;
use super::kind::{DEACTIVATED, Kind};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::moment::Moment;

const SEND_TYPES: [&str; 4] = ["VPR", "VP", "VM", "VPDF"];

#[derive(Hash)]
pub struct Message {
    pub to: String,
    pub cc: Option<String>,
    pub bcc: Option<String>,
    pub subject: String,
    pub text: String,
    pub copy_to_self: bool,
    pub attachment: Attachment,
}

/// An e-mail carries one of the two, never both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attachment {
    Pdf,
    Xml,
}

/// A mail that the real service would have sent. Here it is only recorded.
#[derive(Hash)]
pub struct Email {
    pub created: Moment,
    pub document: (Kind, Id),
    pub message: Message,
}

impl Database {
    /// Opens a draft and numbers it. Anything else is left as it is.
    pub fn finalize(&mut self, kind: Kind, id: Id) -> Result<()> {
        let document = self.document(kind, id)?;
        if !document.is_draft() {
            return Ok(());
        }
        let head = &document.head;
        self.check_ready_to_finalize(kind, head, document.lines())?;
        if kind == Kind::Invoice && document.totals.own.gross() < Decimal::ZERO {
            return Err(Refusal::with_code(422, 7100, "The sum of an invoice must not be negative"));
        }
        if head.is_e_invoice {
            self.check_e_invoice(head)?;
        }
        if kind == Kind::CreditNote {
            self.check_credit(Some(id), &document.to_draft())?;
        }
        let mut number = head.number.clone();
        if head.lacks_number() || head.has_provisional_number {
            let document_type = head.document_type.clone();
            // Only the invoice counter advances by itself. Any other number is handed out again.
            number = Some(match kind {
                Kind::Invoice => self.take_number(kind, &document_type)?,
                _ => self.peek_number(kind, &document_type)?,
            });
        }
        if kind == Kind::CreditNote && self.api.replaces_used_credit_note_number {
            while self.is_number_used(kind, number.as_deref()) {
                number = Some(self.take_number(kind, "CN")?);
            }
        }
        let document = self.change_document(kind, id)?;
        document.head.number = number;
        document.head.has_provisional_number = false;
        document.status = kind.spec().open;
        if kind == Kind::Voucher {
            self.register_purchases(id)?;
        }
        Ok(())
    }

    fn is_number_used(&self, kind: Kind, number: Option<&str>) -> bool {
        self.documents(kind).values().any(|other| !other.is_draft() && other.head.number.as_deref() == number)
    }

    pub fn mark_sent(&mut self, kind: Kind, id: Id, send_type: &str, as_draft: bool) -> Result<()> {
        let completes = self.document(kind, id)?.is_draft() && !as_draft;
        if !SEND_TYPES.contains(&send_type) {
            return Err(Refusal::invalid(format!("Unknown sendType '{send_type}'")));
        }
        if completes {
            self.finalize(kind, id)?;
            if self.guesses.locks_on_completion && kind.spec().booking.is_some() {
                self.enshrine(kind, id)?;
            }
        }
        let document = self.change_document(kind, id)?;
        document.sent = Some(document.updated);
        // A sent order does not remember how it was sent.
        if kind != Kind::Order {
            document.send_type = Some(send_type.into());
        }
        Ok(())
    }

    pub fn send_email(&mut self, kind: Kind, id: Id, message: Message) -> Result<Id> {
        if !message.to.contains('@') {
            return Err(Refusal::new(400, "The recipient is not an e-mail address"));
        }
        self.mark_sent(kind, id, "VM", false)?;
        let email_id = self.new_id();
        self.emails.insert(email_id, Email { created: self.now(), document: (kind, id), message });
        Ok(email_id)
    }

    pub fn enshrine(&mut self, kind: Kind, id: Id) -> Result<()> {
        let document = self.document(kind, id)?;
        if document.is_draft() {
            return Err(Refusal::invalid("A draft cannot be enshrined"));
        }
        if document.enshrined.is_none() {
            let document = self.change_document(kind, id)?;
            document.enshrined = Some(document.updated);
        }
        Ok(())
    }

    pub fn set_order_status(&mut self, id: Id, status: u16) -> Result<()> {
        self.change_document(Kind::Order, id)?.status = status;
        Ok(())
    }

    /// Taking a draft order to another status with a PUT also gives it a new number.
    pub fn put_order_status(&mut self, id: Id, status: u16) -> Result<()> {
        let order = self.document(Kind::Order, id)?;
        if order.is_draft() && status != order.status {
            let document_type = order.head.document_type.clone();
            let number = self.take_number(Kind::Order, &document_type)?;
            self.change_document(Kind::Order, id)?.head.number = Some(number);
        }
        self.set_order_status(id, status)
    }

    pub fn deactivate_template(&mut self, id: Id) -> Result<()> {
        self.change_document(Kind::Invoice, id)?.status = DEACTIVATED;
        Ok(())
    }

    pub fn delete_draft(&mut self, kind: Kind, id: Id) -> Result<()> {
        let document = self.document(kind, id)?;
        if !document.is_draft() && !document.is_paused() {
            return Err(Refusal::with_code(409, 159, "Only drafts can be deleted"));
        }
        if let Some(Document { head, .. }) = self.documents[kind as usize].remove(&id)
            && let (Kind::Order | Kind::CreditNote, Some(number)) = (kind, &head.number)
        {
            self.give_back_number(kind, &head.document_type, number)?;
        }
        self.scheduled.remove(&id);
        self.untag_deleted((kind, id));
        Ok(())
    }
}
