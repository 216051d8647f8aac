//! The ways for what a bank itself causes: its fees, the instalments of a loan, and returned debits.

use super::inputs::{MonthInputs, payee};
use super::way::{Action, Booking, Doubt, Part, Task, Way};
use crate::books::matching::{ReturnedDebit, TransactionCategory, UnassignedTransaction};
use crate::books::standard_accounts::{BANK_CHARGES, INTEREST_PAID, PASS_THROUGH};
use crate::books::words::Words;
use crate::books::written_values::{amount_after, states_other_amount};
use crate::books::{Document, Money, Transaction, TransactionStatus};

/// Both halves of a returned debit are entered under this name. Under the party's own, they would pass for its bills.
const RETURNED_DEBIT: &str = "Rücklastschrift";
const CERTAIN_FEE_WORDS: &str = "kontofuehr bankgebuehr kontogebuehr entgeltabschluss kontokosten kosten_konto";
/// A bank also bills for things that are no payment service, so any other word leaves a doubt.
const PARTS_OF_FEE_WORDS: &str = "entgelt gebuehr abschluss konto kosten kart ueberweis lastschrift bargeld auszahl \
                                  buchung posten ausland umsatz umsaetze monat quartal jahres echtzeit anlage siehe \
                                  januar februar maerz april juni juli august ember oktober sepa fuer";
const NOT_ONLY_FEES: &str = "zins darlehen kartenabrechnung monatsumsatz depot schliessfach mwst umsatzsteuer _ust_";
/// A larger sum may be a card's settlement or interest, unless the bank's fees have been that high before.
const USUAL_FEE_CENTS: i64 = 5000;
const NOT_A_BANK: &str = "datenbank werkbank sonnenbank fensterbank blutbank paypal";

fn is_a_bank(name: &str) -> bool {
    let name = Words::of([Some(name)]);
    name.is_empty() || (name.has_ending("bank sparkasse bankhaus") && !name.has_part(NOT_A_BANK))
}

impl MonthInputs<'_> {
    pub(super) fn way_for_fee(&self, transaction: &Transaction) -> Way {
        let words = Words::of([transaction.purpose_for_matching()]);
        let is_fee_word = |word: &str| word.len() <= 3 || Words::of([Some(word)]).has_part(PARTS_OF_FEE_WORDS);
        let account = self.number_of(BANK_CHARGES);
        let habit = self.history.habit(payee(transaction));
        let as_fee = habit.filter(|habit| habit.account().is_some_and(|used| used.number == Some(account)));
        let last_fee = as_fee.map_or(Money::ZERO, |habit| habit.latest.sums.gross);
        let is_certain = is_a_bank(payee(transaction))
            && -transaction.amount <= Money::cents(USUAL_FEE_CENTS).max(last_fee + last_fee)
            && !states_other_amount(transaction)
            && !words.has_part(NOT_ONLY_FEES)
            && (words.has_start(CERTAIN_FEE_WORDS) || words.each().all(is_fee_word));
        let step = self.step(transaction, vec![Part::named("Bankgebühren", account)].into());
        step.unless((!is_certain).then_some(Doubt::Kind(TransactionCategory::Fees)))
    }

    /// The interest is asked about, because only fees, taxes and wages are planned without a receipt.
    pub(super) fn ways_for_loan(&self, line: &UnassignedTransaction) -> Vec<Way> {
        let (transaction, principal) = (&line.transaction, Way::InSevdesk(Task::LoanPrincipal));
        let words = Words::of([transaction.purpose_for_matching()]);
        let is_only_principal = words.has_ending("tilgung") && !words.has_part("zins annuitaet");
        if transaction.amount > Money::ZERO || line.unassigned_amount != transaction.amount || is_only_principal {
            return vec![principal];
        }
        let interest = transaction.purpose_for_matching().and_then(|purpose| amount_after(purpose, "zins"));
        let step = interest.filter(|amount| !amount.is_zero() && *amount <= -transaction.amount).map(|amount| {
            let part = Part { amount: Some(amount), ..Part::named("Darlehenszinsen", self.number_of(INTEREST_PAID)) };
            self.step(transaction, vec![part].into()).unless(Some(Doubt::Interest))
        });
        let mut ways = vec![step.unwrap_or(Way::question(Doubt::Interest))];
        ways.extend((interest != Some(-transaction.amount)).then_some(principal));
        ways
    }

    /// `transaction` is one half of the pair. The two pass through, so that the bill between them stays open.
    pub(super) fn way_for_return(&self, transaction: &Transaction, pair: &ReturnedDebit) -> Way {
        let (other, is_the_return) = (pair.other_than(transaction.id), pair.returned.id == transaction.id);
        let passes_through = |voucher: &Document| voucher.party.name.as_deref() == Some(RETURNED_DEBIT);
        // A voucher that was made for the debit can be paid by no other line, so reopening it would strand it.
        if is_the_return && !self.history.made_for(other.id).all(passes_through) {
            return Way::question(Doubt::ReturnOfDirectBooking);
        }
        let other_passes_through =
            other.status == TransactionStatus::Unassigned || self.history.made_for(other.id).any(passes_through);
        if !other_passes_through {
            return match is_the_return && other.status == TransactionStatus::Booked && !other.enshrined {
                true => Way::Step(Action::Reset(other.id)),
                false => Way::question(Doubt::OtherHalfIsBooked),
            };
        }
        if pair.returned.amount > Money::ZERO && !pair.fee().is_zero() {
            return Way::InSevdesk(Task::ReturnLessFee);
        }
        let mut parts = vec![Part::named("Zurückgegebene Lastschrift", self.number_of(PASS_THROUGH))];
        if is_the_return && !pair.fee().is_zero() {
            let fee = Part::named("Gebühr für Rücklastschrift", self.number_of(BANK_CHARGES));
            parts.push(Part { amount: Some(pair.fee()), ..fee });
        }
        self.step(transaction, Booking { supplier_name: Some(RETURNED_DEBIT.to_owned()), ..parts.into() })
    }
}
