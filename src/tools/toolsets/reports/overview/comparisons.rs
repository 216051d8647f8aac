//! Revenue and profit beside those of a year earlier, counted as their own reports count them.

use serde::Serialize;

use crate::books::reports::comparison::{self, ComparedPeriod};
use crate::books::reports::journal::{JournalView, SalesDetail};
use crate::books::reports::{Flow, Remarks, profit, turnover};
use crate::books::{Day, Money, Period};
use crate::copy::CopyReader;
use crate::error::Result;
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

/// The periods are worked out one after the other, because each holds up to two years of documents in memory.
pub async fn read(
    books: &CopyReader,
    today: Day,
    first_day: Option<Day>,
    remarks: &mut Remarks,
) -> Result<Vec<Comparison>> {
    let mut comparisons = Vec::new();
    for period in comparison::periods(today, first_day) {
        let (mut revenue_year_before, mut profit_year_before) = (None, None);
        if let Some(days) = period.year_before {
            profit_year_before = Some(Box::pin(profit_of(books, days, remarks)).await?);
            revenue_year_before = Some(Box::pin(revenue_of(books, days, remarks)).await?);
        }
        let profit = Box::pin(profit_of(books, period.days(), remarks)).await?;
        let revenue = Box::pin(revenue_of(books, period.days(), remarks)).await?;
        comparisons.push(Comparison { period, revenue, profit, revenue_year_before, profit_year_before });
    }
    Ok(comparisons)
}

async fn profit_of(books: &CopyReader, period: Period, remarks: &mut Remarks) -> Result<Money> {
    let sources = JournalSources::read(books, JournalView::Payments, period).await?;
    let journal = sources.journal(books, JournalView::Payments, period, remarks).await?;
    Ok(profit::statement(&journal, sources.company.small_business, remarks).profit)
}

async fn revenue_of(books: &CopyReader, period: Period, remarks: &mut Remarks) -> Result<Money> {
    let view = JournalView::Documents(Some(Flow::Revenue), SalesDetail::Totals);
    let sources = JournalSources::read(books, view, period).await?;
    let journal = sources.journal(books, view, period, remarks).await?;
    let (documents, _) = turnover::counted_documents(&journal, |_| true);
    Ok(documents.iter().map(|counted| counted.sums().net).sum())
}
