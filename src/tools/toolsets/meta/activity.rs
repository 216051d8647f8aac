//! `sevdesk_activity`: what this connector changed or was refused, and who approved it, from the audit log.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::books::{Day, RecordRef};
use crate::error::Result;
use crate::guard::audit::{HistoryEntry, Selection};
use crate::settings::definitions::AUDIT_LOG;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::values::PeriodArgs;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// Only entries about this record
    record_id: Option<String>,
    #[serde(flatten, deserialize_with = "group")]
    period: PeriodArgs,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ActivityItem {
    time: String,
    #[serde(flatten)]
    entry: HistoryEntry,
    warning: Option<&'static str>,
    deleted_record: Option<Value>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    #[serde(flatten)]
    page: Page<ActivityItem>,
    /// Is true if the log is too long to count, so that it holds more entries than `total`.
    total_is_minimum: Option<bool>,
}

pub async fn run(context: Context, args: Args) -> Result<Activity> {
    let (guard, grant) = (&context.services.guard, &context.services.settings.grant);
    let period = args.period.resolve()?;
    let owner = async { context.sevdesk().await?.cached_company().await.map(|owner| owner.id) };
    // Several accounts may share one log. On a local server they are all this user's, so if the account cannot be found
    // out, we show them all instead of failing.
    let account = match grant {
        None => owner.await.ok(),
        Some(grant) => Some(if let Some(account) = grant.account { account } else { owner.await? }),
    };
    let selection = Selection {
        account,
        with_unknown_account: grant.is_none(),
        period,
        record_id: args.record_id,
        page: args.paging.range(),
    };
    let history = guard.newest_entries(selection).await?;

    let removed = |entry: &HistoryEntry| RecordRef::deserialize(entry.removed.as_ref()?).ok();
    let items = history.page.into_iter().map(|entry| ActivityItem {
        time: Day::format_berlin_time(entry.at),
        warning: entry.warning(),
        deleted_record: removed(&entry).and_then(|record| guard.removed_record(&record)),
        entry,
    });

    let mut gaps = Vec::new();
    if guard.audit_log_path().is_none() {
        let switch = context.services.settings.name_of(&AUDIT_LOG);
        gaps.push(format!(
            "No audit log is kept, so this shows only the latest events since this server started. The user can keep \
             one with {switch}."
        ));
    }
    if history.unreadable_lines > 0 {
        gaps.push(format!("{} lines of the log are torn or damaged and are left out.", history.unreadable_lines));
    }
    let mut page = args.paging.page_from_range(items, history.count, gaps);
    if history.has_uncounted {
        page.notes.push("The log is long, so its older entries were not counted. Paging reaches them.".to_owned());
    }
    if history.in_doubt > 0 {
        let in_doubt = history.in_doubt;
        page.notes.push(format!("Writes without a known outcome: {in_doubt}. Tell the user; each has a `warning`."));
    }
    if account.is_none() {
        page.notes
            .push("sevDesk could not be reached, so this shows the entries of every account in the log.".to_owned());
    }
    if page.items.iter().any(|item| item.deleted_record.is_some()) {
        page.notes.push(
            "A deleted record is remembered for 15 minutes. Entering it again makes a new record with a new id."
                .to_owned(),
        );
    }
    Ok(Activity { page, total_is_minimum: history.has_uncounted.then_some(true) })
}
