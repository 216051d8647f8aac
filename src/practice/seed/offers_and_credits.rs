//! The stories told by orders and credit notes.

use rust_decimal::Decimal;

use super::scribe::{Handle, Scribe, euros};
use super::{cast, firm};
use crate::practice::books::derive::{Billing, Share};
use crate::practice::books::document::{Discount, Draft, Head, Line};
use crate::practice::books::kind::{ACCEPTED, Kind, REJECTED, SETTLED};
use crate::practice::error::Result;
use crate::practice::reference::{FLAT_RATE, tax_rules};

pub fn of_the_day(scribe: &mut Scribe) -> Result<()> {
    let month = scribe.day.month();
    match (scribe.day.day(), month % 3) {
        (11, _) if month % 6 == 4 => project_with_advance(scribe),
        (15, 0) => won_offer(scribe),
        (15, 1) => answered_offer(scribe, cast::SLOW_GYM, REJECTED),
        (15, _) => answered_offer(scribe, cast::CLUB, ACCEPTED),
        (18, _) if month % 2 == 0 => complaint(scribe),
        (19, 1) => commission(scribe),
        (22, _) => unanswered_offer(scribe),
        _ => Ok(()),
    }
}

impl Scribe {
    /// Orders and credit notes need their number reserved by their author.
    fn numbered_draft(&mut self, document_type: &str, mut draft: Draft) -> Result<Handle> {
        let kind = if document_type == "CN" { Kind::CreditNote } else { Kind::Order };
        let number = self.books.take_number(kind, document_type)?;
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

    fn issue(&mut self, document_type: &str, draft: Draft) -> Result<Handle> {
        let document = self.numbered_draft(document_type, draft)?;
        self.send(document)
    }

    fn derived_from(&self, (kind, id): Handle) -> Result<Draft> {
        let mut draft = self.books.document(kind, id)?.to_draft();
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

fn won_offer(scribe: &mut Scribe) -> Result<()> {
    let items = [(cast::DESIGN, scribe.between(10..=20)), (cast::BROCHURE, 300), (cast::FLYERS, 3)];
    let mut draft = scribe.sale(cast::MUELLER, &items);
    draft.discounts.push(Discount {
        text: Some("Stammkundenrabatt".into()),
        value: 5.into(),
        percentage: true,
        surcharge: false,
    });
    let offer = scribe.issue("AN", draft)?;
    scribe.after(5, move |scribe| {
        scribe.books.set_order_status(offer.1, ACCEPTED)?;
        scribe.issue("AB", scribe.derived_from(offer)?).map(drop)
    });
    scribe.after(18, move |scribe| scribe.issue("LI", scribe.derived_from(offer)?).map(drop));
    scribe.after(20, move |scribe| {
        scribe.invoice_paid_soon(scribe.derived_from(offer)?)?;
        scribe.books.set_order_status(offer.1, SETTLED)
    });
    Ok(())
}

fn project_with_advance(scribe: &mut Scribe) -> Result<()> {
    let mut draft = scribe.sale(cast::ENGINEERS, &[(cast::WEB, 24), (cast::HANDBOOK, 10)]);
    draft.head.payment_terms = Some("30 % bei Auftrag, der Rest nach Abnahme".into());
    let (_, order) = scribe.issue("AB", draft)?;
    for (days, billing) in [(2, Billing::Advance(Share::Percent(30.into()))), (45, Billing::Rest)] {
        scribe.after(days, move |scribe| {
            let invoice = scribe.books.invoice_from_order(order, billing)?;
            let invoice = scribe.send((Kind::Invoice, invoice))?;
            scribe.pay_after(12, invoice);
            Ok(())
        });
    }
    Ok(())
}

fn answered_offer(scribe: &mut Scribe, customer: &str, answer: u16) -> Result<()> {
    let draft = scribe.hours_for(customer);
    let (_, offer) = scribe.issue("AN", draft)?;
    scribe.after(12, move |scribe| scribe.books.set_order_status(offer, answer));
    Ok(())
}

fn unanswered_offer(scribe: &mut Scribe) -> Result<()> {
    let draft = scribe.hours_for(cast::PROSPECT_CAFE);
    let offer = scribe.numbered_draft("AN", draft)?;
    scribe.after(35, move |scribe| scribe.send(offer).map(drop));
    scribe.after(110, move |scribe| scribe.books.set_order_status(offer.1, REJECTED));
    Ok(())
}

fn complaint(scribe: &mut Scribe) -> Result<()> {
    let invoice = scribe.invoice_paid_soon(scribe.sale(cast::BOOKSHOP, &[(cast::POSTER, 30)]))?;
    scribe.after(21, move |scribe| {
        let mut draft = scribe.derived_from(invoice)?;
        draft.head.booking_category = Some("UNDERACHIEVEMENT".into());
        draft.head.credited_invoice = Some(invoice.1);
        // Every other one is written from scratch and not derived, so it has no origin.
        if scribe.day.month() % 4 == 1 {
            draft.head.origin = None;
        }
        draft.lines[0].quantity = scribe.between(3..=8).into();
        draft.lines[0].text = Some("Beim Transport beschädigt".into());
        let credit_note = scribe.issue("CN", draft)?;
        scribe.pay_after(70, credit_note);
        Ok(())
    });
    Ok(())
}

/// A credit note that is an expense, not a reduction of revenue.
fn commission(scribe: &mut Scribe) -> Result<()> {
    let mut draft = scribe.sale(cast::AGENT, &[]);
    draft.head.booking_category = Some("PROVISION".into());
    draft.head.tax_rule = tax_rules::INPUT_VAT;
    draft.lines.push(Line {
        name: Some("Vermittlungsprovision".into()),
        quantity: Decimal::ONE,
        price: euros(scribe.between(15..=40) * 1000),
        tax_rate: 19.into(),
        unity: Some(FLAT_RATE),
        ..Line::default()
    });
    let credit_note = scribe.issue("CN", draft)?;
    scribe.pay_after(10, credit_note);
    Ok(())
}
