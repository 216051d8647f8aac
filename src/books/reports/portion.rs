//! The amount of a document that counts on one day, and how it divides over the shares of the document.

use super::shares::{DocumentShare, SharesByDocument, by_head, explain, fitted, merge_shares, up_to};
use super::{DocumentKey, Ledger, LedgerEntry, Remarks};
use crate::books::{Day, Document, Money, Sums, TransactionId};

/// As much of a ledger entry as counts on one day.
#[derive(Debug, Clone, Copy)]
pub(super) struct Portion<'a> {
    pub entry: LedgerEntry<'a>,
    pub day: Day,
    pub extent: Extent,
}

/// Which range of the document's gross sum a portion covers, as the amounts at which it starts and ends. Both ends are
/// measured and rounded from the start of the document, so that its instalments add up to it exactly.
#[derive(Debug, Clone, Copy)]
pub(super) enum Extent {
    Whole,
    Between(Money, Money),
    Paid(Instalment),
    /// This range counts as paid, though no money came for it.
    Shortfall(Money, Money),
    /// In this range, an invoice and its credit note settle each other.
    Offset(Money, Money),
    /// What is open of a revenue voucher. Only its shares for private use count.
    PrivateUse(Money, Money),
}

/// One payment. `before` and `after` say how much of the entry's gross sum was paid before and after it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Instalment {
    pub day: Day,
    pub transaction: Option<TransactionId>,
    pub before: Money,
    pub after: Money,
}

impl Portion<'_> {
    /// The documents whose positions `shares` looks at.
    pub fn sources(&self, ledger: &Ledger) -> Vec<DocumentKey> {
        let advances = ledger.advances(self.entry.source).into_iter().flat_map(|advances| &advances.invoices);
        advances.copied().chain([self.entry.source.key()]).collect()
    }

    /// The shares of this portion, with the sign of what they add to revenue or expenses.
    pub fn shares(&self, ledger: &Ledger, positions: &SharesByDocument, remarks: &mut Remarks) -> Vec<DocumentShare> {
        self.part_of(whole_shares(self.entry.source, self.entry.sums, ledger, positions, remarks))
    }

    pub fn head_shares(&self) -> Vec<DocumentShare> {
        self.part_of(by_head(self.entry.sums))
    }

    /// What its shares add up to.
    pub fn gross(&self) -> Money {
        let sums = self.entry.sums;
        let gross = self.ends().map_or(sums.net + sums.tax, |(from, to)| to - from);
        if self.entry.reverses { -gross } else { gross }
    }

    pub fn is_empty(&self) -> bool {
        self.ends().is_some_and(|(from, to)| from == to)
    }

    fn ends(&self) -> Option<(Money, Money)> {
        match self.extent {
            Extent::Whole => None,
            Extent::Between(from, to)
            | Extent::Shortfall(from, to)
            | Extent::Offset(from, to)
            | Extent::PrivateUse(from, to) => Some((from, to)),
            Extent::Paid(instalment) => Some((instalment.before, instalment.after)),
        }
    }

    fn part_of(&self, mut shares: Vec<DocumentShare>) -> Vec<DocumentShare> {
        if let Some((from, to)) = self.ends() {
            let (before, after) = (up_to(from, &shares), up_to(to, &shares));
            for (share, (before, after)) in shares.iter_mut().zip(before.into_iter().zip(after)) {
                share.sums = after + -before;
            }
        }
        if self.entry.reverses { shares.into_iter().map(DocumentShare::negated).collect() } else { shares }
    }
}

fn whole_shares(
    document: &Document,
    sums: Sums,
    ledger: &Ledger,
    positions: &SharesByDocument,
    remarks: &mut Remarks,
) -> Vec<DocumentShare> {
    let Some(listed) = positions.get(&document.key()).and_then(Option::as_deref).filter(|own| !own.is_empty()) else {
        if sums != Sums::default() {
            remarks.add_gap(document, "Its positions could not be read, so it is counted by its totals alone.");
        }
        return by_head(sums);
    };
    // A final invoice lists the whole order, of which its advances have billed a part.
    if let Some(advances) = ledger.advances(document).filter(|own| explain(listed, document, sums + own.sums)) {
        let mut shares = fitted(listed, sums + advances.sums);
        for advance in advances.invoices.iter().filter_map(|key| ledger.get(*key)) {
            let billed = whole_shares(advance, advance.sums, ledger, positions, remarks);
            shares.extend(billed.into_iter().map(DocumentShare::negated));
        }
        return merge_shares(shares);
    }
    if !explain(listed, document, sums) {
        remarks.add_gap(document, "Its positions do not add up to its total, which is spread over them in proportion.");
    }
    fitted(listed, sums)
}
