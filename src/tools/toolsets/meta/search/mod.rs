//! `sevdesk_search`: one search over every kind of record whose toolset is on.

mod hits;
mod kinds;
mod lookup;
mod scan;

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use self::hits::{Hits, Search, SearchHit};
use self::kinds::{KINDS, RecordKind};
use crate::books::{Day, Period};
use crate::copy::Searchable;
use crate::error::{Error, Result};
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::values::{PeriodArgs, SingleLine};

/// How long a search waits for the books before it answers from the years that it has.
const MAX_WAIT: Duration = Duration::from_secs(20);
const MAX_WAIT_WITH_DOCUMENT_FOUND: Duration = Duration::from_secs(1);

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    query: SingleLine,
    kind: Option<RecordKind>,
    #[serde(flatten, deserialize_with = "group")]
    period: PeriodArgs,
    refresh: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SearchResult {
    #[serde(flatten)]
    page: Page<SearchHit>,
    /// Is set if earlier documents and transactions have not been searched yet.
    searched_from: Option<Day>,
}

pub async fn run(context: Context, args: Args) -> Result<SearchResult> {
    let (started, books, period) = (Instant::now(), context.books(args.refresh).await?, args.period.resolve()?);
    let (kinds, skipped) = kinds_to_search(&context, args.kind)?;
    let query = context.query(&args.query);
    let search = Search::new(&books, &query, args.paging.range().end);
    let lists: Vec<Searchable> = kinds.iter().filter_map(|kind| kind.long_list()).collect();

    let looked_up = if books.has_read(&lists, period) { None } else { search.look_up(&kinds, period).await? };
    let (mut notes, mut searched_from) = (Vec::new(), None);
    let hits = match looked_up {
        Some(looked_up) if looked_up.is_answer => {
            notes.extend(looked_up.note);
            looked_up.hits
        }
        looked_up => {
            let deadline =
                if looked_up.is_some() { Instant::now() + MAX_WAIT_WITH_DOCUMENT_FOUND } else { started + MAX_WAIT };
            let read = books.read_until(deadline, &lists, period).await?;
            let mut hits = match (read, looked_up) {
                (None, Some(looked_up)) => looked_up.hits,
                (_, Some(looked_up)) if read != Some(period) => {
                    search.scan(&kinds, read).await?.with_earlier(looked_up.hits, read)
                }
                _ => search.scan(&kinds, read).await?,
            };
            if read != Some(period) {
                searched_from = read.and_then(|read| read.from);
                hits.gaps.insert(0, about_unread_years(read));
            }
            hits
        }
    };
    let mut page = args.paging.page_of_ranked(Hits::ranked(hits), |hit| hit);
    page.notes.extend(notes.into_iter().chain(skipped));
    Ok(SearchResult { page, searched_from })
}

/// Returns the kinds whose toolsets are on, and a sentence about the others.
fn kinds_to_search(context: &Context, only: Option<RecordKind>) -> Result<(Vec<RecordKind>, Option<String>)> {
    let asked = KINDS.into_iter().filter(|(kind, _)| only.is_none_or(|only| only == *kind));
    let (on, off): (Vec<_>, Vec<_>) =
        asked.partition(|(_, toolset)| context.services.settings.toolsets.contains(toolset));
    let off: Vec<&str> = off.into_iter().map(|(_, toolset)| toolset.name()).collect();
    let skipped = (!off.is_empty())
        .then(|| format!("Not searched, because the user has these toolsets off: {}.", off.join(", ")));
    match skipped {
        Some(message) if on.is_empty() => Err(Error::forbidden(message)),
        skipped => Ok((on.into_iter().map(|(kind, _)| kind).collect(), skipped)),
    }
}

fn about_unread_years(read: Option<Period>) -> String {
    let covered = match read.and_then(|read| read.from) {
        Some(from) => format!("Documents and transactions were searched from {from} on, and not those before"),
        None => "Documents and transactions were not searched yet, apart from any listed here".to_owned(),
    };
    format!("{covered}: the books are large, and reading them goes on. Call again for the rest.")
}
