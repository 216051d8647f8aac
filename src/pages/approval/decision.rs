//! Reads the page's form, and passes its decision on to the ticket.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::guard::{Cause, Stage, Ticket};

/// The fields of a form or a query. A name may occur several times.
pub type Fields = Vec<(String, String)>;

pub fn field<'a>(fields: &'a Fields, name: &str) -> Option<&'a str> {
    fields.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Decision {
    Approve,
    Reject,
    Stop,
}

impl Decision {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Approve, Self::Reject, Self::Stop].into_iter().find(|decision| decision.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Approve => "approve",
            Self::Reject => "reject",
            Self::Stop => "stop",
        }
    }

    /// Returns false if it may have come too late, and fails if an approval could not be logged.
    pub fn apply(self, ticket: &Ticket, left_out: BTreeSet<usize>) -> Result<bool> {
        let is_under_way = |stage| matches!(stage, Stage::Running(_) | Stage::Finished(_));
        Ok(match self {
            Self::Approve if left_out.len() == ticket.question.steps.len() => {
                return Self::Reject.apply(ticket, left_out);
            }
            // The same approval again, as from a double click, has had its effect.
            Self::Approve => {
                ticket.approve_on_page(left_out.clone())?
                    || (is_under_way(ticket.stage()) && ticket.left_out() == left_out)
            }
            Self::Reject if ticket.reject_on_page() => true,
            // A no that comes after the approval still keeps back what has not been sent.
            Self::Reject => {
                ticket.interrupt(Cause::Stopped);
                !is_under_way(ticket.stage())
            }
            // Only the outcome shows whether it has kept anything back.
            Self::Stop => {
                ticket.interrupt(Cause::Stopped);
                false
            }
        })
    }
}

/// Returns the indexes of the steps that are not ticked, or `None` if a step does not exist. A form without any field
/// about steps leaves none out.
pub fn left_out_steps(fields: &Fields, step_count: usize) -> Option<BTreeSet<usize>> {
    if field(fields, "steps").or(field(fields, "step")).is_none() {
        return Some(BTreeSet::new());
    }
    let index_of = |number: &str| number.parse::<usize>().ok()?.checked_sub(1).filter(|index| *index < step_count);
    let ticked = fields.iter().filter(|(name, _)| name == "step").map(|(_, number)| index_of(number));
    let ticked: BTreeSet<usize> = ticked.collect::<Option<_>>()?;
    Some((0..step_count).filter(|index| !ticked.contains(index)).collect())
}
