//! The tickets of this process, and which of them a call belongs to.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::time::Instant;

use super::ticket::{Key, Stage, Ticket};
use crate::error::{Error, Result};
use crate::sync::lock;

const MOST_WAITING: usize = 5;
/// For this long after a refusal, the same request is declined without asking.
const QUIET_AFTER_REFUSAL: Duration = Duration::from_secs(60);
/// How long an outcome waits for the call that fetches it.
const KEPT_AFTER_END: Duration = Duration::from_secs(3600);
const MOST_KEPT: usize = 200;

#[derive(Default)]
pub(super) struct Tickets(Mutex<Vec<Arc<Ticket>>>);

impl Tickets {
    fn current(&self) -> MutexGuard<'_, Vec<Arc<Ticket>>> {
        let mut tickets = lock(&self.0);
        let mut surplus = tickets.len().saturating_sub(MOST_KEPT);
        tickets.retain(|ticket| {
            let expendable = surplus > 0
                && ticket.was_delivered()
                && ticket.ended().is_some_and(|end| end.elapsed() > QUIET_AFTER_REFUSAL);
            surplus -= usize::from(expendable);
            !expendable
                && (!ticket.stage().has_ended() || ticket.ended().is_some_and(|end| end.elapsed() < KEPT_AFTER_END))
        });
        tickets
    }

    /// A changed token voids whatever was asked under another.
    pub fn keep_only(&self, login: Option<u64>) {
        self.current().iter().filter(|ticket| Some(ticket.key.login) != login).for_each(|ticket| ticket.lapse());
    }

    /// The ticket that a call, begun at `started`, repeats.
    pub fn repeated_by(&self, key: &Key, started: Instant) -> Option<Arc<Ticket>> {
        Self::find_repeated(&self.current(), key, started)
    }

    fn find_repeated(tickets: &[Arc<Ticket>], key: &Key, started: Instant) -> Option<Arc<Ticket>> {
        let ticket = tickets.iter().rev().find(|ticket| ticket.key == *key)?;
        let stage = ticket.stage();
        let Some(ended) = ticket.ended() else { return Some(Arc::clone(ticket)) };
        let unheard = !ticket.was_delivered() || ended >= started;
        let recent = ended.elapsed() < QUIET_AFTER_REFUSAL;
        let belongs = match stage {
            Stage::Refused => unheard || recent,
            // Whoever asks again much later wants a new question, not old news.
            Stage::Lapsed => unheard && recent,
            Stage::Outdated => false,
            _ => unheard,
        };
        belongs.then(|| Arc::clone(ticket))
    }

    /// Adds `ticket`, unless an identical call got there first. `announce` runs only if it is added.
    pub fn add_or_join(
        &self,
        ticket: Ticket,
        started: Instant,
        announce: impl FnOnce(&Ticket) -> Result<()>,
    ) -> Result<Arc<Ticket>> {
        let mut tickets = self.current();
        if let Some(earlier) = Self::find_repeated(&tickets, &ticket.key, started) {
            return Ok(earlier);
        }
        // Other arguments, or a batch of one, can spell the very question that was just refused.
        let just_refused = |earlier: &&Arc<Ticket>| {
            earlier.step_hashes == ticket.step_hashes
                && matches!(earlier.stage(), Stage::Refused)
                && earlier.ended().is_some_and(|end| end.elapsed() < QUIET_AFTER_REFUSAL)
        };
        if let Some(refused) = tickets.iter().find(just_refused) {
            return Ok(Arc::clone(refused));
        }
        if matches!(ticket.stage(), Stage::Asked)
            && tickets.iter().filter(|other| other.stage().is_waiting()).count() >= MOST_WAITING
        {
            return Err(Error::validation(format!(
                "{MOST_WAITING} approvals are waiting already, so this one was not asked. Let the user decide on those \
                 and pick them up with sevdesk_resume. For many changes, use sevdesk_batch."
            )));
        }
        announce(&ticket)?;
        let ticket = Arc::new(ticket);
        tickets.push(Arc::clone(&ticket));
        Ok(ticket)
    }

    pub fn find(&self, matches: impl Fn(&Ticket) -> bool) -> Option<Arc<Ticket>> {
        self.current().iter().rev().find(|ticket| matches(ticket)).cloned()
    }
}
