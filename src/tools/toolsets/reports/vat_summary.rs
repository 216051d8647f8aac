//! `sevdesk_vat_summary`: the VAT return for a period, and the documents behind one of its lines.

use std::sync::Arc;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::{Coverage, NO_TAX_ADVICE, Report, ReportArgs};
use super::sources::JournalSources;
use super::vat_basis::{FiledReturns, choose_basis, filed_returns};
use crate::books::reports::Remarks;
use crate::books::reports::journal::{Journal, JournalView};
use crate::books::reports::vat::{self, Basis, Comparison, FiledTotals, LineDifference, VatFigures, VatLines};
use crate::books::{Day, DocumentId, DocumentKind, ForeignSums, Money, Period, text};
use crate::copy::CopyReader;
use crate::error::{Error, Result};
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{PageItems, Paging};

const MAX_DOCUMENTS_BYTES: usize = 15_000;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Soll is accrual, Ist is cash; default as last filed
    basis: Option<Basis>,
    /// List its documents, e.g. 81
    line: Option<String>,
    #[serde(flatten, deserialize_with = "group")]
    report: ReportArgs,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct VatReport {
    #[serde(flatten)]
    coverage: Coverage,
    basis: Basis,
    /// The period of the return that the basis is taken from.
    basis_from: Option<String>,
    lines: VatLines,
    tax_owed: Money,
    input_tax: Money,
    payable: Money,
    filed: Option<FiledTotals>,
    differences: Option<Vec<LineDifference>>,
    eu_sales: Option<Vec<EuSale>>,
    one_stop_shop: Option<Vec<OneStopShopSale>>,
    #[serde(flatten)]
    line_documents: Option<LineDocuments>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct EuSale {
    vat_id: Option<String>,
    line: &'static str,
    #[serde(flatten)]
    figures: VatFigures,
}

#[derive(Serialize)]
struct OneStopShopSale {
    country: Option<String>,
    rate: Option<String>,
    #[serde(flatten)]
    figures: VatFigures,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LineDocuments {
    line: &'static str,
    #[serde(flatten)]
    page: PageItems<LineDocument>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LineDocument {
    kind: DocumentKind,
    id: DocumentId,
    number: Option<String>,
    contact: Option<String>,
    date: Option<Day>,
    counts_on: Day,
    #[serde(flatten)]
    figures: VatFigures,
    foreign: Option<ForeignSums>,
}

pub async fn run(context: Context, args: Args) -> Result<Report<VatReport>> {
    let (from, to) = args.report.period.first_and_last_day()?;
    let (period, line) = (Period::between(from, to), args.line.as_deref().map(parse_line).transpose()?);
    let refresh = args.report.refresh;
    let work = |books: Arc<CopyReader>| async move {
        let mut remarks = Remarks::default();
        let returns = filed_returns(&books).await?;
        let basis = choose_basis(args.basis, returns.as_ref())?;
        let sources = JournalSources::read(&books, JournalView::Vat(basis), period).await?;
        let journal = sources.journal(&books, JournalView::Vat(basis), period, &mut remarks).await?;

        let lines = vat::lines(&journal, period);
        let (tax_owed, input_tax) = vat::totals(&lines);
        let eu_sale = |((vat_id, line), figures): ((Option<&str>, _), _)| EuSale {
            vat_id: vat_id.map(str::to_owned),
            line,
            figures,
        };
        let shop_sale = |((country, rate), figures): ((Option<&str>, Option<Decimal>), _)| OneStopShopSale {
            country: country.map(str::to_owned),
            rate: rate.map(|rate| rate.to_string()),
            figures,
        };
        let eu_sales = non_empty(vat::eu_sales(&journal, &sources.parties, &mut remarks).into_iter().map(eu_sale));
        vat::add_remarks(&journal, period, sources.company.small_business, &mut remarks);
        remarks.add_general_note(&format!(
            "`payable` is line 83, from exact cents; the form cuts bases to whole euros. {NO_TAX_ADVICE}"
        ));
        let comparison = compare(&journal, period, basis, returns.as_ref(), &mut remarks);
        let (filed, differences) = comparison.map(|comparison| (comparison.filed, comparison.differences)).unzip();
        let newest = returns.as_ref().and_then(|returns| vat::newest_return(&returns.rows));

        let vat_return = VatReport {
            coverage: period.into(),
            basis,
            basis_from: if args.basis.is_none() { newest.map(|filed| filed.period_name.clone()) } else { None },
            lines,
            tax_owed,
            input_tax,
            payable: tax_owed - input_tax,
            filed,
            differences,
            eu_sales,
            one_stop_shop: non_empty(vat::one_stop_shop(&journal, &sources.parties).into_iter().map(shop_sale)),
            line_documents: line.map(|line| line_documents(line, &journal, &args.paging)),
        };
        Ok((vat_return, remarks))
    };
    context.report(refresh, work).await
}

fn compare(
    journal: &Journal,
    period: Period,
    basis: Basis,
    returns: Option<&FiledReturns>,
    remarks: &mut Remarks,
) -> Option<Comparison> {
    let Some(returns) = returns else {
        remarks.add_general_note("The filed returns could not be read, so these lines are not compared with any.");
        return None;
    };
    remarks.notes.extend_from_slice(&returns.gaps);
    vat::compare(journal, period, basis, &returns.rows, remarks)
}

fn parse_line(typed: &str) -> Result<&'static str> {
    let squeezed = text::folded_alphanumerics(typed);
    let number = squeezed.trim_start_matches("kennzahl").trim_start_matches("kz");
    let name = vat::TAX_LINES.iter().find(|(_, tax_line)| *tax_line == number).map_or(number, |(line, _)| line);
    let known = vat::LINES.into_iter().find(|line| text::folded_alphanumerics(line) == name);
    known.ok_or_else(|| Error::validation(format!("`line` must be one of {}.", vat::LINES.join(", "))))
}

fn non_empty<Row>(rows: impl Iterator<Item = Row>) -> Option<Vec<Row>> {
    let rows: Vec<Row> = rows.collect();
    if rows.is_empty() { None } else { Some(rows) }
}

fn line_documents(line: &'static str, journal: &Journal, paging: &Paging) -> LineDocuments {
    let mut on_line: Vec<_> = vat::items(journal).filter(|item| item.line == line).collect();
    on_line.sort_by_key(|item| item.day);
    let item = |vat::VatItem { origin, day, figures, .. }| LineDocument {
        kind: origin.document.kind,
        id: origin.document.id,
        number: origin.document.number.clone(),
        contact: origin.source.party.name.clone(),
        date: origin.document.day,
        counts_on: day,
        figures,
        foreign: origin.document.foreign,
    };
    let page = paging.items_within(MAX_DOCUMENTS_BYTES, on_line.into_iter().map(item));
    LineDocuments { line, page }
}
