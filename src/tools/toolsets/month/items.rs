//! The entries of a plan's lists, as the result shows them.

use rust_decimal::Decimal;
use serde::Serialize;
use serde_json::json;

use super::files::MonthFiles;
use super::steps::{Step, StepSubject};
use crate::books::matching::TransactionCategory;
use crate::books::month::Habit;
use crate::books::reports::check::{Finding, Fix};
use crate::books::{Day, DocumentId, Link, Money, TransactionId};
use crate::personal::PersonalText;
use crate::tools::toolsets::banking::suggestion::{SuggestedDocument, Suggestion};
use crate::tools::toolsets::documents::other_tools::FINALIZE_VOUCHER;
use crate::tools::toolsets::reports::checked_books::FindingItem;

/// A question, or a task for sevDesk.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    transaction_id: Option<TransactionId>,
    date: Option<Day>,
    amount: Option<Money>,
    name: Option<PersonalText>,
    purpose: Option<PersonalText>,
    looks_like: Option<TransactionCategory>,
    documents: Option<Vec<SuggestedDocument>>,
    reasons: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    pub booked_before: Option<BookedBefore>,
    finding: Option<Finding>,
    pub topic: Option<&'static str>,
    question: Option<String>,
    /// The voucher that the question's text names.
    pub link: Option<Link>,
    if_yes: Option<Step>,
    how: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BookedBefore {
    account: String,
    tax_rate: Option<String>,
    tax_rule: Option<u64>,
}

#[derive(Serialize)]
pub struct UnusedFile {
    pub file: String,
    pub problem: Option<String>,
}

impl BookedBefore {
    pub fn of(habit: &Habit) -> Option<Self> {
        let account = habit.account()?;
        Some(Self {
            account: format!("{} {}", account.number?, account.name),
            tax_rate: habit.only_rate().as_ref().map(Decimal::normalize).map(|rate| rate.to_string()),
            tax_rule: habit.latest.tax_rule.map(|rule| rule.0),
        })
    }
}

impl Item {
    /// `hints` are the files that it is about, or may be about.
    pub fn about(line: Option<Suggestion>, hints: &[usize], files: &MonthFiles) -> Self {
        let places = || hints.iter().map(|file| &files.places[*file]);
        let (paths, warnings) = (places().map(|place| place.path.clone()), places().flat_map(|it| it.remarks.clone()));
        let item = Self { files: paths.collect(), warnings: warnings.collect(), ..Self::default() };
        match (line, hints.first().and_then(|file| files.receipts[*file].bill())) {
            (Some(line), _) => Self {
                transaction_id: Some(line.transaction_id),
                date: Some(line.date),
                amount: Some(line.amount),
                name: line.name,
                purpose: line.purpose,
                looks_like: line.looks_like,
                documents: line.documents,
                reasons: line.reasons,
                ..item
            },
            (None, Some(bill)) => Self {
                date: bill.voucher.day,
                amount: bill.is_in_euros.then_some(-bill.voucher.sums.gross),
                name: Some(bill.supplier().into()),
                ..item
            },
            (None, None) => item,
        }
    }

    pub fn name(&self) -> Option<&PersonalText> {
        self.name.as_ref()
    }

    pub fn subject(&self) -> StepSubject {
        let looks_like = self.looks_like.filter(|category| *category == TransactionCategory::ReturnedDebit);
        StepSubject { name: self.name.clone(), amount: self.amount, looks_like }
    }

    pub fn is_a_finding(&self) -> bool {
        self.finding.is_some()
    }

    pub fn with_question(self, question: impl Into<String>, if_yes: Option<Step>) -> Self {
        Self { question: Some(question.into()), if_yes, ..self }
    }

    pub fn with_task(self, how: String) -> Self {
        Self { how: Some(how), ..self }
    }

    pub fn of_finding(FindingItem { finding, tool, fix, .. }: FindingItem) -> Self {
        let first = finding.records.first().and_then(|record| record.reference.id.parse::<u64>().ok());
        let item = match finding.fix {
            Fix::EnterAsset | Fix::AttachReceiptInSevdesk => Self::default().with_question(fix, None),
            Fix::FinalizeVoucher => {
                let finalize = Step::new(FINALIZE_VOUCHER, json!({"id": first.map(DocumentId)}));
                Self::default().with_question("Shall this draft count in the books?", Some(finalize))
            }
            _ => Self::default().with_question(format!("{fix} ({tool})"), None),
        };
        let is_of_a_line = matches!(finding.fix, Fix::BookTransaction(_));
        Self { transaction_id: first.filter(|_| is_of_a_line).map(TransactionId), finding: Some(finding), ..item }
    }
}
