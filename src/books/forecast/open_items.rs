//! When the unpaid invoices and bills will be paid, and which of them are better not counted on.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::habits::PayHabits;
use super::inputs::last_day;
use super::{CashFlow, CashSource, ForecastInputs, InAndOut, ProbablePayment};
use crate::books::matching::Candidate;
use crate::books::reports::DocumentKey;
use crate::books::taxes_due::payment::is_tax_office;
use crate::books::words::Words;
use crate::books::{Document, DocumentType, Money, Status, TaxRule};

/// An invoice that is later than this may never be paid. A voucher draft this old was most likely paid long ago.
const MAX_DAYS_OVERDUE: i32 = 90;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LeftOutReason {
    LongOverdue,
    /// An unassigned transaction matches it, so its money is in the balance already.
    ProbablyPaid,
    AfterForecast,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct LeftOut {
    pub reason: LeftOutReason,
    pub count: usize,
    #[serde(flatten)]
    pub sums: InAndOut,
}

pub(super) struct OpenItems<'a> {
    pub flows: Vec<CashFlow>,
    /// The bills that are still to be paid at any time, each with its open amount.
    pub bills: Vec<(&'a Document, Money)>,
    pub left_out: Vec<LeftOut>,
}

impl<'a> OpenItems<'a> {
    pub fn of(inputs: ForecastInputs<'a>, habits: &PayHabits) -> Self {
        let (mut flows, mut bills, mut left_out) = (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
        let mut leave_out = |reason, flow| left_out.entry(reason).or_default().push(flow);
        let mut probably_paid = HashMap::<_, Money>::new();
        for payment in ProbablePayment::all(inputs.unassigned, inputs.matches, inputs.open) {
            *probably_paid.entry(payment.index).or_default() += payment.amount;
        }
        let by_key = inputs.open.iter().map(|candidate| (candidate.document.key(), &candidate.document)).collect();
        for (index, Candidate { document, .. }) in inputs.open.iter().enumerate() {
            let leading = leading_document(document, &by_key);
            let flow_of = |amount| flow_of(document, leading, amount, inputs, habits);
            let paid = probably_paid.get(&index).map_or(Money::ZERO, |paid| document.payable_amount().min(*paid));
            if !paid.is_zero() {
                leave_out(LeftOutReason::ProbablyPaid, flow_of(paid));
            }
            let open = document.payable_amount() - paid;
            if open <= Money::ZERO || is_for_outstanding_vat(document, inputs) {
                continue;
            }
            let flow = flow_of(open);
            let is_doubtful = leading.brings_money_in() || document.status == Status::Draft;
            if is_doubtful && leading.days_late(inputs.today) > MAX_DAYS_OVERDUE {
                leave_out(LeftOutReason::LongOverdue, flow);
                continue;
            }
            bills.extend((!document.brings_money_in()).then_some((document, open)));
            if flow.day > last_day(inputs.today) {
                leave_out(LeftOutReason::AfterForecast, flow);
            } else {
                flows.push(flow);
            }
        }
        let sum_up = |(reason, flows): (_, Vec<_>)| LeftOut { reason, count: flows.len(), sums: InAndOut::of(&flows) };
        Self { flows, bills, left_out: left_out.into_iter().map(sum_up).collect() }
    }
}

fn flow_of(
    document: &Document,
    leading: &Document,
    amount: Money,
    inputs: ForecastInputs,
    habits: &PayHabits,
) -> CashFlow {
    let due = leading.due.or(leading.day).unwrap_or(inputs.today);
    let day =
        if leading.brings_money_in() { habits.expected_day(leading.party.id, due) } else { due.max(inputs.today) };
    let flow = if document.brings_money_in() {
        CashFlow::estimate(day, CashSource::OpenReceivable, amount)
    } else {
        CashFlow::estimate(day, CashSource::OpenPayable, -amount)
    };
    // Nobody can count on a customer who has missed the day.
    let is_in_doubt = document.status == Status::Draft || (leading.brings_money_in() && due < inputs.today);
    CashFlow {
        certain: !is_in_doubt,
        due: document.due,
        skonto: inputs.skonto_offers.get(&document.key()).cloned(),
        ..flow.of_document(document)
    }
}

/// A customer deducts a credit note from the unpaid invoice that it is on, so the two share their fate.
fn leading_document<'a>(document: &'a Document, open: &HashMap<DocumentKey, &'a Document>) -> &'a Document {
    let invoice =
        document.origin.filter(|_| document.r#type == DocumentType::CreditNote).and_then(|key| open.get(&key));
    invoice.copied().unwrap_or(document)
}

/// A voucher for a VAT return would count that return a second time.
fn is_for_outstanding_vat(document: &Document, inputs: ForecastInputs) -> bool {
    let owed = if document.brings_money_in() { -document.payable_amount() } else { document.payable_amount() };
    inputs.outstanding_vat.iter().any(|vat| vat.period.last_day() < inputs.today && vat.is_about(owed))
        && (document.tax_rule == Some(TaxRule::TAX_PAYMENT)
            || is_tax_office(&Words::of([document.party.name.as_deref()])))
}
