//! `sevdesk_books_check`: what to fix before a period goes to the tax adviser.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::checked_books::{CheckedBooks, FindingItem, period_or_last_month};
use super::report::{Coverage, NO_TAX_ADVICE, Report, ReportArgs};
use crate::books::Money;
use crate::books::reports::Remarks;
use crate::books::reports::check::{CheckKind, Severity};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{PageItems, Paging};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten, deserialize_with = "group")]
    report: ReportArgs,
    check: Option<CheckKind>,
    severity: Option<Severity>,
    #[serde(flatten)]
    paging: Paging,
}

/// The filters narrow only the items, so that a filtered result cannot make a period look ready.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BooksCheckReport {
    #[serde(flatten)]
    coverage: Coverage,
    ready: bool,
    counts: BTreeMap<CheckKind, usize>,
    groups: Vec<FindingGroup>,
    #[serde(flatten)]
    page: PageItems<FindingItem>,
}

#[derive(Serialize)]
struct FindingGroup {
    check: CheckKind,
    severity: Severity,
    count: usize,
    accepted: usize,
    /// The amounts of the findings' first records, added up without their signs.
    amount: Money,
}

fn groups(findings: &[FindingItem]) -> Vec<FindingGroup> {
    let mut groups = BTreeMap::new();
    for FindingItem { finding, accepted, .. } in findings {
        let (check, severity) = (finding.check, finding.severity);
        let group = groups.entry((severity, check)).or_insert(FindingGroup {
            check,
            severity,
            count: 0,
            accepted: 0,
            amount: Money::ZERO,
        });
        group.count += 1;
        group.accepted += usize::from(*accepted);
        group.amount += finding.records.first().map_or(Money::ZERO, |record| record.amount.abs());
    }
    groups.into_values().collect()
}

pub async fn run(context: Context, args: Args) -> Result<Report<BooksCheckReport>> {
    let (period, refresh, context) = (period_or_last_month(&args.report.period)?, args.report.refresh, &context);
    let work = |books: Arc<CopyReader>| async move {
        let mut remarks = Remarks::default();
        let checked = Box::pin(CheckedBooks::read(context, &books, period, &mut remarks)).await?;
        remarks.add_general_note(&format!(
            "Findings are hints: ask the user before changing anything. One that has a good reason is accepted with \
             sevdesk_finding_accept. {NO_TAX_ADVICE}"
        ));
        let (ready, groups, mut findings) = (checked.is_ready(&remarks), groups(&checked.findings), checked.findings);
        findings.retain(|FindingItem { finding, .. }| {
            args.check.is_none_or(|check| check == finding.check)
                && args.severity.is_none_or(|severity| severity == finding.severity)
        });
        let counts = groups.iter().map(|group| (group.check, group.count)).collect();
        Ok((
            BooksCheckReport { coverage: period.into(), ready, counts, groups, page: args.paging.items(findings) },
            remarks,
        ))
    };
    context.report(refresh, work).await
}
