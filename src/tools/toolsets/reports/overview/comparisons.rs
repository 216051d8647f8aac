//! Revenue and profit beside those of a year earlier, counted as their own reports count them.

use futures_util::future::try_join_all;
use serde::Serialize;

use crate::books::reports::comparison::{self, ComparedPeriod};
use crate::books::reports::journal::{JournalView, SalesDetail};
use crate::books::reports::{Flow, Remarks, profit, turnover};
use crate::books::{Day, Money, Period};
use crate::copy::CopyReader;
use crate::error::{Error, Result};
use crate::tools::toolsets::reports::sources::JournalSources;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    #[serde(flatten)]
    period: ComparedPeriod,
    revenue: Money,
    profit: Money,
    revenue_year_before: Option<Money>,
    profit_year_before: Option<Money>,
}

struct Figures {
    revenue: Money,
    profit: Money,
    gaps: Vec<String>,
}

pub async fn read(books: &CopyReader, today: Day, first_day: Option<Day>) -> Result<(Vec<Comparison>, Vec<String>)> {
    let compare = |period: ComparedPeriod| async move {
        let year_before = async {
            match period.year_before {
                Some(days) => Box::pin(figures(books, days)).await.map(Some),
                None => Ok(None),
            }
        };
        let (now, before) = tokio::try_join!(Box::pin(figures(books, period.days())), year_before)?;
        let (revenue_year_before, profit_year_before) = before.as_ref().map(|it| (it.revenue, it.profit)).unzip();
        let comparison =
            Comparison { period, revenue: now.revenue, profit: now.profit, revenue_year_before, profit_year_before };
        Ok::<_, Error>((comparison, [now.gaps, before.map(|before| before.gaps).unwrap_or_default()].concat()))
    };
    let compared = try_join_all(comparison::periods(today, first_day).into_iter().map(compare)).await?;
    let (comparisons, gaps): (Vec<_>, Vec<_>) = compared.into_iter().unzip();
    Ok((comparisons, gaps.concat()))
}

async fn figures(books: &CopyReader, period: Period) -> Result<Figures> {
    let mut remarks = Remarks::default();
    let sources = JournalSources::read(books, JournalView::Payments, period).await?;
    let journal = sources.journal(books, JournalView::Payments, period, &mut remarks).await?;
    let profit = profit::statement(&journal, sources.company.small_business, &mut remarks).profit;

    let view = JournalView::Documents(Some(Flow::Revenue), SalesDetail::Totals);
    let sources = JournalSources::read(books, view, period).await?;
    let journal = sources.journal(books, view, period, &mut remarks).await?;
    let (documents, _) = turnover::counted_documents(&journal, |_| true);
    let revenue = documents.iter().map(|counted| counted.sums().net).sum();
    Ok(Figures { revenue, profit, gaps: remarks.gaps })
}
