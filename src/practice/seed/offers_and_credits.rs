//! The scenarios that involve orders and credit notes.

use rust_decimal::Decimal;

use super::history_writer::{DocumentKey, HistoryWriter, euros};
use super::{articles, parties};
use crate::practice::database::derive::{Billing, Share};
use crate::practice::database::document::{Discount, Draft, Head, Line};
use crate::practice::database::kind::{ACCEPTED, Kind, REJECTED, SETTLED};
use crate::practice::error::Result;
use crate::practice::firm;
use crate::practice::reference::{FLAT_RATE, tax_rules};

pub fn write_day(history: &mut HistoryWriter) -> Result<()> {
    let month = history.day.month();
    match (history.day.day(), month % 3) {
        (11, _) if month % 6 == 4 => project_with_advance(history),
        (15, 0) => won_offer(history),
        (15, 1) => answered_offer(history, parties::LATE_PAYING_GYM, REJECTED),
        (15, _) => answered_offer(history, parties::CLUB, ACCEPTED),
        (18, _) if month % 2 == 0 => complaint(history),
        (19, 1) => commission(history),
        (22, _) => unanswered_offer(history),
        _ => Ok(()),
    }
}

impl HistoryWriter {
    /// The author of an order or a credit note has to reserve its number.
    fn numbered_draft(&mut self, document_type: &str, mut draft: Draft) -> Result<DocumentKey> {
        let kind = if document_type == "CN" { Kind::CreditNote } else { Kind::Order };
        let number = self.database.take_number(kind, document_type)?;
        draft.head = Head {
            document_type: document_type.into(),
            number: Some(number),
            head_text: None,
            time_to_pay: None,
            payment_method: None,
            ..draft.head
        };
        draft.head.header = Some(draft.head.numbered_title());
        self.create(kind, draft)
    }

    fn issue(&mut self, document_type: &str, draft: Draft) -> Result<DocumentKey> {
        let document = self.numbered_draft(document_type, draft)?;
        self.send(document)
    }

    fn derived_from(&self, (kind, id): DocumentKey) -> Result<Draft> {
        let mut draft = self.database.document(kind, id)?.to_draft();
        draft.head = Head {
            document_type: "RE".into(),
            number: None,
            date: self.midnight(),
            delivery_date: Some(self.midnight()),
            time_to_pay: Some(firm::TIME_TO_PAY),
            origin: Some((kind, id)),
            ..draft.head
        };
        Ok(draft)
    }
}

fn won_offer(history: &mut HistoryWriter) -> Result<()> {
    let items = [(articles::DESIGN, history.random_in(10..=20)), (articles::BROCHURE, 300), (articles::FLYERS, 3)];
    let mut draft = history.sale(parties::MUELLER, &items);
    draft.discounts.push(Discount {
        text: Some("Stammkundenrabatt".into()),
        value: 5.into(),
        is_percentage: true,
        is_surcharge: false,
    });
    let offer = history.issue("AN", draft)?;
    history.after(5, move |history| {
        history.database.set_order_status(offer.1, ACCEPTED)?;
        history.issue("AB", history.derived_from(offer)?).map(drop)
    });
    history.after(18, move |history| history.issue("LI", history.derived_from(offer)?).map(drop));
    history.after(20, move |history| {
        history.invoice_paid_soon(history.derived_from(offer)?)?;
        history.database.set_order_status(offer.1, SETTLED)
    });
    Ok(())
}

fn project_with_advance(history: &mut HistoryWriter) -> Result<()> {
    let mut draft = history.sale(parties::ENGINEERS, &[(articles::WEB, 24), (articles::HANDBOOK, 10)]);
    draft.head.payment_terms = Some("30 % bei Auftrag, der Rest nach Abnahme".into());
    let (_, order) = history.issue("AB", draft)?;
    for (days, billing) in [(2, Billing::Advance(Share::Percent(30.into()))), (45, Billing::Rest)] {
        history.after(days, move |history| {
            let invoice = history.database.invoice_from_order(order, billing)?;
            let invoice = history.send((Kind::Invoice, invoice))?;
            history.pay_after(12, invoice);
            Ok(())
        });
    }
    Ok(())
}

fn answered_offer(history: &mut HistoryWriter, customer: &str, answer: u16) -> Result<()> {
    let draft = history.hours_for(customer);
    let (_, offer) = history.issue("AN", draft)?;
    history.after(12, move |history| history.database.set_order_status(offer, answer));
    Ok(())
}

fn unanswered_offer(history: &mut HistoryWriter) -> Result<()> {
    let draft = history.hours_for(parties::PROSPECT_CAFE);
    let offer = history.numbered_draft("AN", draft)?;
    history.after(35, move |history| history.send(offer).map(drop));
    history.after(110, move |history| history.database.set_order_status(offer.1, REJECTED));
    Ok(())
}

fn complaint(history: &mut HistoryWriter) -> Result<()> {
    let invoice = history.invoice_paid_soon(history.sale(parties::BOOKSHOP, &[(articles::POSTER, 30)]))?;
    history.after(21, move |history| {
        let mut draft = history.derived_from(invoice)?;
        draft.head.booking_category = Some("UNDERACHIEVEMENT".into());
        draft.head.credited_invoice = Some(invoice.1);
        // Every other credit note is written from scratch and not derived, so it has no origin.
        if history.day.month() % 4 == 1 {
            draft.head.origin = None;
        }
        draft.lines[0].quantity = history.random_in(3..=8).into();
        draft.lines[0].text = Some("Beim Transport beschädigt".into());
        let credit_note = history.issue("CN", draft)?;
        history.pay_after(70, credit_note);
        Ok(())
    });
    Ok(())
}

/// A commission is a credit note that counts as an expense, not as a reduction of revenue.
fn commission(history: &mut HistoryWriter) -> Result<()> {
    let mut draft = history.sale(parties::AGENT, &[]);
    draft.head.booking_category = Some("PROVISION".into());
    draft.head.tax_rule = tax_rules::INPUT_VAT;
    draft.lines.push(Line {
        name: Some("Vermittlungsprovision".into()),
        quantity: Decimal::ONE,
        price: euros(history.random_in(15..=40) * 1000),
        tax_rate: 19.into(),
        unity: Some(FLAT_RATE),
        ..Line::default()
    });
    let credit_note = history.issue("CN", draft)?;
    history.pay_after(10, credit_note);
    Ok(())
}
