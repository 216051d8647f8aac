//! The checks that a sales draft must pass before it is saved.

use crate::books::draft::SalesDraft;
use crate::books::sales::drafting::{self, AmountRefusal, FixedAmountsReason, MAX_AMOUNT};
use crate::books::{Company, DocumentKind, DocumentType, FullDocument};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::{credit_limit, dates, naming, related};

/// Checks for what sevDesk would refuse only after a number is used up, or only when finalizing.
pub async fn check_draft(sevdesk: &Reader, company: &Company, draft: &FullDocument) -> Result<()> {
    let document = &draft.document;
    if document.r#type == DocumentType::Reminder {
        return Ok(());
    }
    draft.check_tax(company.small_business).map_err(Error::validation)?;
    drafting::check_amounts(draft).map_err(|refusal| match refusal {
        AmountRefusal::NoPositions => Error::validation("There would be no `positions`. A draft needs at least one."),
        AmountRefusal::TooLarge => too_large(),
        AmountRefusal::Negative => {
            let is_credit = document.kind == DocumentKind::CreditNote;
            let advice = if is_credit { "A credit note's amounts are positive." } else { "Use a credit note." };
            Error::validation(format!(
                "The total would be {}, and sevDesk does not finalize a negative one. {advice}",
                document.sums_in_own_currency().gross.with_code()
            ))
        }
    })?;
    if let Some(invoice) = related::credited_invoice(sevdesk, document).await? {
        credit_limit::check(sevdesk, &credit_limit::load_invoice(sevdesk, invoice).await?, draft).await?;
    }
    dates::check(sevdesk, document).await
}

pub fn too_large() -> Error {
    Error::validation(format!("Amounts must stay below {MAX_AMOUNT} EUR. Check the quantities and prices."))
}

pub fn check_amounts_can_change(draft: &SalesDraft) -> Result<()> {
    let document = &draft.after.document;
    let obstacle = match drafting::check_amounts_can_change(&draft.after) {
        Ok(()) => return Ok(()),
        Err(FixedAmountsReason::Reminder) => "a reminder's amount comes from its invoice",
        Err(FixedAmountsReason::FinalInvoice) => {
            "sevDesk deducts the advances of a final invoice in a way that is not documented"
        }
        Err(FixedAmountsReason::PositionDiscountAsAmount) => {
            "a position has a discount as an amount, which would get lost"
        }
    };
    Err(Error::validation(format!(
        "The amounts of the {} cannot be changed safely: {obstacle}. The user should do this in sevDesk.",
        naming::for_model(document)
    )))
}
