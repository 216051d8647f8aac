//! Writes an action as a step of a batch.

use serde::Serialize;
use serde_json::{Value, json};

use super::files::MonthFiles;
use crate::books::Money;
use crate::books::matching::TransactionCategory;
use crate::books::month::{Action, Booking, Part};
use crate::guard::OtherTool;
use crate::personal::PersonalText;
use crate::settings::Toolset::Banking;
use crate::tier::Tier::Commit;
use crate::tools::toolsets::banking::book_to_account;
use crate::tools::toolsets::banking::suggestion::Suggestion;
use crate::tools::toolsets::documents::other_tools::{
    BOOK_TRANSACTION, CREATE_VOUCHER, FOR_A_PAID_VOUCHER, IMPORT_EINVOICE, MARK_PRIVATE, RESET_TRANSACTION,
};

const BOOK_TO_ACCOUNT: OtherTool =
    OtherTool { name: "sevdesk_transaction_book_to_account", tier: Commit, toolset: Banking };

#[derive(Clone, Serialize)]
pub struct Step {
    tool: &'static str,
    arguments: Value,
    /// The tool itself, and those whose work it does.
    #[serde(skip)]
    pub tools: Vec<OtherTool>,
    /// A batch takes no other fields, so the plan lists these beside its steps.
    #[serde(skip)]
    pub subject: StepSubject,
}

/// The bank line or the bill that a step is for. The step itself names it only by an id or a file.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StepSubject {
    pub name: Option<PersonalText>,
    pub amount: Option<Money>,
    /// It is given only for a returned debit, whose step would otherwise undo a payment for no visible reason.
    pub looks_like: Option<TransactionCategory>,
}

fn part_arguments(part: &Part) -> Value {
    json!({
        "account": part.account.to_string(),
        "amount": part.amount,
        "taxRate": part.rate.map(|rate| rate.normalize().to_string()),
        "taxRule": part.rule.map(|rule| rule.0),
        "name": part.name,
        "like": part.like,
    })
}

impl Step {
    pub fn new(tool: OtherTool, arguments: Value) -> Self {
        Self { tool: tool.name, arguments, tools: vec![tool], subject: StepSubject::default() }
    }

    pub fn about(self, subject: StepSubject) -> Self {
        Self { subject, ..self }
    }

    fn doing_work_of(mut self, others: impl IntoIterator<Item = OtherTool>) -> Self {
        self.tools.extend(others);
        self
    }

    /// Returns `None` for a match that cannot be booked. The line's reasons then say why.
    pub fn of(action: &Action, line: Option<&Suggestion>, files: &MonthFiles) -> Option<Self> {
        let (id, file) = (line.map(|line| line.transaction_id), action.file().map(|file| &files.places[file].path));
        Some(match action {
            Action::BookMatch { .. } => {
                let allocations = line?.allocations.as_ref()?;
                let has_fee = allocations.iter().any(|allocation| allocation.makes_fee_voucher());
                Self::new(BOOK_TRANSACTION, json!({"id": id, "allocations": allocations, "file": file}))
                    .doing_work_of(FOR_A_PAID_VOUCHER.into_iter().filter(|_| has_fee))
            }
            Action::BookToAccounts(Booking { parts, file: index, supplier_name, number, date }) => {
                let parts: Vec<Value> = parts.iter().map(part_arguments).collect();
                let arguments = json!({
                    "id": id, "parts": parts, "file": file, "supplierName": supplier_name, "number": number,
                    "date": date,
                });
                let reads_einvoice = index.is_some_and(|index| files.receipts[index].bill().is_some());
                Self::new(BOOK_TO_ACCOUNT, arguments).doing_work_of(book_to_account::does_work_of(reads_einvoice))
            }
            Action::MarkPrivate => Self::new(MARK_PRIVATE, json!({"id": id})),
            Action::Reset(original) => Self::new(RESET_TRANSACTION, json!({"id": original})),
            Action::Import { account, .. } => {
                Self::new(IMPORT_EINVOICE, json!({"file": file, "account": account.to_string()}))
                    .doing_work_of([CREATE_VOUCHER])
            }
        })
    }
}
