//! What all reports share: their time limit, the age of their data, and the notes beside their figures.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::reports::Remarks;
use crate::books::{Day, Period};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::limit_notes;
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
    pub refresh: Option<bool>,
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

impl Context {
    pub async fn report<Figures, Work>(
        &self,
        refresh: Option<bool>,
        work: impl FnOnce(Arc<CopyReader>) -> Work,
    ) -> Result<Report<Figures>>
    where
        Work: Future<Output = Result<(Figures, Remarks)>>,
    {
        let books = Arc::new(self.books(refresh).await?.patient());
        let outcome = tokio::time::timeout_at(self.deadline - DEADLINE_MARGIN, work(Arc::clone(&books))).await;
        let Ok(outcome) = outcome else {
            return Ok(Report::Running { status: "running", complete: false, message: STILL_RUNNING });
        };

        let (figures, Remarks { mut gaps, mut notes }) = outcome?;
        gaps.sort();
        gaps.dedup();
        let mut said = HashSet::new();
        notes.retain(|note| said.insert(note.clone()));
        let as_of = books.as_of();
        Ok(Report::Done {
            figures,
            complete: gaps.is_empty(),
            notes: [limit_notes(gaps), limit_notes(notes)].concat(),
            data_as_of: Day::format_berlin_time(as_of),
            data_age_seconds: Timestamp::now().duration_since(as_of).as_secs().max(0),
        })
    }
}
