//! What is likely wrong with a sales document, though sevDesk would accept it.

use super::view::Contents;
use super::{describe, related};
use crate::books::{
    Country, Day, Document, DocumentType, Money, Period, TaxRule, Transaction, TransactionStatus, text,
};
use crate::error::{Error, Result};
use crate::language::{Language, say};
use crate::sevdesk::Reader;

const FAR_AHEAD_DAYS: i32 = 31;

/// Shown when a draft is made, and again when it becomes binding.
pub async fn about_draft(books: &Reader, language: Language, draft: &Contents) -> Result<Vec<String>> {
    let (document, today) = (&draft.document, Day::today());
    if document.r#type == DocumentType::Reminder {
        return Ok(Vec::new());
    }
    let off_order = related::about_order_total(books, language, document).await?;
    let is_taxed_here = document.tax_rule == Some(TaxRule::DOMESTIC);
    let lacks_vat_id = match document.party.id.filter(|_| document.tax_rule.is_some_and(TaxRule::needs_customer_vat_id))
    {
        Some(contact) => books.contact(contact).await?.vat_id.is_none(),
        None => false,
    };
    let mut printed = draft.positions.iter().flat_map(|position| [&position.name, &position.text]).flatten();
    let looks_like_html = |text: &String| {
        text.split('<').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic() || "/!".contains(c)))
    };
    let checks = [
        (
            document
                .address
                .as_ref()
                .is_none_or(|address| !address.lines().skip(1).any(|line| line.contains(char::is_numeric))),
            say!(
                language,
                "The recipient's postal address is missing or incomplete.",
                "Die Anschrift des Empfängers fehlt oder ist unvollständig."
            ),
        ),
        (
            is_taxed_here && document.country_id.is_some_and(|country| country != Country::GERMANY),
            say!(
                language,
                "The customer is abroad, but this is taxed as a German sale. Check whether another tax rule applies.",
                "Der Kunde sitzt im Ausland, berechnet wird aber wie im Inland. Prüfen Sie, ob eine andere Steuerregel gilt.",
            ),
        ),
        (
            is_taxed_here && draft.positions.iter().any(|position| position.tax_rate.is_zero()),
            say!(
                language,
                "A position has 0 % VAT on a taxable sale. Exempt sales have tax rules of their own.",
                "Eine Position hat 0 % USt. bei steuerpflichtigem Umsatz. Für steuerfreie Umsätze gibt es eigene Steuerregeln.",
            ),
        ),
        (
            document.tax_rule == Some(TaxRule::INTRA_EU_SUPPLY) && !document.sums.tax.is_zero(),
            say!(
                language,
                "An intra-EU supply is free of VAT, but this charges some. Its positions should have 0 %.",
                "Eine innergemeinschaftliche Lieferung ist steuerfrei, hier wird aber USt. berechnet. Die Positionen sollten 0 % haben."
            ),
        ),
        (
            lacks_vat_id,
            say!(
                language,
                "This tax rule needs the customer's VAT id, and the contact has none.",
                "Diese Steuerregel verlangt die USt-IdNr. des Kunden. Beim Kontakt fehlt sie."
            ),
        ),
        (
            document.day.is_some_and(|day| day.days_since(today) > FAR_AHEAD_DAYS),
            say!(
                language,
                "Its date is more than a month in the future.",
                "Das Datum liegt mehr als einen Monat in der Zukunft."
            ),
        ),
        (
            document.due.is_some_and(|due| due < today),
            say!(
                language,
                "Its due date has passed, so it is overdue from the start.",
                "Das Zahlungsziel ist schon abgelaufen. Das Dokument ist sofort überfällig."
            ),
        ),
        (
            printed.any(looks_like_html),
            say!(
                language,
                "A position holds text in angle brackets, which sevDesk may take for formatting. Check the printed document.",
                "Eine Position enthält Text in spitzen Klammern, den sevDesk als Formatierung lesen könnte. Prüfen Sie das gedruckte Dokument.",
            ),
        ),
    ];

    Ok(checks.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).chain(off_order).collect())
}

/// Nobody should be reminded of what they have paid.
pub async fn about_reminder(books: &Reader, language: Language, document: &Document) -> Result<Vec<String>> {
    let Some((open, (kind, id))) = document.invoice_open.zip(document.origin) else { return Ok(Vec::new()) };
    if open <= Money::ZERO {
        return Err(Error::validation(format!(
            "The invoice behind the {} is paid or cancelled, so there is nothing to remind of.",
            describe::called(document)
        )));
    }
    let is_outdated = document.reminder_total.is_some_and(|demanded| demanded > open);
    let open = language.euros(open);
    let outdated = is_outdated.then(|| {
        say!(
            language,
            "Only {open} is still open on the invoice, less than this reminder demands.",
            "Auf der Rechnung sind nur noch {open} offen, weniger als diese Mahnung fordert."
        )
    });
    let maybe_settled = about_reminding_of(books, language, &books.document(kind, id).await?).await?;
    Ok(outdated.into_iter().chain(maybe_settled).collect())
}

pub async fn about_reminding_of(books: &Reader, language: Language, invoice: &Document) -> Result<Vec<String>> {
    let credited = related::about_credits_on_reminded(books, language, invoice).await?;
    Ok(credited.into_iter().chain(about_unassigned_payment(books, language, invoice).await?).collect())
}

/// The customer may have paid, with the money not booked yet.
async fn about_unassigned_payment(books: &Reader, language: Language, invoice: &Document) -> Result<Option<String>> {
    // One query for every invoice, so that a dunning run reads it once.
    let unassigned = books.transactions(Period::ALL_TIME, None, Some(TransactionStatus::Unassigned)).await?.rows;

    let names_it = |row: &Transaction| {
        row.purpose
            .as_ref()
            .zip(invoice.number.as_ref())
            .is_some_and(|(purpose, number)| text::squeezed(purpose).contains(&text::squeezed(number)))
    };
    let looks_like_it = |row: &&Transaction| {
        row.amount > Money::ZERO
            && invoice.day.is_none_or(|day| row.date >= day)
            && (row.amount == invoice.open() || names_it(row))
    };
    Ok(unassigned.iter().find(looks_like_it).map(|row| {
        let (amount, day, id) = (language.euros(row.amount), language.day(row.date), row.id);
        say!(
            language,
            "An unassigned bank transaction of {amount} on {day} (id {id}) looks like the payment. Check it before reminding.",
            "Ein nicht zugeordneter Bankumsatz über {amount} vom {day} (ID {id}) sieht nach der Zahlung aus. Prüfen Sie ihn vor dem Mahnen.",
        )
    }))
}
