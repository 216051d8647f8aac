//! What the approval page says at each stage of a request.

use askama::Template;

use super::context::PageContext;
use crate::guard::{Fact, Preview, Stage, StepReport, StepStatus, Ticket};
use crate::language::{Language, say};

#[derive(Template)]
#[template(path = "approval.html", config = "src/pages/askama.toml")]
pub struct ApprovalView<'a> {
    page_context: PageContext,
    reference: &'a str,
    /// The last segment of the page's own URL.
    secret: &'a str,
    preview: &'a Preview,
    notice: Option<Notice>,
    can_decide: bool,
    can_withdraw: bool,
    is_running: bool,
    minutes_left: u64,
    /// The outcome of each step of a batch, as far as it is known.
    outcomes: Vec<&'static str>,
}

struct Notice {
    tone: &'static str,
    title: String,
    text: String,
}

impl<'a> ApprovalView<'a> {
    pub fn of(page_context: PageContext, ticket: &'a Ticket) -> Self {
        let stage = ticket.stage();
        let reports = match &stage {
            Stage::Running(reports) | Stage::Finished(reports) => &reports[..],
            _ => &[],
        };
        Self {
            page_context,
            reference: &ticket.reference,
            secret: &ticket.secret,
            preview: &ticket.preview,
            notice: notice(page_context.language, &stage, ticket.preview.steps.len()),
            can_decide: matches!(stage, Stage::Asked),
            can_withdraw: matches!(stage, Stage::Approved(_)),
            is_running: matches!(stage, Stage::Running(_)),
            minutes_left: ticket.time_left().as_secs().div_ceil(60),
            outcomes: reports.iter().map(|report| outcome(page_context.language, report.status)).collect(),
        }
    }

    pub fn with_log_failure(page_context: PageContext, ticket: &'a Ticket) -> Self {
        let language = page_context.language;
        let title = say!(language, "Not approved", "Nicht freigegeben");
        let text = say!(
            language,
            "Your decision could not be written to the audit log, so it does not count. Nothing was changed.",
            "Ihre Entscheidung ließ sich nicht ins Protokoll schreiben und gilt deshalb nicht. Es wurde nichts \
             geändert.",
        );
        Self { notice: Some(Notice { tone: "bad", title, text }), ..Self::of(page_context, ticket) }
    }

    fn amount(&self, preview: &Preview) -> String {
        preview.headline.amount.map(|amount| self.page_context.language.euros(amount)).unwrap_or_default()
    }

    /// Returns the totals of a batch. They follow its first fact, which names the company.
    fn totals(&self) -> &[Fact] {
        if self.preview.steps.is_empty() { &[] } else { self.preview.facts.get(1..).unwrap_or_default() }
    }

    fn warnings_link(&self) -> String {
        match self.preview.warnings.len() {
            1 => say!(self.page_context.language, "Read the warning first", "Zuerst den Hinweis lesen"),
            count => {
                say!(self.page_context.language, "Read the {count} warnings first", "Zuerst die {count} Hinweise lesen")
            }
        }
    }

    fn validity(&self) -> String {
        let minutes = self.minutes_left;
        say!(self.page_context.language, "Valid once, for {minutes} more min.", "Gilt einmal, noch {minutes} Min.")
    }
}

fn outcome(language: Language, status: StepStatus) -> &'static str {
    match status {
        StepStatus::Done => language.pick("done", "erledigt"),
        StepStatus::Failed => language.pick("failed", "fehlgeschlagen"),
        StepStatus::Unknown => language.pick("unclear", "unklar"),
        StepStatus::NotRun => language.pick("not run", "nicht ausgeführt"),
    }
}

fn notice(language: Language, stage: &Stage, steps: usize) -> Option<Notice> {
    let (tone, title, text) = match stage {
        Stage::Asked => return None,
        Stage::Approved(_) => (
            "wait",
            say!(language, "Approved, but not carried out yet", "Freigegeben, aber noch nicht ausgeführt"),
            say!(
                language,
                "Go back to the chat and write “continue”.",
                "Gehen Sie zurück in den Chat und schreiben Sie „weiter“."
            ),
        ),
        Stage::Refused => (
            "plain",
            say!(language, "Rejected", "Abgelehnt"),
            say!(
                language,
                "Nothing was changed. You can close this page.",
                "Es wurde nichts geändert. Sie können diese Seite schließen."
            ),
        ),
        Stage::Expired => (
            "plain",
            say!(language, "No longer valid", "Nicht mehr gültig"),
            say!(
                language,
                "Nothing was changed. Ask again in the chat if you still want this.",
                "Es wurde nichts geändert. Fragen Sie im Chat erneut, wenn Sie das noch möchten."
            ),
        ),
        Stage::Outdated => (
            "wait",
            say!(language, "Not carried out", "Nicht ausgeführt"),
            say!(
                language,
                "The data changed after you were asked. You will be asked again, with the new data.",
                "Die Daten haben sich seit der Anfrage geändert. Sie werden mit dem neuen Stand erneut gefragt."
            ),
        ),
        Stage::Running(_) => (
            "wait",
            say!(language, "Being carried out", "Wird ausgeführt"),
            say!(language, "This page updates itself.", "Diese Seite aktualisiert sich von selbst."),
        ),
        Stage::Finished(reports) => finished(language, reports, steps),
    };
    Some(Notice { tone, title, text })
}

fn finished(language: Language, reports: &[StepReport], steps: usize) -> (&'static str, String, String) {
    let done = reports.iter().filter(|report| report.status == StepStatus::Done).count();
    let is_in_doubt = reports.iter().any(|report| report.status == StepStatus::Unknown);
    let is_partly_applied =
        reports.iter().any(|report| report.status == StepStatus::Failed && !report.affected.is_empty());
    let see_chat = say!(language, "The chat gives the reason.", "Den Grund finden Sie im Chat.");
    if done == reports.len() && reports.iter().any(|report| !report.warnings.is_empty()) {
        let text = say!(
            language,
            "sevDesk's result may differ from what is shown here. The chat says how.",
            "Das Ergebnis in sevDesk weicht möglicherweise von dieser Anzeige ab. Näheres steht im Chat."
        );
        ("wait", say!(language, "Done, but please check", "Erledigt, aber bitte prüfen"), text)
    } else if done == reports.len() {
        (
            "good",
            say!(language, "Done", "Erledigt"),
            say!(
                language,
                "You can close this page and go back to the chat.",
                "Sie können diese Seite schließen und zum Chat zurückkehren."
            ),
        )
    } else if is_in_doubt {
        let text = say!(
            language,
            "sevDesk's answer was lost. Check in sevDesk before you try again.",
            "Die Antwort von sevDesk ging verloren. Sehen Sie in sevDesk nach, bevor Sie es erneut versuchen."
        );
        ("bad", say!(language, "Outcome unclear", "Ergebnis unklar"), text)
    } else if done > 0 {
        ("bad", say!(language, "{done} of {steps} steps done", "{done} von {steps} Schritten erledigt"), see_chat)
    } else if is_partly_applied {
        ("bad", say!(language, "Only partly carried out", "Nur teilweise ausgeführt"), see_chat)
    } else {
        (
            "bad",
            say!(language, "Not carried out", "Nicht ausgeführt"),
            say!(language, "Nothing was changed. {see_chat}", "Es wurde nichts geändert. {see_chat}"),
        )
    }
}
