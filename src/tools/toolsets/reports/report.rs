//! What all reports share: their time limit, their age, and what they say beside the figures.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::reports::Remarks;
use crate::books::{Day, Period};
use crate::error::{Error, Result};
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::shortened;
use crate::tools::framework::report_cache::ReportCache;
use crate::tools::framework::values::PeriodArgs;

/// So that "still running" is said before the call's own limit strikes.
const MARGIN: Duration = Duration::from_secs(2);
const RUNNING: &str = "The books are large, and reading them is not finished, so there are no figures yet. Call again \
                       with the same arguments: what was read is kept.";
pub const NO_TAX_ADVICE: &str = "For checking only; not tax advice.";

#[derive(Deserialize, JsonSchema)]
pub struct ReportArgs {
    #[serde(flatten, deserialize_with = "group")]
    pub period: PeriodArgs,
    /// Read anew
    refresh: Option<bool>,
}

pub enum CacheUse {
    /// The books that the last report read, if they are still kept.
    Shared { afresh: bool },
    /// Always anew, unless an unfinished call of this name is repeated.
    Own(String),
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Report<Figures> {
    Done {
        #[serde(flatten)]
        figures: Figures,
        complete: bool,
        notes: Vec<String>,
        data_as_of: String,
        data_age_seconds: i64,
    },
    Running {
        status: &'static str,
        complete: bool,
        message: &'static str,
    },
}

#[derive(Serialize)]
pub struct Coverage {
    from: Option<Day>,
    to: Option<Day>,
    currency: &'static str,
}

impl From<Period> for Coverage {
    fn from(Period { from, to }: Period) -> Self {
        Self { from, to, currency: "EUR" }
    }
}

impl ReportArgs {
    pub fn reading(&self) -> CacheUse {
        CacheUse::Shared { afresh: self.refresh == Some(true) }
    }
}

impl PeriodArgs {
    /// For figures that mean nothing without both ends.
    pub(super) fn closed(&self) -> Result<(Day, Day)> {
        let period = self.resolve()?;
        period.from.zip(period.to).ok_or_else(|| Error::validation("Give `period`, or both `from` and `to`."))
    }
}

impl Context {
    pub(super) async fn report<Figures, Work>(
        &self,
        reading: CacheUse,
        work: impl FnOnce(Arc<ReportCache>) -> Work,
    ) -> Result<Report<Figures>>
    where
        Work: Future<Output = Result<(Figures, Remarks)>>,
    {
        let sevdesk = self.sevdesk().await?;
        let shelf = match reading {
            CacheUse::Shared { afresh } => self.services.report_caches.open("shared", sevdesk, afresh),
            CacheUse::Own(name) => self.services.report_caches.open(&name, sevdesk, true),
        };
        let outcome = tokio::time::timeout_at(self.deadline - MARGIN, work(Arc::clone(&shelf))).await;
        shelf.put_back(outcome.is_ok());
        let Ok(outcome) = outcome else {
            return Ok(Report::Running { status: "running", complete: false, message: RUNNING });
        };

        let (figures, Remarks { mut gaps, mut notes }) = outcome?;
        gaps.sort();
        gaps.dedup();
        let mut said = HashSet::new();
        notes.retain(|note| said.insert(note.clone()));
        Ok(Report::Done {
            figures,
            complete: gaps.is_empty(),
            notes: [shortened(gaps), shortened(notes)].concat(),
            data_as_of: Day::format_berlin_time(shelf.since),
            data_age_seconds: Timestamp::now().duration_since(shelf.since).as_secs(),
        })
    }
}
