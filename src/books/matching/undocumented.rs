//! Guesses what a transaction is for when no document matches it.

use serde::Serialize;

use crate::books::names::are_same;
use crate::books::{Money, Transaction, text};
use crate::personal::PersonalText;

const MAX_BANK_FEE_CENTS: i64 = 50_000;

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
}

impl TransactionCategory {
    /// Taxes, wages, fees and transfers usually have no document, so an equal amount is likely chance.
    pub(super) fn may_match_by_amount(self) -> bool {
        matches!(self, Self::Expense | Self::Income | Self::Surplus)
    }

    /// Transactions of all other categories usually belong in the books.
    pub fn can_be_private(self) -> bool {
        matches!(self, Self::Expense | Self::Income)
    }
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
        let name = text::folded(transaction.name_for_matching().unwrap_or_default());
        let all = format!("{name} {}", text::folded(transaction.purpose_for_matching().unwrap_or_default()));
        let words: Vec<&str> = all.split(|c: char| !c.is_alphabetic()).collect();
        let says = |whole: &str| whole.split(' ').any(|known| words.contains(&known));
        let begins = |stems: &str| stems.split(' ').any(|stem| words.iter().any(|word| word.starts_with(stem)));
        let is_outgoing = transaction.amount < Money::ZERO;
        // Any supplier may call its bill a fee. The bank's own fees come under the bank's name, or under no name.
        let is_from_a_bank = name.is_empty() || ["bank", "sparkasse", "paypal"].iter().any(|word| name.contains(word));
        let is_fee = begins("kontofuehr bankgebuehr kontogebuehr rechnungsabschluss sollzins entgeltabschluss")
            || (is_from_a_bank && begins("entgelt gebuehr abschluss"));
        if self.is_other_side_of(transaction)
            || are_same(Some(&self.name), transaction.name_for_matching())
            || says("umbuchung uebertrag geldtransit")
        {
            TransactionCategory::OwnTransfer
        } else if begins(
            "finanzamt finanzkasse bundeskasse gewerbesteuer lohnsteuer einkommensteuer koerperschaftsteuer \
             umsatzsteuervor",
        ) {
            TransactionCategory::Tax
        } else if !is_outgoing {
            TransactionCategory::Income
        } else if says("lohn loehne lohnzahlung lohnabrechnung")
            || begins("gehalt gehaelter sozialvers krankenkasse knappschaft minijob")
        {
            TransactionCategory::Wages
        } else if is_fee && transaction.amount.abs() <= Money::cents(MAX_BANK_FEE_CENTS) {
            TransactionCategory::Fees
        } else if begins("doppelzahlung ueberzahlung rueckueberweisung") {
            TransactionCategory::Surplus
        } else {
            TransactionCategory::Expense
        }
    }
}
