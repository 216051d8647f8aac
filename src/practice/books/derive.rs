//! Drafts made from other documents. None of them moves a number range.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::document::{Document, Draft, Head, Line};
use super::kind::{ACCEPTED, Kind, PARTLY_SETTLED, SETTLED};
use super::sums::{Sums, Totals, by_rate, cents, percent_of, spread, total};
use super::{Books, Id};
use crate::practice::error::{Refusal, Result};
use crate::practice::moment::Moment;
use crate::practice::reference::FLAT_RATE;
use crate::practice::seed::firm;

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

impl Books {
    /// The documents of one kind that name `source` as their origin.
    pub fn derived(&self, kind: Kind, source: &Document) -> impl Iterator<Item = &Document> {
        let origin = Some((source.kind, source.id));
        self.documents(kind).values().filter(move |document| document.head.origin == origin)
    }

    /// The source's content under today's date, without a number.
    fn successor(&self, source: &Document, document_type: &str) -> Draft {
        let mut draft = source.to_draft();
        draft.head.document_type = document_type.into();
        draft.head.number = None;
        draft.head.date = Moment::midnight(self.now().day());
        draft.head.origin = Some((source.kind, source.id));
        draft
    }

    /// The number is only looked at, so the next author gets the same one.
    fn create_with_next_number(&mut self, kind: Kind, mut draft: Draft) -> Result<Id> {
        draft.head.number = Some(self.peek_number(kind, &draft.head.document_type)?);
        draft.head.header = Some(draft.head.numbered_title());
        self.create_draft(kind, draft)
    }

    pub fn order_from_order(&mut self, id: Id, document_type: &str) -> Result<Id> {
        let draft = self.successor(self.document(Kind::Order, id)?, document_type);
        self.create_with_next_number(Kind::Order, draft)
    }

    /// Also accepts the offer, even a draft or a rejected one.
    pub fn confirm_order(&mut self, id: Id) -> Result<Id> {
        let confirmation = self.order_from_order(id, "AB")?;
        self.set_order_status(id, ACCEPTED)?;
        Ok(confirmation)
    }

    /// Nothing stops an order from being invoiced in full twice.
    pub fn invoice_from_order(&mut self, id: Id, billing: Billing) -> Result<Id> {
        let order = self.document(Kind::Order, id)?;
        let billed = by_rate(self.advances(id).flat_map(|invoice| invoice.to_draft().charged()));
        let (document_type, share) = match billing {
            Billing::Rest if billed.is_empty() => ("RE", None),
            Billing::Rest => ("ER", None),
            Billing::Advance(share) => ("AR", Some(share)),
            Billing::Partial(share) => ("TR", Some(share)),
        };
        let mut draft = self.successor(order, document_type);
        let agreed_days = order.head.contact.and_then(|contact| self.contacts.get(&contact)?.time_to_pay);
        draft.lines.retain(|line| !line.optional);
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

    /// The finished advance and partial invoices of an order that still stand.
    pub(super) fn advances(&self, order: Id) -> impl Iterator<Item = &Document> {
        self.documents(Kind::Invoice).values().filter(move |invoice| {
            invoice.head.origin == Some((Kind::Order, order))
                && matches!(invoice.head.document_type.as_str(), "AR" | "TR")
                && !invoice.is_draft()
                && !invoice.cancelled
        })
    }

    /// Credits the whole invoice, whatever was credited before.
    pub fn credit_note_from_invoice(&mut self, id: Id) -> Result<Id> {
        let invoice = self.creditable_invoice(id)?;
        let mut draft = self.successor(invoice, "CN");
        draft.head.booking_category = Some("UNDERACHIEVEMENT".into());
        draft.head.credited_invoice = Some(id);
        draft.head.e_invoice = false;
        if !draft.head.billed_before.is_empty() {
            // The positions of a final invoice are worth more than it charges.
            let amounts = draft.charged().into_iter().map(|(rate, sums)| (rate, sums.gross()));
            draft.head.billed_before.clear();
            draft.head.gross_prices = true;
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
        Share::Percent(_) => draft.head.gross_prices,
        Share::Net(_) => false,
        Share::Gross(_) => true,
    };
    let measure = |sums: Sums| if gross { sums.gross() } else { sums.net };
    let weights: BTreeMap<_, _> = draft.worth().into_iter().map(|(rate, sums)| (rate, measure(sums))).collect();
    let amount = match share {
        Share::Percent(percent) => percent_of(weights.values().sum(), percent),
        Share::Net(amount) | Share::Gross(amount) => amount,
    };
    draft.head.gross_prices = gross;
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
