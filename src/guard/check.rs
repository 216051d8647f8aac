//! Everything that is checked before anyone is asked, and again before anything is sent.

use futures_util::future::join_all;

use super::Guard;
use super::audit::{AuditEvent, CallLog};
use super::change::{Footprint, PreparedChange};
use super::objection::Objection;
use super::plan::ExecutablePlan;
use super::preview::{Fact, Question};
use super::repeats;
use super::report::ToolReply;
use super::submission::{Submission, WriteCall};
use super::switched_off::{tier_off_error, toolset_off_error};
use crate::books::RecordRef;
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::settings::Permissions;
use crate::sevdesk::Reader;
use crate::tier::Tier;

/// A call that has passed its checks, with the hash that an approval of it is bound to.
pub(super) struct CheckedCall {
    pub prepared: PreparedChange<Box<dyn ExecutablePlan>>,
    pub hash: String,
}

/// A submission whose steps all passed.
pub(super) struct CheckedSubmission {
    pub question: Question,
    pub hash: String,
    pub step_hashes: Vec<String>,
    pub records: Vec<RecordRef>,
}

impl CheckedSubmission {
    pub fn of(guard: &Guard, books: Fact, is_batch: bool, steps: Vec<CheckedCall>) -> Self {
        let records = steps.iter().flat_map(|step| step.prepared.footprint.records.clone()).collect();
        let (step_hashes, steps): (Vec<_>, Vec<_>) =
            steps.into_iter().map(|step| (step.hash, step.prepared.preview)).unzip();
        Self {
            question: Question { language: guard.settings.language, books, steps, is_batch, differences: Vec::new() },
            hash: if is_batch { digest(&step_hashes) } else { step_hashes.concat() },
            step_hashes,
            records,
        }
    }
}

impl Guard {
    pub(super) async fn check(
        &self,
        call: &WriteCall,
        sevdesk: &Reader,
        permissions: &Permissions,
    ) -> Result<CheckedCall, Objection> {
        let language = self.settings.language;
        let require_tier = |tier, what: &str| {
            if permissions.includes(tier) {
                Ok(())
            } else {
                Err(Objection { rule: Some("tier"), error: tier_off_error(&self.settings, tier, what) })
            }
        };
        require_tier(call.tier, call.tool)?;
        let company = sevdesk.cached_company().await?;
        let restrictions = self.restrictions.load(company.id)?;
        restrictions.check_tool(call.tool, call.tier)?;
        let recent = self.recent_writes.of_account(company.id)?;

        let mut prepared = match call.prepare(sevdesk, language).await {
            Ok(prepared) => prepared,
            Err(error) => {
                // The first call may be the reason why its repeat cannot be prepared.
                repeats::refuse_repeat(call, &Footprint::default(), &recent)?;
                return Err(error.into());
            }
        };
        repeats::check(call, &prepared.footprint, &recent)?;
        if prepared.footprint.finalizes {
            require_tier(Tier::Commit, "This would finalize a draft, and so")?;
        }
        for other in &prepared.footprint.does_work_of {
            let what = format!("This would do the work of {}, which", other.name);
            if !self.settings.toolsets.contains(&other.toolset) {
                return Err(Objection {
                    rule: Some("toolset"),
                    error: toolset_off_error(&self.settings, other.toolset, &what),
                });
            }
            require_tier(other.tier, &what)?;
            restrictions.check_tool(other.name, other.tier).map_err(|mut objection| {
                objection.error.message = format!("This would do the work of {}. {}", other.name, objection.error);
                objection
            })?;
        }
        restrictions.check_footprint(&prepared.footprint)?;

        let PreparedChange { preview, footprint, plan } = &mut prepared;
        preview.recipients.clone_from(&footprint.recipients);
        if self.second_token.is_some() && call.tier.is_binding() {
            preview.fact(
                language.pick("Carried out as", "Ausgeführt als"),
                language.pick(
                    "The second sevDesk user, whose token is in the keychain",
                    "Der zweite sevDesk-Benutzer, dessen Token im Schlüsselbund liegt",
                ),
            );
        }
        repeats::add_warnings(preview, language, call, footprint, &recent);
        let hash = digest(&(company.id, &company.name, &preview, plan.hash()));
        Ok(CheckedCall { prepared, hash })
    }

    /// Says in which company a change is made.
    fn books_fact(&self, company_name: &str) -> Fact {
        let language = self.settings.language;
        let practice = if self.settings.practice {
            language.pick(" (practice, not your books)", " (Übung, nicht Ihre Buchhaltung)")
        } else {
            ""
        };
        Fact::new(language.pick("Books of", "Buchhaltung von"), format!("{company_name}{practice}"))
    }

    /// Checks every step, and reports all problems together.
    pub(super) async fn review(
        &self,
        submission: &Submission,
        sevdesk: &Reader,
        permissions: &Permissions,
        log: &CallLog,
    ) -> Result<CheckedSubmission, ToolReply> {
        let refuse = |log: &CallLog, objection: Objection| {
            if let Some(rule) = objection.rule {
                log.record_best_effort(AuditEvent::Refused { rule });
            }
            objection.error
        };
        let company = sevdesk.cached_company().await.map_err(ToolReply::nothing_sent)?;
        if submission.is_batch {
            let allowed = self
                .restrictions
                .load(company.id)
                .and_then(|restrictions| restrictions.check_not_denied(submission.tool));
            allowed.map_err(|objection| ToolReply::nothing_sent(refuse(log, objection)))?;
        }

        let cached = sevdesk.with_cache();
        let results = join_all(submission.calls.iter().map(|call| self.check(call, &cached, permissions))).await;
        let mut passed: Vec<(usize, CheckedCall)> = Vec::new();
        let mut problems = Vec::new();
        for (index, result) in results.into_iter().enumerate() {
            let result = result.and_then(|checked| {
                check_no_conflict(&passed, &checked)?;
                Ok(checked)
            });
            match result {
                Ok(checked) => passed.push((index, checked)),
                Err(objection) => problems.push((index + 1, refuse(&log.for_step(submission, index), objection))),
            }
        }
        if !problems.is_empty() {
            return Err(if submission.is_batch {
                ToolReply::batch_refused(problems)
            } else {
                ToolReply::nothing_sent(problems.remove(0).1)
            });
        }

        let steps = passed.into_iter().map(|(_, step)| step).collect();
        Ok(CheckedSubmission::of(self, self.books_fact(&company.name), submission.is_batch, steps))
    }
}

/// Two steps of one batch may neither change the same record nor create the same thing.
fn check_no_conflict(passed: &[(usize, CheckedCall)], checked: &CheckedCall) -> Result<()> {
    for (earlier_index, earlier) in passed {
        let number = earlier_index + 1;
        if let Some(record) =
            checked.prepared.footprint.records.iter().find(|record| earlier.prepared.footprint.records.contains(record))
        {
            return Err(Error::validation(format!(
                "It touches {record}, as step {number} does. Send it in a later call."
            )));
        }
        let effect = &checked.prepared.footprint.effect_hash;
        if effect.is_some() && *effect == earlier.prepared.footprint.effect_hash {
            return Err(Error::validation(format!("It would create the same thing as step {number}.")));
        }
    }
    Ok(())
}
