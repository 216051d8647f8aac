//! The amount of a document that counts on one day, and how it divides over the shares of the document.

use super::shares::{
    DocumentShare, SharesByDocument, add_up_to, fit_to_totals, merge_shares, single_share_from_totals, sums_covered_by,
};
use super::{DocumentKey, Ledger, LedgerEntry, Remarks};
use crate::books::{Day, Document, Money, Sums, TransactionId};

/// The amount of a document that counts on one day, such as the whole of it, or one of its instalments.
#[derive(Debug, Clone, Copy)]
pub(super) struct Portion<'a> {
    pub entry: LedgerEntry<'a>,
    pub day: Day,
    pub range: PortionRange,
}

/// Which range of the document's gross sum a portion covers, as the amounts at which it starts and ends. Both ends are
/// measured and rounded from the start of the document, so that its instalments add up to it exactly.
#[derive(Debug, Clone, Copy)]
pub(super) enum PortionRange {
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
    pub fn source_documents(&self, ledger: &Ledger) -> Vec<DocumentKey> {
        let advances = ledger.advances(self.entry.source).into_iter().flat_map(|advances| &advances.invoices);
        advances.copied().chain([self.entry.source.key()]).collect()
    }

    /// The shares of this portion, with the sign of what they add to revenue or expenses.
    pub fn shares(&self, ledger: &Ledger, positions: &SharesByDocument, remarks: &mut Remarks) -> Vec<DocumentShare> {
        self.cut_to_range(whole_shares(self.entry.source, self.entry.sums, ledger, positions, remarks))
    }

    pub fn shares_from_totals(&self) -> Vec<DocumentShare> {
        self.cut_to_range(single_share_from_totals(self.entry.sums))
    }

    /// The gross amount of this portion, which is the sum of its shares.
    pub fn gross(&self) -> Money {
        let sums = self.entry.sums;
        let gross = self.ends().map_or(sums.net + sums.tax, |(from, to)| to - from);
        if self.entry.reverses { -gross } else { gross }
    }

    pub fn is_empty(&self) -> bool {
        self.ends().is_some_and(|(from, to)| from == to)
    }

    fn ends(&self) -> Option<(Money, Money)> {
        match self.range {
            PortionRange::Whole => None,
            PortionRange::Between(from, to)
            | PortionRange::Shortfall(from, to)
            | PortionRange::Offset(from, to)
            | PortionRange::PrivateUse(from, to) => Some((from, to)),
            PortionRange::Paid(instalment) => Some((instalment.before, instalment.after)),
        }
    }

    fn cut_to_range(&self, mut shares: Vec<DocumentShare>) -> Vec<DocumentShare> {
        if let Some((from, to)) = self.ends() {
            let (before, after) = (sums_covered_by(from, &shares), sums_covered_by(to, &shares));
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
    let Some(listed) = positions.get(&document.key()).and_then(Option::as_deref).filter(|shares| !shares.is_empty())
    else {
        if sums != Sums::default() {
            remarks.add_gap(document, "Its positions could not be read, so it is counted by its totals alone.");
        }
        return single_share_from_totals(sums);
    };
    // A final invoice lists the whole order, of which its advances have billed a part.
    if let Some(advances) =
        ledger.advances(document).filter(|advances| add_up_to(listed, document, sums + advances.sums))
    {
        let mut shares = fit_to_totals(listed, sums + advances.sums);
        for advance in advances.invoices.iter().filter_map(|key| ledger.get(*key)) {
            let billed = whole_shares(advance, advance.sums, ledger, positions, remarks);
            shares.extend(billed.into_iter().map(DocumentShare::negated));
        }
        return merge_shares(shares);
    }
    if !add_up_to(listed, document, sums) {
        remarks.add_gap(document, "Its positions do not add up to its total, which is spread over them in proportion.");
    }
    fit_to_totals(listed, sums)
}
