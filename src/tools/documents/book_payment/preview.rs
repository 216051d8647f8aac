//! A payment as the user sees it before it is booked.

use super::{Payment, Source};
use crate::books::names::{Likeness, Name};
use crate::books::{Day, Difference, Document, DocumentKind, Money, Transaction, text};
use crate::error::Result;
use crate::guard::Preview;
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Settlement};
use crate::tools::documents::{describe, related};
use crate::tools::vouchers;

/// `action` is a whole sentence.
pub fn begin(language: Language, action: String, payments: &[Payment], source: &Source) -> Preview {
    let topic = if payments.iter().any(|payment| payment.document.brings_money_in()) {
        say!(language, "Book a payment received", "Zahlungseingang buchen")
    } else {
        say!(language, "Book a payment made", "Zahlungsausgang buchen")
    };
    let forecloses = say!(
        language,
        "A booked payment can be taken back only together with all other payments on its document, and not at all once it is enshrined.",
        "Eine gebuchte Zahlung lässt sich nur zusammen mit allen anderen Zahlungen des Dokuments zurücknehmen, nach dem Festschreiben gar nicht mehr.",
    );
    // In the action, which is all that a batch's table shows.
    let waived: Money = payments.iter().map(Payment::written_off).sum();
    let shown = language.euros(waived);
    let action = if waived.is_zero() {
        action
    } else {
        say!(language, "{action} Write off {shown}.", "{action} {shown} ausbuchen.")
    };
    let mut preview = Preview::new(topic, action, forecloses);
    if payments.iter().any(|payment| payment.draft.is_some()) {
        preview = preview.also_forecloses(vouchers::counts_from_now(language));
    }
    preview.optional_fact(
        language.pick("Paid on", "Bezahlt am"),
        payments.first().map(|payment| language.day(payment.booking.day)),
    );
    preview.fact(language.pick("Account", "Konto"), &source.account.name);
    if let Some(transaction) = &source.transaction {
        describe_transaction(&mut preview, language, transaction);
    }
    preview
}

pub fn describe_transaction(preview: &mut Preview, language: Language, transaction: &Transaction) {
    let lines = [Some(language.euros(transaction.amount)), transaction.name.clone(), transaction.purpose.clone()];
    preview.fact(
        language.pick("Bank transaction", "Bankumsatz"),
        lines.into_iter().flatten().collect::<Vec<_>>().join("\n"),
    );
}

pub async fn add(
    preview: &mut Preview,
    books: &Reader,
    language: Language,
    payment: &Payment,
    source: &Source,
) -> Result<()> {
    let Payment { document, booking, draft } = payment;
    preview.fact(language.pick("Payment", "Zahlung"), language.euros(booking.amount));
    describe_difference(preview, language, payment);
    preview.optional_fact(
        language.pick("Billed by advances", "Durch Abschläge berechnet"),
        (!document.billed_before.is_zero()).then(|| language.euros(document.billed_before)),
    );
    preview.fact(language.pick("Open before", "Offen vorher"), language.euros(document.payable()));
    preview.fact(language.pick("Open afterwards", "Offen danach"), language.euros(rest(payment)));
    match draft {
        Some(draft) => {
            preview.fact(
                language.pick("Draft", "Entwurf"),
                language.pick("Finalized in the same step", "Wird im selben Schritt fertiggestellt"),
            );
            describe::contents(preview, language, draft);
            preview.warnings.extend(vouchers::warnings_on_finalizing(books, language, document).await?);
        }
        None => describe::head(preview, language, document),
    }
    describe::receipt(preview, books, document);
    preview.warnings.extend(related::about_refund(books, language, document, booking.amount).await?);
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
    Ok(())
}

pub fn warn_of_remainder(preview: &mut Preview, language: Language, left: Money) {
    let shown = language.euros(left);
    preview.warnings.extend((!left.is_zero()).then(|| {
        say!(
            language,
            "{shown} of the bank transaction stays unassigned.",
            "{shown} des Bankumsatzes bleiben ohne Zuordnung."
        )
    }));
}

fn rest(payment: &Payment) -> Money {
    payment.document.payable() - payment.booking.amount - payment.written_off()
}

fn describe_difference(preview: &mut Preview, language: Language, payment: &Payment) {
    let Payment { document, booking, .. } = payment;
    let Settlement::Short(difference) = booking.settlement else { return };
    let waived = payment.written_off();
    let label = match difference {
        Difference::Skonto => language.pick("Written off as early-payment discount", "Als Skonto ausgebucht"),
        Difference::Fees => language.pick("Written off as bank fees", "Als Gebühren ausgebucht"),
    };
    preview.fact(label, language.euros(waived));
    let was_agreed = document.skonto.zip(document.day).is_some_and(|(skonto, day)| {
        waived <= document.sums.gross.percent(skonto.percent) && booking.day <= day.plus_days(skonto.days)
    });
    // A voucher does not keep its supplier's terms.
    if difference == Difference::Skonto && !was_agreed && document.kind != DocumentKind::Voucher {
        preview.warnings.push(say!(
            language,
            "The document grants no such early-payment discount: it has none, a smaller one, or its term had passed.",
            "Das Dokument gewährt dieses Skonto nicht: Es nennt keines oder ein kleineres, oder die Frist war abgelaufen.",
        ));
    }
}

fn mentions(transaction: &Transaction, document: &Document) -> bool {
    let names = transaction.name.as_deref().zip(document.party.name.as_deref());
    let texts = [transaction.name.as_deref(), transaction.purpose.as_deref()];
    names.is_some_and(|(payer, party)| Name::of(payer).likeness(&Name::of(party)) != Likeness::Different)
        || [&document.number, &document.party.name].into_iter().flatten().any(|name| text::matches(name, texts))
}

/// "Book a payment of 119.00 € on invoice RE-1042."
pub fn action(language: Language, payment: &Payment) -> String {
    let (name, amount) = (describe::name(language, &payment.document), language.euros(payment.booking.amount));
    match payment.draft {
        Some(_) => say!(
            language,
            "Finalize {name} and book a payment of {amount} on it.",
            "{name} fertigstellen und Zahlung von {amount} darauf buchen."
        ),
        None => say!(language, "Book a payment of {amount} on {name}.", "Zahlung von {amount} auf {name} buchen."),
    }
}

pub(super) async fn of(
    books: &Reader,
    language: Language,
    payment: &Payment,
    source: &Source,
    asked_day: Option<Day>,
) -> Result<Preview> {
    let booking = &payment.booking;
    let mut preview = begin(language, action(language, payment), std::slice::from_ref(payment), source);
    if asked_day.is_some_and(|asked| asked != booking.day) {
        preview.warnings.push(say!(
            language,
            "The payment takes the bank transaction's date, not the one that was asked for.",
            "Die Zahlung erhält das Datum des Bankumsatzes, nicht das angegebene."
        ));
    }
    add(&mut preview, books, language, payment, source).await?;
    preview.concerning(payment.document.party.name.as_deref(), Some(booking.amount));
    let still_open = language.euros(rest(payment));
    preview.afterwards(&match rest(payment).is_zero() {
        true => say!(language, "The document counts as paid.", "Das Dokument gilt als bezahlt."),
        false => say!(language, "{still_open} stays open.", "{still_open} bleiben offen."),
    });
    warn_of_remainder(
        &mut preview,
        language,
        source.available.map_or(Money::ZERO, |available| available - booking.amount),
    );
    Ok(preview)
}
