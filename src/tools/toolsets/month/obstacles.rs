//! Finds what would make a step fail although the books allow it. One such step would stop its whole batch.

use std::collections::HashSet;

use super::steps::Step;
use super::texts;
use crate::books::matching::{Candidate, MatchOutcome, MatchReason};
use crate::books::month::Action;
use crate::books::{Day, Document, Money, Period, RecordRef, ReferenceId, Status, Transaction};
use crate::error::{ErrorKind, Result};
use crate::guard::audit::{HistoryEntry, Selection};
use crate::guard::{Footprint, OtherTool};
use crate::sevdesk::Reader;
use crate::tools::framework::context::Context;
use crate::tools::toolsets::banking::transaction_reset::plan_document_resets;
use crate::tools::toolsets::documents::other_tools::IMPORT_EINVOICE;
use crate::tools::toolsets::documents::voucher_checks::finalizing::load_ready_draft;

/// After this long, sevDesk is given another try.
const DAYS_TO_REMEMBER_A_REFUSAL: i32 = 30;
const MAX_LOG_ENTRIES: usize = 500;

type RestrictionTest = Box<dyn Fn(&[OtherTool], &Footprint) -> Option<&'static str> + Send + Sync>;

pub struct Obstacles {
    sevdesk: Reader,
    restriction: RestrictionTest,
    /// The recent writes that sevDesk turned down.
    refusals: Vec<HistoryEntry>,
    /// One refused XML file stands for those after it, each of which would stop another batch.
    refuses_xml: bool,
    /// The documents that the steps so far change. A batch takes each only once.
    changed: HashSet<RecordRef>,
}

/// What a step is about.
pub struct Subject<'a> {
    pub line: Option<(&'a Transaction, &'a MatchOutcome)>,
    pub candidates: &'a [Candidate],
    pub bill: Option<&'a Document>,
    pub uploads_xml: bool,
}

pub enum Obstacle {
    /// The user can do it in sevDesk, in this way.
    InSevdesk(String),
    /// Something else must be put right first.
    Problem(String),
    /// An earlier step changes the same document, so this one is left for the next plan.
    Later,
}

impl Subject<'_> {
    fn documents(&self, action: &Action) -> Vec<&Document> {
        let outcome = self.line.map(|(_, outcome)| outcome).filter(|_| matches!(action, Action::BookMatch { .. }));
        let indexes = outcome.into_iter().flat_map(MatchOutcome::candidate_indexes);
        indexes.map(|index| &self.candidates[index].document).collect()
    }

    /// Nobody knows whether sevDesk's API takes an XML file, nets a fee or writes off a difference.
    pub fn may_be_refused(&self, action: &Action) -> bool {
        use MatchReason::{ExchangeRate, FeeVoucher, Fees, Skonto, SkontoNotAgreed};
        let is_uneven =
            |reason: &MatchReason| matches!(reason, ExchangeRate | FeeVoucher | Fees | Skonto | SkontoNotAgreed);
        match (action, self.line) {
            (Action::BookMatch { .. }, Some((_, MatchOutcome::Matched { reasons, .. }))) => {
                reasons.iter().any(is_uneven)
            }
            _ => self.uploads_xml,
        }
    }

    /// The log does not say which file an import was for.
    fn was_meant_by(&self, refusal: &HistoryEntry) -> bool {
        match self.line {
            Some((transaction, _)) => refusal.records.contains(&transaction.reference()),
            None => refusal.tool == IMPORT_EINVOICE.name,
        }
    }

    fn footprint(&self, action: &Action) -> Footprint {
        let (transaction, documents) = (self.line.map(|(transaction, _)| transaction), self.documents(action));
        let drafts = || documents.iter().copied().filter(|document| document.status == Status::Draft).chain(self.bill);
        let (mut days, mut amounts): (Vec<Day>, Vec<Money>) =
            transaction.into_iter().map(|transaction| (transaction.date, transaction.amount.abs())).unzip();
        days.extend(drafts().filter_map(|draft| draft.day));
        amounts.extend(drafts().map(|draft| draft.sums.gross.abs()));
        match (action, self.line) {
            (Action::BookToAccounts(booking), _) => days.extend(booking.date),
            (Action::Reset(_), Some((_, MatchOutcome::Returned(pair)))) => days = vec![pair.original.date],
            _ => {}
        }
        Footprint { days, amount: amounts.into_iter().max(), ..Footprint::default() }
    }
}

/// Turns a refusal into an obstacle, and passes any other error on.
fn refusal_of<T>(result: Result<T>) -> Result<Result<T, Obstacle>> {
    match result {
        Err(error) if error.kind == ErrorKind::Validation => Ok(Err(Obstacle::Problem(error.message))),
        other => other.map(Ok),
    }
}

impl Obstacles {
    pub async fn read(context: &Context, sevdesk: &Reader, account: ReferenceId) -> Result<Self> {
        let guard = &context.services.guard;
        let selection = Selection {
            account: Some(account),
            with_unknown_account: false,
            period: Period { from: Some(Day::today().plus_days(-DAYS_TO_REMEMBER_A_REFUSAL)), to: None },
            record_id: None,
            page: 0..MAX_LOG_ENTRIES,
        };
        let mut refusals = guard.newest_entries(selection).await?.page;
        refusals.retain(HistoryEntry::was_refused_by_sevdesk);
        let restriction = Box::new(guard.restriction_test(account));
        Ok(Self { sevdesk: sevdesk.clone(), restriction, refusals, refuses_xml: false, changed: HashSet::new() })
    }

    /// What is known without asking sevDesk.
    pub fn known(&mut self, step: &Step, action: &Action, subject: &Subject) -> Option<Obstacle> {
        let was_refused =
            subject.may_be_refused(action) && self.refusals.iter().any(|refusal| subject.was_meant_by(refusal));
        self.refuses_xml |= was_refused && subject.uploads_xml;
        if self.refuses_xml && subject.uploads_xml {
            return Some(Obstacle::InSevdesk(texts::REFUSED_FILE.to_owned()));
        }
        if was_refused {
            return Some(Obstacle::InSevdesk(texts::REFUSED_BOOKING.to_owned()));
        }
        (self.restriction)(&step.tools, &subject.footprint(action)).map(texts::restricted).map(Obstacle::InSevdesk)
    }

    /// Reads the drafts that the action finalizes, and the documents that it resets.
    pub async fn found(&mut self, action: &Action, subject: &Subject<'_>) -> Result<Option<Obstacle>> {
        let mut changes = Vec::new();
        for document in subject.documents(action) {
            if document.status == Status::Draft
                && let Err(obstacle) = refusal_of(load_ready_draft(&self.sevdesk, document.clone()).await)?
            {
                return Ok(Some(obstacle));
            }
            changes.push(document.reference());
        }
        if let (Action::Reset(_), Some((_, MatchOutcome::Returned(pair)))) = (action, subject.line) {
            match refusal_of(plan_document_resets(&self.sevdesk, &pair.original).await)? {
                Ok(resets) => changes.extend(resets.iter().map(|reset| reset.document.reference())),
                Err(obstacle) => return Ok(Some(obstacle)),
            }
        }
        if changes.iter().any(|record| self.changed.contains(record)) {
            return Ok(Some(Obstacle::Later));
        }
        self.changed.extend(changes);
        Ok(None)
    }
}
