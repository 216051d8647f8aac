//! The forecast as `sevdesk_cash_position` shows it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::books::Day;
use crate::books::forecast::{Assumption, CashFlow, CashSource, DayBalance, Forecast, InAndOut, LeftOut, Week};

/// With this many, the result stays under 20 KB.
const MAX_ITEMS: usize = 60;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ForecastResult {
    to: Day,
    lowest: DayBalance,
    first_day_below_zero: Option<Day>,
    lowest_with_usual_business: Option<DayBalance>,
    weeks: Vec<Week>,
    totals: Vec<SourceTotal>,
    items: Vec<CashFlow>,
    smaller_items: Option<SmallerItems>,
    left_out: Vec<LeftOut>,
    assumptions: Vec<ExplainedAssumption>,
}

#[derive(Serialize)]
struct SourceTotal {
    source: CashSource,
    #[serde(flatten)]
    sums: InAndOut,
}

#[derive(Serialize)]
struct SmallerItems {
    count: usize,
    #[serde(flatten)]
    sums: InAndOut,
}

#[derive(Serialize)]
struct ExplainedAssumption {
    code: Assumption,
    text: &'static str,
}

impl From<Forecast> for ForecastResult {
    fn from(forecast: Forecast) -> Self {
        let mut items = forecast.flows;
        let mut by_source = BTreeMap::<_, Vec<_>>::new();
        items.iter().for_each(|flow| by_source.entry(flow.source).or_default().push(flow));
        let totals = by_source.into_iter().map(|(source, flows)| SourceTotal { source, sums: InAndOut::of(flows) });
        let totals = totals.collect();

        items.sort_by_key(|flow| Reverse(flow.amount.abs()));
        let smaller = items.split_off(items.len().min(MAX_ITEMS));
        items.sort_by_key(|flow| (flow.day, flow.source));
        let explained = |code: Assumption| ExplainedAssumption { code, text: code.explanation() };
        Self {
            to: forecast.to,
            lowest: forecast.lowest,
            first_day_below_zero: forecast.first_day_below_zero,
            lowest_with_usual_business: forecast.lowest_with_usual_business,
            weeks: forecast.weeks,
            totals,
            items,
            smaller_items: (!smaller.is_empty())
                .then(|| SmallerItems { count: smaller.len(), sums: InAndOut::of(&smaller) }),
            left_out: forecast.left_out,
            assumptions: forecast.assumptions.into_iter().map(explained).collect(),
        }
    }
}
