//! `sevdesk_books_check`: what to fix before a period goes to the tax adviser.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::{Coverage, NO_TAX_ADVICE, Report, ReportArgs};
use crate::books::reports::Remarks;
use crate::books::reports::check::{self, CheckInputs, CheckKind, Finding, Fix};
use crate::books::{Day, Period, Status};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{PageItems, Paging};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten, deserialize_with = "group")]
    report: ReportArgs,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BooksCheckReport {
    #[serde(flatten)]
    coverage: Coverage,
    ready: bool,
    counts: BTreeMap<CheckKind, usize>,
    #[serde(flatten)]
    page: PageItems<FindingItem>,
}

#[derive(Serialize)]
struct FindingItem {
    #[serde(flatten)]
    finding: Finding,
    tool: &'static str,
    fix: &'static str,
}

impl FindingItem {
    fn of(finding: Finding) -> Self {
        const FINALIZE: &str = "Finalize it, or delete the draft.";
        const RESET: &str = "If it is wrong, reset it to a draft and change or delete that.";
        let (tool, fix) = match finding.fix {
            Fix::FinalizeInvoice => ("sevdesk_invoice_finalize", FINALIZE),
            Fix::FinalizeCreditNote => ("sevdesk_credit_note_finalize", FINALIZE),
            Fix::FinalizeVoucher => ("sevdesk_voucher_finalize", FINALIZE),
            Fix::AttachReceiptToDraft => ("sevdesk_voucher_update_draft", "Attach the receipt with `file`."),
            Fix::AttachReceiptInSevdesk => (
                "sevdesk_voucher_get",
                "The user drops the receipt on the voucher in sevDesk. From here, only a draft takes a file.",
            ),
            Fix::BookTransaction => (
                "sevdesk_reconcile_suggest",
                "Find or create its document, then book it with sevdesk_transaction_book.",
            ),
            Fix::EnterMissingReceipt => {
                ("sevdesk_voucher_create_draft", "Get the receipt and enter it, unless the subscription has ended.")
            }
            Fix::ExplainNumberGap => (
                "sevdesk_activity",
                "Look for a deleted draft. A gap cannot be filled: note its reason for the tax adviser.",
            ),
            Fix::EnterCustomerVatId => ("sevdesk_contact_update", "Enter the customer's VAT id."),
            Fix::DeleteVoucherDraft => ("sevdesk_voucher_delete_draft", "Delete the draft."),
            Fix::CancelInvoice => ("sevdesk_invoice_cancel", "If it is wrong, cancel it."),
            Fix::CreditInvoice => ("sevdesk_credit_note_create_from_invoice", "If it is wrong, credit it."),
            Fix::ResetVoucher => ("sevdesk_voucher_reset", RESET),
            Fix::ResetCreditNote => ("sevdesk_credit_note_reset", RESET),
            Fix::ReverseEnshrinedVoucher => {
                ("sevdesk_voucher_create_draft", "It is enshrined. If it is wrong, reverse it with a negative voucher.")
            }
            Fix::AskAdviserAboutEnshrinedCreditNote => {
                ("sevdesk_credit_note_get", "It is enshrined. If it is wrong, ask the tax adviser.")
            }
        };
        Self { finding, tool, fix }
    }
}

pub async fn run(context: Context, args: Args) -> Result<Report<BooksCheckReport>> {
    let today = Day::today();
    let (given, last_month) = (args.report.period.resolve()?, today.month().plus(-1).period());
    let period = if given == Period::ALL_TIME { last_month } else { given };
    let refresh = args.report.refresh;
    let work = |books: Arc<CopyReader>| async move {
        let mut remarks = Remarks::default();
        let (records, unassigned, parties, company) = tokio::try_join!(
            books.whole_ledger(),
            books.unassigned_transactions(),
            books.parties(&mut remarks.gaps),
            books.sevdesk().company()
        )?;
        remarks.gaps.extend(records.gaps);
        let inputs = CheckInputs {
            ledger: &records.ledger,
            unassigned: &unassigned.collect_gaps(&mut remarks.gaps),
            parties: &parties,
            small_business: company.small_business,
            today,
        };
        let findings = check::findings(&inputs, period);
        let mut counts = BTreeMap::new();
        for finding in &findings {
            *counts.entry(finding.check).or_default() += 1;
        }

        let is_earlier = |day: Option<Day>| day.is_some() && day < period.from;
        let drafts = inputs
            .ledger
            .documents()
            .iter()
            .filter(|document| document.status == Status::Draft && is_earlier(document.day))
            .count();
        let transactions =
            inputs.unassigned.iter().filter(|unassigned| is_earlier(Some(unassigned.transaction.date))).count();
        if drafts + transactions > 0 {
            remarks.add_general_note(&format!(
                "Left from before this period, and not listed: {drafts} drafts, {transactions} unassigned transactions."
            ));
        }
        remarks.add_general_note(&format!(
            "Findings are hints, and some will have good reasons: ask the user before changing anything. \
             {NO_TAX_ADVICE}"
        ));

        let ready = findings.is_empty() && remarks.gaps.is_empty();
        let page = args.paging.items(findings.into_iter().map(FindingItem::of));
        Ok((BooksCheckReport { coverage: period.into(), ready, counts, page }, remarks))
    };
    context.report(refresh, work).await
}
