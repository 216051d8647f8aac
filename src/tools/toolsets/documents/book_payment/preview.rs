//! A payment as the user sees it before it is booked.

use super::fee;
use super::payment::{PlannedPayment, Preparation};
use super::plan::PaymentPlan;
use super::source::PaymentSource;
use crate::books::paying::{self, BookingRole, SettlementKind, WriteOffTreatment};
use crate::books::{Money, ShortfallReason, Transaction};
use crate::error::Result;
use crate::guard::Preview;
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::voucher_checks::finalizing;
use crate::tools::toolsets::documents::{naming, previews, related};

pub async fn of(sevdesk: &Reader, language: Language, plan: &PaymentPlan, source: &PaymentSource) -> Result<Preview> {
    let (paid, fees): (Vec<&PlannedPayment>, Vec<&PlannedPayment>) =
        plan.payments.iter().partition(|payment| payment.role == BookingRole::Paid);
    let mut preview = new_preview(language, &paid, &fees);
    if plan.payments.iter().any(|payment| payment.preparation.is_some()) {
        preview = preview.with_consequence(finalizing::consequence_of_finalizing(language));
    }
    preview.fact(language.pick("Paid on", "Bezahlt am"), language.day(source.day));
    preview.fact(language.pick("Account", "Konto"), &source.account.name);
    if let Some(transaction) = &source.transaction {
        describe_transaction(&mut preview, language, transaction);
    }
    for (number, payment) in (1..).zip(paid.iter().chain(&fees)) {
        if plan.payments.len() > 1 {
            let name = naming::for_user(language, &payment.document);
            preview.fact(say!(language, "Document {number}", "Dokument {number}"), name);
        }
        describe_payment(&mut preview, sevdesk, language, payment, source).await?;
    }
    for payment in &paid {
        preview.warnings.extend(about_missing_money(sevdesk, language, payment, plan).await?);
    }
    warn_of_fees(&mut preview, language, plan);

    let party = paid.first().and_then(|payment| payment.document.party.name.as_deref());
    preview.set_party_and_amount(party, Some(total(&paid) - total(&fees)));
    if let [only] = paid[..] {
        let still_open = language.euros(only.open_afterwards());
        preview.prepend_consequence(&if only.open_afterwards().is_zero() {
            say!(language, "The document counts as paid.", "Das Dokument gilt als bezahlt.")
        } else {
            say!(language, "{still_open} stays open.", "{still_open} bleiben offen.")
        });
    }
    if !plan.left.is_zero() {
        let left = language.euros(plan.left);
        preview.warnings.push(say!(
            language,
            "{left} of the bank transaction stays unassigned.",
            "{left} des Bankumsatzes bleiben ohne Zuordnung."
        ));
    }
    Ok(preview)
}

fn total(payments: &[&PlannedPayment]) -> Money {
    payments.iter().map(|payment| payment.booking.amount).sum()
}

fn new_preview(language: Language, paid: &[&PlannedPayment], fees: &[&PlannedPayment]) -> Preview {
    let topic = if paid.iter().any(|payment| payment.document.brings_money_in()) {
        say!(language, "Book a payment received", "Zahlungseingang buchen")
    } else {
        say!(language, "Book a payment made", "Zahlungsausgang buchen")
    };
    let consequence = say!(
        language,
        "A booked payment can be taken back only together with all other payments on its document, and not at all once \
         it is enshrined.",
        "Eine gebuchte Zahlung lässt sich nur zusammen mit allen anderen Zahlungen des Dokuments zurücknehmen, nach \
         dem Festschreiben gar nicht mehr.",
    );
    Preview::new(topic, action(language, paid, fees), consequence)
}

/// Words the preview's action. It names write-offs and fees too, because a batch's table shows nothing but the action.
fn action(language: Language, paid: &[&PlannedPayment], fees: &[&PlannedPayment]) -> String {
    let (amount, count) = (language.euros(total(paid)), paid.len());
    let mut sentences = vec![match paid {
        [only] => {
            let name = naming::for_user(language, &only.document);
            match only.preparation {
                Some(_) => say!(
                    language,
                    "Finalize {name} and book a payment of {amount} on it.",
                    "{name} fertigstellen und Zahlung von {amount} darauf buchen."
                ),
                None => {
                    say!(language, "Book a payment of {amount} on {name}.", "Zahlung von {amount} auf {name} buchen.")
                }
            }
        }
        _ => say!(
            language,
            "Book a payment of {amount} on {count} documents.",
            "Zahlung von {amount} auf {count} Dokumente buchen."
        ),
    }];
    let written_off: Money = paid.iter().map(|payment| payment.written_off()).sum();
    if !written_off.is_zero() {
        let shown = language.euros(written_off);
        sentences.push(say!(language, "Write off {shown}.", "{shown} ausbuchen."));
    }
    let (new, existing): (Vec<&PlannedPayment>, Vec<&PlannedPayment>) =
        fees.iter().partition(|payment| payment.creates_voucher());
    if !new.is_empty() {
        let shown = language.euros(total(&new));
        sentences.push(say!(
            language,
            "Enter {shown} of it as withheld fees, with a new expense voucher for each.",
            "Davon {shown} als einbehaltene Gebühren erfassen, jede mit einem neuen Ausgabebeleg."
        ));
    }
    if !existing.is_empty() {
        let shown = language.euros(total(&existing));
        sentences.push(say!(
            language,
            "Net {shown} of it against expense vouchers.",
            "Davon {shown} mit Ausgabebelegen verrechnen."
        ));
    }
    sentences.join(" ")
}

pub fn describe_transaction(preview: &mut Preview, language: Language, transaction: &Transaction) {
    let lines = [Some(language.euros(transaction.amount)), transaction.name.clone(), transaction.purpose.clone()];
    preview.fact(
        language.pick("Bank transaction", "Bankumsatz"),
        lines.into_iter().flatten().collect::<Vec<_>>().join("\n"),
    );
}

async fn describe_payment(
    preview: &mut Preview,
    sevdesk: &Reader,
    language: Language,
    payment: &PlannedPayment,
    source: &PaymentSource,
) -> Result<()> {
    let PlannedPayment { document, booking, role, preparation, .. } = payment;
    let label = match role {
        BookingRole::Paid => language.pick("Payment", "Zahlung"),
        BookingRole::Netted | BookingRole::Fee => {
            language.pick("Withheld from the payment", "Von der Zahlung einbehalten")
        }
    };
    preview.fact(label, language.euros(booking.amount));
    describe_write_off(preview, language, payment);
    preview.optional_fact(
        language.pick("Billed by advances", "Durch Abschläge berechnet"),
        (!document.billed_before.is_zero()).then(|| language.euros(document.billed_before)),
    );
    preview.fact(language.pick("Open before", "Offen vorher"), language.euros(document.payable_amount()));
    preview.fact(language.pick("Open afterwards", "Offen danach"), language.euros(payment.open_afterwards()));
    match preparation {
        Some(Preparation::Create(voucher)) => {
            preview.fact(
                language.pick("New voucher", "Neuer Beleg"),
                language.pick(
                    "Created and finalized in the same step",
                    "Wird im selben Schritt angelegt und fertiggestellt",
                ),
            );
            previews::add_contents(preview, language, voucher);
        }
        Some(Preparation::Finalize(draft)) => {
            preview.fact(
                language.pick("Draft", "Entwurf"),
                language.pick("Finalized in the same step", "Wird im selben Schritt fertiggestellt"),
            );
            previews::add_contents(preview, language, draft);
            preview.warnings.extend(finalizing::warnings_on_finalizing(sevdesk, language, document).await?);
        }
        None => previews::add_header(preview, language, document),
    }
    previews::add_receipt(preview, sevdesk, document);
    if *role != BookingRole::Paid {
        return Ok(());
    }
    preview.warnings.extend(related::about_refund(sevdesk, language, document, booking.amount).await?);
    if source.transaction.as_ref().is_some_and(|transaction| !paying::transaction::mentions(transaction, document)) {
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

/// Warns of other reasons why less money may have moved for a document than was open on it.
async fn about_missing_money(
    sevdesk: &Reader,
    language: Language,
    payment: &PlannedPayment,
    plan: &PaymentPlan,
) -> Result<Vec<String>> {
    let (document, mut warnings) = (&payment.document, Vec::new());
    let own_fee = plan.payments.iter().find(|other| other.role == BookingRole::Fee && other.request == payment.request);
    let fee = own_fee.map_or(Money::ZERO, |fee| fee.booking.amount);
    if payment.has_write_off() || !payment.open_afterwards().is_zero() {
        warnings.extend(fee::about_leftover_fee(sevdesk, language, document).await?);
    }
    if paying::is_agreed_skonto(document, fee, payment.booking.day) {
        warnings.push(say!(
            language,
            "The fee is exactly the agreed early-payment discount (Skonto), which would lower the VAT. A fee does not.",
            "Die Gebühr entspricht genau dem vereinbarten Skonto, das die Umsatzsteuer mindern würde. Eine Gebühr tut \
             das nicht."
        ));
    }
    if own_fee.is_some() || payment.has_write_off() {
        let credited = paying::unrefunded_total(&related::credit_notes(sevdesk, document).await?);
        if !credited.is_zero() {
            let credited = language.euros(credited);
            warnings.push(say!(
                language,
                "Credit notes over {credited} on this invoice are still open. If the customer deducted them, that part \
                 is neither a fee nor Skonto, and would count twice. Offset them in sevDesk instead.",
                "Gutschriften über {credited} zu dieser Rechnung sind noch offen. Hat der Kunde sie abgezogen, ist \
                 dieser Teil weder Gebühr noch Skonto und zählt doppelt. Verrechnen Sie sie stattdessen in sevDesk."
            ));
        }
    }
    Ok(warnings)
}

fn warn_of_fees(preview: &mut Preview, language: Language, plan: &PaymentPlan) {
    if plan.payments.iter().any(PlannedPayment::creates_voucher) {
        preview.warnings.push(say!(
            language,
            "A new fee voucher has no VAT and no receipt file. Attach the statement that bills the fee in sevDesk. If \
             that shows VAT or reverse charge, enter it as a voucher instead.",
            "Ein neuer Gebührenbeleg hat keine Umsatzsteuer und keine Belegdatei. Hängen Sie die Abrechnung der Gebühr \
             in sevDesk an. Weist sie Umsatzsteuer oder Reverse Charge aus, erfassen Sie stattdessen diese als Beleg."
        ));
    }
    if plan.payments.iter().any(PlannedPayment::is_netted) {
        preview.warnings.push(say!(
            language,
            "If sevDesk refuses to net fees from here, their vouchers stay open, and you assign the payment in \
             sevDesk.",
            "Falls sevDesk es ablehnt, Gebühren von hier aus zu verrechnen, bleiben ihre Belege offen, und Sie ordnen \
             die Zahlung in sevDesk zu."
        ));
    }
    for voucher in &plan.paid_fees {
        let (name, amount) = (naming::for_user(language, voucher), language.euros(voucher.sums.gross));
        preview.warnings.push(say!(
            language,
            "The fee of {amount} is paid already, on {name}, and stays as it was booked.",
            "Die Gebühr von {amount} ist mit {name} bereits bezahlt und bleibt, wie sie gebucht wurde."
        ));
    }
}

fn describe_write_off(preview: &mut Preview, language: Language, payment: &PlannedPayment) {
    let PlannedPayment { document, booking, .. } = payment;
    let SettlementKind::Short(difference) = booking.settlement else { return };
    let written_off = payment.written_off();
    let label = match difference {
        ShortfallReason::Skonto => language.pick("Written off as early-payment discount", "Als Skonto ausgebucht"),
        ShortfallReason::Fees => language.pick("Written off as bank fees", "Als Gebühren ausgebucht"),
    };
    preview.fact(label, language.euros(written_off));
    match difference {
        ShortfallReason::Skonto if paying::terms_allow_skonto(document, written_off, booking.day) => {}
        ShortfallReason::Skonto => preview.warnings.push(say!(
            language,
            "The document grants no such early-payment discount: it has none, a smaller one, or its term had passed.",
            "Das Dokument gewährt dieses Skonto nicht: Es nennt keines oder ein kleineres, oder die Frist war \
             abgelaufen.",
        )),
        ShortfallReason::Fees => preview.warnings.push(say!(
            language,
            "This closes the document although you paid less, and records no expense for a fee. If your bank charged \
             one on top, pay the document in full and enter the fee as its own voucher.",
            "Damit wird das Dokument geschlossen, obwohl Sie weniger gezahlt haben, und keine Gebühr als Ausgabe \
             erfasst. Hat Ihre Bank zusätzlich eine berechnet, bezahlen Sie das Dokument ganz und erfassen Sie die \
             Gebühr als eigenen Beleg.",
        )),
    }
    let in_reports = paying::write_off_in_reports(document, written_off);
    preview.warnings.extend(about_reports(language, difference, in_reports, written_off));
}

/// Warns of how the reports will treat a write-off, unless it is booked as Skonto and they also count it as Skonto.
fn about_reports(
    language: Language,
    difference: ShortfallReason,
    in_reports: WriteOffTreatment,
    amount: Money,
) -> Option<String> {
    let amount = language.euros(amount);
    let effect = match in_reports {
        WriteOffTreatment::Skonto if difference == ShortfallReason::Skonto => return None,
        WriteOffTreatment::Skonto => {
            return Some(say!(
                language,
                "The reports will count the {amount} as Skonto and lower the VAT by its share, as it has exactly that \
                 size.",
                "Die Auswertungen zählen die {amount} als Skonto und mindern die Steuer anteilig, weil der Betrag \
                 genau dazu passt."
            ));
        }
        WriteOffTreatment::UnexplainedOnSale => {
            language.pick("leave the VAT as it is", "lassen die Umsatzsteuer unverändert")
        }
        WriteOffTreatment::UnexplainedOnPurchase => language.pick("lower the input VAT", "mindern die Vorsteuer"),
    };
    Some(say!(
        language,
        "The reports will not count the {amount} as Skonto, as it is neither the agreed percentage nor 2 % or 3 %. \
         They will {effect}, name the difference and call themselves incomplete.",
        "Die Auswertungen zählen die {amount} nicht als Skonto, weil das weder der vereinbarte Satz noch 2 % oder 3 % \
         sind. Sie {effect}, nennen die Differenz und gelten als unvollständig."
    ))
}
