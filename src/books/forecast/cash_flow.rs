//! One expected payment, and sums of them.

use serde::Serialize;

use crate::books::paying::SkontoOffer;
use crate::books::taxes_due::VatPeriod;
use crate::books::{Day, Document, DocumentId, DocumentKind, Interval, Money, TaxRule};
use crate::personal::PersonalText;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CashSource {
    OpenReceivable,
    OpenPayable,
    RecurringInvoice,
    RecurringCost,
    Vat,
    /// A bank transaction that is entered for a later day.
    UpcomingTransaction,
}

#[derive(Debug, Clone, Serialize)]
pub struct CashFlow {
    pub day: Day,
    pub source: CashSource,
    /// It is positive for money that comes in.
    pub amount: Money,
    /// A finished document or a filed return fixes the amount. The day is an estimate all the same.
    pub certain: bool,
    pub name: Option<PersonalText>,
    pub kind: Option<DocumentKind>,
    pub id: Option<DocumentId>,
    pub number: Option<String>,
    pub due: Option<Day>,
    pub every: Option<&'static str>,
    pub period: Option<VatPeriod>,
    pub skonto: Option<SkontoOffer>,
    /// The German VAT in a sale.
    #[serde(skip)]
    pub(super) tax: Money,
    /// The day on which a recurring invoice will be written.
    #[serde(skip)]
    pub(super) issued_on: Option<Day>,
}

impl CashFlow {
    pub(super) fn estimate(day: Day, source: CashSource, amount: Money) -> Self {
        Self {
            day,
            source,
            amount,
            certain: false,
            name: None,
            kind: None,
            id: None,
            number: None,
            due: None,
            every: None,
            period: None,
            skonto: None,
            tax: Money::ZERO,
            issued_on: None,
        }
    }

    pub(super) fn of_document(self, document: &Document) -> Self {
        Self {
            name: document.party.name.as_ref().map(Into::into),
            kind: Some(document.kind),
            id: Some(document.id),
            number: document.number.clone(),
            tax: german_vat_in(document, self.amount),
            ..self
        }
    }

    pub(super) fn repeating(self, interval: Option<Interval>) -> Self {
        let every = match interval {
            Some(Interval::Weeks(1)) => Some("week"),
            Some(Interval::Months(1)) => Some("month"),
            Some(Interval::Months(3)) => Some("quarter"),
            Some(Interval::Months(6)) => Some("half_year"),
            Some(Interval::Months(12)) => Some("year"),
            _ => None,
        };
        Self { every, ..self }
    }
}

/// The VAT in a payment on a sale. That of the One Stop Shop has a return of its own.
pub(super) fn german_vat_in(document: &Document, payment: Money) -> Money {
    let has_german_vat = document.is_receivable() && document.tax_rule.is_none_or(|rule| rule == TaxRule::DOMESTIC);
    if has_german_vat { document.sums.tax.scaled(payment, document.sums.gross) } else { Money::ZERO }
}

/// Both amounts are positive.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct InAndOut {
    pub incoming: Money,
    pub outgoing: Money,
}

impl InAndOut {
    pub fn of<'a>(flows: impl IntoIterator<Item = &'a CashFlow>) -> Self {
        let mut sums = Self::default();
        for flow in flows {
            *(if flow.amount > Money::ZERO { &mut sums.incoming } else { &mut sums.outgoing }) += flow.amount.abs();
        }
        sums
    }

    pub fn net(self) -> Money {
        self.incoming - self.outgoing
    }
}
