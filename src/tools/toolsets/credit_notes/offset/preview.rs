//! An offset as the user sees it before it is booked.

use super::plan::OffsetPlan;
use crate::books::BankAccount;
use crate::guard::Preview;
use crate::language::{Language, say};
use crate::tools::toolsets::documents::{naming, previews};

pub fn of(language: Language, plan: &OffsetPlan, account: &BankAccount, may_be_half_done: bool) -> Preview {
    let [note, invoice] = plan.payments().map(|payment| naming::for_user(language, &payment.document));
    let booking = &plan.on_note.booking;
    let amount = language.money(booking.amount);
    let mut preview = Preview::new(
        say!(language, "Offset a credit note", "Gutschrift verrechnen"),
        say!(language, "Offset {amount} of {note} against {invoice}.", "{amount} aus {note} mit {invoice} verrechnen."),
        say!(
            language,
            "An offset cannot be taken back, because an invoice that has a credit note cannot be reset.",
            "Eine Verrechnung lässt sich nicht zurücknehmen, weil eine Rechnung mit Gutschrift nicht zurückgesetzt \
             werden kann."
        ),
    );
    preview.irreversible = true;
    preview.set_parties_and_amount(&plan.on_invoice.document.party.name, Some(booking.amount));
    preview.fact(language.pick("Offset on", "Verrechnet am"), language.day(booking.day));
    preview.set_bank_account(language.pick("Account", "Konto"), &account.name);
    preview.fact(
        language.pick("Entries on the account", "Buchungen auf dem Konto"),
        say!(
            language,
            "{amount} out and {amount} in. No money moves, and the balance stays as it is.",
            "{amount} Ausgang und {amount} Eingang. Es fließt kein Geld, und der Kontostand bleibt gleich."
        ),
    );
    for payment in plan.payments() {
        let (document, rest) = (&payment.document, language.money(payment.open_afterwards()));
        let mut shown = previews::of_head(language, document);
        shown.head.add(language.pick("Open before", "Offen vorher"), language.money(document.payable_amount()));
        shown.head.add(language.pick("Open afterwards", "Offen danach"), rest.clone());
        preview.add_document(shown);
        let name = naming::for_user(language, document);
        preview.add_own_consequence(if payment.open_afterwards().is_zero() {
            say!(language, "The {name} counts as paid.", "{name} gilt als bezahlt.")
        } else {
            say!(language, "{rest} stays open on {name}.", "Auf {name} bleiben {rest} offen.")
        });
    }
    if may_be_half_done {
        preview.warnings.push(say!(
            language,
            "{amount} is booked on the credit note already, on an offline account. If that was an offset that stopped \
             half-way, only the invoice's booking is missing, and this would use up the credit note twice.",
            "Auf die Gutschrift wurden schon {amount} über ein Offline-Konto gebucht. War das eine abgebrochene \
             Verrechnung, fehlt nur die Buchung der Rechnung, und die Gutschrift würde hiermit doppelt verbraucht."
        ));
    }
    preview
}
