//! Refuses a reminder that would ask for money which the customer probably does not owe.

use crate::books::matching::Candidate;
use crate::books::sales::reminder::{self, CreditCoverage};
use crate::books::{Document, DocumentKind};
use crate::error::{Error, OrAbsent, Result};
use crate::sevdesk::{DocumentQuery, Reader};
use crate::tools::toolsets::banking::matches::own_company;
use crate::tools::toolsets::documents::{naming, related};

pub async fn check_not_credited(sevdesk: &Reader, invoice: &Document) -> Result<()> {
    let problem = match reminder::credit_coverage(invoice, &related::credit_notes(sevdesk, invoice).await?) {
        CreditCoverage::Nothing => return Ok(()),
        CreditCoverage::AllThatIsOpen => "cover all that is open on it, so there is nothing to remind of.".to_owned(),
        CreditCoverage::Partial(amount) => format!(
            "over {} refer to it, and a reminder would not deduct them. Offset them with sevdesk_credit_note_offset \
             first.",
            amount.with_code()
        ),
    };
    Err(Error::validation(format!("The {} was not reminded of: credit notes {problem}", naming::for_model(invoice))))
}

pub async fn check_not_paid(sevdesk: &Reader, invoice: &Document) -> Result<()> {
    let receipts = sevdesk.unassigned_receipts().await?;
    if receipts.is_empty() {
        return Ok(());
    }
    let contact = async {
        let Some(id) = invoice.party.id else { return Ok(None) };
        sevdesk.contact(id).await.or_absent()
    };
    let unpaid = DocumentQuery::unpaid();
    let (open, contact, own_company) =
        tokio::try_join!(sevdesk.documents(DocumentKind::Invoice, &unpaid), contact, own_company(sevdesk))?;
    let iban = contact.and_then(|contact| contact.iban);
    let others = open.rows.into_iter().filter(|other| other.id != invoice.id);
    let candidates: Vec<Candidate> = others
        .chain([invoice.clone()])
        .map(|document| Candidate { iban: iban.clone().filter(|_| document.party.id == invoice.party.id), document })
        .collect();
    let Some(payment) = reminder::probable_payment(invoice, &receipts, &candidates, &own_company) else {
        return Ok(());
    };
    Err(Error::validation(format!(
        "The {} is probably paid, in whole or in part: transaction {} of {} over {} is not assigned and fits it. Book \
         that with sevdesk_transaction_book. If the user says that it is for something else, use \
         sevdesk_invoice_create_reminder and sevdesk_invoice_send_email.",
        naming::for_model(invoice),
        payment.id,
        payment.date,
        payment.amount.with_code()
    )))
}
