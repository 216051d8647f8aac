//! `sevdesk_profit_and_loss`: the profit of a period, as the money moved and as the tax form Anlage EÜR counts it.

use std::sync::Arc;

use futures_util::future::try_join_all;
use serde::Serialize;

use super::report::{Coverage, NO_TAX_ADVICE, Report, ReportArgs};
use super::sources::JournalSources;
use crate::books::chart::AccountClass;
use crate::books::reports::bridge::{self, Balances, BridgeStep};
use crate::books::reports::euer::{self, Euer};
use crate::books::reports::journal::{BankActivity, JournalView, PostingEvent};
use crate::books::reports::profit::{self, ProfitStatement};
use crate::books::reports::{Remarks, Tally, UnassignedMoney};
use crate::books::{Day, Money, Period};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::sevdesk::unless_failed;
use crate::tools::framework::context::Context;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Profit {
    #[serde(flatten)]
    coverage: Coverage,
    amounts: &'static str,
    #[serde(flatten)]
    statement: ProfitStatement,
    unassigned_incoming: Tally,
    unassigned_outgoing: Tally,
    euer: Euer,
    bridge: Vec<BridgeStep>,
    balances: Option<Balances>,
}

pub async fn run(context: Context, args: ReportArgs) -> Result<Report<Profit>> {
    let (from, to) = args.period.first_and_last_day()?;
    let period = Period::between(from, to);
    let work = |books: Arc<CopyReader>| async move {
        let mut remarks = Remarks::default();
        let sources = JournalSources::read(&books, JournalView::Payments, period).await?;
        let (journal, opening, closing) = tokio::try_join!(
            sources.journal(&books, JournalView::Payments, period, &mut remarks),
            total_balance(&books, &sources.bank, from.plus_days(-1)),
            total_balance(&books, &sources.bank, to),
        )?;
        let balances = opening.zip(closing).map(|(opening, closing)| Balances::new(opening, closing));
        if balances.is_none() {
            remarks.gaps.push("sevDesk gave no balance for some account, so `bridge` is not held against them.".into());
        }
        let small_business = sources.company.small_business;
        let statement = profit::statement(&journal, small_business, &mut remarks);
        let bridge = bridge::steps(&journal, balances, &mut remarks);

        let postings = journal
            .postings_of(PostingEvent::Payment)
            .filter(|posting| posting.account.class == AccountClass::Unassigned);
        let unassigned = UnassignedMoney::of(postings.map(|posting| -posting.amount));
        if unassigned.incoming.count + unassigned.outgoing.count > 0 {
            remarks.add_general_note("Unassigned money is in neither `profit` nor `euer`. Booking it can change both.");
        }
        remarks.add_general_note(&format!(
            "`profit` is money by the day it moved, on income and cost accounts. `euer` adds VAT, depreciation and the \
             limits on deductions. `bridge` names all other money. {NO_TAX_ADVICE}"
        ));
        let profit = Profit {
            coverage: period.into(),
            amounts: if small_business { "gross" } else { "net" },
            euer: euer::compute(&journal, &statement),
            statement,
            unassigned_incoming: unassigned.incoming,
            unassigned_outgoing: unassigned.outgoing,
            bridge,
            balances,
        };
        Ok((profit, remarks))
    };
    context.report(args.refresh, work).await
}

/// Fetches the total balance of all accounts in euros at the end of `day`.
async fn total_balance(books: &CopyReader, bank: &BankActivity, day: Day) -> Result<Option<Money>> {
    let balances = try_join_all(bank.accounts().iter().map(|account| books.balance(account.id, day))).await;
    Ok(unless_failed(balances)?.map(|balances| balances.into_iter().sum()))
}
