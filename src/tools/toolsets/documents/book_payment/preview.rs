//! A payment as the user sees it before it is booked.

use super::foreign::{self, in_both_currencies};
use super::payment::{PlannedPayment, Preparation};
use super::plan::PaymentPlan;
use super::source::PaymentSource;
use super::warnings::{about_fit, about_missing_money, about_write_off, warn_of_fees};
use crate::books::paying::{BookingRole, SettlementKind};
use crate::books::{Money, ShortfallReason, Transaction};
use crate::error::Result;
use crate::guard::{DocumentPreview, Facts, Preview};
use crate::language::{Language, say};
use crate::personal::PersonalText;
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::voucher_checks::finalizing::{self, FinalizingPreview};
use crate::tools::toolsets::documents::{naming, previews, receipt};

/// Returns the preview, and the IBANs that raised no warning because their contacts have them.
pub async fn of(
    sevdesk: &Reader,
    language: Language,
    plan: &PaymentPlan,
    source: &PaymentSource,
) -> Result<(Preview, Vec<String>)> {
    let (paid, fees): (Vec<&PlannedPayment>, Vec<&PlannedPayment>) =
        plan.payments.iter().partition(|payment| payment.role == BookingRole::Paid);
    let mut preview = new_preview(language, &paid, &fees);
    if plan.payments.iter().any(|payment| payment.preparation.is_some()) {
        preview = preview.with_consequence(finalizing::consequence_of_finalizing(language));
    }
    preview.fact(language.pick("Paid on", "Bezahlt am"), language.day(source.day));
    preview.set_bank_account(language.pick("Account", "Konto"), &source.account.name);
    if let Some(transaction) = &source.transaction {
        describe_transaction(&mut preview, language, transaction);
    }
    let mut trusted_ibans = Vec::new();
    for payment in paid.iter().chain(&fees) {
        let mut shown = document_preview(sevdesk, language, payment, &mut trusted_ibans).await?;
        shown.head.0.splice(..0, payment_facts(language, payment).0);
        shown.warnings.extend(about_write_off(sevdesk, language, payment).await?);
        shown.warnings.extend(foreign::preview_warnings(language, payment));
        if payment.role == BookingRole::Paid {
            shown.warnings.extend(about_fit(sevdesk, language, payment, source).await?);
            shown.warnings.extend(about_missing_money(sevdesk, language, payment, plan).await?);
        }
        preview.add_document(shown);
    }
    warn_of_fees(&mut preview, language, plan);

    let parties = paid.iter().filter_map(|payment| payment.document.party.name.as_ref());
    preview.set_parties_and_amount(parties, Some(total(&paid) - total(&fees)));
    if let [only] = paid[..] {
        let still_open = language.money(only.open_afterwards());
        preview.add_own_consequence(if only.open_afterwards().is_zero() {
            say!(language, "The document counts as paid.", "Das Dokument gilt als bezahlt.")
        } else {
            say!(language, "{still_open} stays open.", "{still_open} bleiben offen.")
        });
    }
    preview.warnings.extend(about_unassigned_rest(language, plan));
    Ok((preview, trusted_ibans))
}

pub fn about_unassigned_rest(language: Language, plan: &PaymentPlan) -> Option<String> {
    let left = language.money(plan.left);
    (!plan.left.is_zero()).then(|| {
        say!(
            language,
            "{left} of the bank transaction stays unassigned.",
            "{left} des Bankumsatzes bleiben ohne Zuordnung."
        )
    })
}

pub fn consequence_of_paying(language: Language) -> String {
    say!(
        language,
        "A booked payment can be taken back only together with all other payments on its document, and not at all once \
         it is enshrined.",
        "Eine gebuchte Zahlung lässt sich nur zusammen mit allen anderen Zahlungen des Dokuments zurücknehmen, nach \
         dem Festschreiben gar nicht mehr.",
    )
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
    let is_foreign = paid.iter().chain(fees).any(|payment| payment.document.foreign.is_some());
    let consequence = if is_foreign { foreign::consequence(language) } else { consequence_of_paying(language) };
    Preview::new(topic, action(language, paid, fees), consequence)
}

/// Words the preview's action. It names write-offs and fees too, because a batch's table shows no details.
fn action(language: Language, paid: &[&PlannedPayment], fees: &[&PlannedPayment]) -> String {
    let (amount, count) = (language.money(total(paid)), paid.len());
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
        _ => {
            let names: Vec<String> = paid.iter().map(|payment| naming::for_user(language, &payment.document)).collect();
            let names = names.join(", ");
            say!(
                language,
                "Book a payment of {amount} on {count} documents: {names}.",
                "Zahlung von {amount} auf {count} Dokumente buchen: {names}."
            )
        }
    }];
    let written_off: Money = paid.iter().map(|payment| payment.written_off()).sum();
    if !written_off.is_zero() {
        let shown = language.money(written_off);
        sentences.push(say!(language, "Write off {shown}.", "{shown} ausbuchen."));
    }
    let excess: Money = paid.iter().map(|payment| payment.excess()).sum();
    if !excess.is_zero() {
        let shown = language.money(excess);
        sentences.push(say!(
            language,
            "{shown} of it is an exchange rate difference.",
            "Davon sind {shown} Kursdifferenz."
        ));
    }
    let (new, existing): (Vec<&PlannedPayment>, Vec<&PlannedPayment>) =
        fees.iter().partition(|payment| payment.creates_voucher());
    if !new.is_empty() {
        let shown = language.money(total(&new));
        sentences.push(say!(
            language,
            "Enter {shown} of it as withheld fees, with a new expense voucher for each.",
            "Davon {shown} als einbehaltene Gebühren erfassen, jede mit einem neuen Ausgabebeleg."
        ));
    }
    if !existing.is_empty() {
        let shown = language.money(total(&existing));
        sentences.push(say!(
            language,
            "Net {shown} of it against expense vouchers.",
            "Davon {shown} mit Ausgabebelegen verrechnen."
        ));
    }
    sentences.join(" ")
}

pub fn describe_transaction(preview: &mut Preview, language: Language, transaction: &Transaction) {
    let amount = language.money(transaction.amount).into();
    let lines = [Some(amount), transaction.name.clone(), transaction.purpose.clone()].into_iter().flatten();
    preview.fact(language.pick("Bank transaction", "Bankumsatz"), PersonalText::join(lines, "\n"));
}

/// Shows the document that a payment is booked on: whole if the step finalizes it, and otherwise its head.
async fn document_preview(
    sevdesk: &Reader,
    language: Language,
    payment: &PlannedPayment,
    trusted_ibans: &mut Vec<String>,
) -> Result<DocumentPreview> {
    match &payment.preparation {
        Some(Preparation::Create(voucher)) => {
            let mut shown = previews::of_contents(language, voucher);
            payment.file.iter().for_each(|file| file.show(&mut shown, language));
            Ok(shown)
        }
        Some(Preparation::Finalize(draft)) => {
            let FinalizingPreview { shown, trusted_iban } = finalizing::preview_of(sevdesk, language, draft).await?;
            trusted_ibans.extend(trusted_iban);
            Ok(shown)
        }
        None => {
            let mut shown = previews::of_head(language, &payment.document);
            receipt::show_stored(&mut shown, sevdesk, language, &payment.document).await?;
            Ok(shown)
        }
    }
}

fn payment_facts(language: Language, payment: &PlannedPayment) -> Facts {
    let (PlannedPayment { document, booking, role, preparation, .. }, mut facts) = (payment, Facts::default());
    let label = match role {
        BookingRole::Paid => language.pick("Payment", "Zahlung"),
        BookingRole::Netted | BookingRole::Fee => {
            language.pick("Withheld from the payment", "Von der Zahlung einbehalten")
        }
    };
    facts.add(label, language.money(booking.amount));
    if let SettlementKind::Short(difference) = booking.settlement {
        let label = match difference {
            ShortfallReason::Skonto => language.pick("Written off as early-payment discount", "Als Skonto ausgebucht"),
            ShortfallReason::Fees => language.pick("Written off as bank fees", "Als Gebühren ausgebucht"),
            ShortfallReason::ExchangeRate => {
                language.pick("Written off as exchange rate difference", "Als Kursdifferenz ausgebucht")
            }
        };
        facts.add(label, language.money(payment.written_off()));
    }
    facts.add_optional(
        language.pick("More than is open, through the exchange rate", "Mehr als offen, durch den Wechselkurs"),
        (!payment.excess().is_zero()).then(|| language.money(payment.excess())),
    );
    facts.add_optional(
        language.pick("Billed by advances", "Durch Abschläge berechnet"),
        (!document.billed_before.is_zero()).then(|| language.money(document.billed_before)),
    );
    facts.add(
        language.pick("Open before", "Offen vorher"),
        in_both_currencies(language, document, document.payable_amount()),
    );
    facts.add(
        language.pick("Open afterwards", "Offen danach"),
        in_both_currencies(language, document, payment.open_afterwards()),
    );
    match preparation {
        Some(Preparation::Create(_)) => facts.add(
            language.pick("New voucher", "Neuer Beleg"),
            language
                .pick("Created and finalized in the same step", "Wird im selben Schritt angelegt und fertiggestellt"),
        ),
        Some(Preparation::Finalize(_)) => facts.add(
            language.pick("Draft", "Entwurf"),
            language.pick("Finalized in the same step", "Wird im selben Schritt fertiggestellt"),
        ),
        None => {}
    }
    facts
}
