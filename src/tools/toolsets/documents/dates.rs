//! Checks the date and the service period of a sales document against the rules in `books`, and words what is wrong.

use super::related;
use crate::books::sales::service_days::{self, DateProblem};
use crate::books::{Document, DocumentType};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;

/// We check first, because sevDesk refuses wrong days only after it has reserved a number for the document.
pub async fn check(sevdesk: &Reader, draft: &Document) -> Result<()> {
    let refuse = |fault| Error::validation(explanation(fault));
    service_days::check(draft).map_err(refuse)?;
    if let Some(invoice) = related::credited_invoice(sevdesk, draft).await? {
        service_days::check_credit(draft, &invoice).map_err(refuse)?;
    }
    if let (DocumentType::Final, Some(day)) = (draft.r#type, draft.day)
        && let Some((_, invoices)) = related::order_and_its_invoices(sevdesk, draft).await?
    {
        service_days::check_final(day, &invoices).map_err(refuse)?;
    }
    Ok(())
}

pub fn explanation(fault: DateProblem) -> String {
    match fault {
        DateProblem::EndsBeforeItStarts { from, until } => {
            format!(
                "`deliveryDateUntil` ({until}) is before the first day of the service ({from}). Set `deliveryDate`."
            )
        }
        DateProblem::StartsAfterInvoiceDay { from, invoice_day } => format!(
            "The service day ({from}) is after the invoice's day ({invoice_day}), which sevDesk allows only on an \
             advance invoice. Change `deliveryDate` or `date`, or bill an advance with \
             sevdesk_invoice_create_from_order."
        ),
        DateProblem::PeriodThatInvoiceLacks => "The invoice has no service period, so sevDesk allows none on its \
                                                credit note. Leave out or clear `deliveryDateUntil`."
            .to_owned(),
        DateProblem::EndsBeforeInvoicePeriod { invoice_until } => format!(
            "The invoice's service period ends on {invoice_until}, so its credit note needs a `deliveryDateUntil` that \
             is not earlier."
        ),
        DateProblem::FinalBeforeAdvance { advance_day } => {
            format!(
                "A final invoice may not be dated before its advances, and the last of them is dated {advance_day}."
            )
        }
    }
}
