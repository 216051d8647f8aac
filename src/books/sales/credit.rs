//! What may be credited, and how much of it may be refunded.

use rust_decimal::Decimal;

use crate::books::paying::claim_total;
use crate::books::{Document, DocumentType, ForeignSums, FullDocument, Money, Position, Status, Sums};

/// This much is tolerated, because a discount on the whole is rounded for each rate, and a credit note for each
/// position.
const MAX_ROUNDING_CENTS: i64 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CreditRefusal {
    NotAFinishedInvoice,
    AdvanceOrPartial,
    OtherContactOrCurrency,
    RateNotBilled { rate: Decimal },
    MoreThanIsLeftAtRate { rate: Decimal, left: Money },
    MoreThanIsLeft { left: Money },
}

/// A new credit note takes over what sevDesk or the law wants to be the same on both.
pub fn link_to_invoice(credit: &mut Document, invoice: &Document) {
    credit.origin = Some(invoice.key());
    credit.tax_rule = invoice.tax_rule.or(credit.tax_rule);
    credit.prices_are_net = invoice.prices_are_net;
    credit.foreign = invoice.foreign.map(|foreign| ForeignSums::new(foreign.currency, Sums::default()));
    if invoice.service_until.is_some() {
        credit.service_from = invoice.service_from.or(invoice.service_until);
        credit.service_until = invoice.service_until;
    }
}

/// `credits` are all credit notes of the invoice. Drafts count, so that two of them cannot exceed it together.
pub fn check(invoice: &FullDocument, credit: &FullDocument, credits: &[FullDocument]) -> Result<(), CreditRefusal> {
    let (source, note) = (&invoice.document, &credit.document);
    if !source.is_claim() || matches!(source.status, Status::Draft | Status::Cancelled) {
        return Err(CreditRefusal::NotAFinishedInvoice);
    }
    if is_advance_or_partial(source) {
        return Err(CreditRefusal::AdvanceOrPartial);
    }
    if (source.party.id, source.currency()) != (note.party.id, note.currency()) {
        return Err(CreditRefusal::OtherContactOrCurrency);
    }
    let rates = || credit.positions.iter().map(|position| position.tax_rate);
    if let Some(rate) = rates().find(|rate| invoice.positions.iter().all(|billed| billed.tax_rate != *rate)) {
        return Err(CreditRefusal::RateNotBilled { rate });
    }
    let others = || credits.iter().filter(|other| other.document.key() != note.key());
    if others().any(|other| other.document.currency() != source.currency()) {
        return Err(CreditRefusal::OtherContactOrCurrency);
    }
    let left = own_total(source) - others().map(|other| other.document.sums_in_own_currency().gross).sum();
    if own_total(note) > left {
        return Err(CreditRefusal::MoreThanIsLeft { left });
    }
    for rate in rates() {
        let left = gross_at(invoice, rate).abs() - others().map(|other| gross_at(other, rate)).sum();
        if gross_at(credit, rate) > left + Money::cents(MAX_ROUNDING_CENTS).in_currency(source.currency()) {
            return Err(CreditRefusal::MoreThanIsLeftAtRate { rate, left: left.max(Money::ZERO) });
        }
    }
    Ok(())
}

/// All that is to be paid on the document, in its own currency. Only a document in euros can have advances.
pub fn own_total(document: &Document) -> Money {
    document.foreign.map_or_else(|| claim_total(document), |foreign| foreign.sums.gross.abs())
}

/// sevDesk accepts no credit note for an advance or partial invoice.
pub fn is_advance_or_partial(invoice: &Document) -> bool {
    matches!(invoice.r#type, DocumentType::Advance | DocumentType::Partial)
}

/// The gross sum at one VAT rate, after any discount on the whole and without what advances have billed.
fn gross_at(contents: &FullDocument, rate: Decimal) -> Money {
    let gross = |position: &Position| contents.sums_in_own_currency(position).gross;
    let at_rate = contents.positions.iter().filter(|position| position.tax_rate == rate).map(gross).sum();
    own_total(&contents.document).scaled(at_rate, contents.positions.iter().map(gross).sum())
}

/// What the customer has paid on the invoice and not yet got back.
pub fn refundable(invoice: &Document, credits: &[Document]) -> Money {
    invoice.paid - credits.iter().map(|credit| credit.paid).sum()
}

#[cfg(test)]
mod tests {
    use super::CreditRefusal::*;
    use super::*;
    use crate::books::DocumentType::*;
    use crate::books::sales::examples::{changed, contents, document, euros, june, with_id};
    use crate::books::{ContactId, TaxRule};

    #[test]
    fn only_a_finished_ordinary_or_final_invoice_is_credited() {
        for (r#type, status, expected) in [
            (Invoice, Status::Paid, Ok(())),
            (Final, Status::Open, Ok(())),
            (Invoice, Status::Draft, Err(NotAFinishedInvoice)),
            (Invoice, Status::Cancelled, Err(NotAFinishedInvoice)),
            (Reminder, Status::Open, Err(NotAFinishedInvoice)),
            (Advance, Status::Paid, Err(AdvanceOrPartial)),
            (Partial, Status::Paid, Err(AdvanceOrPartial)),
        ] {
            let credit = contents(CreditNote, Status::Draft, &[("10", 19)]);
            assert_eq!(check(&contents(r#type, status, &[("100", 19)]), &credit, &[]), expected, "{type:?} {status:?}");
        }
    }

    #[test]
    fn a_credit_stays_within_the_rates_and_the_total_of_its_invoice() {
        let invoice = contents(Invoice, Status::Paid, &[("1000", 19), ("100", 7)]);
        let credit = |lines: &[(&str, u8)]| contents(CreditNote, Status::Draft, lines);
        let stored = |document| FullDocument { document, ..credit(&[]) };
        let other = |status, gross| vec![stored(with_id(2, document(CreditNote, status, gross)))];
        let at_seven = |net| vec![changed(credit(&[(net, 7)]), |copy| copy.document.id.0 = 2)];
        let stranger = changed(credit(&[("1", 19)]), |copy| copy.document.party.id = Some(ContactId(2)));
        for (credit, credits, expected) in [
            (credit(&[("1000", 19), ("100", 7)]), vec![], Ok(())),
            (stranger, vec![], Err(OtherContactOrCurrency)),
            (credit(&[("1", 0)]), vec![], Err(RateNotBilled { rate: 0.into() })),
            (credit(&[("101", 7)]), vec![], Err(MoreThanIsLeftAtRate { rate: 7.into(), left: euros("107") })),
            (credit(&[("40", 7)]), at_seven("60"), Ok(())),
            (credit(&[("41", 7)]), at_seven("60"), Err(MoreThanIsLeftAtRate { rate: 7.into(), left: euros("42.80") })),
            (credit(&[("2000", 19)]), vec![], Err(MoreThanIsLeft { left: euros("1297") })),
            (credit(&[("100", 19)]), other(Status::Open, "1178"), Ok(())),
            (credit(&[("100", 19)]), other(Status::Draft, "1178.01"), Err(MoreThanIsLeft { left: euros("118.99") })),
            // The stored state of a draft that is being changed does not count against it.
            (credit(&[("100", 19)]), vec![stored(document(CreditNote, Status::Draft, "1297"))], Ok(())),
        ] {
            assert_eq!(check(&invoice, &credit, &credits), expected);
        }
    }

    #[test]
    fn a_discount_on_the_whole_lowers_what_each_rate_billed() {
        let mut invoice = contents(Invoice, Status::Paid, &[("1000", 19), ("1000", 7)]);
        crate::books::sales::discount::set(&mut invoice.discounts, 50.into(), true).expect("a discount");
        invoice.recalculate();
        let too_much = Err(MoreThanIsLeftAtRate { rate: 19.into(), left: euros("595") });
        for (net, expected) in [("500", Ok(())), ("900", too_much)] {
            assert_eq!(check(&invoice, &contents(CreditNote, Status::Draft, &[(net, 19)]), &[]), expected);
        }
    }

    #[test]
    fn a_new_credit_note_takes_over_the_rule_the_prices_and_the_period() {
        for (until, expected) in [(None, (june(10), None)), (Some(june(5)), (june(1), Some(june(5))))] {
            let invoice = changed(document(Invoice, Status::Paid, "119"), |copy| {
                (copy.service_from, copy.service_until) = (Some(june(1)), until);
                (copy.tax_rule, copy.prices_are_net) = (Some(TaxRule::EU_SERVICES), false);
            });
            let mut credit = Document { service_from: Some(june(10)), ..document(CreditNote, Status::Draft, "0") };
            link_to_invoice(&mut credit, &invoice);
            assert_eq!((credit.service_from, credit.service_until), (Some(expected.0), expected.1));
            assert_eq!((credit.tax_rule, credit.prices_are_net), (Some(TaxRule::EU_SERVICES), false));
        }
    }

    #[test]
    fn earlier_refunds_lower_what_is_refundable() {
        let paid = |r#type, amount| Document { paid: euros(amount), ..document(r#type, Status::PartlyPaid, "500") };
        assert_eq!(refundable(&paid(Invoice, "190"), &[paid(CreditNote, "50"), paid(CreditNote, "15")]), euros("125"));
    }

    #[test]
    fn the_advances_in_a_final_invoices_total_are_not_credited_with_it() {
        let mut invoice = contents(Final, Status::Paid, &[("1000", 19)]);
        invoice.document.billed_before = euros("357");
        for (net, expected) in [("700", Ok(())), ("700.01", Err(MoreThanIsLeft { left: euros("833") }))] {
            assert_eq!(check(&invoice, &contents(CreditNote, Status::Draft, &[(net, 19)]), &[]), expected);
        }
    }
}
