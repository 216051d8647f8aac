//! What all reports share: their time limit, the age of their data, and the notes beside their figures.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::reports::Remarks;
use crate::books::{Day, Period};
use crate::error::Result;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::limit_notes;
use crate::tools::framework::report_cache::ReportCache;
use crate::tools::framework::values::PeriodArgs;

/// A report stops this long before the call's deadline, so that it can still answer that it is running.
const DEADLINE_MARGIN: Duration = Duration::from_secs(2);

const STILL_RUNNING: &str = "The books are large, and reading them is not finished, so there are no figures yet. Call \
                             again with the same arguments: what was read is kept.";

pub const NO_TAX_ADVICE: &str = "For checking only; not tax advice.";

#[derive(Deserialize, JsonSchema)]
pub struct ReportArgs {
    #[serde(flatten, deserialize_with = "group")]
    pub period: PeriodArgs,
    /// Read anew
    refresh: Option<bool>,
}

pub enum CacheUse {
    /// Use what the last report read, if it is still cached and no refresh was asked for.
    Shared { refresh: bool },
    /// Always read anew, unless this repeats an unfinished call with the same key.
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
    pub fn cache_use(&self) -> CacheUse {
        CacheUse::Shared { refresh: self.refresh == Some(true) }
    }
}

impl Context {
    pub(super) async fn report<Figures, Work>(
        &self,
        cache_use: CacheUse,
        work: impl FnOnce(Arc<ReportCache>) -> Work,
    ) -> Result<Report<Figures>>
    where
        Work: Future<Output = Result<(Figures, Remarks)>>,
    {
        let sevdesk = self.sevdesk().await?;
        let cache = match cache_use {
            CacheUse::Shared { refresh } => self.services.report_caches.open("shared", sevdesk, refresh),
            CacheUse::Own(name) => self.services.report_caches.open(&name, sevdesk, true),
        };
        let outcome = tokio::time::timeout_at(self.deadline - DEADLINE_MARGIN, work(Arc::clone(&cache))).await;
        cache.end_call(outcome.is_ok());
        let Ok(outcome) = outcome else {
            return Ok(Report::Running { status: "running", complete: false, message: STILL_RUNNING });
        };

        let (figures, Remarks { mut gaps, mut notes }) = outcome?;
        gaps.sort();
        gaps.dedup();
        let mut said = HashSet::new();
        notes.retain(|note| said.insert(note.clone()));
        Ok(Report::Done {
            figures,
            complete: gaps.is_empty(),
            notes: [limit_notes(gaps), limit_notes(notes)].concat(),
            data_as_of: Day::format_berlin_time(cache.since),
            data_age_seconds: Timestamp::now().duration_since(cache.since).as_secs().max(0),
        })
    }
}
