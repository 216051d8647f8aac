//! The restrictions files, which can only forbid. Each is checked on its own, so the strictest wins.

mod files;
mod mistakes;
mod rules;
mod withholding;

use std::path::PathBuf;

pub(super) use files::RestrictionFiles;
pub use files::{RestrictionFile, Scope, read_text};
pub use rules::Rules;

use super::change::Footprint;
use super::objection::Objection;
use crate::books::ReferenceId;
use crate::error::Error;
use crate::tier::Tier;
use rules::Violation;

impl RestrictionFiles {
    pub(super) fn load(&self, account: ReferenceId) -> Result<Restrictions, Objection> {
        let mut applying = Vec::new();
        for RestrictionFile { path, scope, rules } in self.read() {
            let keeper = if scope == Scope::Machine { "an administrator" } else { "the user" };
            let rules = rules.map_err(|cause| Objection {
                rule: Some("restrictions_unreadable"),
                error: Error::forbidden(format!(
                    "All writes are blocked until {keeper} repairs the restrictions file {}: {cause}.",
                    path.display()
                )),
            })?;
            let own_sections = rules.sections().filter(|(id, _)| *id == account);
            applying.extend(own_sections.map(|(_, section)| (path.clone(), section.clone())));
            applying.push((path, rules));
        }
        Ok(Restrictions(applying))
    }
}

/// The rules that apply to one account.
pub(super) struct Restrictions(Vec<(PathBuf, Rules)>);

impl Restrictions {
    pub fn check_not_denied(&self, tool: &str) -> Result<(), Objection> {
        self.check(|rules| rules.forbids_by_name(tool))
    }

    pub fn check_tool(&self, tool: &str, tier: Tier) -> Result<(), Objection> {
        self.check(|rules| {
            rules.forbids_tier(tier).or_else(|| rules.forbids_by_name(tool)).or_else(|| rules.forbids_by_omission(tool))
        })
    }

    pub fn check_footprint(&self, footprint: &Footprint) -> Result<(), Objection> {
        self.check(|rules| {
            let finalizing = if footprint.finalizes { rules.forbids_tier(Tier::Commit) } else { None };
            finalizing
                .or_else(|| rules.forbids_amount(footprint))
                .or_else(|| rules.forbids_day(footprint))
                .or_else(|| rules.forbids_recipient(footprint))
        })
    }

    fn check(&self, forbids: impl Fn(&Rules) -> Option<Violation>) -> Result<(), Objection> {
        let Some((path, (rule, reason))) = self.0.iter().find_map(|(path, rules)| Some((path, forbids(rules)?))) else {
            return Ok(());
        };
        let message = format!(
            "{reason}, by the restriction `{rule}` in {}. No approval lifts this. Tell the user, and do not work \
             around it.",
            path.display()
        );
        Err(Objection { rule: Some(rule), error: Error::forbidden(message) })
    }
}
