//! Reads on in a list of unpaid documents, since a file cannot fetch the rest later.

use std::time::Duration;

use crate::tools::framework::context::Context;
use crate::views::FilledView;

const PAGED_TOOLS: [&str; 2] = ["sevdesk_receivables_aging", "sevdesk_payables_aging"];
const MAX_PAGES: usize = 25;
const ITEMS_PER_PAGE: usize = 100;
/// Reading on ends this long before the call's deadline, so that there is time to open what has been read.
const TIME_TO_OPEN: Duration = Duration::from_secs(5);

/// If it stops early, the last page keeps its `nextOffset`, which shows that the list goes on.
pub(super) async fn add(context: &Context, report: &mut FilledView) {
    let tool = report.view.tool;
    while PAGED_TOOLS.contains(&tool) && report.pages.len() < MAX_PAGES {
        let Some(offset) = report.pages.last().and_then(|page| page["nextOffset"].as_u64()) else { return };
        let mut arguments = report.arguments.clone();
        arguments.extend([("offset".to_owned(), offset.into()), ("limit".to_owned(), ITEMS_PER_PAGE.into())]);
        let call = context.view_calls.call(tool, arguments.into());
        let Ok(page) = tokio::time::timeout_at(context.deadline - TIME_TO_OPEN, call).await else { return };
        // After a failure or a change in the books, the rows would not add up to the first page's total.
        if ["total", "count", "complete"].iter().any(|field| page[field] != report.pages[0][field]) {
            return;
        }
        report.pages.push(page);
    }
}
