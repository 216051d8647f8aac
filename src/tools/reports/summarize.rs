//! Totals of revenue, expenses or bank transactions, in groups.

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::{Covering, NO_TAX_ADVICE, Report, Scope, Tally};
use super::shelf::{Part, Shelf};
use crate::books::reports::summary::{self, Group, Label, grouped};
use crate::books::reports::{Entry, Flow, Ledger, Remarks};
use crate::books::{BankAccount, ContactId, Day, Money, Period, Sums, Transaction, TransactionStatus};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;
use crate::tools::arguments::group;
use crate::tools::toolbox::Context;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    of: Subject,
    group_by: Option<Grouping>,
    contact_id: Option<ContactId>,
    #[serde(flatten, deserialize_with = "group")]
    scope: Scope,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Subject {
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
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Summary {
    Documents {
        #[serde(flatten)]
        totals: Totals<Sums>,
        foreign: Option<Vec<ForeignTotal>>,
    },
    Transactions {
        #[serde(flatten)]
        totals: Totals<Movements>,
        private: Tally,
    },
}

#[derive(Serialize)]
pub struct Totals<Figures> {
    #[serde(flatten)]
    covering: Covering,
    #[serde(flatten)]
    figures: Figures,
    count: usize,
    groups: Vec<Group<Figures>>,
}

/// A part of the total, in its own currency and in euros.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ForeignTotal {
    currency: String,
    gross: Money,
    gross_in_euros: Money,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Movements {
    received: Money,
    paid: Money,
    net: Money,
}

impl AddAssign for Movements {
    fn add_assign(&mut self, other: Self) {
        *self =
            Self { received: self.received + other.received, paid: self.paid + other.paid, net: self.net + other.net };
    }
}

pub async fn run(context: Context, args: Args) -> Result<Report<Summary>> {
    let (period, grouping) = (args.scope.period.resolve()?, args.group_by.unwrap_or(Grouping::Month));
    let flow = match args.of {
        Subject::Revenue => Some(Flow::Revenue),
        Subject::Expenses => Some(Flow::Expense),
        Subject::Transactions if args.contact_id.is_some() || grouping == Grouping::TaxRule => {
            return Err(Error::validation(
                "Transactions have no contact id and no tax rule. `groupBy` contact groups them by name.",
            ));
        }
        Subject::Transactions => None,
    };
    if let Some(id) = args.contact_id {
        context.books().await?.contact(id).await?;
    }
    let work = |shelf: Arc<Shelf>| async move {
        let mut remarks = Remarks::default();
        let summary = match flow {
            Some(flow) => {
                let ledger = shelf.ledger().await?;
                let mut entries = counted(ledger.noting(&mut remarks), flow, period, &mut remarks);
                entries.retain(|(_, entry)| args.contact_id.is_none() || entry.source.party.id == args.contact_id);
                remarks.in_general(&format!("Finished documents by their date, paid or not. Drafts, reminders, templates and non-taxable money are left out. {NO_TAX_ADVICE}"));
                of_documents(&entries, period, grouping)
            }
            None => {
                let read =
                    shelf.part(&format!("transactions {period:?}"), move |books| transactions(books, period)).await?;
                remarks.in_general("Bank transactions in euros by value date, transfers between own accounts included. Private ones are left out. This is no revenue or profit.");
                of_transactions(read.noting(&mut remarks), period, grouping)
            }
        };
        Ok((summary, remarks))
    };
    context.report(args.scope.reading(), work).await
}

/// With its day.
pub(super) fn counted<'a>(
    ledger: &'a Ledger,
    flow: Flow,
    period: Period,
    remarks: &mut Remarks,
) -> Vec<(Day, Entry<'a>)> {
    let mut counted = Vec::new();
    for entry in ledger.entries().filter(|entry| entry.flow == flow && entry.is_business()) {
        if let Some(day) = entry.day_or_gap(entry.document.day, remarks).filter(|day| period.contains(Some(*day))) {
            entry.name_doubt(remarks);
            counted.push((day, entry));
        }
    }
    counted
}

impl Grouping {
    fn of_time(self, day: Day) -> Option<Label> {
        match self {
            Self::Month => Some(summary::month(day)),
            Self::Quarter => Some(summary::quarter(day)),
            Self::Year => Some(summary::year(day)),
            Self::Contact | Self::TaxRule => None,
        }
    }

    fn totals<Figures>(
        self,
        period: Period,
        rows: Vec<(Label, Figures)>,
        weight: fn(&Figures) -> Money,
    ) -> Totals<Figures>
    where
        Figures: Copy + Default + AddAssign,
    {
        let mut figures = Figures::default();
        rows.iter().for_each(|(_, own)| figures += *own);
        let weight = matches!(self, Self::Contact | Self::TaxRule).then_some(weight);
        Totals { covering: period.into(), figures, count: rows.len(), groups: grouped(rows, weight) }
    }
}

fn named(name: Option<&str>) -> Label {
    (crate::books::text::one_line(name.unwrap_or("none"), 80), None)
}

fn of_documents(entries: &[(Day, Entry)], period: Period, grouping: Grouping) -> Summary {
    let label = |day: Day, entry: &Entry| {
        let party = &entry.source.party;
        grouping.of_time(day).unwrap_or_else(|| match (grouping, party.id, entry.rule) {
            (Grouping::Contact, Some(id), _) => (id.to_string(), Some(named(party.name.as_deref()).0)),
            (Grouping::Contact, None, _) => named(party.name.as_deref()),
            (_, _, Some(rule)) => (rule.0.to_string(), Some(rule.english().to_owned())),
            (_, _, None) => named(None),
        })
    };
    let mut foreign = BTreeMap::<&str, (Money, Money)>::new();
    for (_, entry) in entries {
        if let Some(own) = &entry.source.foreign {
            let euros = entry.signed_sums().gross;
            let totals = foreign.entry(&own.currency).or_default();
            *totals = (totals.0 + own.sums.gross.scaled(euros, entry.source.sums.gross), totals.1 + euros);
        }
    }
    let foreign: Vec<_> = foreign
        .into_iter()
        .map(|(currency, (gross, gross_in_euros))| ForeignTotal {
            currency: currency.to_owned(),
            gross,
            gross_in_euros,
        })
        .collect();
    let rows = entries.iter().map(|(day, entry)| (label(*day, entry), entry.signed_sums())).collect();
    Summary::Documents {
        totals: grouping.totals(period, rows, |sums| sums.net),
        foreign: (!foreign.is_empty()).then_some(foreign),
    }
}

pub(super) type Statement = (Vec<Transaction>, Vec<BankAccount>);

pub(super) async fn transactions(books: Reader, period: Period) -> Result<Part<Statement>> {
    let (transactions, accounts) = tokio::try_join!(books.transactions(period, None, None), books.bank_accounts())?;
    let mut gaps = Vec::new();
    Ok(Part::new((transactions.noting(&mut gaps), accounts.noting(&mut gaps)), gaps))
}

fn of_transactions((transactions, accounts): &Statement, period: Period, grouping: Grouping) -> Summary {
    let is_in_euros = |own: &&Transaction| {
        accounts.iter().all(|account| account.id != own.check_account_id || account.currency == "EUR")
    };
    let (private, business): (Vec<_>, Vec<_>) =
        transactions.iter().filter(is_in_euros).partition(|own| own.status == TransactionStatus::Private);
    let row = |own: &&Transaction| {
        let movements =
            Movements { received: own.amount.max(Money::ZERO), paid: (-own.amount).max(Money::ZERO), net: own.amount };
        (grouping.of_time(own.date).unwrap_or_else(|| named(own.name.as_deref())), movements)
    };
    Summary::Transactions {
        totals: grouping.totals(period, business.iter().map(row).collect(), |movements| movements.net),
        private: private.iter().map(|own| own.amount).collect(),
    }
}
