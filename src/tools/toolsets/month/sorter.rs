//! Sorts the ways of a plan, and the findings of the check, into steps, questions and tasks for sevDesk.

use std::collections::HashSet;

use super::files::MonthFiles;
use super::items::{BookedBefore, Item, UnusedFile};
use super::lists::Lists;
use super::obstacles::{Obstacle, Obstacles, Subject};
use super::steps::Step;
use super::{texts, topics};
use crate::books::month::{self, Action, Doubt, History, Plan, Way};
use crate::books::names::{Likeness, Name};
use crate::books::reports::check::{CheckKind, Finding};
use crate::books::{Link, Period, RecordRef};
use crate::error::Result;
use crate::personal::PersonalText;
use crate::tools::toolsets::banking::matches::Matches;
use crate::tools::toolsets::banking::suggestion::Suggestion;
use crate::tools::toolsets::reports::checked_books::FindingItem;

pub struct Sorter<'a> {
    pub matches: &'a Matches,
    pub files: &'a MonthFiles,
    pub history: &'a History<'a>,
    pub fee_obstacle: Option<String>,
    pub obstacles: Obstacles,
    pub lists: Lists,
    /// sevDesk may refuse these, and a refusal stops the rest of a batch.
    pub last_steps: Vec<Step>,
}

impl Sorter<'_> {
    pub async fn add_plan(&mut self, plan: &Plan) -> Result<()> {
        let mut named = HashSet::new();
        for (line, way, hints) in &plan.lines {
            self.add(Some(*line), way, hints).await?;
            named.extend(if let Way::Step(action) = way { Vec::from_iter(action.file()) } else { hints.clone() });
        }
        for (file, way) in &plan.bills {
            self.add(None, way, &[*file]).await?;
            named.insert(*file);
        }
        self.lists.steps.append(&mut self.last_steps);
        let unused = self.files.places.iter().enumerate().filter(|(file, _)| !named.contains(file));
        let unused = unused.map(|(_, it)| UnusedFile { file: it.path.clone(), problem: it.remarks.first().cloned() });
        self.lists.unused_files = unused.collect();
        Ok(())
    }

    async fn add(&mut self, line: Option<usize>, way: &Way, hints: &[usize]) -> Result<()> {
        let (Matches { transactions, outcomes, candidates, .. }, files) = (self.matches, self.files);
        let line = line.map(|line| (&transactions[line], &outcomes[line]));
        let fee_obstacle = self.fee_obstacle.as_deref();
        let suggestion = line.map(|(line, outcome)| Suggestion::of(line, outcome, candidates, fee_obstacle));
        let file = way.action().and_then(Action::file);
        let subject = Subject {
            line: line.map(|(line, outcome)| (&line.transaction, outcome)),
            candidates,
            bill: file.and_then(|file| Some(&files.receipts[file].bill()?.voucher)),
            uploads_xml: file.is_some_and(|file| files.places[file].is_xml),
        };
        let step = way.action().and_then(|action| Step::of(action, suggestion.as_ref(), files));
        let mut obstacle = None;
        if let Some((step, action)) = step.as_ref().zip(way.action()) {
            obstacle = match self.obstacles.known(step, action, &subject) {
                None if matches!(way, Way::Step(_)) => self.obstacles.found(action, &subject).await?,
                known => known,
            };
        }
        let mut item = Item::about(suggestion, hints, files);
        let step = step.map(|step| step.about(item.subject()));
        match (obstacle, way, step) {
            (Some(Obstacle::Later), ..) => {}
            (Some(Obstacle::InSevdesk(how)), ..) => self.lists.in_sevdesk.push(item.with_task(how)),
            (Some(Obstacle::Problem(problem)), ..) => self.lists.questions.push(item.with_question(problem, None)),
            (None, Way::InSevdesk(task), _) => {
                item.topic = topics::of_task(*task);
                self.lists.in_sevdesk.push(item.with_task(texts::task(*task)));
            }
            (None, Way::Step(action), Some(step)) if subject.may_be_refused(action) => self.last_steps.push(step),
            (None, Way::Step(_), Some(step)) => self.lists.steps.push(step),
            (None, Way::Step(_), None) => {
                self.lists.questions.push(item.with_question("The last of `reasons` says what is in the way.", None));
            }
            (None, Way::Question(doubt, _), if_yes) => {
                if *doubt != Doubt::Match && if_yes.is_none() {
                    let habit = item.name().and_then(|name| self.history.habit(name.reveal()));
                    item.booked_before = habit.as_ref().and_then(BookedBefore::of);
                }
                if let Doubt::MayBeEntered(voucher) | Doubt::UnpaidVoucher(voucher) = doubt {
                    item.link = Some(Link::to_voucher(*voucher));
                }
                item.topic = Some(topics::of_question(*doubt));
                self.lists.questions.push(item.with_question(texts::question(*doubt), if_yes));
            }
        }
        Ok(())
    }

    /// Leaves out the findings that the ways for the lines and bills will settle.
    pub fn add_findings(&mut self, period: Period, findings: Vec<FindingItem>) {
        let lines = || self.matches.each().filter(|(line, outcome)| month::is_planned_in(period, line, outcome));
        let matched = lines().flat_map(|(_, outcome)| outcome.candidate_indexes());
        let mut records: HashSet<RecordRef> =
            matched.map(|index| self.matches.candidates[index].document.reference()).collect();
        records.extend(lines().map(|(line, _)| line.transaction.reference()));
        let payees = lines().filter_map(|(line, _)| line.transaction.name_for_matching());
        let suppliers = self.files.receipts.iter().filter_map(|file| Some(file.bill()?.supplier()));
        let names: HashSet<Name> = payees.chain(suppliers).map(Name::of).collect();
        let is_about_to_be_entered = |name: &PersonalText| {
            names.iter().any(|other| other.likeness(&Name::of(name.reveal())) != Likeness::Different)
        };
        let will_be_settled = |finding: &Finding| {
            finding.records.first().is_some_and(|record| match finding.check {
                CheckKind::Draft | CheckKind::PaymentWithoutDocument => records.contains(&record.reference),
                CheckKind::MissingSubscription => record.name.as_ref().is_some_and(is_about_to_be_entered),
                _ => false,
            })
        };
        let open = findings.into_iter().filter(|item| item.needs_attention() && !will_be_settled(&item.finding));
        self.lists.questions.extend(open.map(Item::of_finding));
    }
}
