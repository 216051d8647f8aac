//! Everything that is checked before anyone is asked, and again before anything is sent.

use futures_util::future::join_all;
use jiff::Timestamp;

use super::Guard;
use super::audit::{AuditEvent, CallLog};
use super::change::{Footprint, PreparedChange};
use super::objection::Objection;
use super::plan::ExecutablePlan;
use super::preview::Preview;
use super::recent_writes::{AccountWrites, EarlierWrite};
use super::report::ToolReply;
use super::submission::{Submission, WriteCall};
use super::switched_off::{tier_off_error, toolset_off_error};
use crate::books::{Day, RecordRef};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::language::{Language, say};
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
    pub preview: Preview,
    pub hash: String,
    pub step_hashes: Vec<String>,
    pub records: Vec<RecordRef>,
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

        // This is checked before preparing too, because the first call may be the reason why a
        // repeat cannot be prepared.
        let same_call = check_repeat(call, recent.same_call(&call.identity))?;

        let mut prepared = call.prepare(sevdesk, language).await?;
        let repeat_of = check_repeat(call, recent.same_effect(&prepared.footprint))?.or(same_call);
        if let Some(similar_record) = &prepared.footprint.likely_duplicate
            && !call.allow_duplicate
        {
            let message = format!(
                "Refused as a likely duplicate. {similar_record} Only if the user wants another one, add \
                 allowDuplicate: true."
            );
            return Err(Objection { rule: Some("duplicate"), error: Error::validation(message) });
        }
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

        self.add_account_facts(&mut prepared.preview, call, &company.name);
        add_recent_write_warnings(&mut prepared.preview, language, call, &prepared.footprint, &recent, repeat_of);
        let hash = digest(&(company.id, &prepared.preview, prepared.plan.hash()));
        // This warning is added after hashing, because an earlier step of the same batch may create the similar record.
        if prepared.footprint.likely_duplicate.is_some() && repeat_of.is_none() {
            prepared.preview.warnings.push(say!(
                language,
                "Something very like this is in the books already.",
                "Etwas sehr Ähnliches steht bereits in der Buchhaltung."
            ));
        }
        prepared.preview.warnings.extend(prepared.footprint.unhashed_warning.clone());
        Ok(CheckedCall { prepared, hash })
    }

    /// Says in which company the change is made, which is always the first fact, and by which user.
    fn add_account_facts(&self, preview: &mut Preview, call: &WriteCall, company_name: &str) {
        let language = self.settings.language;
        let practice = if self.settings.practice {
            language.pick(" (practice, not your books)", " (Übung, nicht Ihre Buchhaltung)")
        } else {
            ""
        };
        preview.fact(language.pick("Books of", "Buchhaltung von"), format!("{company_name}{practice}"));
        preview.facts.rotate_right(1);
        if self.second_token.is_some() && call.tier.is_binding() {
            preview.fact(
                language.pick("Carried out as", "Ausgeführt als"),
                language.pick(
                    "The second sevDesk user, whose token is in the keychain",
                    "Der zweite sevDesk-Benutzer, dessen Token im Schlüsselbund liegt",
                ),
            );
        }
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
        if submission.is_batch {
            let company = sevdesk.cached_company().await.map_err(ToolReply::nothing_sent)?;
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

        let records = passed.iter().flat_map(|(_, step)| step.prepared.footprint.records.clone()).collect();
        let (step_hashes, mut previews): (Vec<_>, Vec<_>) =
            passed.into_iter().map(|(_, step)| (step.hash, step.prepared.preview)).unzip();
        Ok(if submission.is_batch {
            CheckedSubmission {
                preview: Preview::of_batch(self.settings.language, previews),
                hash: digest(&step_hashes),
                step_hashes,
                records,
            }
        } else {
            CheckedSubmission { preview: previews.remove(0), hash: step_hashes[0].clone(), step_hashes, records }
        })
    }
}

/// Refuses a repeat of a call whose repeats add up, unless the caller has allowed it.
/// For an allowed repeat, this returns the time of the earlier write.
fn check_repeat(call: &WriteCall, earlier: Option<&EarlierWrite>) -> Result<Option<Timestamp>, Objection> {
    match earlier {
        Some(earlier) if call.repeats_add_up => {
            if call.allow_duplicate {
                Ok(Some(earlier.at))
            } else {
                Err(Objection { rule: Some("duplicate"), error: duplicate_error(earlier) })
            }
        }
        _ => Ok(None),
    }
}

fn add_recent_write_warnings(
    preview: &mut Preview,
    language: Language,
    call: &WriteCall,
    footprint: &Footprint,
    recent: &AccountWrites,
    repeat_of: Option<Timestamp>,
) {
    if let Some(at) = repeat_of {
        let time = Day::berlin_time(at).strftime("%H:%M").to_string();
        preview.warnings.push(say!(
            language,
            "This is a repeat: the same request was sent at {time}, and this does it a second time.",
            "Das ist eine Wiederholung: Derselbe Auftrag wurde um {time} Uhr gesendet und wird hiermit ein zweites Mal \
             ausgeführt.",
        ));
    }
    if call.repeats_add_up && recent.has_unknown_outcome_for(footprint) {
        preview.warnings.push(say!(
            language,
            "A change to this record a few minutes ago has an unknown outcome, and may still land. Check in sevDesk \
             first.",
            "Bei einer Änderung an diesem Datensatz vor wenigen Minuten ist das Ergebnis unklar. Sehen Sie zuerst in \
             sevDesk nach.",
        ));
    }
    for value in &footprint.trusts_contact_details {
        if let Some(day) = recent.contact_detail_set_at(value).and_then(Day::of) {
            // E-mail addresses and IBANs are validated, so neither can smuggle a sentence into this warning.
            let day = language.day(day);
            preview.warnings.push(say!(
                language,
                "The assistant itself put {value} on the contact, on {day}. Check that it is right.",
                "{value} hat der Assistent am {day} selbst beim Kontakt eingetragen. Prüfen Sie, ob das stimmt.",
            ));
        }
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

fn duplicate_error(earlier: &EarlierWrite) -> Error {
    let seconds = Timestamp::now().duration_since(earlier.at).as_secs();
    let records: Vec<String> = earlier.affected.iter().map(ToString::to_string).collect();
    let outcome = if earlier.done {
        format!("`done` ({})", records.join(", "))
    } else if earlier.partly_applied {
        format!("`partly_applied` ({})", records.join(", "))
    } else {
        "`unknown`, so it may have landed".to_owned()
    };
    Error::validation(format!(
        "Refused as a duplicate: a call for the same thing {seconds} seconds ago ended {outcome}. Look at the books \
         first. Only if the user wants it a second time, or that record was taken back since, add allowDuplicate: \
         true."
    ))
}
