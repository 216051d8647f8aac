//! `sevdesk_records_summarize`: totals of revenue, expenses or bank transactions, in groups.

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::label_groups::LabelKind;
use super::report::{Coverage, NO_TAX_ADVICE, Report, ReportArgs};
use super::sources::JournalSources;
use crate::books::chart::ChartAccount;
use crate::books::reports::journal::{JournalView, PostingOrigin, SalesDetail};
use crate::books::reports::labels::{LabelGroups, Overlap};
use crate::books::reports::summary::{self, Group, GroupLabel, group_rows};
use crate::books::reports::turnover::{self, CountedDocument, ExcludedTotal};
use crate::books::reports::{Flow, Product, Remarks, Tally};
use crate::books::{ContactId, Currency, Day, Money, Period, Sums, TaxRule, Transaction, TransactionStatus, text};
use crate::copy::CopyReader;
use crate::error::{Error, Result};
use crate::personal::PersonalText;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::toolsets::documents::labels::LabelArgs;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    of: SummarySubject,
    group_by: Option<Grouping>,
    contact_id: Option<ContactId>,
    #[serde(flatten, deserialize_with = "group")]
    labels: LabelArgs,
    #[serde(flatten, deserialize_with = "group")]
    report: ReportArgs,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SummarySubject {
    Revenue,
    Expenses,
    Transactions,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Grouping {
    Month,
    Quarter,
    Year,
    Contact,
    TaxRule,
    Account,
    Product,
    Tag,
    CostCentre,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum TotalsReport {
    Documents {
        #[serde(flatten)]
        totals: Totals<Sums>,
        foreign: Option<Vec<ForeignTotal>>,
        left_out: Option<Vec<ExcludedTotal>>,
    },
    Transactions {
        #[serde(flatten)]
        totals: Totals<BankTotals>,
        private: Tally,
    },
}

#[derive(Serialize)]
pub struct Totals<Figures> {
    #[serde(flatten)]
    coverage: Coverage,
    #[serde(flatten)]
    figures: Figures,
    count: usize,
    groups: Vec<Group<Figures>>,
    overlap: Option<Overlap<Figures>>,
}

/// The share of the total that is in one foreign currency, in that currency and in euros.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ForeignTotal {
    currency: Currency,
    gross: Money,
    gross_in_euros: Money,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct BankTotals {
    received: Money,
    paid: Money,
    net: Money,
}

impl AddAssign for BankTotals {
    fn add_assign(&mut self, other: Self) {
        *self =
            Self { received: self.received + other.received, paid: self.paid + other.paid, net: self.net + other.net };
    }
}

pub async fn run(context: Context, args: Args) -> Result<Report<TotalsReport>> {
    let (period, grouping) = (args.report.period.resolve()?, args.group_by.unwrap_or(Grouping::Month));
    let flow = match args.of {
        SummarySubject::Revenue => Some(Flow::Revenue),
        SummarySubject::Expenses => Some(Flow::Expense),
        SummarySubject::Transactions
            if args.contact_id.is_some() || args.labels.is_given() || grouping.needs_documents() =>
        {
            return Err(Error::validation(
                "Transactions have no contact id, tax rule, account or product, and no tag or cost centre. `groupBy` \
                 contact groups them by name.",
            ));
        }
        SummarySubject::Transactions => None,
    };
    if let Some(id) = args.contact_id {
        context.sevdesk().await?.contact(id).await?;
    }
    let work = |books: Arc<CopyReader>| async move {
        let mut remarks = Remarks::default();
        let summary = match flow {
            Some(flow) => {
                let filter = args.labels.resolve(books.sevdesk(), &mut remarks.gaps).await?;
                let view = JournalView::Documents(Some(flow), grouping.detail());
                let sources = JournalSources::read(&books, view, period).await?;
                let mut journal = sources.journal(&books, view, period, &mut remarks).await?;
                filter.narrow(&mut journal, sources.ledger(), &mut remarks);
                let concerns =
                    |origin: &PostingOrigin| args.contact_id.is_none() || origin.source.party.id == args.contact_id;
                let (documents, left_out) = turnover::counted_documents(&journal, concerns);
                if matches!(grouping, Grouping::Account | Grouping::Product) {
                    remarks.add_general_note("A document counts in each group that it has a position in.");
                }
                remarks.add_general_note(&format!(
                    "Finished documents by their date, paid or not. Drafts, reminders and templates are left out, and \
                     so are taxes, interest received, private and pass-through money: see `leftOut`. {NO_TAX_ADVICE}"
                ));
                let mut totals = of_documents(&documents, period, grouping);
                // A document can be in several of these groups, so the total is never made from them.
                if let Some(kind) = grouping.label_kind() {
                    let labels = kind.read(&books, &mut remarks).await?;
                    let rows = documents.iter().map(|counted| (counted.origin.document, counted.sums()));
                    let LabelGroups { groups, overlap } =
                        labels.group(rows, |sums| sums.net, sources.ledger(), &mut remarks);
                    totals = Totals { groups, overlap, ..totals };
                }
                TotalsReport::Documents {
                    totals,
                    foreign: foreign_totals(&documents),
                    left_out: (!left_out.is_empty()).then_some(left_out),
                }
            }
            None => {
                let bank = books.bank(period, &mut remarks.gaps).await?;
                remarks.add_general_note(
                    "Bank transactions in euros by value date, transfers between own accounts included. Private ones \
                     are left out. This is no revenue or profit.",
                );
                of_transactions(bank.transactions(), period, grouping)
            }
        };
        Ok((summary, remarks))
    };
    context.report(args.report.refresh, work).await
}

impl Grouping {
    fn needs_documents(self) -> bool {
        matches!(self, Self::TaxRule | Self::Account | Self::Product | Self::Tag | Self::CostCentre)
    }

    fn label_kind(self) -> Option<LabelKind> {
        match self {
            Self::Tag => Some(LabelKind::Tag),
            Self::CostCentre => Some(LabelKind::CostCentre),
            _ => None,
        }
    }

    fn detail(self) -> SalesDetail {
        match self {
            Self::Account => SalesDetail::Accounts,
            Self::Product => SalesDetail::Products,
            _ => SalesDetail::Totals,
        }
    }

    fn of_time(self, day: Day) -> Option<GroupLabel> {
        match self {
            Self::Month => Some(summary::month(day)),
            Self::Quarter => Some(summary::quarter(day)),
            Self::Year => Some(summary::year(day)),
            Self::Contact | Self::TaxRule | Self::Account | Self::Product | Self::Tag | Self::CostCentre => None,
        }
    }

    /// `count` is the number of records, each of which can have several rows.
    fn totals<Figures>(
        self,
        period: Period,
        count: usize,
        rows: Vec<(GroupLabel, Figures)>,
        weight: fn(&Figures) -> Money,
    ) -> Totals<Figures>
    where
        Figures: Copy + Default + AddAssign,
    {
        let mut figures = Figures::default();
        for (_, row_figures) in &rows {
            figures += *row_figures;
        }
        let is_by_time = matches!(self, Self::Month | Self::Quarter | Self::Year);
        let groups = group_rows(rows, (!is_by_time).then_some(weight));
        Totals { coverage: period.into(), figures, count, groups, overlap: None }
    }
}

fn name_label(name: Option<&str>) -> GroupLabel {
    (text::one_line(name.unwrap_or("none"), 80), None)
}

fn id_label(id: Option<impl ToString>, name: Option<&str>) -> GroupLabel {
    id.map_or_else(|| name_label(name), |id| (id.to_string(), Some(name_label(name).0)))
}

fn by_product(document: &CountedDocument) -> Vec<(GroupLabel, Sums)> {
    let mut products = BTreeMap::<String, (GroupLabel, Sums)>::new();
    for (Product { part, name }, sums) in document.by_product() {
        let label = id_label(part, name.as_deref());
        products.entry(label.0.clone()).or_insert((label, Sums::default())).1 += sums;
    }
    products.into_values().collect()
}

fn of_documents(documents: &[CountedDocument], period: Period, grouping: Grouping) -> Totals<Sums> {
    let rows = |document: &CountedDocument| {
        let PostingOrigin { source, rule, .. } = document.origin;
        let label = match grouping {
            Grouping::Product => return by_product(document),
            Grouping::Account => {
                let label =
                    |account: &ChartAccount| id_label(account.number, Some(&account.name_with_derived_mark("derived")));
                return document.by_account().into_iter().map(|(account, sums)| (label(account), sums)).collect();
            }
            Grouping::Contact => id_label(source.party.id, source.party.name.as_deref()),
            Grouping::TaxRule => id_label(rule.map(|rule| rule.0), rule.map(TaxRule::english)),
            _ => grouping.of_time(document.day).unwrap_or_default(),
        };
        vec![(label, document.sums())]
    };
    grouping.totals(period, documents.len(), documents.iter().flat_map(rows).collect(), |sums| sums.net)
}

fn foreign_totals(documents: &[CountedDocument]) -> Option<Vec<ForeignTotal>> {
    let mut totals = BTreeMap::<Currency, ForeignTotal>::new();
    for document in documents {
        let (source, euros) = (document.origin.source, document.sums().gross);
        let Some(foreign) = &source.foreign else { continue };
        let empty = || ForeignTotal { currency: foreign.currency, gross: Money::ZERO, gross_in_euros: Money::ZERO };
        let total = totals.entry(foreign.currency).or_insert_with(empty);
        total.gross += foreign.sums.gross.scaled(euros, source.sums.gross);
        total.gross_in_euros += euros;
    }
    (!totals.is_empty()).then(|| totals.into_values().collect())
}

fn of_transactions(transactions: &[Transaction], period: Period, grouping: Grouping) -> TotalsReport {
    let (private, business): (Vec<_>, Vec<_>) =
        transactions.iter().partition(|transaction| transaction.status == TransactionStatus::Private);
    let row = |transaction: &&Transaction| {
        let bank_totals = BankTotals {
            received: transaction.amount.max(Money::ZERO),
            paid: (-transaction.amount).max(Money::ZERO),
            net: transaction.amount,
        };
        // Only the name of a private transaction is personal data, and none of these is private.
        let name = transaction.name.as_ref().map(PersonalText::reveal);
        (grouping.of_time(transaction.date).unwrap_or_else(|| name_label(name)), bank_totals)
    };
    TotalsReport::Transactions {
        totals: grouping
            .totals(period, business.len(), business.iter().map(row).collect(), |bank_totals| bank_totals.net),
        private: private.iter().map(|transaction| transaction.amount).collect(),
    }
}
