//! Decides which documents and payments can count in a period, so that a report need not work through all years.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::DocumentKey;
use super::journal::JournalView;
use super::vat_rules::reissues::{self, MAX_DAYS_TO_REISSUE};
use crate::books::paying::has_size_of_skonto;
use crate::books::{Day, Document, DocumentKind, DocumentType, Money, Payment, Period, Status};

/// The ten-day rule can move a payment this far into the next period.
const DAYS_OF_TEN_DAY_RULE: i32 = 10;

#[derive(Debug, Clone, Copy)]
pub struct Relevance {
    /// A document is relevant if something happens to it on one of these days.
    period: Period,
    /// Is false if a document counts only on its own date.
    follows_payments: bool,
    /// Expenses without VAT from this day on may book depreciation.
    depreciation_from: Option<Day>,
    nets_reissues: bool,
}

pub struct RelevantDocuments {
    /// Those that can count, and those that they cannot be judged without.
    pub documents: Vec<Document>,
    /// The documents of which the report needs every payment, however old.
    pub with_payments: HashSet<DocumentKey>,
    /// Some document depends on an invoice that may not have been among those to choose from.
    pub may_lack_older_invoices: bool,
}

impl Relevance {
    pub fn of_documents(period: Period) -> Self {
        Self { period, follows_payments: false, depreciation_from: None, nets_reissues: false }
    }

    pub fn of(view: JournalView, period: Period) -> Self {
        // A document can count before its own date, so the end of the period rules none out.
        let since = |from| Self { follows_payments: true, ..Self::of_documents(Period { from, to: None }) };
        match view {
            JournalView::Documents(..) => Self::of_documents(period),
            JournalView::Payments => Self {
                depreciation_from: period.from.map(Day::first_of_year),
                ..since(period.from.map(|day| day.plus_days(-DAYS_OF_TEN_DAY_RULE)))
            },
            JournalView::SalesPayments | JournalView::ExpectedSalesPayments => since(period.from),
            JournalView::Vat(_) => Self { nets_reissues: true, ..since(period.from) },
        }
    }

    pub fn period(self) -> Period {
        self.period
    }

    pub fn is_relevant_payment(self, payment: &Payment) -> bool {
        payment.date.is_none() || self.period.contains(payment.date)
    }

    fn may_count(self, document: &Document) -> bool {
        if document.day.is_none() || self.period.contains(document.day) {
            return true;
        }
        let other_days = [document.service_from, document.service_until, document.paid_on];
        let is_paid_some_time = document.status == Status::Paid && document.paid_on.is_none();
        self.follows_payments
            && (other_days.into_iter().any(|day| day.is_some() && self.period.contains(day))
                || document.status.is_unpaid()
                || document.has_unknown_code()
                || (is_paid_some_time && !document.may_be_cancelled()))
    }

    /// Whether the report looks at the document, although none of its payments can count.
    fn is_looked_at(self, document: &Document) -> bool {
        let may_be_depreciation = document.kind == DocumentKind::Voucher
            && document.sums.tax.is_zero()
            && self.depreciation_from.is_some_and(|from| document.day >= Some(from));
        let may_be_reissued = self.nets_reissues
            && document.r#type == DocumentType::Cancellation
            && self.period.contains(document.day.map(|day| day.plus_days(MAX_DAYS_TO_REISSUE)));
        may_be_depreciation || may_be_reissued
    }

    /// Chooses among `all`, of which `get` finds a single one. `paid` are the documents with a relevant payment.
    pub fn select<All: Iterator<Item = Document>>(
        self,
        all: impl Fn() -> All,
        get: impl Fn(DocumentKey) -> Option<Document>,
        paid: &HashSet<DocumentKey>,
    ) -> RelevantDocuments {
        let mut choice = Choice::default();
        let (mut counting, mut advances, mut maybe_cancelled) = (Vec::new(), Vec::new(), Vec::new());
        for document in all() {
            let key = document.key();
            if let Some(invoice) = corrected_invoice(&document) {
                choice.corrections.entry(invoice).or_default().push((key, document.r#type));
            }
            advances.extend(matches!(document.r#type, DocumentType::Advance | DocumentType::Partial).then_some(key));
            maybe_cancelled.extend(document.may_be_cancelled().then_some(key));
            if self.may_count(&document) || paid.contains(&key) {
                counting.push(key);
                choice.add(document);
            } else if self.is_looked_at(&document) {
                choice.add(document);
            }
        }
        // Without a cancellation, such an invoice was paid on a day that nobody knows.
        maybe_cancelled.retain(|key| !choice.is_cancelled(*key));
        if self.follows_payments {
            counting.extend(&maybe_cancelled);
        }
        choice.add_with_related(counting.iter().copied(), &get);
        let with_payments = choice.credited_together(counting);

        if self.nets_reissues {
            let cancelled = choice.documents.iter().filter(|document| choice.is_cancelled(document.key()));
            let services: HashSet<_> = cancelled.map(reissues::service).collect();
            let is_rival = |document: &Document| {
                document.kind == DocumentKind::Invoice && services.contains(&reissues::service(document))
            };
            let rivals: Vec<_> = all().filter(is_rival).map(|document| document.key()).collect();
            choice.add_with_related(rivals, &get);
        }
        let has_final = choice.documents.iter().any(|document| document.r#type == DocumentType::Final);
        if has_final {
            choice.add_with_related(advances, &get);
        }
        let has_unexplained = maybe_cancelled.iter().any(|key| choice.places.contains_key(key));
        let may_lack_older_invoices = has_final || has_unexplained || choice.lacks_some;
        RelevantDocuments { documents: choice.documents, with_payments, may_lack_older_invoices }
    }
}

/// The invoice that a cancellation or a credit note is about.
fn corrected_invoice(document: &Document) -> Option<DocumentKey> {
    let is_correction = document.r#type == DocumentType::Cancellation || document.kind == DocumentKind::CreditNote;
    document.origin.filter(|(kind, _)| is_correction && *kind == DocumentKind::Invoice)
}

#[derive(Default)]
struct Choice {
    documents: Vec<Document>,
    /// Where each chosen document is in `documents`.
    places: BTreeMap<DocumentKey, usize>,
    /// The related documents of those before this place have been added.
    followed: usize,
    /// The cancellations and credit notes of each invoice, chosen or not.
    corrections: HashMap<DocumentKey, Vec<(DocumentKey, DocumentType)>>,
    lacks_some: bool,
}

impl Choice {
    fn add(&mut self, document: Document) {
        self.places.insert(document.key(), self.documents.len());
        self.documents.push(document);
    }

    fn is_cancelled(&self, invoice: DocumentKey) -> bool {
        self.corrections.get(&invoice).into_iter().flatten().any(|(_, r#type)| *r#type == DocumentType::Cancellation)
    }

    fn related_to(&self, document: &Document) -> impl Iterator<Item = DocumentKey> + use<'_> {
        let corrections = self.corrections.get(&document.key()).into_iter().flatten().map(|(key, _)| *key);
        corrections.chain(corrected_invoice(document))
    }

    /// Adds these documents, and then whatever corrects a chosen document or is corrected by one.
    fn add_with_related(
        &mut self,
        keys: impl IntoIterator<Item = DocumentKey>,
        get: impl Fn(DocumentKey) -> Option<Document>,
    ) {
        let mut wanted: Vec<_> = keys.into_iter().collect();
        loop {
            wanted.extend(self.documents[self.followed..].iter().flat_map(|document| self.related_to(document)));
            self.followed = self.documents.len();
            let Some(key) = wanted.pop() else { return };
            match (!self.places.contains_key(&key)).then(|| get(key)) {
                Some(Some(document)) => self.add(document),
                Some(None) => self.lacks_some = true,
                None => {}
            }
        }
    }

    /// An invoice and its credit notes explain each other's payments, so they come together. Nothing is ever paid on a
    /// cancelled invoice.
    fn credited_together(&self, mut keys: Vec<DocumentKey>) -> HashSet<DocumentKey> {
        let mut together = HashSet::new();
        while let Some(key) = keys.pop() {
            if let Some(place) = self.places.get(&key)
                && together.insert(key)
            {
                keys.extend(self.related_to(&self.documents[*place]));
            }
        }
        let is_cancelled = |key: &DocumentKey| {
            let document = &self.documents[self.places[key]];
            document.status == Status::Cancelled || (document.may_be_cancelled() && self.is_cancelled(*key))
        };
        together.retain(|key| !is_cancelled(key));
        together
    }
}

/// `logged` is the sum of the document's payments since `held_from`. If there may be earlier ones, this returns the day
/// from which to look for them, which is `None` for all time.
pub fn earlier_payments_from(document: &Document, logged: Money, held_from: Day) -> Option<Option<Day>> {
    let is_settled_in_part = matches!(document.status, Status::Paid | Status::PartlyPaid);
    let says_what_is_paid = !is_settled_in_part || !document.paid.is_zero() || document.sums.gross.is_zero();
    let missing = document.paid.abs() - logged.abs();
    if says_what_is_paid && missing.is_zero() {
        return None;
    }
    let first_day = [document.day, document.paid_on].into_iter().flatten().min();
    if first_day.is_some_and(|day| day < held_from) {
        return Some(first_day);
    }
    // sevDesk may count Skonto as paid, and counts no more than the total of a voucher that was overpaid.
    let is_explained = missing < Money::ZERO || has_size_of_skonto(document, document.sums.gross.abs(), missing);
    if says_what_is_paid && document.status == Status::Paid && is_explained { None } else { Some(None) }
}
