//! What is likely wrong with a sales document, though sevDesk would accept it.

use super::{naming, related};
use crate::books::sales::concerns::{self, Concern};
use crate::books::sales::reminder::{self, ReminderValidity};
use crate::books::{Day, Document, DocumentType, FullDocument};
use crate::error::{Error, Result};
use crate::language::{Language, say};
use crate::sevdesk::Reader;

/// Returns the warnings that are shown when a draft is made, and again when it becomes binding.
pub async fn about_draft(sevdesk: &Reader, language: Language, draft: &FullDocument) -> Result<Vec<String>> {
    let document = &draft.document;
    if document.r#type == DocumentType::Reminder {
        return Ok(Vec::new());
    }
    let off_order = related::about_order_total(sevdesk, language, document).await?;
    let vat_id = match document.party.id {
        Some(contact) if concerns::needs_customer_vat_id(document) => sevdesk.contact(contact).await?.vat_id,
        _ => None,
    };
    let concerns = concerns::find(draft, vat_id.as_deref(), Day::today());
    Ok(concerns.into_iter().map(|concern| wording(language, concern).to_owned()).chain(off_order).collect())
}

fn wording(language: Language, concern: Concern) -> &'static str {
    let (english, german) = match concern {
        Concern::IncompleteAddress => (
            "The recipient's postal address is missing or incomplete.",
            "Die Anschrift des Empfängers fehlt oder ist unvollständig.",
        ),
        Concern::DomesticRuleAbroad => (
            "The customer is abroad, but this is taxed as a German sale. Check whether another tax rule applies.",
            "Der Kunde sitzt im Ausland, berechnet wird aber wie im Inland. Prüfen Sie, ob eine andere Steuerregel \
             gilt.",
        ),
        Concern::ZeroRateOnTaxableSale => (
            "A position has 0 % VAT on a taxable sale. Exempt sales have tax rules of their own.",
            "Eine Position hat 0 % USt. bei steuerpflichtigem Umsatz. Für steuerfreie Umsätze gibt es eigene \
             Steuerregeln.",
        ),
        Concern::VatOnIntraEuSupply => (
            "An intra-EU supply is free of VAT, but this charges some. Its positions should have 0 %.",
            "Eine innergemeinschaftliche Lieferung ist steuerfrei, hier wird aber USt. berechnet. Die Positionen \
             sollten 0 % haben.",
        ),
        Concern::NoCustomerVatId => (
            "This tax rule needs the customer's VAT id, and the contact has none.",
            "Diese Steuerregel verlangt die USt-IdNr. des Kunden. Beim Kontakt fehlt sie.",
        ),
        Concern::InvalidCustomerVatId => (
            "The customer's VAT id does not have the form of one. This tax rule holds only with a valid id.",
            "Die USt-IdNr. des Kunden hat keine gültige Form. Diese Steuerregel gilt nur mit einer gültigen Nummer.",
        ),
        Concern::FarInTheFuture => {
            ("Its date is more than a month in the future.", "Das Datum liegt mehr als einen Monat in der Zukunft.")
        }
        Concern::OverdueFromTheStart => (
            "Its due date has passed, so it is overdue from the start.",
            "Das Zahlungsziel ist schon abgelaufen. Das Dokument ist sofort überfällig.",
        ),
        Concern::MarkupInPosition => (
            "A position holds text in angle brackets, which sevDesk may take for formatting. Check the printed \
             document.",
            "Eine Position enthält Text in spitzen Klammern, den sevDesk als Formatierung lesen könnte. Prüfen Sie das \
             gedruckte Dokument.",
        ),
        Concern::SeveralDiscounts => (
            "It has several discounts or surcharges, and sevDesk counts only the newest in the total.",
            "Es gibt mehrere Rabatte oder Aufschläge. sevDesk rechnet nur den neuesten in den Betrag ein.",
        ),
    };
    language.pick(english, german)
}

/// Checks a reminder against its invoice, because nobody should be reminded of what they have paid.
pub async fn about_reminder(sevdesk: &Reader, language: Language, document: &Document) -> Result<Vec<String>> {
    let Some((open, (kind, id))) = document.invoice_open_amount.zip(document.origin) else { return Ok(Vec::new()) };
    let demand = reminder::validity(document.reminder_total, open);
    if demand == ReminderValidity::Settled {
        return Err(Error::validation(format!(
            "The invoice behind the {} is paid or cancelled, so there is nothing to remind of.",
            naming::for_model(document)
        )));
    }
    let open = language.euros(open);
    let outdated = (demand == ReminderValidity::TooHigh).then(|| {
        say!(
            language,
            "Only {open} is still open on the invoice, less than this reminder demands.",
            "Auf der Rechnung sind nur noch {open} offen, weniger als diese Mahnung fordert."
        )
    });
    let maybe_settled = about_reminding_of(sevdesk, language, &sevdesk.document(kind, id).await?).await?;
    Ok(outdated.into_iter().chain(maybe_settled).collect())
}

pub async fn about_reminding_of(sevdesk: &Reader, language: Language, invoice: &Document) -> Result<Vec<String>> {
    let credited = related::about_credits_on_reminded(sevdesk, language, invoice).await?;
    Ok(credited.into_iter().chain(about_unassigned_payment(sevdesk, language, invoice).await?).collect())
}

async fn about_unassigned_payment(sevdesk: &Reader, language: Language, invoice: &Document) -> Result<Option<String>> {
    // The query is the same for every invoice, so that a batch of reminders sends it only once.
    let unassigned = sevdesk.unassigned_transactions().await?;
    let likely_payment = unassigned.rows.iter().find(|row| reminder::may_be_paid_by(invoice, row)).map(|row| {
        let (amount, day, id) = (language.euros(row.amount), language.day(row.date), row.id);
        say!(
            language,
            "An unassigned bank transaction of {amount} on {day} (id {id}) looks like the payment. Check it before \
             reminding.",
            "Ein nicht zugeordneter Bankumsatz über {amount} vom {day} (ID {id}) sieht nach der Zahlung aus. Prüfen \
             Sie ihn vor dem Mahnen.",
        )
    });
    let unchecked = (!unassigned.gaps.is_empty()).then(|| {
        say!(
            language,
            "Some bank transactions could not be read, and the payment may be among them. Check before reminding.",
            "Einige Bankumsätze ließen sich nicht lesen. Die Zahlung kann darunter sein. Prüfen Sie das vor dem Mahnen."
        )
    });
    Ok(likely_payment.or(unchecked))
}
