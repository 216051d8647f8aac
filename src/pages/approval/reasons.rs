//! Says in the user's language why a step did not go as it was approved. The errors themselves are written for the
//! model, in English.

use crate::error::{ErrorKind, Outcome};
use crate::guard::{Cause, StepReport, StepStatus};
use crate::language::{Language, say};
use crate::personal::PersonalText;

pub fn status_name(language: Language, report: &StepReport) -> &'static str {
    match report.status {
        StepStatus::Done => language.pick("done", "erledigt"),
        StepStatus::Failed if report.may_have_changed_anything() => language.pick("partly done", "teils erledigt"),
        StepStatus::Failed => language.pick("failed", "fehlgeschlagen"),
        StepStatus::Unknown => language.pick("unclear", "unklar"),
        StepStatus::NotRun if report.cause == Some(Cause::LeftOut) => language.pick("left out", "ausgelassen"),
        StepStatus::NotRun => language.pick("not run", "nicht ausgeführt"),
    }
}

pub fn of_cause(language: Language, cause: Cause) -> &'static str {
    let (english, german) = match cause {
        Cause::LeftOut => ("You left it out.", "Sie haben den Schritt ausgelassen."),
        Cause::Stopped => ("You stopped it.", "Sie haben angehalten."),
        Cause::Cancelled => ("It was cancelled in the chat.", "Im Chat wurde abgebrochen."),
        Cause::Closed => ("The connection to the chat was closed.", "Die Verbindung zum Chat wurde beendet."),
        Cause::TokenChanged => (
            "The sevDesk token was removed, replaced or rejected.",
            "Der sevDesk-Token wurde entfernt, ersetzt oder abgewiesen.",
        ),
        Cause::Changed => ("The data changed after you were asked.", "Die Daten haben sich seit der Anfrage geändert."),
        Cause::Paused => ("sevDesk asked for a long pause.", "sevDesk hat eine lange Pause verlangt."),
        Cause::Duplicate => (
            "It may have been done already, and was not repeated.",
            "Das ist möglicherweise schon erledigt und wurde nicht wiederholt.",
        ),
        Cause::Restricted => ("A restriction forbids it.", "Eine Einschränkung verbietet es."),
    };
    language.pick(english, german)
}

fn of_error(language: Language, kind: ErrorKind, was_sent: bool) -> &'static str {
    let (english, german) = match kind {
        ErrorKind::Validation if was_sent => ("sevDesk refused it.", "sevDesk hat es abgelehnt."),
        ErrorKind::Validation => (
            "The record has changed so that this is no longer possible.",
            "Der Datensatz hat sich so geändert, dass das nicht mehr möglich ist.",
        ),
        ErrorKind::NotFound => {
            ("The record or file no longer exists.", "Den Datensatz oder die Datei gibt es nicht mehr.")
        }
        ErrorKind::Auth => {
            ("The token is missing or was not accepted.", "Der Token fehlt oder wurde nicht akzeptiert.")
        }
        ErrorKind::Forbidden => ("Your sevDesk user may not do this.", "Ihr sevDesk-Benutzer darf das nicht."),
        ErrorKind::Timeout => ("sevDesk took too long.", "sevDesk hat zu lange gebraucht."),
        ErrorKind::Network => ("The connection to sevDesk failed.", "Die Verbindung zu sevDesk ist fehlgeschlagen."),
        ErrorKind::Server => {
            ("sevDesk had a fault or was overloaded.", "sevDesk hatte eine Störung oder war überlastet.")
        }
        ErrorKind::OutputInvalid => {
            ("sevDesk's answer could not be read.", "Die Antwort von sevDesk war nicht lesbar.")
        }
        ErrorKind::Aborted | ErrorKind::Internal => (
            "The connector had a fault, such as a log that it cannot write. Ask in the chat for more.",
            "Die Erweiterung hatte eine Störung, etwa ein nicht beschreibbares Protokoll. Fragen Sie im Chat nach.",
        ),
    };
    language.pick(english, german)
}

/// Returns `None` for a step that went as approved.
pub fn of_step(language: Language, report: &StepReport) -> Option<String> {
    let Some(error) = &report.error else {
        return (!report.warnings.is_empty()).then(|| {
            say!(
                language,
                "sevDesk's result may differ from what is shown here. Ask in the chat how.",
                "Das Ergebnis in sevDesk weicht möglicherweise von dieser Anzeige ab. Fragen Sie im Chat nach."
            )
        });
    };
    let was_sent = report.status != StepStatus::NotRun;
    let reason =
        report.cause.map_or_else(|| of_error(language, error.kind, was_sent), |cause| of_cause(language, cause));
    Some(match report.status {
        StepStatus::Unknown => say!(
            language,
            "{reason} It may have been carried out. Check in sevDesk before you try again.",
            "{reason} Es kann trotzdem ausgeführt worden sein. Sehen Sie in sevDesk nach, bevor Sie es erneut \
             versuchen."
        ),
        _ if error.outcome == Some(Outcome::PartlyApplied) => say!(
            language,
            "{reason} A part had been carried out by then. Ask in the chat what is left to do.",
            "{reason} Ein Teil war da schon ausgeführt. Fragen Sie im Chat, was noch zu tun ist."
        ),
        _ => reason.to_owned(),
    })
}

/// sevDesk's own words for a refusal. Other details are for technicians.
pub fn words_of_sevdesk(report: &StepReport) -> Option<&str> {
    let error = report.error.as_ref()?;
    let is_refusal = matches!(error.kind, ErrorKind::Validation | ErrorKind::Forbidden);
    if is_refusal && report.status == StepStatus::Failed {
        error.detail.as_ref().map(PersonalText::reveal)
    } else {
        None
    }
}
