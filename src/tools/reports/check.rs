//! The month-end list.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::{Covering, NO_TAX_ADVICE, Report, Scope};
use super::shelf::Shelf;
use crate::books::reports::Remarks;
use crate::books::reports::check::{self, Books, Check, Finding};
use crate::books::{Day, Period, Status};
use crate::error::Result;
use crate::tools::arguments::group;
use crate::tools::paging::Paging;
use crate::tools::toolbox::Context;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten, deserialize_with = "group")]
    scope: Scope,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    #[serde(flatten)]
    covering: Covering,
    ready: bool,
    counts: BTreeMap<Check, usize>,
    items: Vec<Finding>,
    total: usize,
    next_offset: Option<usize>,
}

pub async fn run(context: Context, args: Args) -> Result<Report<Findings>> {
    let today = Day::today();
    let period = Some(args.scope.period.resolve()?).filter(|period| *period != Period::ALL_TIME);
    let (period, reading) = (period.unwrap_or(today.month().plus(-1).period()), args.scope.reading());
    let work = |shelf: Arc<Shelf>| async move {
        let mut remarks = Remarks::default();
        let (ledger, unassigned, parties, company) =
            tokio::try_join!(shelf.ledger(), shelf.unassigned(), shelf.parties(), shelf.company())?;
        let books = Books {
            ledger: ledger.noting(&mut remarks),
            unassigned: unassigned.noting(&mut remarks),
            parties: parties.noting(&mut remarks),
            small_business: company.small_business,
            today,
        };
        let findings = check::findings(&books, period);
        let mut counts = BTreeMap::new();
        findings.iter().for_each(|finding| *counts.entry(finding.check).or_default() += 1);

        let is_earlier = |day: Option<Day>| day.is_some() && day < period.from;
        let drafts =
            books.ledger.documents().iter().filter(|own| own.status == Status::Draft && is_earlier(own.day)).count();
        let transactions = books.unassigned.iter().filter(|own| is_earlier(Some(own.transaction.date))).count();
        if drafts + transactions > 0 {
            remarks.in_general(&format!(
                "Left from before this period, and not listed: {drafts} drafts, {transactions} unassigned transactions."
            ));
        }
        remarks.in_general(&format!("Findings are hints, and some will have good reasons: ask the user before changing anything. {NO_TAX_ADVICE}"));

        let ready = findings.is_empty() && remarks.gaps.is_empty();
        let page = args.paging.page(findings, Vec::new());
        Ok((
            Findings {
                covering: period.into(),
                ready,
                counts,
                items: page.items,
                total: page.total,
                next_offset: page.next_offset,
            },
            remarks,
        ))
    };
    context.report(reading, work).await
}
