//! What a correction says: its preview, its refusals, and how to finish one that stopped.

use std::collections::BTreeSet;

use crate::books::voucher::correction::{CorrectionRefusal, PaidFrom, paid_total};
use crate::books::voucher::own_number;
use crate::books::{Day, Document, FullDocument, Position, Status, text};
use crate::error::{Error, Result};
use crate::guard::Preview;
use crate::language::{Language, say};
use crate::sevdesk::{Reader, unless_failed};
use crate::tools::toolsets::documents::book_payment::preview::describe_transaction;
use crate::tools::toolsets::documents::{advice, naming, refusals};

pub fn refusal(voucher: &Document, refusal: CorrectionRefusal) -> Error {
    let harm = match refusal {
        CorrectionRefusal::NotFinished if voucher.status == Status::Draft => {
            return refusals::wrong_status(voucher, "Change a draft with sevdesk_voucher_update_draft.");
        }
        CorrectionRefusal::NotFinished | CorrectionRefusal::Enshrined => {
            return refusals::wrong_status(voucher, &advice::how_to_correct(voucher));
        }
        CorrectionRefusal::BelowPaid(paid) => {
            return Error::validation(format!(
                "{paid} EUR was paid on this voucher, which the corrected one could not take. Keep its total, or take \
                 its payments back first with sevdesk_voucher_reset."
            ));
        }
        CorrectionRefusal::ForeignCurrency => {
            "It is in a foreign currency, which a reset converts anew at today's rate."
        }
        CorrectionRefusal::Asset => "It bought a fixed asset, which a reset takes out of the asset register.",
        CorrectionRefusal::PaidOffline => {
            "It was paid in cash, or from an offline or archived account. A reset would delete that entry, or date a \
             counter-entry today."
        }
        CorrectionRefusal::TransactionEnshrined => "Its payment is enshrined, and cannot be taken back.",
        CorrectionRefusal::Netted => "It was withheld from a payout, whose invoices would have to be reset too.",
        CorrectionRefusal::PaidShort => {
            "It was settled with less than its total, as with Skonto, and that could not be restored for certain."
        }
    };
    refusals::wrong_status(voucher, &format!("{harm} The user can change it, or drop a file on it, in sevDesk."))
}

/// A self-made receipt gives no right to deduct VAT, so a correction must bring the real one along.
pub fn check_claims_no_vat_without_receipt(before: &FullDocument, after: &FullDocument) -> Result<()> {
    if own_number::is_self_made(&before.document) && after.document.deducts_vat() {
        return Err(Error::validation(
            "This voucher has a self-made receipt, which gives no input VAT. Give the real one as `file`.",
        ));
    }
    Ok(())
}

pub fn preview(language: Language, before: &FullDocument, payments: &[PaidFrom]) -> Preview {
    let name = naming::for_user(language, &before.document);
    let action = if payments.is_empty() {
        say!(
            language,
            "Reset {name}, change it and finalize it again.",
            "{name} zurücksetzen, ändern und wieder fertigstellen."
        )
    } else {
        say!(
            language,
            "Reset {name}, change it, finalize it and book its payments again.",
            "{name} zurücksetzen, ändern, fertigstellen und die Zahlungen wieder buchen."
        )
    };
    let consequence = say!(
        language,
        "The voucher's earlier values are overwritten. If the correction stops half-way, the voucher stays a draft or \
         unpaid until it is finished.",
        "Die bisherigen Werte des Belegs werden überschrieben. Bricht die Korrektur ab, bleibt er Entwurf oder \
         unbezahlt, bis sie beendet wird."
    );
    let mut preview = Preview::new(say!(language, "Correct a voucher", "Beleg korrigieren"), action, consequence);
    let line = |position: &Position| {
        let account =
            position.account.as_ref().map(|account| text::one_line(&account.label(), 200)).unwrap_or_default();
        format!("{account}: {}, {}", language.money(position.sums.gross), language.percent(position.tax_rate))
    };
    let rule = before.document.tax_rule.map(|rule| language.pick(rule.english(), rule.german()).to_owned());
    let lines: Vec<String> = before.positions.iter().map(line).chain(rule).collect();
    preview.fact(language.pick("Booked until now", "Bisher gebucht"), lines.join("\n"));
    for PaidFrom { payment, transaction, .. } in payments {
        let paid = format!("{}, {}", language.money(payment.amount.abs()), language.day(transaction.date));
        preview.fact(language.pick("Taken back and booked again", "Zurückgenommen und neu gebucht"), paid);
        describe_transaction(&mut preview, language, transaction);
    }
    preview
}

pub fn about_open_rest(
    language: Language,
    before: &Document,
    after: &Document,
    payments: &[PaidFrom],
) -> Option<String> {
    let open = after.sums.gross.abs() - paid_total(payments);
    let shown = language.money(open);
    (before.status == Status::Paid && !open.is_zero())
        .then(|| say!(language, "Afterwards {shown} is open on it.", "Danach sind darauf {shown} offen."))
}

/// `days` are those of the voucher and its payments, any of which can decide the period of its VAT.
pub async fn about_filed_returns(sevdesk: &Reader, language: Language, days: &[Day]) -> Result<Option<String>> {
    let returns =
        unless_failed(sevdesk.for_reference_data().filed_returns().await.and_then(|list| list.require_complete()))?;
    let Some(mut returns) = returns else {
        return Ok(Some(say!(
            language,
            "It could not be checked whether the VAT return for its period was filed.",
            "Ob die Voranmeldung für diesen Zeitraum schon abgegeben ist, ließ sich nicht prüfen."
        )));
    };
    returns.retain(|filed| days.iter().any(|day| filed.period.contains(Some(*day))));
    let names: BTreeSet<String> = returns.into_iter().map(|filed| filed.period_name).collect();
    let names = Vec::from_iter(names).join(", ");
    Ok((!names.is_empty()).then(|| {
        say!(
            language,
            "The VAT return for {names} was filed. If this changes the VAT, that return must be corrected.",
            "Die Voranmeldung für {names} ist abgegeben. Ändert sich die Steuer, muss sie berichtigt werden."
        )
    }))
}

/// It holds for whichever request the correction stopped at.
pub fn how_to_finish(voucher: &Document, payments: &[PaidFrom]) -> String {
    let payment =
        |paid: &PaidFrom| format!("{} EUR from transaction {}", paid.payment.amount.abs(), paid.transaction.id);
    let pay_again = if payments.is_empty() {
        String::new()
    } else {
        let payments: Vec<String> = payments.iter().map(payment).collect();
        format!(" Then book each payment that it lacks, with sevdesk_transaction_book: {}.", payments.join(", "))
    };
    format!(
        "Look at voucher {} with sevdesk_voucher_get. If it is a draft, make the change with \
         sevdesk_voucher_update_draft and finalize it; if it is finished but unchanged, correct it again.{pay_again}",
        voucher.id
    )
}
