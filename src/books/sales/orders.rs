//! What may be made from an offer or order, and how its invoices add up to it.

use rust_decimal::Decimal;

use super::credit::is_advance_or_partial;
use super::service_days::{self, DateProblem};
use crate::books::doubt::{includes_advances, is_finished_advance_or_partial};
use crate::books::{Day, Document, DocumentId, DocumentKind, DocumentType, Money, Status, TaxRule};

/// This ends the search for the first order of a job, in case the links form a circle.
const MAX_CHAIN_LENGTH: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OrderRefusal {
    /// If a draft is answered or billed, sevDesk finalizes it and gives it a new number.
    IsDraft,
    IsRejected,
    HasThatStatus,
    IsInvoiced,
}

pub fn check_source(order: &Document) -> Result<(), OrderRefusal> {
    match order.status {
        Status::Draft => Err(OrderRefusal::IsDraft),
        Status::Rejected => Err(OrderRefusal::IsRejected),
        _ => Ok(()),
    }
}

/// Whether the order may be marked as accepted, as rejected, or as unanswered again.
pub fn check_answer(order: &Document, answer: Status) -> Result<(), OrderRefusal> {
    match order.status {
        Status::Draft => Err(OrderRefusal::IsDraft),
        status if status == answer => Err(OrderRefusal::HasThatStatus),
        Status::Sent | Status::Accepted | Status::Rejected => Ok(()),
        _ => Err(OrderRefusal::IsInvoiced),
    }
}

pub fn may_follow(follow_up: DocumentType, source: DocumentType) -> bool {
    use DocumentType::{Confirmation, DeliveryNote, Offer};
    matches!((follow_up, source), (Confirmation, Offer) | (DeliveryNote, Offer | Confirmation))
}

/// How much of an order is to be billed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BillingScope {
    Full,
    Advance(BilledAmount),
    Partial(BilledAmount),
    Final,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BilledAmount {
    Percent(Decimal),
    Gross(Money),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Billing {
    pub r#type: DocumentType,
    pub gross: Money,
    pub billed_before: Money,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BillingRefusal<'a> {
    ForeignCurrency,
    ClosedBy(&'a Document),
    PartlyBilled { billed: Money },
    NoAdvance,
    AdvanceIsDraft,
    Day(DateProblem),
    ShareOutOfRange { left: Money },
    RuleAllowsNoAdvances,
}

/// `invoices` are all that were made from the order. sevDesk dates the new one `today`.
pub fn plan_billing<'a>(
    order: &Document,
    invoices: &'a [Document],
    range: BillingScope,
    today: Day,
) -> Result<Billing, BillingRefusal<'a>> {
    if order.foreign.is_some() && range != BillingScope::Full {
        return Err(BillingRefusal::ForeignCurrency);
    }
    let earlier: Vec<&Document> = not_cancelled(invoices).collect();
    if let Some(closing) =
        earlier.iter().find(|invoice| matches!(invoice.r#type, DocumentType::Invoice | DocumentType::Final))
    {
        return Err(BillingRefusal::ClosedBy(closing));
    }
    let billed: Money = earlier.iter().map(|invoice| invoice.sums.gross).sum();
    let left = order.sums.gross - billed;
    let gross_of = |share| {
        let gross = match share {
            BilledAmount::Percent(percent) => order.sums.gross.percent(percent),
            BilledAmount::Gross(gross) => gross,
        };
        if gross <= Money::ZERO || gross > left {
            Err(BillingRefusal::ShareOutOfRange { left })
        } else if !order.tax_rule.is_some_and(TaxRule::allows_advances) {
            Err(BillingRefusal::RuleAllowsNoAdvances)
        } else {
            Ok(gross)
        }
    };
    let (r#type, gross) = match range {
        BillingScope::Full if !earlier.is_empty() => return Err(BillingRefusal::PartlyBilled { billed }),
        BillingScope::Full => (DocumentType::Invoice, order.sums_in_own_currency().gross),
        BillingScope::Final if earlier.is_empty() => return Err(BillingRefusal::NoAdvance),
        BillingScope::Final if earlier.iter().any(|invoice| invoice.status == Status::Draft) => {
            return Err(BillingRefusal::AdvanceIsDraft);
        }
        BillingScope::Final => {
            service_days::check_final(today, invoices).map_err(BillingRefusal::Day)?;
            (DocumentType::Final, left)
        }
        BillingScope::Advance(share) => (DocumentType::Advance, gross_of(share)?),
        BillingScope::Partial(share) => (DocumentType::Partial, gross_of(share)?),
    };
    Ok(Billing { r#type, gross, billed_before: billed })
}

fn not_cancelled(invoices: &[Document]) -> impl Iterator<Item = &Document> {
    invoices.iter().filter(|invoice| invoice.status != Status::Cancelled)
}

/// An offer, its confirmation and its delivery note are one job, which sevDesk would bill three times.
pub fn billed_from_related_order<'a>(
    order: &Document,
    orders: &[Document],
    invoices: &'a [Document],
) -> Option<&'a Document> {
    let parent = |id: &DocumentId| orders.iter().find(|other| other.id == *id).and_then(order_behind);
    let first_of_job = |id| std::iter::successors(Some(id), parent).take(MAX_CHAIN_LENGTH).last();
    let is_related = |id| id != order.id && first_of_job(id) == first_of_job(order.id);
    not_cancelled(invoices).find(|invoice| order_behind(invoice).is_some_and(is_related))
}

fn order_behind(document: &Document) -> Option<DocumentId> {
    match document.origin {
        Some((DocumentKind::Order, id)) => Some(id),
        _ => None,
    }
}

/// The order of which an advance, partial or final invoice bills a part.
pub fn partly_billed_order(invoice: &Document) -> Option<DocumentId> {
    if is_advance_or_partial(invoice) || invoice.r#type == DocumentType::Final { order_behind(invoice) } else { None }
}

/// The part of a final invoice's total that its advances have billed, whether it is paid or not.
pub fn advances_in_total(invoice: &Document, order: &Document, invoices_of_order: &[Document]) -> Money {
    let advances = invoices_of_order
        .iter()
        .filter(|other| is_finished_advance_or_partial(other))
        .map(|other| other.sums.gross)
        .sum();
    let is_included = invoice.r#type == DocumentType::Final && includes_advances(invoice, order, advances) == Ok(true);
    if is_included { advances } else { Money::ZERO }
}

/// Taking back an advance that a final invoice deducts would leave its amount billed nowhere.
pub fn final_invoice_deducting<'a>(invoice: &Document, invoices_of_order: &'a [Document]) -> Option<&'a Document> {
    not_cancelled(invoices_of_order).find(|other| other.id != invoice.id && other.r#type == DocumentType::Final)
}

/// Returns what the order's invoices would bill together if `invoice` were saved, but only where that is more than
/// the order, or where a final invoice would leave a part of the order unbilled.
pub fn mismatched_billed_total(invoice: &Document, order: &Document, invoices_of_order: &[Document]) -> Option<Money> {
    let all = || not_cancelled(invoices_of_order).filter(|other| other.id != invoice.id).chain([invoice]);
    // A final invoice over the whole order leaves its advances to be deducted, so nothing is billed twice.
    if all().any(|counted| counted.r#type == DocumentType::Final && counted.sums.gross == order.sums.gross) {
        return None;
    }
    let billed: Money = all().map(|counted| counted.sums.gross).sum();
    let is_off = billed > order.sums.gross || (invoice.r#type == DocumentType::Final && billed < order.sums.gross);
    is_off.then_some(billed)
}

#[cfg(test)]
mod tests {
    use super::BillingRefusal::*;
    use super::*;
    use crate::books::DocumentType::*;
    use crate::books::sales::examples::{document, euros, in_dollars, june, with_id};

    fn order() -> Document {
        document(Offer, Status::Accepted, "1190")
    }

    fn advance(status: Status) -> Vec<Document> {
        vec![with_id(2, document(Advance, status, "357"))]
    }

    #[test]
    fn an_order_is_billed_once_and_never_beyond_its_total() {
        let billing = |r#type, gross, before| Ok(Billing { r#type, gross: euros(gross), billed_before: euros(before) });
        let partial = |gross| BillingScope::Partial(BilledAmount::Gross(euros(gross)));
        let (paid, draft, cancelled) = (advance(Status::Paid), advance(Status::Draft), advance(Status::Cancelled));
        let (none, closed) = (vec![], vec![document(Invoice, Status::Draft, "1190")]);
        for (invoices, range, today, expected) in [
            (&none, BillingScope::Full, 10, billing(Invoice, "1190", "0")),
            (&cancelled, BillingScope::Full, 10, billing(Invoice, "1190", "0")),
            (&none, BillingScope::Advance(BilledAmount::Percent(30.into())), 10, billing(Advance, "357", "0")),
            (&paid, partial("833"), 10, billing(Partial, "833", "357")),
            (&paid, partial("833.01"), 10, Err(ShareOutOfRange { left: euros("833") })),
            (&none, partial("0"), 10, Err(ShareOutOfRange { left: euros("1190") })),
            (&paid, BillingScope::Full, 10, Err(PartlyBilled { billed: euros("357") })),
            (&paid, BillingScope::Final, 10, billing(Final, "833", "357")),
            (&paid, BillingScope::Final, 9, Err(Day(DateProblem::FinalBeforeAdvance { advance_day: june(10) }))),
            (&draft, BillingScope::Final, 10, Err(AdvanceIsDraft)),
            (&none, BillingScope::Final, 10, Err(NoAdvance)),
            (&closed, partial("1"), 10, Err(ClosedBy(&closed[0]))),
        ] {
            assert_eq!(plan_billing(&order(), invoices, range, june(today)), expected, "{range:?}");
        }
        let abroad = Document { tax_rule: Some(TaxRule::EU_SERVICES), ..order() };
        assert_eq!(plan_billing(&abroad, &[], partial("1"), june(10)), Err(RuleAllowsNoAdvances));
        let in_dollars = in_dollars(order());
        let half = BillingScope::Advance(BilledAmount::Percent(50.into()));
        assert_eq!(plan_billing(&in_dollars, &[], half, june(10)), Err(ForeignCurrency));
        let whole = plan_billing(&in_dollars, &[], BillingScope::Full, june(10)).map(|billing| billing.gross);
        assert_eq!(whole, Ok(in_dollars.sums_in_own_currency().gross));
    }

    #[test]
    fn the_status_of_an_order_decides_what_may_be_done_with_it() {
        use OrderRefusal::*;
        for (status, as_source, for_acceptance) in [
            (Status::Draft, Err(IsDraft), Err(IsDraft)),
            (Status::Sent, Ok(()), Ok(())),
            (Status::Rejected, Err(IsRejected), Ok(())),
            (Status::Accepted, Ok(()), Err(HasThatStatus)),
            (Status::PartlyInvoiced, Ok(()), Err(IsInvoiced)),
        ] {
            let order = Document { status, ..order() };
            assert_eq!((check_source(&order), check_answer(&order, Status::Accepted)), (as_source, for_acceptance));
        }
        let sources = [Offer, Confirmation, DeliveryNote];
        assert_eq!(sources.map(|source| may_follow(Confirmation, source)), [true, false, false]);
        assert_eq!(sources.map(|source| may_follow(DeliveryNote, source)), [true, true, false]);
    }

    #[test]
    fn an_invoice_from_another_order_of_the_job_is_found() {
        let from = |id, document| Document { origin: Some((DocumentKind::Order, DocumentId(id))), ..document };
        let orders = [order(), from(1, with_id(2, order())), from(2, with_id(3, order())), with_id(4, order())];
        for (source, status, is_found) in
            [(3, Status::Open, true), (3, Status::Cancelled, false), (1, Status::Open, false), (4, Status::Open, false)]
        {
            let invoices = [from(source, document(Invoice, status, "1190"))];
            assert_eq!(billed_from_related_order(&orders[0], &orders, &invoices).is_some(), is_found, "from {source}");
        }
    }

    #[test]
    fn the_invoices_of_an_order_add_up_to_it() {
        for (r#type, gross, expected) in [
            (Partial, "100", None),
            (Partial, "833.01", Some("1190.01")),
            (Final, "833", None),
            (Final, "800", Some("1157")),
            (Final, "1190", None),
        ] {
            let invoice = document(r#type, Status::Draft, gross);
            assert_eq!(
                mismatched_billed_total(&invoice, &order(), &advance(Status::Paid)),
                expected.map(euros),
                "{gross}"
            );
        }
    }

    #[test]
    fn only_a_final_invoice_that_is_not_cancelled_deducts_an_advance() {
        for (status, is_held) in [(Status::Draft, true), (Status::Open, true), (Status::Cancelled, false)] {
            let invoices = [document(Final, status, "833")];
            assert_eq!(final_invoice_deducting(&advance(Status::Open)[0], &invoices).is_some(), is_held);
            assert_eq!(final_invoice_deducting(&invoices[0], &invoices), None);
        }
    }

    #[test]
    fn only_a_final_invoice_over_the_whole_order_holds_its_advances() {
        for (gross, expected) in [("1190", "357"), ("833", "0"), ("900", "0")] {
            let invoice = document(Final, Status::Paid, gross);
            assert_eq!(advances_in_total(&invoice, &order(), &advance(Status::Paid)), euros(expected));
        }
    }
}
