//! Runs the month-end check, for `sevdesk_books_check` and for the plan that must agree with it.

use std::collections::HashMap;

use serde::Serialize;

use super::fixes;
use crate::books::matching::UnassignedTransaction;
use crate::books::reports::check::{self, CashBook, CheckInputs, Finding, Severity};
use crate::books::reports::{Ledger, Remarks};
use crate::books::{BankAccountKind, Company, Day, Money, Period, Status};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::tools::framework::context::Context;
use crate::tools::framework::values::PeriodArgs;
use crate::tools::toolsets::banking::matches::Matches;

#[derive(Serialize)]
pub struct FindingItem {
    #[serde(flatten)]
    pub finding: Finding,
    /// The owner has said that it is right as it is.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub accepted: bool,
    pub tool: &'static str,
    pub fix: &'static str,
}

impl FindingItem {
    pub fn needs_attention(&self) -> bool {
        !self.accepted && self.finding.severity != Severity::Note
    }
}

pub struct CheckedBooks {
    pub company: Company,
    pub ledger: Ledger,
    pub matches: Matches,
    /// They are ranked, with the accepted ones last.
    pub findings: Vec<FindingItem>,
}

pub fn period_or_last_month(args: &PeriodArgs) -> Result<Period> {
    let given = args.resolve()?;
    Ok(if given == Period::ALL_TIME { Day::today().month().plus(-1).period() } else { given })
}

async fn cash_books(books: &CopyReader, period: Period, gaps: &mut Vec<String>) -> Result<Vec<CashBook>> {
    let accounts = books.sevdesk().bank_accounts().await?.collect_gaps(gaps);
    let mut cash_books = Vec::new();
    for register in
        accounts.into_iter().filter(|account| account.kind == BankAccountKind::CashRegister && account.active)
    {
        let of_period = books.transactions(period, None).await?.retain(|row| row.check_account_id == register.id);
        let opening = match period.from {
            Some(first_day) => books.balance(register.id, first_day.plus_days(-1)).await?,
            None => Money::ZERO,
        };
        cash_books.push(CashBook { register, opening, transactions: of_period.collect_gaps(gaps) });
    }
    Ok(cash_books)
}

impl CheckedBooks {
    pub async fn read(context: &Context, books: &CopyReader, period: Period, remarks: &mut Remarks) -> Result<Self> {
        let mut cash_gaps = Vec::new();
        let (records, parties, cash_books, company) = tokio::try_join!(
            Box::pin(books.whole_ledger()),
            Box::pin(books.parties(&mut remarks.gaps)),
            Box::pin(cash_books(books, period, &mut cash_gaps)),
            books.sevdesk().company()
        )?;
        remarks.gaps.extend(records.gaps.into_iter().chain(cash_gaps));
        // The open documents are among those that were just read, so they are asked for only now.
        let (matches, unassigned, positions) = tokio::try_join!(
            Box::pin(Matches::read(books, &mut remarks.gaps)),
            Box::pin(books.unassigned_transactions()),
            Box::pin(books.positions(check::wanted_positions(&records.ledger, period))),
        )?;
        for voucher in
            positions.iter().filter(|(_, shares)| shares.is_none()).filter_map(|(key, _)| records.ledger.get(*key))
        {
            remarks.add_gap(voucher, "Its positions could not be read, so its accounts are not checked.");
        }
        let categories: HashMap<_, _> =
            matches.each().map(|(line, outcome)| (line.transaction.id, outcome.category())).collect();
        let with_category = |line: UnassignedTransaction| {
            let category = categories.get(&line.transaction.id).copied().flatten();
            (line, category)
        };
        let unassigned: Vec<_> = unassigned.collect_gaps(&mut remarks.gaps).into_iter().map(with_category).collect();
        let inputs = CheckInputs {
            ledger: &records.ledger,
            positions: &positions,
            unassigned: &unassigned,
            cash_books: &cash_books,
            parties: &parties,
            company: &company,
            today: Day::today(),
        };
        note_what_is_earlier(&inputs, period, remarks);

        let acceptances = context.services.guard.accepted_findings(company.id)?;
        let item = |finding: Finding| {
            let (tool, fix) = fixes::of(finding.fix);
            FindingItem { accepted: acceptances.contains(&finding.id.to_string()), finding, tool, fix }
        };
        let mut findings: Vec<FindingItem> = check::findings(&inputs, period).into_iter().map(item).collect();
        findings.sort_by_key(|item| item.accepted);
        Ok(Self { company, ledger: records.ledger, matches, findings })
    }

    pub fn is_ready(&self, remarks: &Remarks) -> bool {
        remarks.gaps.is_empty() && !self.findings.iter().any(FindingItem::needs_attention)
    }
}

fn note_what_is_earlier(inputs: &CheckInputs, period: Period, remarks: &mut Remarks) {
    let is_earlier = |day: Option<Day>| day.is_some() && day < period.from;
    let documents = inputs.ledger.documents().iter();
    let drafts = documents.filter(|document| document.status == Status::Draft && is_earlier(document.day)).count();
    let transactions = inputs.unassigned.iter().filter(|(line, _)| is_earlier(Some(line.transaction.date))).count();
    if drafts + transactions > 0 {
        remarks.add_general_note(&format!(
            "Left from before this period, and not listed: {drafts} drafts, {transactions} unassigned transactions."
        ));
    }
}
