//! `sevdesk_profit_and_loss`: the profit of a period, as the money moved and as the tax form Anlage EÜR counts it.

use std::sync::Arc;

use futures_util::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::label_groups::LabelKind;
use super::report::{Coverage, NO_TAX_ADVICE, Report, ReportArgs};
use super::sources::JournalSources;
use crate::books::chart::AccountClass;
use crate::books::reports::bridge::{self, Balances, BridgeStep};
use crate::books::reports::euer::{self, Euer};
use crate::books::reports::journal::{BankActivity, Journal, JournalView, PostingEvent};
use crate::books::reports::labels::LabelGroups;
use crate::books::reports::profit::{self, ProfitStatement};
use crate::books::reports::profit_shares::{self, ProfitShare};
use crate::books::reports::{Remarks, Tally, UnassignedMoney};
use crate::books::{Day, Money, Period};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::sevdesk::unless_failed;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::toolsets::documents::labels::LabelArgs;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    group_by: Option<LabelKind>,
    #[serde(flatten, deserialize_with = "group")]
    labels: LabelArgs,
    #[serde(flatten, deserialize_with = "group")]
    report: ReportArgs,
}

#[derive(Serialize)]
pub struct Profit {
    #[serde(flatten)]
    coverage: Coverage,
    amounts: &'static str,
    #[serde(flatten)]
    statement: ProfitStatement,
    #[serde(flatten)]
    groups: Option<LabelGroups<ProfitShare>>,
    #[serde(flatten)]
    whole_business: Option<WholeBusiness>,
}

/// The figures that no tag and no cost centre has a share of.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WholeBusiness {
    unassigned_incoming: Tally,
    unassigned_outgoing: Tally,
    euer: Euer,
    bridge: Vec<BridgeStep>,
    balances: Option<Balances>,
}

pub async fn run(context: Context, args: Args) -> Result<Report<Profit>> {
    let (from, to) = args.report.period.first_and_last_day()?;
    let period = Period::between(from, to);
    let work = |books: Arc<CopyReader>| async move {
        let mut remarks = Remarks::default();
        let filter = args.labels.resolve(books.sevdesk(), &mut remarks.gaps).await?;
        let sources = JournalSources::read(&books, JournalView::Payments, period).await?;
        let balance =
            async |day| if filter.is_set() { Ok(None) } else { total_balance(&books, &sources.bank, day).await };
        let (mut journal, opening, closing) = tokio::try_join!(
            sources.journal(&books, JournalView::Payments, period, &mut remarks),
            balance(from.plus_days(-1)),
            balance(to),
        )?;
        filter.narrow(&mut journal, sources.ledger(), &mut remarks);
        let small_business = sources.company.small_business;
        let statement = profit::statement(&journal, small_business, &mut remarks);
        let mut groups = None;
        if let Some(kind) = args.group_by {
            let (labels, shares) = (kind.read(&books, &mut remarks).await?, profit_shares::by_document(&journal));
            groups = Some(labels.group(shares, ProfitShare::size, sources.ledger(), &mut remarks));
            remarks.add_general_note("`groups` divide `profit`, not `euer`, so they hold none of its adjustments.");
        }
        let whole_business = if filter.is_set() {
            remarks.add_general_note(&format!(
                "`profit` is money by the day it moved, on income and cost accounts; sevdesk_records_summarize counts \
                 unpaid documents too. `euer` and `bridge` exist only for the whole business. {NO_TAX_ADVICE}"
            ));
            None
        } else {
            let balances = opening.zip(closing).map(|(opening, closing)| Balances::new(opening, closing));
            Some(WholeBusiness::of(&journal, &statement, balances, &mut remarks))
        };
        let amounts = if small_business { "gross" } else { "net" };
        Ok((Profit { coverage: period.into(), amounts, statement, groups, whole_business }, remarks))
    };
    context.report(args.report.refresh, work).await
}

impl WholeBusiness {
    fn of(journal: &Journal, statement: &ProfitStatement, balances: Option<Balances>, remarks: &mut Remarks) -> Self {
        if balances.is_none() {
            remarks.gaps.push("sevDesk gave no balance for some account, so `bridge` is not held against them.".into());
        }
        let bridge = bridge::steps(journal, balances, remarks);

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
        Self {
            unassigned_incoming: unassigned.incoming,
            unassigned_outgoing: unassigned.outgoing,
            euer: euer::compute(journal, statement),
            bridge,
            balances,
        }
    }
}

/// Fetches the total balance of all accounts in euros at the end of `day`.
async fn total_balance(books: &CopyReader, bank: &BankActivity, day: Day) -> Result<Option<Money>> {
    let balances = try_join_all(bank.accounts().iter().map(|account| books.balance(account.id, day))).await;
    Ok(unless_failed(balances)?.map(|balances| balances.into_iter().sum()))
}
