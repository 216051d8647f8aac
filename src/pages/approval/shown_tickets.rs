//! The tickets that have a page.

use std::sync::{Arc, Mutex, Weak};

use crate::guard::Ticket;
use crate::sync::lock;

/// Keeps a `Note` about each ticket's page, for as long as the guard keeps the ticket.
#[derive(Default)]
pub struct ShownTickets<Note>(Mutex<Vec<(Weak<Ticket>, Arc<Note>)>>);

impl<Note: Default> ShownTickets<Note> {
    /// Adds the ticket unless it is known, and returns its note.
    pub fn add(&self, ticket: &Arc<Ticket>) -> Arc<Note> {
        let (mut shown, ticket) = (lock(&self.0), Arc::downgrade(ticket));
        shown.retain(|(known, _)| known.strong_count() > 0);
        if let Some((_, note)) = shown.iter().find(|(known, _)| known.ptr_eq(&ticket)) {
            return Arc::clone(note);
        }
        let note = Arc::<Note>::default();
        shown.push((ticket, Arc::clone(&note)));
        note
    }

    /// A renewed question is among them even if no call has asked it yet, because its earlier page leads to it.
    pub fn all(&self) -> Vec<(Arc<Ticket>, Arc<Note>)> {
        let alive = || -> Vec<_> {
            lock(&self.0).iter().filter_map(|(ticket, note)| Some((ticket.upgrade()?, Arc::clone(note)))).collect()
        };
        for renewal in alive().iter().filter_map(|(ticket, _)| ticket.renewal()) {
            self.add(&renewal);
        }
        alive()
    }

    pub fn find(&self, secret: &str) -> Option<(Arc<Ticket>, Arc<Note>)> {
        self.all().into_iter().find(|(ticket, _)| ticket.secret == secret)
    }
}
