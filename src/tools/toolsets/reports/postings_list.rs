//! `sevdesk_postings_list`: the postings of the journal that a report's figures are summed from.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::report::{Coverage, Report, ReportArgs};
use super::sources::JournalSources;
use super::vat_basis;
use crate::books::chart::{AccountClass, ChartAccount};
use crate::books::reports::Remarks;
use crate::books::reports::journal::{EuerAdjustment, JournalView, Posting, PostingEvent, PostingSubject, SalesDetail};
use crate::books::reports::vat::Basis;
use crate::books::{Day, Money, Period, RecordRef, TaxRule, text};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::personal::PersonalText;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{PageItems, Paging};
use crate::tools::framework::query::Query;
use crate::tools::framework::values::SingleLine;
use crate::tools::toolsets::documents::labels::LabelArgs;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Default documents (revenue, expenses); payments are behind profit and bridge
    of: Option<PostingKind>,
    /// A number, a name, or a step of the bridge
    account: Option<SingleLine>,
    basis: Option<Basis>,
    #[serde(flatten, deserialize_with = "group")]
    labels: LabelArgs,
    #[serde(flatten, deserialize_with = "group")]
    report: ReportArgs,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum PostingKind {
    Documents,
    Payments,
    Euer,
    Vat,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Postings {
    #[serde(flatten)]
    coverage: Coverage,
    of: PostingKind,
    basis: Option<Basis>,
    /// `debit`, `credit` and `balance` cover all postings, not only this page.
    debit: Money,
    credit: Money,
    balance: Money,
    #[serde(flatten)]
    page: PageItems<PostingItem>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PostingItem {
    date: Day,
    account: Option<String>,
    account_name: String,
    class: AccountClass,
    derived: Option<bool>,
    amount: Money,
    base: Option<Money>,
    tax_rule: Option<TaxRule>,
    tax_rate: Option<String>,
    reason: Option<EuerAdjustment>,
    #[serde(flatten)]
    record: RecordRef,
    number: Option<String>,
    name: Option<PersonalText>,
}

pub async fn run(context: Context, args: Args) -> Result<Report<Postings>> {
    let (from, to) = args.report.period.first_and_last_day()?;
    let (period, kind) = (Period::between(from, to), args.of.unwrap_or(PostingKind::Documents));
    let filter = args.account.as_ref().map(|typed| AccountFilter::of(&typed.0, &context));
    let refresh = args.report.refresh;
    let work = |books: Arc<CopyReader>| async move {
        let mut remarks = Remarks::default();
        let labels = args.labels.resolve(books.sevdesk(), &mut remarks.gaps).await?;
        let basis = match kind {
            PostingKind::Vat => {
                Some(vat_basis::choose_basis(args.basis, vat_basis::filed_returns(&books).await?.as_ref())?)
            }
            _ => None,
        };
        let view = match basis {
            Some(basis) => JournalView::Vat(basis),
            None if kind == PostingKind::Documents => JournalView::Documents(None, SalesDetail::Accounts),
            None => JournalView::Payments,
        };
        let sources = JournalSources::read(&books, view, period).await?;
        let mut journal = sources.journal(&books, view, period, &mut remarks).await?;
        labels.narrow(&mut journal, sources.ledger(), &mut remarks);
        let is_asked = |posting: &&Posting| {
            matches!(posting.event, PostingEvent::Adjustment(..)) == (kind == PostingKind::Euer)
                && filter.as_ref().is_none_or(|filter| filter.matches(&posting.account))
        };
        let mut postings: Vec<&Posting> = journal.postings().iter().filter(is_asked).collect();
        postings.sort_by_key(|posting| posting.day);

        if postings.is_empty() && filter.is_some() {
            remarks.add_general_note(
                "No posting of this kind is on that account. Bank and bridge accounts need `of` payments.",
            );
        }
        remarks.add_general_note(kind.explanation());
        remarks.add_general_note("Debits are positive (costs, money into the bank), and credits negative (income).");
        let amounts = postings.iter().map(|posting| posting.amount);
        let debit: Money = amounts.clone().filter(|amount| *amount > Money::ZERO).sum();
        let balance: Money = amounts.sum();
        let page = args.paging.items(postings.into_iter().map(PostingItem::of));
        let postings =
            Postings { coverage: period.into(), of: kind, basis, debit, credit: debit - balance, balance, page };
        Ok((postings, remarks))
    };
    context.report(refresh, work).await
}

impl PostingKind {
    fn explanation(self) -> &'static str {
        match self {
            Self::Documents => {
                "Documents by their date, paid or not, as in sevdesk_records_summarize. For the figures of \
                 sevdesk_profit_and_loss, set `of` to payments."
            }
            Self::Payments => "Money by the day it moved, as in `profit` and `bridge` of sevdesk_profit_and_loss.",
            Self::Euer => {
                "The adjustments of `euer` in sevdesk_profit_and_loss. Those for VAT are under `of` payments."
            }
            Self::Vat => "VAT by the day it arose, as in sevdesk_vat_summary.",
        }
    }
}

enum AccountFilter {
    Number(u32),
    Class(AccountClass),
    Profit,
    Name(Query),
}

impl AccountFilter {
    /// A number may have leading zeros, and be followed by the account's name.
    fn of(typed: &str, context: &Context) -> Self {
        let typed = typed.strip_prefix("Konto ").unwrap_or(typed);
        let is_typed = |word: &str| text::folded_alphanumerics(word) == text::folded_alphanumerics(typed);
        let class = AccountClass::ALL.into_iter().find(|class| json!(class).as_str().is_some_and(is_typed));
        match (typed.split_whitespace().next().and_then(|word| word.parse().ok()), class) {
            _ if is_typed("profit") => Self::Profit,
            (_, Some(class)) => Self::Class(class),
            (Some(number), None) => Self::Number(number),
            (None, None) => Self::Name(context.query(&SingleLine(typed.to_owned()))),
        }
    }

    fn matches(&self, account: &ChartAccount) -> bool {
        match self {
            Self::Number(number) => account.number == Some(*number),
            Self::Class(class) => account.class == *class,
            Self::Profit => account.class.is_in_profit(),
            Self::Name(name) => name.matches(&[Some(account.name.as_str())]),
        }
    }
}

impl PostingItem {
    fn of(posting: &Posting) -> Self {
        let account = &posting.account;
        Self {
            date: posting.day,
            account: account.number.map(|number| number.to_string()),
            account_name: account.name.clone(),
            class: account.class,
            derived: (account.derived && account.number.is_some()).then_some(true),
            amount: posting.amount,
            base: if let PostingSubject::VatReturnLine(_, figures) = posting.subject { figures.base } else { None },
            tax_rule: posting.origin().and_then(|origin| origin.rule),
            tax_rate: posting.rate().map(|rate| rate.to_string()),
            reason: if let PostingEvent::Adjustment(reason, _) = posting.event { Some(reason) } else { None },
            record: posting.record.reference(),
            number: posting.record.number().map(str::to_owned),
            name: posting.record.name(),
        }
    }
}
