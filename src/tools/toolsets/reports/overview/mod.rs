//! `sevdesk_overview`: how the business is doing, in one call and under 6 KB.

mod comparisons;
mod owed;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::comparisons::Comparison;
use self::owed::Owed;
use super::forecast_sources::{ForecastSources, TaxDetail};
use super::report::{NO_TAX_ADVICE, Report};
use super::skonto_offers::SkontoSummary;
use super::{balances, unpaid};
use crate::books::forecast::{Assumption, DayBalance, Forecast};
use crate::books::reports::{Remarks, Tally, UnassignedMoney};
use crate::books::taxes_due::deadlines::{self, Deadline, DeadlineKind};
use crate::books::taxes_due::outstanding::{self, OutstandingVat};
use crate::books::{Day, Document, DocumentKind, Money, Status};
use crate::copy::{CopyReader, JournalRecords};
use crate::error::Result;
use crate::tools::framework::context::Context;

/// These limits keep the result under 6 KB, however large the books are.
const MAX_NAME_BYTES: usize = 60;
const MAX_GAPS: usize = 3;
const MAX_SKONTO_DEADLINES: usize = 3;
const MAX_DEADLINES: usize = 8;

#[derive(Deserialize, JsonSchema)]
pub struct Args {}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    as_of: Day,
    currency: &'static str,
    balance: Money,
    forecast: ShortForecast,
    comparisons: Vec<Comparison>,
    receivables: Owed,
    payables: Owed,
    vat: Option<VatToSetAside>,
    to_book: ToBook,
    deadlines: Vec<Deadline>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShortForecast {
    to: Day,
    lowest: DayBalance,
    first_day_below_zero: Option<Day>,
    lowest_with_usual_business: Option<DayBalance>,
    weeks: Vec<WeekBalance>,
    end_with_usual_business: Option<Money>,
    /// The assumptions that cast doubt on the figures. The notes explain them.
    warnings: Vec<Assumption>,
}

#[derive(Serialize)]
struct WeekBalance {
    from: Day,
    balance: Money,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct VatToSetAside {
    set_aside: Money,
    periods: Vec<OutstandingVat>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ToBook {
    unassigned_incoming: Tally,
    unassigned_outgoing: Tally,
    invoice_drafts: usize,
    voucher_drafts: usize,
}

pub async fn run(context: Context, _: Args) -> Result<Report<Overview>> {
    let work = |books: Arc<CopyReader>| async move {
        let (mut remarks, today) = (Remarks::default(), Day::today());
        let mut of_the_past = Remarks::default();
        let past = async {
            let extent = Box::pin(Extent::read(&books, &mut of_the_past)).await?;
            Ok((Box::pin(comparisons::read(&books, today, extent.first_day, &mut of_the_past)).await?, extent))
        };
        let (accounts, sources, (comparisons, extent)) = tokio::try_join!(
            balances::of_active_accounts(books.sevdesk(), today),
            Box::pin(ForecastSources::read(&books, today, TaxDetail::VatAndDeadlines, &mut remarks)),
            past,
        )?;
        let (unpaid, unassigned) = tokio::try_join!(
            Box::pin(unpaid::unpaid_documents(&books, None, unpaid::ALL_KINDS)),
            Box::pin(books.unassigned_transactions())
        )?;
        remarks.gaps.extend(of_the_past.gaps);
        let balance = balances::in_euros(&accounts.collect_gaps(&mut remarks.gaps));
        let unpaid = unpaid.collect_gaps(&mut remarks.gaps);
        unpaid.iter().for_each(|document| unpaid::add_remarks(document, &mut remarks));
        let unassigned = unassigned.collect_gaps(&mut remarks.gaps);
        let unassigned = UnassignedMoney::of(unassigned.iter().map(|line| line.unassigned_amount));

        let forecast = sources.forecast(balance);
        let remarks = Remarks { gaps: first_gaps(remarks.gaps), notes: notes(&forecast, &unassigned) };
        let overview = Overview {
            as_of: today,
            currency: "EUR",
            balance,
            forecast: ShortForecast::of(&forecast),
            comparisons,
            receivables: Owed::of(&unpaid, true, &sources.probably_paid, today),
            payables: Owed::of(&unpaid, false, &sources.probably_paid, today),
            vat: sources.taxes.schedule.map(|_| VatToSetAside::of(&sources.outstanding_vat, today)),
            to_book: ToBook {
                unassigned_incoming: unassigned.incoming,
                unassigned_outgoing: unassigned.outgoing,
                invoice_drafts: extent.invoice_drafts,
                voucher_drafts: extent.voucher_drafts,
            },
            deadlines: next_deadlines(sources, today, forecast.to),
        };
        Ok((overview, remarks))
    };
    context.report(None, work).await
}

/// A name that is cut ends before any digit or `@`, since a part of an IBAN or an address could not be withheld.
fn shortened(name: &str) -> String {
    if name.len() <= MAX_NAME_BYTES {
        return name.to_owned();
    }
    let start = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
    let whole_words = start.rsplit_once(' ').map_or(start, |(words, _)| words);
    format!("{}…", whole_words.split(|c: char| c.is_ascii_digit() || c == '@').next().unwrap_or_default())
}

fn first_gaps(mut gaps: Vec<String>) -> Vec<String> {
    gaps.sort();
    gaps.dedup();
    let more = gaps.len().saturating_sub(MAX_GAPS);
    let first = gaps.into_iter().take(MAX_GAPS);
    first.chain((more > 0).then(|| format!("There are {more} more gaps, which the single reports name."))).collect()
}

fn notes(forecast: &Forecast, unassigned: &UnassignedMoney) -> Vec<String> {
    let is_told = |it: &&Assumption| it.is_warning() || **it == Assumption::NoNewSales;
    let mut notes: Vec<&str> = forecast.assumptions.iter().filter(is_told).map(|it| it.explanation()).collect();
    if unassigned.incoming.count + unassigned.outgoing.count > 0 {
        notes.push("Booking the unassigned money can change the profit, the VAT and what is overdue.");
    }
    notes.push("Revenue is net, by document date. Profit is by the day the money moved, before depreciation.");
    notes.push("Income and trade tax are due only if prepayments were assessed.");
    notes.into_iter().chain([NO_TAX_ADVICE]).map(str::to_owned).collect()
}

fn next_deadlines(sources: ForecastSources, today: Day, last_day: Day) -> Vec<Deadline> {
    let mut deadlines: Vec<_> = deadlines::of_vat_returns(&sources.outstanding_vat, today, last_day).collect();
    deadlines.extend(sources.taxes.deadlines);
    let bills = sources.matches.candidates.iter().map(|candidate| &candidate.document);
    let with_skonto = SkontoSummary::of(bills, &sources.skonto_offers).into_iter().flat_map(|summary| summary.items);
    deadlines.extend(with_skonto.take(MAX_SKONTO_DEADLINES).map(|bill| Deadline {
        amount: Some(bill.offer.saving),
        name: bill.contact.as_deref().map(shortened),
        ..Deadline::on(bill.offer.until, DeadlineKind::Skonto)
    }));
    deadlines.sort_by_key(|deadline| deadline.day);
    deadlines.truncate(MAX_DEADLINES);
    deadlines
}

impl ShortForecast {
    fn of(forecast: &Forecast) -> Self {
        Self {
            to: forecast.to,
            lowest: forecast.lowest,
            first_day_below_zero: forecast.first_day_below_zero,
            lowest_with_usual_business: forecast.lowest_with_usual_business,
            weeks: forecast.weeks.iter().map(|week| WeekBalance { from: week.from, balance: week.balance }).collect(),
            warnings: forecast.assumptions.iter().copied().filter(|it| it.is_warning()).collect(),
            end_with_usual_business: forecast.weeks.last().and_then(|week| week.balance_with_usual_business),
        }
    }
}

impl VatToSetAside {
    fn of(outstanding: &[OutstandingVat], today: Day) -> Self {
        let has_begun = |owed: &&OutstandingVat| owed.period.first_day <= today || !owed.amount.is_zero();
        let periods: Vec<_> = outstanding.iter().filter(has_begun).copied().collect();
        Self { set_aside: outstanding::to_set_aside(&periods), periods }
    }
}

/// What only the documents of all years can tell.
struct Extent {
    first_day: Option<Day>,
    invoice_drafts: usize,
    voucher_drafts: usize,
}

impl Extent {
    async fn read(books: &CopyReader, remarks: &mut Remarks) -> Result<Self> {
        let JournalRecords { ledger, gaps, .. } = books.whole_ledger().await?;
        remarks.gaps.extend(gaps);
        let drafts = |kind| {
            let is_draft = |it: &&Document| it.kind == kind && it.status == Status::Draft && it.is_claim();
            ledger.documents().iter().filter(is_draft).count()
        };
        Ok(Self {
            first_day: ledger.entries().filter_map(|entry| entry.document.day).min(),
            invoice_drafts: drafts(DocumentKind::Invoice),
            voucher_drafts: drafts(DocumentKind::Voucher),
        })
    }
}
