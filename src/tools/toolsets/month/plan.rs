//! Reads the month and has it planned.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::files::MonthFiles;
use super::items::Item;
use super::lists::{Lists, Totals};
use super::obstacles::Obstacles;
use super::sorter::Sorter;
use super::steps::StepSubject;
use crate::books::Period;
use crate::books::month::{self, History, MonthInputs};
use crate::books::reports::Remarks;
use crate::copy::CopyReader;
use crate::error::Result;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::toolsets::banking::suggestion::obstacle_to_fee_vouchers;
use crate::tools::toolsets::documents::company::writable_company;
use crate::tools::toolsets::reports::checked_books::{CheckedBooks, period_or_last_month};
use crate::tools::toolsets::reports::report::{Coverage, Report, ReportArgs};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten, deserialize_with = "group")]
    report: ReportArgs,
    offset: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MonthPlan {
    #[serde(flatten)]
    coverage: Coverage,
    chart: Option<String>,
    ready: bool,
    #[serde(flatten)]
    lists: Lists,
    /// There is one for each step.
    step_subjects: Vec<StepSubject>,
    /// The lengths of the whole lists, if they do not fit into one result.
    totals: Option<Totals>,
    next_offset: Option<usize>,
    upload_link: Option<String>,
}

pub async fn run(context: Context, args: Args) -> Result<Report<MonthPlan>> {
    let (period, context) = (period_or_last_month(&args.report.period)?, &context);
    let offset = args.offset.unwrap_or(0) as usize;
    let work = |books: Arc<CopyReader>| async move { Box::pin(plan(context, &books, period, offset)).await };
    context.report(args.report.refresh, work).await
}

async fn plan(context: &Context, books: &CopyReader, period: Period, offset: usize) -> Result<(MonthPlan, Remarks)> {
    let (sevdesk, mut remarks) = (books.sevdesk(), Remarks::default());
    let (checked, _, users, bank_accounts, accounts) = tokio::try_join!(
        Box::pin(CheckedBooks::read(context, books, period, &mut remarks)),
        writable_company(sevdesk),
        sevdesk.users(),
        sevdesk.bank_accounts(),
        sevdesk.booking_accounts()
    )?;
    let ready = checked.is_ready(&remarks);
    let CheckedBooks { company, ledger, matches, findings } = checked;
    let files = Box::pin(MonthFiles::read(context, books, &company, period, &mut remarks)).await?;

    let mut history = History::of(ledger.documents());
    let lines = matches.each().filter(|(line, outcome)| month::is_planned_in(period, line, outcome));
    let payees = lines.filter_map(|(line, _)| line.transaction.name_for_matching());
    let suppliers = files.receipts.iter().filter_map(|file| Some(file.bill()?.supplier()));
    let wanted = history.wanted_positions(payees.chain(suppliers));
    history.positions = Box::pin(books.positions(wanted)).await?;
    let (users, bank_accounts) = (users.collect_gaps(&mut remarks.gaps), bank_accounts.collect_gaps(&mut remarks.gaps));
    let plan = month::plan(&MonthInputs {
        period,
        company: &company,
        own_company: &matches.own_company,
        users: &users,
        bank_accounts: &bank_accounts,
        accounts: &accounts,
        lines: &matches.transactions,
        outcomes: &matches.outcomes,
        candidates: &matches.candidates,
        history: &history,
        files: &files.receipts,
        has_gaps: !remarks.gaps.is_empty() || history.positions.values().any(Option::is_none),
    });

    let mut sorter = Sorter {
        matches: &matches,
        files: &files,
        history: &history,
        fee_obstacle: obstacle_to_fee_vouchers(context, sevdesk, &matches).await?,
        obstacles: Obstacles::read(context, sevdesk, company.id).await?,
        lists: Lists::default(),
        last_steps: Vec::new(),
    };
    Box::pin(sorter.add_plan(&plan)).await?;
    sorter.add_findings(period, findings);
    let mut lists = sorter.lists;
    add_notes(context, &lists, &mut remarks);
    let (totals, next_offset) = lists.keep_page(offset);
    let (coverage, chart, upload_link) = (period.into(), company.chart_of_accounts, files.upload_link);
    let step_subjects = lists.steps.iter().map(|step| step.subject.clone()).collect();
    Ok((MonthPlan { coverage, chart, ready, lists, step_subjects, totals, next_offset, upload_link }, remarks))
}

fn add_notes(context: &Context, lists: &Lists, remarks: &mut Remarks) {
    let (permissions, toolsets) = (&context.permissions, &context.services.settings.toolsets);
    let mut tools = lists.steps.iter().flat_map(|step| &step.tools);
    if tools.any(|tool| !permissions.includes(tool.tier) || !toolsets.contains(&tool.toolset)) {
        remarks.add_general_note("Some steps need a tier or toolset that is off. Only the user can switch it on.");
    }
    if !lists.in_sevdesk.is_empty() {
        remarks.add_general_note("Profit, VAT and exports lack what is in `inSevdesk` until the user has done it.");
    }
    if lists.questions.iter().any(Item::is_a_finding) {
        remarks.add_general_note("A finding that the user says is right is accepted with sevdesk_finding_accept.");
    }
}
