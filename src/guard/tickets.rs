//! The tickets of this process, and which of them a call belongs to.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::time::Instant;

use super::cause::Cause;
use super::ticket::{RequestKey, Stage, Ticket};
use crate::error::{Error, Result};
use crate::sync::lock;

const MAX_WAITING: usize = 5;
/// For this long after a refusal, the same request is declined without asking.
pub(super) const REFUSAL_COOLDOWN: Duration = Duration::from_secs(60);
/// How long an ended ticket stays, for its page and for the whole outcome. After that, the journal answers.
const OUTCOME_RETENTION: Duration = Duration::from_secs(3600);
const MAX_KEPT: usize = 200;

#[derive(Default)]
pub(super) struct Tickets {
    all: Mutex<Vec<Arc<Ticket>>>,
    is_closed: AtomicBool,
}

impl Tickets {
    /// Locks the list, after dropping the tickets that are no longer needed.
    fn current(&self) -> MutexGuard<'_, Vec<Arc<Ticket>>> {
        let mut tickets = lock(&self.all);
        let mut surplus = tickets.len().saturating_sub(MAX_KEPT);
        tickets.retain(|ticket| {
            let is_expendable = surplus > 0
                && ticket.was_delivered()
                && ticket.ended().is_some_and(|end| end.elapsed() > REFUSAL_COOLDOWN);
            surplus -= usize::from(is_expendable);
            !is_expendable
                && (!ticket.stage().has_ended() || ticket.ended().is_some_and(|end| end.elapsed() < OUTCOME_RETENTION))
        });
        tickets
    }

    /// Interrupts every ticket of another login, because an approval is valid only for the token it was asked under.
    pub fn interrupt_other_logins(&self, login: Option<u64>) {
        for ticket in self.current().iter().filter(|ticket| Some(ticket.request.key.login) != login) {
            ticket.interrupt(Cause::TokenChanged);
        }
    }

    /// Interrupts every ticket, and each one that is added later.
    pub fn close(&self) {
        let tickets = self.current();
        self.is_closed.store(true, Ordering::SeqCst);
        tickets.iter().for_each(|ticket| ticket.interrupt(Cause::Closed));
    }

    /// Returns the ticket of the request that a call repeats, if there is one. The call began at `started`.
    pub fn repeated_by(&self, key: &RequestKey, started: Instant) -> Option<Arc<Ticket>> {
        Self::find_repeated(&self.current(), key, started)
    }

    fn find_repeated(tickets: &[Arc<Ticket>], key: &RequestKey, started: Instant) -> Option<Arc<Ticket>> {
        let ticket = tickets.iter().rev().find(|ticket| ticket.request.key == *key)?;
        let stage = ticket.stage();
        let Some(ended) = ticket.ended() else { return Some(Arc::clone(ticket)) };
        let is_recent = ended.elapsed() < REFUSAL_COOLDOWN;
        let is_repeat = match stage {
            Stage::Refused => is_recent,
            // A caller who asks again much later should get a new question, and not hear that the old one expired.
            Stage::Expired => ended >= started || (is_recent && !ticket.was_delivered()),
            // An outcome that is kept for later is given only after checking that it still holds.
            Stage::Finished(_) => ended >= started || !(ticket.was_delivered() || ticket.is_kept()),
            _ => false,
        };
        is_repeat.then(|| Arc::clone(ticket))
    }

    /// Adds `ticket`, unless an identical call got there first since `started`. A renewed question has no such time.
    /// `start` runs only if the ticket is added.
    pub fn add_or_join(
        &self,
        ticket: Ticket,
        started: Option<Instant>,
        start: impl FnOnce(&Arc<Ticket>) -> Result<()>,
    ) -> Result<Arc<Ticket>> {
        let mut tickets = self.current();
        if let Some(earlier) = started.and_then(|started| Self::find_repeated(&tickets, &ticket.request.key, started)) {
            return Ok(earlier);
        }
        // Different arguments, or a batch of one, can lead to the same question that was just refused.
        let was_just_refused = |earlier: &&Arc<Ticket>| {
            earlier.step_hashes == ticket.step_hashes
                && matches!(earlier.stage(), Stage::Refused)
                && earlier.ended().is_some_and(|end| end.elapsed() < REFUSAL_COOLDOWN)
        };
        if let Some(refused) = tickets.iter().find(was_just_refused) {
            return Ok(Arc::clone(refused));
        }
        if ticket.stage().is_asked() && tickets.iter().filter(|other| other.stage().is_asked()).count() >= MAX_WAITING {
            return Err(Error::validation(format!(
                "{MAX_WAITING} approvals are waiting already, so this one was not asked. Let the user decide on those \
                 first. For many changes, use sevdesk_batch."
            )));
        }
        let ticket = Arc::new(ticket);
        start(&ticket)?;
        if self.is_closed.load(Ordering::SeqCst) {
            ticket.interrupt(Cause::Closed);
        }
        tickets.push(Arc::clone(&ticket));
        Ok(ticket)
    }

    pub fn find(&self, matches: impl Fn(&Ticket) -> bool) -> Option<Arc<Ticket>> {
        self.current().iter().rev().find(|ticket| matches(ticket)).cloned()
    }
}
