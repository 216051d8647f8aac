//! What is likely wrong with a payment, though sevDesk would accept it.

use super::fee;
use super::payment::PlannedPayment;
use super::plan::PaymentPlan;
use super::source::PaymentSource;
use crate::books::paying::{self, BookingRole, SettlementKind, WriteOffTreatment};
use crate::books::{Document, Money, ShortfallReason};
use crate::error::Result;
use crate::guard::Preview;
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::{naming, related};

/// Warns if the payment may not belong to this document.
pub async fn about_fit(
    sevdesk: &Reader,
    language: Language,
    PlannedPayment { document, booking, .. }: &PlannedPayment,
    source: &PaymentSource,
) -> Result<Vec<String>> {
    let mut warnings = Vec::from_iter(related::about_refund(sevdesk, language, document, booking.amount).await?);
    if source.transaction.as_ref().is_some_and(|transaction| !paying::transaction::mentions(transaction, document)) {
        warnings.push(say!(
            language,
            "The bank transaction names neither this document nor its contact.",
            "Der Bankumsatz nennt weder dieses Dokument noch seinen Kontakt."
        ));
    }
    if document.day.is_some_and(|day| booking.day < day) {
        warnings.push(say!(
            language,
            "The payment is dated before the document.",
            "Die Zahlung liegt vor dem Datum des Dokuments."
        ));
    }
    Ok(warnings)
}

/// Warns of other reasons why less money may have moved for a document than was open on it.
pub async fn about_missing_money(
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
            let credited = language.money(credited);
            warnings.push(say!(
                language,
                "Credit notes over {credited} on this invoice are still open. If the customer deducted them, that part \
                 is no fee, Skonto or exchange loss, and would count twice. Have them offset against the invoice \
                 first.",
                "Gutschriften über {credited} zu dieser Rechnung sind noch offen. Hat der Kunde sie abgezogen, ist \
                 dieser Teil weder Gebühr noch Skonto oder Kursverlust und zählt doppelt. Lassen Sie sie zuerst mit \
                 der Rechnung verrechnen."
            ));
        }
    }
    Ok(warnings)
}

pub fn warn_of_fees(preview: &mut Preview, language: Language, plan: &PaymentPlan) {
    if plan.payments.iter().any(|payment| payment.file.is_some()) {
        preview.warnings.push(say!(
            language,
            "The new fee voucher has no VAT. If its receipt shows VAT or reverse charge, enter that as a voucher \
             instead.",
            "Der neue Gebührenbeleg hat keine Umsatzsteuer. Weist die Abrechnung Umsatzsteuer oder Reverse Charge aus, \
             erfassen Sie stattdessen diese als Beleg."
        ));
    } else if plan.payments.iter().any(PlannedPayment::creates_voucher) {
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
        let (name, amount) = (naming::for_user(language, voucher), language.money(voucher.sums.gross));
        preview.warnings.push(say!(
            language,
            "The fee of {amount} is paid already, on {name}, and stays as it was booked.",
            "Die Gebühr von {amount} ist mit {name} bereits bezahlt und bleibt, wie sie gebucht wurde."
        ));
    }
}

pub async fn about_write_off(sevdesk: &Reader, language: Language, payment: &PlannedPayment) -> Result<Vec<String>> {
    let (PlannedPayment { document, booking, .. }, mut warnings) = (payment, Vec::new());
    let SettlementKind::Short(difference) = booking.settlement else { return Ok(warnings) };
    let written_off = payment.written_off();
    match difference {
        ShortfallReason::ExchangeRate => {}
        ShortfallReason::Skonto if paying::terms_allow_skonto(document, written_off, booking.day) => {}
        ShortfallReason::Skonto => warnings.push(say!(
            language,
            "The document grants no such early-payment discount: it has none, a smaller one, or its term had passed.",
            "Das Dokument gewährt dieses Skonto nicht: Es nennt keines oder ein kleineres, oder die Frist war \
             abgelaufen.",
        )),
        ShortfallReason::Fees => warnings.push(say!(
            language,
            "This closes the document although you paid less, and records no expense for a fee. If your bank charged \
             one on top, pay the document in full and enter the fee as its own voucher.",
            "Damit wird das Dokument geschlossen, obwohl Sie weniger gezahlt haben, und keine Gebühr als Ausgabe \
             erfasst. Hat Ihre Bank zusätzlich eine berechnet, bezahlen Sie das Dokument ganz und erfassen Sie die \
             Gebühr als eigenen Beleg.",
        )),
    }
    let in_reports = paying::write_off_in_reports(document, written_off, offset_against(sevdesk, document).await?);
    warnings.extend(about_reports(language, difference, in_reports, written_off));
    Ok(warnings)
}

async fn offset_against(sevdesk: &Reader, invoice: &Document) -> Result<Money> {
    let notes = if invoice.paid.is_zero() { Vec::new() } else { related::credit_notes(sevdesk, invoice).await? };
    if notes.is_empty() {
        return Ok(Money::ZERO);
    }
    let log = sevdesk.payments(None).await?.rows;
    Ok(notes.iter().map(|note| paying::offset::booked_amount(note, &log)).sum())
}

/// Warns of how the reports will treat a write-off, unless they count it as what it is booked as.
fn about_reports(
    language: Language,
    difference: ShortfallReason,
    in_reports: WriteOffTreatment,
    amount: Money,
) -> Option<String> {
    let amount = language.money(amount);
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
        WriteOffTreatment::ExchangeRate if difference == ShortfallReason::ExchangeRate => return None,
        WriteOffTreatment::ExchangeRate => {
            return Some(say!(
                language,
                "The reports will put the {amount} down to the exchange rate.",
                "Die Auswertungen führen die {amount} auf den Wechselkurs zurück."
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
