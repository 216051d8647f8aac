//! The approval page as a whole, and the parts of it that change while it is open.

use std::collections::{BTreeMap, BTreeSet};

use askama::Template;

use super::decision::Decision;
use super::notices::{self, Notice};
use super::reasons;
use super::step_view::StepView;
use crate::guard::{Cause, Difference, Fact, Question, SharedPart, Stage, StepReport, StepStatus, Ticket};
use crate::language::say;
use crate::pages::context::PageContext;
use crate::pages::follow::{Follow, PageState};

/// A ticket that a server has found for a browser.
pub struct TicketPage<'a> {
    pub(super) page_context: PageContext,
    /// The name of the program that asks.
    pub(super) client: &'a str,
    pub(super) ticket: &'a Ticket,
}

impl<'a> TicketPage<'a> {
    /// The page takes the preview's language, because amounts in two formats side by side are easily misread.
    pub fn new(page_context: PageContext, client: &'a str, ticket: &'a Ticket) -> Self {
        Self { page_context: PageContext { language: ticket.question.language, ..page_context }, client, ticket }
    }
}

#[derive(Template)]
#[template(path = "approval/page.html", config = "src/pages/askama.toml")]
pub struct ApprovalView<'a> {
    page_context: PageContext,
    client: &'a str,
    ticket: &'a Ticket,
    question: &'a Question,
    pub stage: Stage,
    /// A decision that may have come too late.
    late: Option<Decision>,
    /// Says what became of a click, above the notice about the stage.
    click_notice: Option<Notice>,
    shared: Vec<SharedPart<'a>>,
    steps: Vec<StepView<'a>>,
}

/// A step that did not go as it was approved.
struct Exception<'a> {
    step: &'a StepView<'a>,
    status: &'static str,
    reason: String,
    words_of_sevdesk: Option<&'a str>,
    differences: &'a [Difference],
}

impl<'a> ApprovalView<'a> {
    pub fn of(&TicketPage { page_context, client, ticket }: &TicketPage<'a>, late: Option<Decision>) -> Self {
        let (question, stage) = (&ticket.question, ticket.stage());
        let shared = question.shared_parts();
        let step_view = |index| StepView::of(page_context, ticket, index, &shared, stage.is_asked());
        Self {
            page_context,
            client,
            ticket,
            question,
            late,
            click_notice: late.and_then(|decision| notices::too_late(page_context.language, decision, &stage)),
            steps: (0..question.steps.len()).map(step_view).collect(),
            shared,
            stage,
        }
    }

    pub fn with_notice(self, notice: Notice) -> Self {
        Self { click_notice: Some(notice), ..self }
    }

    /// The page's address, relative to itself and without an anchor.
    pub fn own_link(&self) -> String {
        let query = self.late.map(|decision| format!("?late={}", decision.name())).unwrap_or_default();
        format!("{}{query}", self.ticket.secret)
    }

    /// `unticked` holds the indexes of the steps that the person has left out so far.
    pub fn state(&self, unticked: &BTreeSet<usize>) -> PageState {
        let mut texts = BTreeMap::from([("validity".to_owned(), self.validity())]);
        texts.extend(self.notice().map(|notice| ("notice-text".to_owned(), notice.text)));
        for (index, Fact { label, value }) in self.totals(unticked).into_iter().enumerate() {
            texts.extend([
                (format!("total-label-{index}"), label),
                (format!("total-{index}"), value.reveal().to_owned()),
            ]);
        }
        texts.insert("left-out".to_owned(), self.left_out_text(unticked.len()));
        for step in &self.steps {
            texts.insert(format!("outcome-{}", step.number), self.outcome(step).to_owned());
        }
        PageState { version: self.version().to_owned(), texts }
    }

    fn version(&self) -> &'static str {
        match self.stage {
            Stage::Asked => "asked",
            Stage::Running(_) if self.can_stop() => "running",
            Stage::Running(_) => "stopping",
            _ => "ended",
        }
    }

    fn follow(&self) -> Option<Follow> {
        let watch = |seconds| Follow::watch(self.page_context, &self.own_link(), self.version(), seconds);
        match &self.stage {
            // Without the script, reloading would tick all steps again, so the page waits until it has expired.
            Stage::Asked => Some(watch(2).without_script_after(self.ticket.time_left().as_secs() + 2)),
            Stage::Running(_) => Some(watch(1).without_script_after(2)),
            // The pause keeps the second half of a double click from approving the new question.
            Stage::Outdated(renewal) => Some(Follow::move_on(self.page_context, &renewal.secret, 2)),
            _ => None,
        }
    }

    fn notice(&self) -> Option<Notice> {
        let notice = notices::of_stage(self.page_context.language, self.ticket, &self.stage)?;
        // A green "Done" would read as the answer to the click that came too late.
        let answers_a_no = self.click_notice.is_some() && self.late.is_some_and(|late| late != Decision::Approve);
        if answers_a_no && notice.tone == "good" { None } else { Some(notice) }
    }

    fn can_stop(&self) -> bool {
        matches!(self.stage, Stage::Running(_)) && self.ticket.interruption().is_none()
    }

    fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Finished(_))
    }

    fn reports(&self) -> &[StepReport] {
        match &self.stage {
            Stage::Running(reports) | Stage::Finished(reports) => reports,
            _ => &[],
        }
    }

    fn outcome(&self, step: &StepView) -> &'static str {
        let (language, index) = (self.page_context.language, step.number - 1);
        match self.reports().get(index) {
            Some(report) => reasons::status_name(language, report),
            None if self.ticket.left_out().contains(&index) => language.pick("left out", "ausgelassen"),
            None => "",
        }
    }

    fn is_exception(&self, step: &StepView) -> bool {
        self.reports().get(step.number - 1).is_some_and(|report| report.status != StepStatus::Done)
    }

    fn counts(&self) -> [(usize, &'static str); 4] {
        let count = |status| self.reports().iter().filter(|report| report.status == status).count();
        [
            (count(StepStatus::Done), self.page_context.pick("done", "erledigt")),
            (count(StepStatus::Failed), self.page_context.pick("failed", "fehlgeschlagen")),
            (count(StepStatus::NotRun), self.page_context.pick("not run", "nicht ausgeführt")),
            (count(StepStatus::Unknown), self.page_context.pick("unclear", "unklar")),
        ]
    }

    /// What needs attention comes first, and what the person chose comes last.
    fn exceptions(&self) -> Vec<Exception<'_>> {
        let language = self.page_context.language;
        let mut reports: Vec<_> = self.steps.iter().zip(self.reports()).collect();
        reports.sort_by_key(|(_, report)| (report.status == StepStatus::NotRun, report.cause == Some(Cause::LeftOut)));
        let exceptions = reports.into_iter().filter_map(|(step, report)| {
            Some(Exception {
                step,
                status: reasons::status_name(language, report),
                reason: reasons::of_step(language, report)?,
                words_of_sevdesk: reasons::words_of_sevdesk(report),
                differences: &report.differences,
            })
        });
        exceptions.collect()
    }

    /// Covers the steps that are ticked, then those that were approved, and at last those that were done.
    fn totals(&self, unticked: &BTreeSet<usize>) -> Vec<Fact> {
        let left_out = if self.stage.is_asked() { unticked.clone() } else { self.ticket.left_out() };
        self.question.totals(|index| match &self.stage {
            Stage::Finished(reports) => reports[index].status == StepStatus::Done,
            _ => !left_out.contains(&index),
        })
    }

    fn first_totals(&self) -> Vec<Fact> {
        self.totals(&BTreeSet::new())
    }

    fn left_out_text(&self, left_out: usize) -> String {
        let (language, all) = (self.page_context.language, self.steps.len());
        match all - left_out {
            _ if left_out == 0 => String::new(),
            0 => say!(language, "No step is ticked.", "Kein Schritt ist ausgewählt."),
            ticked => say!(language, "Only {ticked} of {all} steps.", "Nur {ticked} von {all} Schritten."),
        }
    }

    fn has_shared_facts(&self) -> bool {
        self.shared.iter().any(|part| !part.facts.is_empty())
    }

    fn warnings_title(&self) -> &'static str {
        if self.stage.is_asked() {
            self.page_context.pick("Please check", "Bitte prüfen")
        } else {
            self.page_context.pick("Warnings on this request", "Hinweise zu dieser Anfrage")
        }
    }

    fn has_accounts(&self) -> bool {
        self.question.steps.iter().any(|step| !step.accounts().is_empty())
    }

    fn steps_with_own_warnings(&self) -> Vec<usize> {
        self.steps.iter().filter(|step| !step.warnings.is_empty()).map(|step| step.number).collect()
    }

    fn warnings_link(&self) -> String {
        match self.question.warning_count() {
            1 => say!(self.page_context.language, "Read the warning first", "Zuerst den Hinweis lesen"),
            count => {
                say!(self.page_context.language, "Read the {count} warnings first", "Zuerst die {count} Hinweise lesen")
            }
        }
    }

    fn validity(&self) -> String {
        let minutes = self.ticket.time_left().as_secs().div_ceil(60).max(1);
        say!(self.page_context.language, "Valid once, for {minutes} more min.", "Gilt einmal, noch {minutes} Min.")
    }
}
