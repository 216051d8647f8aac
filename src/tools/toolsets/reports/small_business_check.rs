//! `sevdesk_small_business_check`: whether the money received stays within the limits for a small business.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::{NO_TAX_ADVICE, Report};
use super::sources::JournalSources;
use crate::books::reports::Remarks;
use crate::books::reports::journal::JournalView;
use crate::books::reports::small_business::{self, FIRST_YEAR, LOWER_LIMIT_CENTS, UPPER_LIMIT_CENTS, YearAgainstLimit};
use crate::books::{Day, Money, Period};
use crate::copy::CopyReader;
use crate::error::{Error, Result};
use crate::tools::framework::context::Context;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    year: Option<u32>,
    /// The business began in `year`
    founding_year: Option<bool>,
    refresh: Option<bool>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SmallBusinessReport {
    within_limits: bool,
    /// Whether the account is set up as a small business in sevDesk.
    is_small_business: bool,
    currency: &'static str,
    last_year: Option<YearAgainstLimit>,
    this_year: YearAgainstLimit,
    within_limit_for_next_year: bool,
    outlook: Option<Outlook>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outlook {
    open_invoices: Money,
    receipts_if_paid: Money,
    within_limit: bool,
    within_limit_for_next_year: bool,
}

pub async fn run(context: Context, args: Args) -> Result<Report<SmallBusinessReport>> {
    let today = Day::today();
    let current = today.date().year();
    let year = args
        .year
        .map_or(Some(current), |year| i16::try_from(year).ok())
        .filter(|year| (FIRST_YEAR..=current).contains(year));
    let year = year.ok_or_else(|| {
        Error::validation(format!("`year` must be from {FIRST_YEAR} to {current}. Other limits applied before."))
    })?;
    let period = Period {
        from: Period::of_year(year - 1).and_then(|last_year| last_year.from),
        ..Period::of_year(year).unwrap_or_default()
    };
    let is_founding = args.founding_year == Some(true);
    let (lower, upper) = (Money::cents(LOWER_LIMIT_CENTS), Money::cents(UPPER_LIMIT_CENTS));

    let work = |books: Arc<CopyReader>| async move {
        let mut remarks = Remarks::default();
        let sources = JournalSources::read(&books, JournalView::SalesPayments, period).await?;
        let received = sources.journal(&books, JournalView::SalesPayments, period, &mut remarks).await?;
        let receipts = small_business::counted_payments(&received, &mut remarks);
        let mut open_invoices = Money::ZERO;
        if year == current {
            let expected = sources.journal(&books, JournalView::ExpectedSalesPayments, period, &mut remarks).await?;
            open_invoices =
                small_business::counted_payments(&expected, &mut remarks).iter().map(|payment| payment.amount).sum();
        }
        let (last_year, this_year) = (
            YearAgainstLimit::of(year - 1, lower, &receipts).judged_by_total(),
            YearAgainstLimit::of(year, if is_founding { lower } else { upper }, &receipts),
        );
        let receipts_if_paid = this_year.receipts + open_invoices;

        if is_founding != last_year.receipts.is_zero() {
            remarks.add_general_note(if is_founding {
                "The books hold receipts from the year before, so this may not be the founding year."
            } else {
                "The books hold no receipts from the year before. If the business began this year, set `foundingYear`: \
                 the limit is then lower."
            });
        }
        remarks.add_general_note(&format!(
            "Net money received on sales that are taxable in Germany: tax rules 1, 2, 3, 5 and 11. Sales of fixed \
             assets are left out only where a voucher books them as such. The sale that crosses this year's limit is \
             already taxable. {NO_TAX_ADVICE}"
        ));
        let limits = SmallBusinessReport {
            within_limits: this_year.within_limit && (is_founding || last_year.within_limit),
            is_small_business: sources.company.small_business,
            currency: "EUR",
            within_limit_for_next_year: this_year.receipts <= lower,
            outlook: (year == current).then(|| Outlook {
                open_invoices,
                receipts_if_paid,
                within_limit: this_year.within_limit && receipts_if_paid <= this_year.limit,
                within_limit_for_next_year: receipts_if_paid <= lower,
            }),
            last_year: (!is_founding).then_some(last_year),
            this_year,
        };
        Ok((limits, remarks))
    };
    context.report(args.refresh, work).await
}
