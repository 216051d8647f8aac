//! Drafts that are made from other documents. None of them advances a number range.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::Database;
use super::document::{Document, Draft, Head, Line};
use super::kind::{ACCEPTED, Kind, PARTLY_SETTLED, SETTLED};
use super::sums::{Sums, Totals, by_rate, cents, percent_of, spread, total};
use crate::practice::error::{Refusal, Result};
use crate::practice::firm;
use crate::practice::id::Id;
use crate::practice::moment::Moment;
use crate::practice::reference::FLAT_RATE;

/// How much of an order an invoice bills.
#[derive(Clone, Copy)]
pub enum Billing {
    Rest,
    Advance(Share),
    Partial(Share),
}

#[derive(Clone, Copy)]
pub enum Share {
    Percent(Decimal),
    Net(Decimal),
    Gross(Decimal),
}

impl Database {
    /// Returns the documents of one kind that name `source` as their origin.
    pub fn derived(&self, kind: Kind, source: &Document) -> impl Iterator<Item = &Document> {
        let origin = Some((source.kind, source.id));
        self.documents(kind).values().filter(move |document| document.head.origin == origin)
    }

    /// Returns a draft with the source's content, today's date and no number.
    pub(super) fn derived_draft(&self, source: &Document, document_type: &str) -> Draft {
        let mut draft = source.to_draft();
        draft.head.document_type = document_type.into();
        draft.head.number = None;
        draft.head.date = Moment::midnight(self.now().day());
        draft.head.origin = Some((source.kind, source.id));
        draft
    }

    /// The number is not reserved, so the next document gets the same one.
    fn create_with_next_number(&mut self, kind: Kind, mut draft: Draft) -> Result<Id> {
        draft.head.number = Some(self.peek_number(kind, &draft.head.document_type)?);
        draft.head.header = Some(draft.head.numbered_title());
        self.create_draft(kind, draft)
    }

    pub fn order_from_order(&mut self, id: Id, document_type: &str) -> Result<Id> {
        let draft = self.derived_draft(self.document(Kind::Order, id)?, document_type);
        self.create_with_next_number(Kind::Order, draft)
    }

    /// Creates the order confirmation, and marks the offer as accepted even if it is a draft or was rejected.
    pub fn confirm_order(&mut self, id: Id) -> Result<Id> {
        let confirmation = self.order_from_order(id, "AB")?;
        self.set_order_status(id, ACCEPTED)?;
        Ok(confirmation)
    }

    /// Nothing stops an order from being invoiced in full twice.
    pub fn invoice_from_order(&mut self, id: Id, billing: Billing) -> Result<Id> {
        let order = self.document(Kind::Order, id)?;
        let billed = by_rate(self.advances(id).flat_map(|invoice| invoice.to_draft().charged_by_rate()));
        let (document_type, share) = match billing {
            Billing::Rest if billed.is_empty() => ("RE", None),
            Billing::Rest => ("ER", None),
            Billing::Advance(share) => ("AR", Some(share)),
            Billing::Partial(share) => ("TR", Some(share)),
        };
        let mut draft = self.derived_draft(order, document_type);
        let agreed_days = order.head.contact.and_then(|contact| self.contacts.get(&contact)?.time_to_pay);
        draft.lines.retain(|line| !line.is_optional);
        draft.head = Head {
            header: Some(draft.head.title().into()),
            delivery_date: Some(draft.head.date),
            time_to_pay: agreed_days.or(Some(firm::TIME_TO_PAY)),
            payment_terms: None,
            delivery_terms: None,
            ..draft.head
        };
        if let Some(share) = share {
            reduce_to_share(&mut draft, share, order);
            let left = order.totals.own.gross() - total(billed.values()).gross();
            let asked = Totals::of(&draft).own.gross();
            if asked <= Decimal::ZERO || asked > left {
                return Err(Refusal::invalid("The amount must be positive and within what is left of the order"));
            }
        } else {
            draft.head.billed_before = billed;
        }
        self.check_invoice_type(&draft.head)?;
        let invoice = self.create_draft(Kind::Invoice, draft)?;
        self.set_order_status(id, if share.is_some() { PARTLY_SETTLED } else { SETTLED })?;
        Ok(invoice)
    }

    /// Returns the advance and partial invoices of an order that are finalized and not cancelled.
    pub(super) fn advances(&self, order: Id) -> impl Iterator<Item = &Document> {
        self.documents(Kind::Invoice).values().filter(move |invoice| {
            invoice.head.origin == Some((Kind::Order, order))
                && matches!(invoice.head.document_type.as_str(), "AR" | "TR")
                && !invoice.is_draft()
                && !invoice.is_cancelled
        })
    }

    /// Credits the whole invoice, whatever was credited before.
    pub fn credit_note_from_invoice(&mut self, id: Id) -> Result<Id> {
        let invoice = self.creditable_invoice(id)?;
        let mut draft = self.derived_draft(invoice, "CN");
        draft.head.booking_category = Some("UNDERACHIEVEMENT".into());
        draft.head.credited_invoice = Some(id);
        draft.head.is_e_invoice = false;
        if !draft.head.billed_before.is_empty() {
            // The positions of a final invoice cover the whole order, but it charges only the rest.
            let amounts = draft.charged_by_rate().into_iter().map(|(rate, sums)| (rate, sums.gross()));
            draft.head.billed_before.clear();
            draft.head.has_gross_prices = true;
            replace_with_lump_sums(&mut draft, invoice, amounts);
        }
        self.create_with_next_number(Kind::CreditNote, draft)
    }

    pub fn next_reminder(&mut self, id: Id) -> Result<Id> {
        let invoice = self.document(Kind::Invoice, id)?;
        let head = &invoice.head;
        if invoice.is_draft() || invoice.status == SETTLED || head.is_template() || head.reminder.is_some() {
            return Err(Refusal::invalid("Only an open or partly paid invoice can have a reminder"));
        }
        let sent = self.derived(Kind::Invoice, invoice).filter(|row| row.head.reminder.is_some() && !row.is_draft());
        let level = sent.count() + 1;
        self.create_reminder(id, level)
    }
}

/// The share is spread over the order's tax rates as a discount would be.
fn reduce_to_share(draft: &mut Draft, share: Share, order: &Document) {
    let gross = match share {
        Share::Percent(_) => draft.head.has_gross_prices,
        Share::Net(_) => false,
        Share::Gross(_) => true,
    };
    let measure = |sums: Sums| if gross { sums.gross() } else { sums.net };
    let weights: BTreeMap<_, _> = draft.sums_by_rate().into_iter().map(|(rate, sums)| (rate, measure(sums))).collect();
    let amount = match share {
        Share::Percent(percent) => percent_of(weights.values().sum(), percent),
        Share::Net(amount) | Share::Gross(amount) => amount,
    };
    draft.head.has_gross_prices = gross;
    replace_with_lump_sums(draft, order, spread(cents(amount), &weights));
}

fn replace_with_lump_sums(draft: &mut Draft, source: &Document, amounts: impl IntoIterator<Item = (Decimal, Decimal)>) {
    let name = format!("{} zu {}", draft.head.title(), source.head.numbered_title());
    let lines = amounts.into_iter().zip(0..).map(|((tax_rate, price), number)| Line {
        name: Some(name.clone()),
        number: Some(number),
        quantity: Decimal::ONE,
        price,
        tax_rate,
        unity: Some(FLAT_RATE),
        ..Line::default()
    });
    draft.lines = lines.collect();
    draft.discounts.clear();
}
