//! Guesses what a transaction is for when no document matches it.

use serde::Serialize;

use super::{UnassignedTransaction, is_worded_as_return};
use crate::books::names::are_same;
use crate::books::words::Words;
use crate::books::{Money, Transaction, text};
use crate::personal::PersonalText;

const MAX_BANK_FEE_CENTS: i64 = 50_000;
/// The fee for a single service names that service, such as a cash withdrawal or a returned debit.
const MAX_SERVICE_FEE_CENTS: i64 = 1500;
const PAYMENT_SERVICES: &str =
    "stripe paypal sumup zettle mollie klarna adyen payone shopify gocardless etsy amazon_payments";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TransactionCategory {
    OwnTransfer,
    Tax,
    Wages,
    Fees,
    /// Money that was paid twice or in excess, or the refund of such money.
    Surplus,
    Expense,
    Income,
    ReturnedDebit,
    /// What a payment service has collected from customers, less its fees.
    Payout,
    CashWithdrawal,
    /// Its own purpose calls it private.
    Private,
    Loan,
    SocialInsurance,
}

impl TransactionCategory {
    /// Taxes, wages, fees and transfers usually have no document, so an equal amount is likely chance.
    pub(super) fn may_match_by_amount(self) -> bool {
        matches!(self, Self::Expense | Self::Income | Self::Surplus)
    }

    /// Transactions of all other categories usually belong in the books.
    pub fn can_be_private(self) -> bool {
        matches!(self, Self::Expense | Self::Income | Self::Private | Self::CashWithdrawal)
    }

    /// What is left of a partly assigned transaction is a surplus, unless its kind is booked in several parts.
    pub(super) fn without_a_match(self, unassigned: &UnassignedTransaction, cites_a_number: bool) -> Self {
        let is_remainder = unassigned.unassigned_amount != unassigned.transaction.amount;
        match self {
            Self::Loan | Self::Payout | Self::ReturnedDebit => self,
            _ if is_remainder || (self == Self::Income && cites_a_number) => Self::Surplus,
            _ => self,
        }
    }
}

/// Any supplier may call its bill a fee. The bank's own fees come under the bank's name, or under no name.
fn is_from_a_bank(transaction: &Transaction) -> bool {
    let name = Words::of([transaction.name_for_matching()]);
    name.is_empty() || name.has_part("bank sparkasse paypal")
}

pub fn is_same_payment_service(one: &str, other: &str) -> bool {
    let names = [one, other].map(|name| Words::of([Some(name)]));
    PAYMENT_SERVICES.split(' ').any(|service| names.iter().all(|name| name.has(service)))
}

/// The company's own name and bank accounts, by which transfers between those accounts are recognised.
pub struct OwnCompany {
    pub name: String,
    pub ibans: Vec<PersonalText>,
}

impl OwnCompany {
    pub fn is_other_side_of(&self, transaction: &Transaction) -> bool {
        let iban = transaction.iban.as_ref().map(PersonalText::reveal).map(text::folded_alphanumerics);
        self.ibans.iter().any(|own_iban| Some(text::folded_alphanumerics(own_iban.reveal())) == iban)
    }

    pub fn category_of(&self, transaction: &Transaction) -> TransactionCategory {
        use TransactionCategory::*;
        let (name, purpose) = (transaction.name_for_matching(), transaction.purpose_for_matching());
        let (payee, words) = (Words::of([name]), Words::of([name, purpose]));
        let is_outgoing = transaction.amount < Money::ZERO;
        let is_fee = words
            .has_start("kontofuehr bankgebuehr kontogebuehr rechnungsabschluss sollzins entgeltabschluss")
            || (is_from_a_bank(transaction)
                && (words.has_start("entgelt gebuehr abschluss kontokosten")
                    || words.has("kosten_konto")
                    || words.has_ending("lastschriftgebuehr lastschriftentgelt")));
        let is_fee_up_to = |cents| is_outgoing && is_fee && transaction.amount.abs() <= Money::cents(cents);
        let is_payout = (payee.has(PAYMENT_SERVICES) || words.has("payout"))
            && !words.has_part("erstattung rueckzahlung refund ihr_einkauf");
        // The first that applies decides.
        let signs = [
            (OwnTransfer, self.is_other_side_of(transaction)),
            (Fees, is_fee_up_to(MAX_SERVICE_FEE_CENTS)),
            (ReturnedDebit, is_worded_as_return(transaction)),
            (Private, Words::of([purpose]).has("privat privatentnahme privateinlage entnahme einlage")),
            (
                CashWithdrawal,
                is_outgoing
                    && (words.has_start("bargeld barauszahlung barabhebung geldautomat") || words.has("gaa atm ga_nr")),
            ),
            (
                OwnTransfer,
                are_same(Some(&self.name), name)
                    || words.has("umbuchung uebertrag geldtransit bareinzahlung bargeldeinzahlung"),
            ),
            (
                Tax,
                words.has_start(
                    "finanzamt finanzkasse bundeskasse gewerbesteuer lohnsteuer einkommensteuer koerperschaftsteuer \
                     umsatzsteuervor",
                ),
            ),
            (Loan, words.has_part("darlehen annuitaet kreditrate") || words.has("tilgung darl")),
            (Payout, !is_outgoing && is_payout),
            (Income, !is_outgoing),
            (
                SocialInsurance,
                words.has_part("sozialvers krankenkasse knappschaft berufsgenossenschaft sozialkasse minijob_zentrale")
                    || words.has("betriebsnr betriebsnummer")
                    || payee.has("aok dak barmer ikk bkk kkh"),
            ),
            (Wages, words.has("lohn loehne lohnzahlung lohnabrechnung") || words.has_start("gehalt gehaelter minijob")),
            (Fees, is_fee_up_to(MAX_BANK_FEE_CENTS)),
            (Surplus, words.has_start("doppelzahlung ueberzahlung rueckueberweisung")),
        ];
        signs.into_iter().find_map(|(category, applies)| applies.then_some(category)).unwrap_or(Expense)
    }
}
