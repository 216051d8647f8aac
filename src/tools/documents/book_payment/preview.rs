//! A payment as the user sees it before it is booked.

use super::{Source, written_off};
use crate::books::{Day, Document, Transaction, text};
use crate::guard::Preview;
use crate::language::{Language, say};
use crate::sevdesk::{Booking, Difference, Settlement};
use crate::tools::documents::describe;

fn describe_difference(preview: &mut Preview, language: Language, document: &Document, booking: &Booking) {
    let Settlement::Short(difference) = booking.settlement else { return };
    let waived = written_off(document, booking);
    let label = match difference {
        Difference::Skonto => language.pick("Written off as early-payment discount", "Als Skonto ausgebucht"),
        Difference::Fees => language.pick("Written off as bank fees", "Als Gebühren ausgebucht"),
    };
    preview.fact(label, language.euros(waived));
    let was_agreed = document.skonto.zip(document.day).is_some_and(|(skonto, day)| {
        waived <= document.sums.gross.percent(skonto.percent) && booking.day <= day.plus_days(skonto.days)
    });
    if difference == Difference::Skonto && !was_agreed {
        preview.warnings.push(say!(
            language,
            "The document grants no such early-payment discount: it has none, a smaller one, or its term had passed.",
            "Das Dokument gewährt dieses Skonto nicht: Es nennt keines oder ein kleineres, oder die Frist war abgelaufen.",
        ));
    }
}

fn mentions(transaction: &Transaction, document: &Document) -> bool {
    [&document.number, &document.party.name]
        .into_iter()
        .flatten()
        .any(|name| text::matches(name, [transaction.name.as_deref(), transaction.purpose.as_deref()]))
}

pub(super) fn of(
    language: Language,
    document: &Document,
    source: &Source,
    booking: &Booking,
    asked_day: Option<Day>,
) -> Preview {
    let (name, amount) = (describe::name(language, document), language.euros(booking.amount));
    let topic = if document.is_paid_to_us() {
        say!(language, "Book a payment received", "Zahlungseingang buchen")
    } else {
        say!(language, "Book a payment made", "Zahlungsausgang buchen")
    };
    let mut preview = Preview::new(
        topic,
        say!(language, "Book a payment of {amount} on {name}.", "Zahlung von {amount} auf {name} buchen."),
        say!(
            language,
            "A booked payment can be taken back only together with all other payments on its document, and not at all once it is enshrined.",
            "Eine gebuchte Zahlung lässt sich nur zusammen mit allen anderen Zahlungen des Dokuments zurücknehmen, nach dem Festschreiben gar nicht mehr.",
        ),
    );
    preview.fact(language.pick("Payment", "Zahlung"), &amount);
    preview.fact(language.pick("Paid on", "Bezahlt am"), language.day(booking.day));
    preview.fact(language.pick("Account", "Konto"), &source.account.name);
    if let Some(transaction) = &source.transaction {
        let lines = [Some(language.euros(transaction.amount)), transaction.name.clone(), transaction.purpose.clone()];
        preview.fact(
            language.pick("Bank transaction", "Bankumsatz"),
            lines.into_iter().flatten().collect::<Vec<_>>().join("\n"),
        );
    }
    describe_difference(&mut preview, language, document, booking);
    let rest = document.open() - booking.amount - written_off(document, booking);
    preview.optional_fact(
        language.pick("Billed by advances", "Durch Abschläge berechnet"),
        (!document.billed_before.is_zero()).then(|| language.euros(document.billed_before)),
    );
    preview.fact(language.pick("Open before", "Offen vorher"), language.euros(document.open()));
    preview.fact(language.pick("Open afterwards", "Offen danach"), language.euros(rest));
    describe::head(&mut preview, language, document);
    preview.concerning(document.party.name.as_deref(), Some(booking.amount));

    let still_open = language.euros(rest);
    preview.afterwards(&match rest.is_zero() {
        true => say!(language, "The document counts as paid.", "Das Dokument gilt als bezahlt."),
        false => say!(language, "{still_open} stays open.", "{still_open} bleiben offen."),
    });
    if asked_day.is_some_and(|asked| asked != booking.day) {
        preview.warnings.push(say!(
            language,
            "The payment takes the bank transaction's date, not the one that was asked for.",
            "Die Zahlung erhält das Datum des Bankumsatzes, nicht das angegebene."
        ));
    }
    if source.transaction.as_ref().is_some_and(|transaction| !mentions(transaction, document)) {
        preview.warnings.push(say!(
            language,
            "The bank transaction names neither this document nor its contact.",
            "Der Bankumsatz nennt weder dieses Dokument noch seinen Kontakt."
        ));
    }
    if document.day.is_some_and(|day| booking.day < day) {
        preview.warnings.push(say!(
            language,
            "The payment is dated before the document.",
            "Die Zahlung liegt vor dem Datum des Dokuments."
        ));
    }
    if let Some(left) = source.available.map(|available| available - booking.amount).filter(|left| !left.is_zero()) {
        let left = language.euros(left);
        preview.warnings.push(say!(
            language,
            "{left} of the bank transaction stays unassigned.",
            "{left} des Bankumsatzes bleiben ohne Zuordnung."
        ));
    }
    preview
}
