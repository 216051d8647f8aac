//! Compares the totals that we calculate with those that sevDesk holds.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::check_result::CheckResult;
use super::{Evidence, ReadResult, UnreadReason};
use crate::books::{Discount, Document, DocumentKind, DocumentType, FullDocument, Money, Position, Sums};

type Observation = Result<&'static str, &'static str>;

impl Document {
    /// The totals of a final invoice or a cancellation also depend on other documents, and those of a foreign document
    /// on an exchange rate that sevDesk does not show.
    pub fn follows_from_its_positions(&self) -> bool {
        self.foreign.is_none() && !matches!(self.r#type, DocumentType::Final | DocumentType::Cancellation)
    }

    pub fn has_discount_on_the_whole(&self) -> bool {
        self.kind != DocumentKind::Voucher && !self.discount_sum.is_zero()
    }
}

impl Evidence {
    /// Returns `None` if the positions were not read or do not give the totals. That includes a position with a fixed
    /// discount, which we never work out ourselves.
    fn positions_to_add_up(&self, document: &Document) -> Option<Vec<Position>> {
        let lines = self.positions.get(&document.key())?;
        let is_ours =
            document.follows_from_its_positions() && lines.iter().all(|line| line.position.discount_amount.is_none());
        is_ours.then(|| lines.iter().map(|line| line.position.clone()).collect())
    }
}

pub fn totals(evidence: &Evidence) -> ReadResult<CheckResult> {
    let mut observations = evidence.observations_for(&[DocumentKind::Invoice, DocumentKind::Voucher]);
    for document in evidence.finished_documents().filter(|document| !document.has_discount_on_the_whole()) {
        if let Some(positions) = evidence.positions_to_add_up(document) {
            let is_voucher = document.kind == DocumentKind::Voucher;
            let outcome = if is_voucher { of_voucher(document, &positions) } else { of_sale(document, &positions) };
            observations.add(outcome, document.reference());
        }
    }
    Ok(observations
        .into_result(&evidence.why_no_positions("No finished document in euros was read with its positions")))
}

pub fn discounts(evidence: &Evidence) -> ReadResult<CheckResult> {
    let mut observations = evidence.observations_for(&[DocumentKind::Invoice]);
    for (key, discounts) in &evidence.discounts {
        let Some(document) = evidence.ledger.get(*key) else { continue };
        match (discounts, evidence.positions_to_add_up(document)) {
            (Ok(discounts), Some(positions)) => {
                observations.add(of_discount(document, &positions, discounts), document.reference())
            }
            (Ok(_), None) if evidence.positions.contains_key(key) => {}
            (Ok(_), None) => {
                observations.add_unread("positions", evidence.positions_unread.unwrap_or(UnreadReason::Defective))
            }
            (Err(unread), _) => observations.add_unread("discounts", *unread),
        }
    }
    Ok(observations.into_result("No recent document in euros has a discount on the whole that we work out."))
}

fn recalculated(document: &Document, positions: &[Position], discounts: &[Discount]) -> FullDocument {
    let (positions, discounts) = (positions.to_vec(), discounts.to_vec());
    let mut contents = FullDocument { document: document.clone(), positions, discounts, units: Vec::new() };
    contents.recalculate();
    contents
}

/// Rounding once for each rate passes too. A saved draft can then differ from its preview by a cent, and the result of
/// saving it says so.
fn of_sale(document: &Document, positions: &[Position]) -> Observation {
    let ours = recalculated(document, positions, &[]);
    let mut by_rate = BTreeMap::<Decimal, Money>::new();
    for position in ours.positions.iter().filter(|position| !position.optional) {
        let amount = if document.prices_are_net { position.sums.net } else { position.sums.gross };
        *by_rate.entry(position.tax_rate).or_default() += amount;
    }
    let per_rate: Sums =
        by_rate.into_iter().map(|(rate, amount)| Sums::of(amount, rate, document.prices_are_net)).sum();
    match (ours.document.sums == document.sums, per_rate == document.sums) {
        (true, true) => Ok("sales documents with our totals"),
        (true, false) => Ok("sales documents that show tax rounded for each position, as we round it"),
        (false, true) => Ok("sales documents that show tax rounded once for each rate, unlike our previews"),
        (false, false) if ours.document.sums.net == document.sums.net => {
            Err("another tax than quantities and prices give")
        }
        (false, false) => Err("another net sum than quantities and prices give"),
    }
}

fn of_voucher(voucher: &Document, positions: &[Position]) -> Observation {
    let fits_its_rate = |Position { sums, tax_rate, .. }: &Position| {
        *sums == Sums::of(sums.gross, *tax_rate, false) || *sums == Sums::of(sums.net, *tax_rate, true)
    };
    if positions.iter().map(|position| position.sums).sum::<Sums>() != voucher.sums {
        Err("a voucher whose positions do not add up to its total")
    } else if !positions.iter().all(fits_its_rate) {
        Err("a voucher position whose tax does not follow from its rate")
    } else {
        Ok("vouchers with our totals")
    }
}

fn of_discount(document: &Document, positions: &[Position], discounts: &[Discount]) -> Observation {
    let ours = recalculated(document, positions, discounts).document.sums;
    if ours == document.sums {
        Ok("documents with our totals after a discount on the whole")
    } else if ours.net == document.sums.net {
        Err("another tax after a discount on the whole")
    } else {
        Err("another net sum after a discount on the whole")
    }
}

#[cfg(test)]
mod tests {
    use super::super::examples::{document, sums};
    use super::*;

    fn priced(cents: i64, rate: u8) -> Position {
        let price = Some(Decimal::new(cents, 2));
        Position { quantity: Some(Decimal::ONE), price, tax_rate: rate.into(), ..Position::default() }
    }

    #[test]
    fn either_way_of_rounding_is_told_and_any_other_total_is_a_fault() {
        // 19 % of 10.03 is 1.9057, and of 20.06 it is 3.8114.
        for (net, tax, expected) in [
            (2006, 382, "Ok(\"sales documents that show tax rounded for each position"),
            (2006, 381, "Ok(\"sales documents that show tax rounded once for each rate"),
            (2006, 380, "Err(\"another tax"),
            (2007, 382, "Err(\"another net sum"),
        ] {
            let invoice = Document { sums: sums(net, tax), ..document(DocumentType::Invoice) };
            let outcome = format!("{:?}", of_sale(&invoice, &[priced(1003, 19), priced(1003, 19)]));
            assert!(outcome.starts_with(expected), "{outcome}");
        }
    }

    #[test]
    fn a_discount_on_the_whole_must_fit_to_the_cent() {
        let discount = Discount { id: None, text: None, value: 3.into(), is_percentage: true, is_surcharge: false };
        for (net, tax, expected) in [(10_036, 1594, true), (10_036, 1595, false), (10_035, 1594, false)] {
            let invoice = Document { sums: sums(net, tax), ..document(DocumentType::Invoice) };
            let outcome = of_discount(&invoice, &[priced(2692, 7), priced(7654, 19)], std::slice::from_ref(&discount));
            assert_eq!(outcome.is_ok(), expected, "{net} {tax}");
        }
    }

    #[test]
    fn a_voucher_is_the_sum_of_positions_that_fit_their_rates() {
        for (head, position, expected) in [(1900, 1900, true), (1901, 1900, false), (1800, 1800, false)] {
            let voucher = Document { sums: sums(10_000, head), ..document(DocumentType::Expense) };
            let position = Position { sums: sums(10_000, position), ..priced(0, 19) };
            assert_eq!(of_voucher(&voucher, &[position]).is_ok(), expected, "{head}");
        }
    }
}
