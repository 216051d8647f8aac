//! The VAT return for a period, and the documents behind a line.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::{Covering, NO_TAX_ADVICE, Report, Scope};
use super::shelf::Shelf;
use crate::books::reports::vat::{self, Basis, Figures, ONE_STOP_SHOP, Posting};
use crate::books::reports::{Parties, Remarks};
use crate::books::{Day, DocumentId, DocumentKind, Foreign, Money, Period, text};
use crate::error::{Error, Result};
use crate::tools::arguments::group;
use crate::tools::paging::Paging;
use crate::tools::toolbox::Context;

const BYTES_FOR_DOCUMENTS: usize = 15_000;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    basis: Basis,
    /// List its documents, e.g. 81
    line: Option<String>,
    #[serde(flatten, deserialize_with = "group")]
    scope: Scope,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Return {
    #[serde(flatten)]
    covering: Covering,
    basis: Basis,
    lines: BTreeMap<&'static str, Figures>,
    tax_owed: Money,
    input_tax: Money,
    payable: Money,
    eu_sales: Option<Vec<EuSale>>,
    one_stop_shop: Option<Vec<ShopSale>>,
    #[serde(flatten)]
    behind: Option<Behind>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct EuSale {
    vat_id: Option<String>,
    line: &'static str,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct ShopSale {
    country: Option<String>,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Behind {
    line: &'static str,
    items: Vec<Item>,
    total: usize,
    next_offset: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Item {
    kind: DocumentKind,
    id: DocumentId,
    number: Option<String>,
    contact: Option<String>,
    date: Option<Day>,
    counts_on: Day,
    #[serde(flatten)]
    figures: Figures,
    foreign: Option<Foreign>,
}

pub async fn run(context: Context, args: Args) -> Result<Report<Return>> {
    let (from, to) = args.scope.period.closed()?;
    let (period, line) = (Period::between(from, to), args.line.as_deref().map(line_named).transpose()?);
    let reading = args.scope.reading();
    let work = |shelf: Arc<Shelf>| async move {
        let mut remarks = Remarks::default();
        let (ledger, payments, company) = tokio::try_join!(shelf.ledger(), shelf.payments(), shelf.company())?;
        let (ledger, payments) = (ledger.noting(&mut remarks), payments.noting(&mut remarks));
        let portions = vat::portions(ledger, payments, period, args.basis, &mut remarks);

        let parties = async { if vat::needs_parties(&portions) { shelf.parties().await.map(Some) } else { Ok(None) } };
        let (positions, parties) =
            tokio::try_join!(shelf.positions(ledger, vat::wanted_positions(ledger, &portions)), parties)?;
        let nobody = Parties::default();
        let parties = parties.as_ref().map_or(&nobody, |parties| parties.noting(&mut remarks));
        let postings = vat::postings(ledger, &portions, &positions, parties, &mut remarks);

        let lines = vat::lines(&postings);
        let (tax_owed, input_tax) = vat::totals(&lines);
        for posting in postings.iter().filter(|posting| company.small_business && posting.is_input_tax()) {
            remarks.gap(posting.document, "Its input tax is deducted here, but the account is a small business (§19 UStG) now. If it was one then, `payable` is too low by that.");
        }
        let cautions = [
            (
                lines.contains_key("87"),
                "Line 87 is meant for photovoltaic systems. Other sales at 0 % need a tax rule of their own.",
            ),
            (lines.contains_key("35"), "Line 35 holds sales at rates other than 19, 7 and 0 %."),
            (company.small_business, "A small business (§19 UStG) still owes lines 46 and 84."),
            (
                to == to.first_of_year().month().plus(11).last_day(),
                "A special prepayment (Sondervorauszahlung, line 39) cannot be seen from here, and is not deducted.",
            ),
        ];
        cautions.into_iter().filter(|(applies, _)| *applies).for_each(|(_, caution)| remarks.in_general(caution));
        remarks.in_general(&format!(
            "`payable` is line 83, from exact cents; the form cuts bases to whole euros. {NO_TAX_ADVICE}"
        ));

        let vat_return = Return {
            covering: period.into(),
            basis: args.basis,
            lines,
            tax_owed,
            input_tax,
            payable: tax_owed - input_tax,
            eu_sales: eu_sales(&postings, parties, &mut remarks),
            one_stop_shop: one_stop_shop(&postings, parties),
            behind: line.map(|line| behind(line, &postings, &args.paging)),
        };
        Ok((vat_return, remarks))
    };
    context.report(reading, work).await
}

fn line_named(typed: &str) -> Result<&'static str> {
    let squeezed = text::squeezed(typed);
    let name = match squeezed.trim_start_matches("kennzahl").trim_start_matches("kz") {
        "47" => "46",
        "85" => "84",
        "36" => "35",
        name => name,
    };
    let known = vat::LINES.into_iter().find(|line| text::squeezed(line) == name);
    known.ok_or_else(|| Error::validation(format!("`line` must be one of {}.", vat::LINES.join(", "))))
}

fn listed<Key: Ord, Row>(
    rows: impl Iterator<Item = (Key, Figures)>,
    row: impl Fn(Key, Figures) -> Row,
) -> Option<Vec<Row>> {
    let mut totals = BTreeMap::<Key, Figures>::new();
    rows.for_each(|(key, figures)| *totals.entry(key).or_default() += figures);
    totals.retain(|_, figures| !figures.is_zero());
    (!totals.is_empty()).then(|| totals.into_iter().map(|(key, figures)| row(key, figures)).collect())
}

fn eu_sales(postings: &[Posting], parties: &Parties, remarks: &mut Remarks) -> Option<Vec<EuSale>> {
    let rows = postings.iter().filter(|posting| matches!(posting.line, "41" | "21")).map(|posting| {
        let vat_id = parties.vat_id(posting.source);
        if vat_id.is_none() {
            remarks.note(posting.source, "Its customer has no VAT id, which the EU sales list needs.");
        }
        ((vat_id, posting.line), posting.figures)
    });
    listed(rows, |(vat_id, line), figures| EuSale { vat_id: vat_id.map(str::to_owned), line, figures })
}

fn one_stop_shop(postings: &[Posting], parties: &Parties) -> Option<Vec<ShopSale>> {
    let rows = postings.iter().filter(|posting| posting.line == ONE_STOP_SHOP).map(|posting| {
        (posting.source.delivery_country.as_deref().or_else(|| parties.country(posting.source)), posting.figures)
    });
    listed(rows, |country, figures| ShopSale { country: country.map(str::to_owned), figures })
}

fn behind(line: &'static str, postings: &[Posting], paging: &Paging) -> Behind {
    let mut own: Vec<&Posting> = postings.iter().filter(|posting| posting.line == line).collect();
    own.sort_by_key(|posting| posting.day);
    let item = |posting: &Posting| Item {
        kind: posting.document.kind,
        id: posting.document.id,
        number: posting.document.number.clone(),
        contact: posting.source.party.name.clone(),
        date: posting.document.day,
        counts_on: posting.day,
        figures: posting.figures,
        foreign: posting.document.foreign.clone(),
    };
    let page = paging.page_within(BYTES_FOR_DOCUMENTS, own.into_iter().map(item), Vec::new());
    Behind { line, items: page.items, total: page.total, next_offset: page.next_offset }
}
