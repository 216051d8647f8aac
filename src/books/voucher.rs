//! Vouchers as they are to be saved, and how one is known to be in the books already.

use rust_decimal::Decimal;

use super::{
    BookingAccount, Contents, Document, DocumentType, Foreign, Money, Party, Position, PostedAccount, Sums, TaxRule,
    names, text,
};

#[derive(Debug, Clone, Hash)]
pub struct VoucherDraft {
    /// What sevDesk holds now.
    pub before: Option<Contents>,
    pub after: Contents,
    /// Euros for one unit of a foreign currency. Without it, sevDesk takes the rate of the voucher's day.
    pub exchange_rate: Option<Decimal>,
    pub replaces_positions: bool,
}

impl VoucherDraft {
    /// `positions` have their `sums` in `currency`. The euro sums stay zero while no rate is known.
    pub fn set_positions(&mut self, currency: &str, mut positions: Vec<Position>) {
        let document = &mut self.after.document;
        document.foreign = (currency != "EUR").then(|| Foreign {
            currency: currency.to_owned(),
            sums: positions.iter().map(|position| position.sums).sum(),
        });
        for position in positions.iter_mut().filter(|_| document.foreign.is_some()) {
            let euros = Money::round(position.sums.gross.decimal() * self.exchange_rate.unwrap_or_default());
            position.foreign_sums = std::mem::replace(&mut position.sums, Sums::of(euros, position.tax_rate, false));
        }
        document.sums = positions.iter().map(|position| position.sums).sum();
        (self.after.positions, self.replaces_positions) = (positions, true);
    }
}

impl Document {
    /// In its own currency.
    pub fn own_sums(&self) -> Sums {
        self.foreign.as_ref().map_or(self.sums, |foreign| foreign.sums)
    }

    /// A new foreign voucher has no euro sums until sevDesk has converted it.
    pub fn awaits_conversion(&self) -> bool {
        self.sums.gross.is_zero() && !self.own_sums().gross.is_zero()
    }

    pub fn has_number(&self, number: Option<&str>) -> bool {
        self.number.as_deref().zip(number).is_some_and(|(own, other)| text::squeezed(own) == text::squeezed(other))
    }

    pub fn has_amount_and_day_of(&self, other: &Self) -> bool {
        (self.day, self.r#type, self.currency(), self.own_sums().gross)
            == (other.day, other.r#type, other.currency(), other.own_sums().gross)
    }

    /// By party and number; without a number, by party, day and amount.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        let by_number = self.has_number(other.number.as_deref()) && self.is_refund() == other.is_refund();
        let lacks_number = self.number.is_none() || other.number.is_none();
        (by_number || (lacks_number && self.has_amount_and_day_of(other))) && self.party.is(&other.party)
    }
}

impl Party {
    /// One supplier can have two contacts, or be only a name on some of its vouchers.
    pub fn is(&self, other: &Self) -> bool {
        (self.id.is_some() && self.id == other.id) || names::are_same(self.name.as_deref(), other.name.as_deref())
    }
}

impl BookingAccount {
    pub fn posted(&self) -> PostedAccount {
        let (number, name) = (self.number.clone().unwrap_or_default(), self.name.clone().unwrap_or_default());
        PostedAccount { number, name, id: self.id, skr04: None, is_asset: false }
    }

    /// The error completes "The account …".
    pub fn check(&self, r#type: DocumentType, rule: TaxRule, rate: Decimal) -> Result<(), String> {
        let listed = |items: Vec<String>| items.join(", ");
        let rates: Vec<Decimal> = self.rates.iter().filter(|(own, _)| *own == rule).map(|(_, rate)| *rate).collect();
        if !self.suits(r#type) {
            Err(format!("is not for {}", if r#type == DocumentType::Revenue { "revenue" } else { "expenses" }))
        } else if !self.tax_rules.contains(&rule) {
            Err(format!(
                "allows the tax rules {}, not {}",
                listed(self.tax_rules.iter().map(|own| own.0.to_string()).collect()),
                rule.0
            ))
        } else if !rates.is_empty() && !rates.contains(&rate) {
            Err(format!(
                "allows {} % under tax rule {}, not {rate} %",
                listed(rates.iter().map(Decimal::to_string).collect()),
                rule.0
            ))
        } else {
            Ok(())
        }
    }

    fn suits(&self, r#type: DocumentType) -> bool {
        if r#type == DocumentType::Revenue { self.for_revenue } else { self.for_expenses }
    }
}
