//! Every invoice, credit note and voucher, and what each of them counts as.

use std::collections::HashMap;

use super::Remarks;
use crate::books::doubt::{self, OpenAmountDoubt};
use crate::books::{Day, Document, DocumentId, DocumentKind, DocumentType, Money, Status, Sums, TaxRule, TaxSide};

pub type DocumentKey = (DocumentKind, DocumentId);

#[derive(Default)]
pub struct Ledger {
    /// They are sorted by key.
    documents: Vec<Document>,
    /// The advances of each final invoice.
    advances: HashMap<DocumentKey, Advances>,
    /// The credit notes on each invoice.
    credit_notes: HashMap<DocumentKey, Vec<DocumentKey>>,
}

pub(super) struct Advances {
    pub invoices: Vec<DocumentKey>,
    pub sums: Sums,
    /// Whether the total of the final invoice still includes these advances.
    included_in_total: Result<bool, OpenAmountDoubt>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    Revenue,
    Expense,
}

impl Flow {
    /// Turns what an amount adds to this flow into a debit, and back.
    pub fn as_debit(self, amount: Money) -> Money {
        if self == Self::Revenue { -amount } else { amount }
    }

    pub fn side(self) -> &'static str {
        if self == Self::Revenue { "income" } else { "expense" }
    }
}

/// A finished document that is revenue, an expense, or money outside both.
#[derive(Debug, Clone, Copy)]
pub struct LedgerEntry<'a> {
    pub document: &'a Document,
    /// The document whose sums and positions apply: the document itself, or the invoice that it cancels.
    pub source: &'a Document,
    pub cancels: Option<&'a Document>,
    pub flow: Flow,
    pub rule: Option<TaxRule>,
    /// The sums of `source`, without what advances have billed.
    pub(super) sums: Sums,
    /// The document takes `sums` back, as a credit note or a cancellation does.
    pub(super) reverses: bool,
    pub(super) doubt: Option<OpenAmountDoubt>,
}

impl Ledger {
    /// `orders` are those of the final invoices.
    pub fn new(mut documents: Vec<Document>, orders: &[Document]) -> Self {
        documents.sort_by_key(Document::key);
        mark_cancelled(&mut documents);

        let mut by_order = HashMap::<_, Vec<&Document>>::new();
        for invoice in documents.iter().filter(|row| doubt::is_finished_advance_or_partial(row)) {
            by_order.entry(invoice.origin).or_default().push(invoice);
        }
        let orders: HashMap<_, _> = orders.iter().map(|order| (Some(order.key()), order)).collect();
        let advances_of = |invoice: &Document| {
            let order = orders.get(&invoice.origin);
            let of_order = order.and(by_order.get(&invoice.origin)).map_or(&[][..], Vec::as_slice);
            let sums: Sums = of_order.iter().map(|advance| advance.sums).sum();
            let included_in_total = order
                .map_or(Err(OpenAmountDoubt::Advances), |order| doubt::includes_advances(invoice, order, sums.gross));
            // An earlier advance to the same customer may belong to this final invoice, even if it names no order.
            let may_be_for_this_job =
                |advance: &&Document| advance.party.is_same_as(&invoice.party) && advance.day <= invoice.day;
            let has_advance_without_order =
                of_order.is_empty() && by_order.get(&None).is_some_and(|loose| loose.iter().any(may_be_for_this_job));
            let included_in_total =
                if has_advance_without_order { Err(OpenAmountDoubt::Advances) } else { included_in_total };
            (
                invoice.key(),
                Advances { invoices: of_order.iter().map(|advance| advance.key()).collect(), sums, included_in_total },
            )
        };
        let advances = documents.iter().filter(|row| row.r#type == DocumentType::Final).map(advances_of).collect();
        let mut credit_notes = HashMap::<_, Vec<_>>::new();
        for note in documents.iter().filter(|row| row.r#type == DocumentType::CreditNote) {
            if let Some(invoice) = note.origin {
                credit_notes.entry(invoice).or_default().push(note.key());
            }
        }
        Self { documents, advances, credit_notes }
    }

    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    pub fn get(&self, key: DocumentKey) -> Option<&Document> {
        self.documents.binary_search_by_key(&key, Document::key).ok().map(|index| &self.documents[index])
    }

    pub fn entries(&self) -> impl Iterator<Item = LedgerEntry<'_>> {
        self.documents.iter().filter_map(|document| self.entry(document))
    }

    pub(super) fn credit_notes_on(&self, invoice: &Document) -> impl Iterator<Item = LedgerEntry<'_>> {
        self.credit_notes.get(&invoice.key()).into_iter().flatten().filter_map(|key| self.entry(self.get(*key)?))
    }

    /// The invoice that a credit note is on.
    pub(super) fn credited_by(&self, note: &Document) -> Option<LedgerEntry<'_>> {
        if note.r#type != DocumentType::CreditNote {
            return None;
        }
        self.entry(self.get(note.origin?)?)
    }

    pub(super) fn advances(&self, invoice: &Document) -> Option<&Advances> {
        self.advances.get(&invoice.key()).filter(|advances| !advances.invoices.is_empty())
    }

    pub(super) fn entry<'a>(&'a self, document: &'a Document) -> Option<LedgerEntry<'a>> {
        use DocumentType::*;
        let flow = match document.r#type {
            _ if matches!(document.status, Status::Draft | Status::Inactive | Status::Unknown) => return None,
            Invoice | Partial | Advance | Final | Cancellation | CreditNote | Revenue => Flow::Revenue,
            Expense | Commission => Flow::Expense,
            Reminder | Template | Offer | Confirmation | DeliveryNote | Unknown => return None,
        };
        let cancels = match document.origin {
            Some(origin) if document.r#type == Cancellation => self.get(origin),
            _ => None,
        };
        let mirrored = cancels.filter(|invoice| invoice.sums == -document.sums);
        let source = mirrored.unwrap_or(document);
        let advances = self.advances.get(&source.key());
        let billed = match advances {
            Some(advances) if advances.included_in_total == Ok(true) => advances.sums,
            _ => Sums::default(),
        };
        Some(LedgerEntry {
            document,
            source,
            cancels,
            flow,
            rule: cancels.and_then(|invoice| invoice.tax_rule).or(document.tax_rule),
            sums: source.sums + -billed,
            reverses: mirrored.is_some() || document.r#type == CreditNote,
            doubt: advances.and_then(|advances| advances.included_in_total.err()),
        })
    }
}

fn mark_cancelled(documents: &mut [Document]) {
    let is_cancellation = |row: &&Document| row.r#type == DocumentType::Cancellation && row.status != Status::Draft;
    let cancellations: HashMap<_, _> =
        documents.iter().filter(is_cancellation).filter_map(|row| Some((row.origin?, row.id))).collect();
    for invoice in documents {
        invoice.cancelled_by = cancellations.get(&invoice.key()).copied();
        if invoice.cancelled_by.is_some() && invoice.status == Status::Paid && invoice.paid.is_zero() {
            invoice.status = Status::Cancelled;
        }
    }
}

impl LedgerEntry<'_> {
    /// The VAT return has no line for tax payments, and for other money that is not taxable.
    pub fn is_taxable(&self) -> bool {
        self.rule.and_then(TaxRule::side) != Some(TaxSide::NotTaxable)
    }

    /// Turns an amount with the bank's sign into one with the sign of `sums`.
    pub(super) fn with_document_sign(&self, movement: Money) -> Money {
        if (self.flow == Flow::Revenue) != self.reverses { movement } else { -movement }
    }

    /// A document without a day lies in no period, so every report lists it as a gap.
    pub fn day_or_gap(&self, day: Option<Day>, remarks: &mut Remarks) -> Option<Day> {
        if day.is_none() {
            remarks.add_gap(self.document, "It has no date, so it is counted in no period.");
        }
        day
    }

    pub fn remark_on_doubt(&self, remarks: &mut Remarks) {
        if let Some(doubt) = self.doubt {
            remarks.add_gap(self.source, doubt.explanation());
        }
    }
}
