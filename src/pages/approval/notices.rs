//! What the top of the approval page says at each stage of a request.

use super::decision::Decision;
use super::reasons;
use crate::guard::{Cause, Stage, StepReport, StepStatus, Ticket};
use crate::language::{Language, say};

pub struct Notice {
    /// The name of its style.
    pub tone: &'static str,
    pub title: String,
    pub text: String,
}

fn notice(tone: &'static str, title: impl Into<String>, text: impl Into<String>) -> Notice {
    Notice { tone, title: title.into(), text: text.into() }
}

fn nothing_changed(language: Language) -> &'static str {
    language.pick("Nothing was changed.", "Es wurde nichts geändert.")
}

pub fn log_failure(language: Language) -> Notice {
    let text = say!(
        language,
        "Your decision could not be written to the audit log, so it does not count. Nothing was changed.",
        "Ihre Entscheidung ließ sich nicht ins Protokoll schreiben und gilt deshalb nicht. Es wurde nichts geändert.",
    );
    notice("bad", language.pick("Not approved", "Nicht freigegeben"), text)
}

pub fn bad_form(language: Language) -> Notice {
    let text = language.pick("The form was not valid.", "Das Formular war ungültig.");
    notice("bad", language.pick("This did not count", "Das hat nicht gezählt"), text)
}

pub fn of_stage(language: Language, ticket: &Ticket, stage: &Stage) -> Option<Notice> {
    let nothing = nothing_changed(language);
    let ask_again = language
        .pick("Ask again in the chat if you still want this.", "Fragen Sie im Chat erneut, wenn Sie das noch möchten.");
    let no_longer_valid = language.pick("No longer valid", "Nicht mehr gültig");
    Some(match stage {
        Stage::Asked => return None,
        Stage::Refused => {
            let text =
                say!(language, "{nothing} You can close this page.", "{nothing} Sie können diese Seite schließen.");
            notice("plain", language.pick("Rejected", "Abgelehnt"), text)
        }
        Stage::Expired => {
            let expired = language.pick("The request has expired.", "Die Anfrage ist abgelaufen.");
            notice("plain", no_longer_valid, format!("{expired} {nothing} {ask_again}"))
        }
        Stage::Withdrawn(cause) => {
            notice("plain", no_longer_valid, format!("{} {nothing} {ask_again}", reasons::of_cause(language, *cause)))
        }
        Stage::Outdated(renewal) if !renewal.stage().is_asked() => notice(
            "plain",
            language.pick("Replaced by a new request", "Durch eine neue Anfrage ersetzt"),
            reasons::of_cause(language, Cause::Changed),
        ),
        Stage::Outdated(_) => notice(
            "wait",
            language.pick("Not carried out", "Nicht ausgeführt"),
            language.pick(
                "The data changed after you were asked. You are asked again, with the new data.",
                "Die Daten haben sich seit der Anfrage geändert. Sie werden mit dem neuen Stand erneut gefragt.",
            ),
        ),
        Stage::Running(reports) => {
            notice("wait", language.pick("Being carried out", "Wird ausgeführt"), progress(language, ticket, reports))
        }
        Stage::Finished(reports) => finished(language, reports),
    })
}

fn progress(language: Language, ticket: &Ticket, reports: &[StepReport]) -> String {
    let steps = ticket.question.steps.len() - ticket.left_out().len();
    let current = steps.min(1 + reports.iter().filter(|report| report.cause != Some(Cause::LeftOut)).count());
    let position = ticket
        .question
        .is_batch
        .then(|| say!(language, "Step {current} of {steps}.", "Schritt {current} von {steps}."));
    let outlook = match (ticket.interruption(), ticket.pause_left().map(|pause| pause.as_secs() + 1)) {
        (Some(cause), _) => {
            let cause = reasons::of_cause(language, cause);
            say!(
                language,
                "{cause} What is being sent will finish, and nothing follows it.",
                "{cause} Was gerade gesendet wird, läuft zu Ende. Danach folgt nichts mehr."
            )
        }
        (None, Some(seconds)) => say!(
            language,
            "sevDesk has asked for a pause. This goes on in {seconds} s.",
            "sevDesk verlangt eine Pause. Es geht in {seconds} s weiter."
        ),
        (None, None) => say!(language, "This page updates itself.", "Diese Seite aktualisiert sich von selbst."),
    };
    position.into_iter().chain([outlook]).collect::<Vec<_>>().join(" ")
}

fn finished(language: Language, reports: &[StepReport]) -> Notice {
    let approved: Vec<&StepReport> = reports.iter().filter(|report| report.cause != Some(Cause::LeftOut)).collect();
    let (steps, done) = (approved.len(), approved.iter().filter(|report| report.status == StepStatus::Done).count());
    if done == steps && approved.iter().any(|report| !report.warnings.is_empty()) {
        notice("wait", language.pick("Done, but please check", "Erledigt, aber bitte prüfen"), "")
    } else if done == steps {
        let text = language.pick(
            "You can close this page and go back to the chat.",
            "Sie können diese Seite schließen und zum Chat zurückkehren.",
        );
        notice("good", language.pick("Done", "Erledigt"), text)
    } else if approved.iter().any(|report| report.status == StepStatus::Unknown) {
        notice("bad", language.pick("Outcome unclear", "Ergebnis unklar"), "")
    } else if done > 0 {
        let steps = reports.len();
        notice("bad", say!(language, "{done} of {steps} steps done", "{done} von {steps} Schritten erledigt"), "")
    } else if approved.iter().any(|report| report.may_have_changed_anything()) {
        notice("bad", language.pick("Only partly carried out", "Nur teilweise ausgeführt"), "")
    } else {
        notice("bad", language.pick("Not carried out", "Nicht ausgeführt"), nothing_changed(language))
    }
}

/// Returns `None` if the decision had its effect after all, as a no does that came before anything was sent.
pub fn too_late(language: Language, decision: Decision, stage: &Stage) -> Option<Notice> {
    let (english, german) = match (decision, stage) {
        (_, Stage::Asked) => return None,
        (Decision::Approve, Stage::Running(_) | Stage::Finished(_)) => (
            "Too late: it had been approved with other steps ticked",
            "Zu spät: Es war schon mit einer anderen Auswahl freigegeben",
        ),
        (Decision::Approve, _) => ("Too late: your approval did not count", "Zu spät: Ihre Freigabe hat nicht gezählt"),
        (Decision::Reject, Stage::Running(_)) => {
            ("Too late: it is being carried out", "Zu spät: Es wird bereits ausgeführt")
        }
        (_, Stage::Finished(reports)) if reports.iter().any(StepReport::may_have_changed_anything) => {
            let is_as_approved =
                |report: &StepReport| report.status == StepStatus::Done || report.cause == Some(Cause::LeftOut);
            if reports.iter().all(is_as_approved) {
                ("Too late: it was carried out", "Zu spät: Es wurde bereits ausgeführt")
            } else if decision == Decision::Stop {
                return None;
            } else {
                ("Too late: some of it had been sent", "Zu spät: Ein Teil war bereits gesendet")
            }
        }
        _ => return None,
    };
    let text = match (decision, stage) {
        (Decision::Reject | Decision::Stop, Stage::Finished(_)) => language.pick(
            "Your click took nothing back. Ask in the chat what can still be corrected.",
            "Ihr Klick hat nichts zurückgenommen. Fragen Sie im Chat, was sich noch korrigieren lässt.",
        ),
        _ => "",
    };
    Some(notice("bad", language.pick(english, german), text))
}
