//! Payments that usually have no invoice behind them.

use serde::Serialize;

use crate::books::names::are_same;
use crate::books::{Money, Transaction, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Nature {
    OwnTransfer,
    Tax,
    Wages,
    Fees,
    Expense,
    Income,
}

/// The company's side of a transfer.
pub struct Owner {
    pub name: String,
    pub ibans: Vec<String>,
}

impl Owner {
    pub fn is_other_side_of(&self, transaction: &Transaction) -> bool {
        let iban = transaction.iban.as_deref().map(text::squeezed);
        self.ibans.iter().any(|own| Some(text::squeezed(own)) == iban)
    }

    pub fn nature_of(&self, transaction: &Transaction) -> Nature {
        let name = text::folded(transaction.name.as_deref().unwrap_or_default());
        let all = format!("{name} {}", text::folded(transaction.purpose.as_deref().unwrap_or_default()));
        let says = |stems: &str| {
            stems.split(' ').any(|stem| all.split(|c: char| !c.is_alphabetic()).any(|word| word.starts_with(stem)))
        };
        let is_outgoing = transaction.amount < Money::ZERO;
        if self.is_other_side_of(transaction)
            || are_same(Some(&self.name), transaction.name.as_deref())
            || says("umbuchung uebertrag geldtransit")
        {
            Nature::OwnTransfer
        } else if says(
            "finanzamt finanzkasse bundeskasse gewerbesteuer lohnsteuer einkommensteuer koerperschaftsteuer umsatzsteuervor",
        ) {
            Nature::Tax
        } else if is_outgoing && says("lohn gehalt sozialvers krankenkasse knappschaft minijob") {
            Nature::Wages
        } else if is_outgoing
            && says("kontofuehr entgelt bankgebuehr kontogebuehr gebuehr abschluss rechnungsabschluss sollzins")
        {
            Nature::Fees
        } else if is_outgoing {
            Nature::Expense
        } else {
            Nature::Income
        }
    }
}
