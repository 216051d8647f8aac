//! Everything that is checked before anyone is asked, and again before anything is sent.

use futures_util::future::join_all;

use super::Guard;
use super::audit::{CallLog, Event};
use super::change::{Planned, PreparedChange, Submission, WriteCall};
use super::journal::Earlier;
use super::preview::Preview;
use super::report::ToolReply;
use super::switched_off::{tier_off_error, toolset_off_error};
use crate::books::{Day, RecordRef};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::language::say;
use crate::settings::Offer;
use crate::sevdesk::Reader;
use crate::tier::Tier;

/// Why a call may not run.
pub(super) struct Objection {
    /// The tier or restriction that stopped it, if it was one.
    pub rule: Option<&'static str>,
    pub error: Error,
}

impl From<Error> for Objection {
    fn from(error: Error) -> Self {
        Self { rule: None, error }
    }
}

pub(super) struct Checked {
    pub prepared: PreparedChange<Box<dyn Planned>>,
    pub hash: String,
}

/// A submission whose steps all passed.
pub(super) struct Reviewed {
    pub preview: Preview,
    pub hash: String,
    pub step_hashes: Vec<String>,
    pub records: Vec<RecordRef>,
}

impl Guard {
    pub(super) async fn check(&self, call: &WriteCall, sevdesk: &Reader, offer: &Offer) -> Result<Checked, Objection> {
        let language = self.settings.language;
        let require = |tier, what: &str| match offer.includes(tier) {
            true => Ok(()),
            false => Err(Objection { rule: Some("tier"), error: tier_off_error(&self.settings, tier, what) }),
        };
        require(call.tier, call.tool)?;
        let owner = sevdesk.cached_company().await?;
        let restrictions = self.restrictions.load(owner.id)?;
        restrictions.check_tool(call.tool, call.tier)?;
        let recent = self.journal.recent(owner.id)?;
        let unless_meant = |earlier: Option<&Earlier>| match earlier.filter(|_| call.repeats_add_up) {
            Some(earlier) if !call.allow_duplicate => {
                Err(Objection { rule: Some("duplicate"), error: duplicate(earlier) })
            }
            earlier => Ok(earlier.map(|earlier| earlier.at)),
        };
        // Before preparing too, since the first call may be the very reason that a second cannot be prepared.
        let same_call = unless_meant(recent.same_call(&call.identity))?;

        let mut prepared = call.prepare(sevdesk, language).await?;
        let repeats = unless_meant(recent.same_effect(&prepared.footprint))?.or(same_call);
        if let Some(twin) = prepared.footprint.likely_duplicate.as_ref().filter(|_| !call.allow_duplicate) {
            let message = format!(
                "Refused as a likely duplicate. {twin} Only if the user wants another one, add allowDuplicate: true."
            );
            return Err(Objection { rule: Some("duplicate"), error: Error::validation(message) });
        }
        if prepared.footprint.finalizes {
            require(Tier::Commit, "This would finalize a draft, and so")?;
        }
        for other in &prepared.footprint.does_work_of {
            let what = format!("This would do the work of {}, which", other.name);
            if !self.settings.toolsets.contains(&other.toolset) {
                return Err(Objection {
                    rule: Some("toolset"),
                    error: toolset_off_error(&self.settings, other.toolset, &what),
                });
            }
            require(other.tier, &what)?;
            restrictions.check_tool(other.name, other.tier).map_err(|mut objection| {
                objection.error.message = format!("This would do the work of {}. {}", other.name, objection.error);
                objection
            })?;
        }
        restrictions.check_footprint(&prepared.footprint)?;

        let preview = &mut prepared.preview;
        let practice = if self.settings.practice {
            language.pick(" (practice, not your books)", " (Übung, nicht Ihre Buchhaltung)")
        } else {
            ""
        };
        preview.fact(language.pick("Books of", "Buchhaltung von"), format!("{}{practice}", owner.name));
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
        if let Some(at) = repeats {
            let time = Day::berlin_time(at).strftime("%H:%M").to_string();
            preview.warnings.push(say!(
                language,
                "This is a repeat: the same request was sent at {time}, and this does it a second time.",
                "Das ist eine Wiederholung: Derselbe Auftrag wurde um {time} Uhr gesendet und wird hiermit ein zweites \
                 Mal ausgeführt.",
            ));
        }
        if call.repeats_add_up && recent.leaves_in_doubt(&prepared.footprint) {
            preview.warnings.push(say!(
                language,
                "A change to this record a few minutes ago has an unknown outcome, and may still land. Check in \
                 sevDesk first.",
                "Bei einer Änderung an diesem Datensatz vor wenigen Minuten ist das Ergebnis unklar. Sehen Sie zuerst \
                 in sevDesk nach.",
            ));
        }
        for value in &prepared.footprint.trusts_contact_details {
            if let Some(day) = recent.planted(value).and_then(Day::of) {
                // Both kinds of value are checked to be plain codes, so neither can forge a sentence.
                let day = language.day(day);
                preview.warnings.push(say!(
                    language,
                    "The assistant itself put {value} on the contact, on {day}. Check that it is right.",
                    "{value} hat der Assistent am {day} selbst beim Kontakt eingetragen. Prüfen Sie, ob das stimmt.",
                ));
            }
        }
        let hash = digest(&(owner.id, &prepared.preview, prepared.plan.hash()));
        // Outside the hash: an earlier step of the same batch may be the look-alike.
        if prepared.footprint.likely_duplicate.is_some() && repeats.is_none() {
            prepared.preview.warnings.push(say!(
                language,
                "Something very like this is in the books already.",
                "Etwas sehr Ähnliches steht bereits in der Buchhaltung."
            ));
        }
        prepared.preview.warnings.extend(prepared.footprint.unhashed_warning.clone());
        Ok(Checked { prepared, hash })
    }

    /// Checks every step, and reports all problems together.
    pub(super) async fn review(
        &self,
        submission: &Submission,
        sevdesk: &Reader,
        offer: &Offer,
        log: &CallLog,
    ) -> Result<Reviewed, ToolReply> {
        let refuse = |log: &CallLog, objection: Objection| {
            if let Some(rule) = objection.rule {
                log.note(Event::Refused { rule });
            }
            objection.error
        };
        if submission.is_batch {
            let owner = sevdesk.cached_company().await.map_err(ToolReply::nothing_sent)?;
            let allowed = self
                .restrictions
                .load(owner.id)
                .and_then(|restrictions| restrictions.check_not_denied(submission.tool));
            allowed.map_err(|objection| ToolReply::nothing_sent(refuse(log, objection)))?;
        }

        let round = sevdesk.with_cache();
        let results = join_all(submission.calls.iter().map(|call| self.check(call, &round, offer))).await;
        let mut passed: Vec<(usize, Checked)> = Vec::new();
        let mut problems = Vec::new();
        for (index, result) in results.into_iter().enumerate() {
            match result.and_then(|checked| Ok(no_conflict(&passed, &checked).map(|()| checked)?)) {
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
            Reviewed {
                preview: Preview::of_batch(self.settings.language, previews),
                hash: digest(&step_hashes),
                step_hashes,
                records,
            }
        } else {
            Reviewed { preview: previews.remove(0), hash: step_hashes[0].clone(), step_hashes, records }
        })
    }
}

fn no_conflict(passed: &[(usize, Checked)], checked: &Checked) -> Result<()> {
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

fn duplicate(earlier: &Earlier) -> Error {
    let seconds = jiff::Timestamp::now().duration_since(earlier.at).as_secs();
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
