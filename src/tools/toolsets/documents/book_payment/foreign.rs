//! What the preview and the result say about a payment on a document in a foreign currency.

use super::payment::PlannedPayment;
use crate::books::doubt::OpenAmountDoubt;
use crate::books::paying::foreign::{SettlementRisk, in_own_currency, settlement_risk};
use crate::books::{Document, Money, Status};
use crate::language::{Language, say};
use crate::tools::toolsets::documents::naming;

/// Shows euros, and for a foreign document also what they come to at its rate.
pub fn in_both_currencies(language: Language, document: &Document, amount: Money) -> String {
    let euros = language.money(amount);
    match in_own_currency(document, amount).filter(|own| !own.is_zero()).map(|own| language.money(own)) {
        Some(own) => say!(language, "{euros} ({own} at the document's rate)", "{euros} ({own} zum Kurs des Dokuments)"),
        None => euros,
    }
}

pub fn consequence(language: Language) -> String {
    say!(
        language,
        "A payment on a document in a foreign currency cannot be taken back from here, only in sevDesk.",
        "Eine Zahlung auf ein Dokument in Fremdwährung lässt sich nicht von hier aus zurücknehmen, nur in sevDesk."
    )
}

pub fn preview_warnings(language: Language, payment: &PlannedPayment) -> Vec<String> {
    let (PlannedPayment { document, booking, .. }, mut warnings) = (payment, Vec::new());
    let (currency, open) = (document.currency(), document.payable_amount());
    if !currency.is_foreign() {
        return warnings;
    }
    if document.doubt == Some(OpenAmountDoubt::PaymentCurrency) {
        let paid = language.money(document.paid.abs());
        warnings.push(say!(
            language,
            "The earlier payments are taken as {paid}. If they were entered in {currency}, another amount is open.",
            "Die bisherigen Zahlungen gelten als {paid}. Wurden sie in {currency} erfasst, ist ein anderer Betrag \
             offen."
        ));
    }
    if booking.transaction.is_none() && booking.amount == open {
        let open = language.money(open);
        warnings.push(say!(
            language,
            "{open} is the amount at the document's rate. Check that exactly these euros moved on the account.",
            "{open} ist der Betrag zum Kurs des Dokuments. Prüfen Sie, ob genau diese Euro über das Konto gingen."
        ));
    }
    match settlement_risk(document, booking.amount, payment.open_afterwards()).filter(|_| !payment.has_write_off()) {
        Some(SettlementRisk::StaysPartlyPaid) => warnings.push(say!(
            language,
            "sevDesk may compare these euros with the total in {currency}. The document then stays partly paid until \
             you close it in sevDesk. The account's balance is right either way.",
            "sevDesk vergleicht diese Euro möglicherweise mit der Summe in {currency}. Das Dokument bleibt dann \
             teilbezahlt, bis Sie es in sevDesk abschließen. Der Kontostand stimmt in beiden Fällen."
        )),
        Some(SettlementRisk::ClosesEarly) => warnings.push(say!(
            language,
            "sevDesk may compare these euros with the total in {currency}, and then closes the document although a \
             part is unpaid.",
            "sevDesk vergleicht diese Euro möglicherweise mit der Summe in {currency} und schließt das Dokument dann, \
             obwohl ein Teil unbezahlt ist."
        )),
        None => {}
    }
    warnings
}

/// Warns if sevDesk has given the document another status than its euros call for.
pub fn about_status(payment: &PlannedPayment, now: &Document) -> Option<String> {
    let (total, name, rest) = (now.foreign?.sums.gross.with_code(), naming::for_model(now), payment.open_afterwards());
    let (amount, day) = (payment.booking.amount, payment.booking.day);
    let book_again = match payment.booking.transaction {
        Some(_) => format!("assign the transaction of {day} to it"),
        None => format!("enter the {amount} EUR of {day} on the same account"),
    };
    let in_sevdesk = format!("in sevDesk, open it, take its payments back, enter any earlier ones again, {book_again}");
    match (now.status == Status::Paid, rest.is_zero()) {
        (false, true) if !payment.has_write_off() => Some(format!(
            "The {amount} EUR are booked and the account's balance is right, but the {name} stays partly paid in \
             sevDesk, which seems to compare the euros with its {total}. Book nothing more on it: that money never \
             moved. Tell the user how to close it: {in_sevdesk}, and settle it as paid in full."
        )),
        (true, false) => Some(format!(
            "sevDesk closed the {name} although {rest} EUR of it is unpaid. It seems to compare the euros with its \
             {total}. The rest shows in no list of open items. Tell the user how to reopen it: {in_sevdesk}, and \
             choose a partial payment."
        )),
        _ => None,
    }
}
