//! Revenue and expenses by document date. Only amounts on accounts for revenue, costs and fixed assets count.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::journal::{Journal, PostingEvent, PostingOrigin};
use super::{DocumentShare, Flow, Product};
use crate::books::chart::{AccountClass, ChartAccount};
use crate::books::{Day, Money, Sums};

/// A document with those of its shares that count as revenue or expenses.
pub struct CountedDocument<'a> {
    pub day: Day,
    pub origin: PostingOrigin<'a>,
    pub shares: Vec<(&'a Arc<ChartAccount>, &'a DocumentShare)>,
}

/// The total on the accounts of one class that counts as neither revenue nor expense.
#[derive(Debug, Serialize)]
pub struct ExcludedTotal {
    class: AccountClass,
    gross: Money,
}

impl Flow {
    fn counts(self, class: AccountClass) -> bool {
        match self {
            Self::Revenue => class == AccountClass::Revenue,
            Self::Expense => matches!(class, AccountClass::Cost | AccountClass::FixedAssets),
        }
    }
}

impl CountedDocument<'_> {
    pub fn sums(&self) -> Sums {
        self.shares.iter().map(|(_, share)| share.sums).sum()
    }

    /// Returns one sum for each account, whatever the rates on it.
    pub fn by_account(&self) -> Vec<(&ChartAccount, Sums)> {
        let mut accounts = BTreeMap::new();
        for (account, share) in &self.shares {
            accounts.entry(account.key()).or_insert((account.as_ref(), Sums::default())).1 += share.sums;
        }
        accounts.into_values().collect()
    }

    /// Returns one sum for each position.
    pub fn by_product(&self) -> Vec<(Product, Sums)> {
        self.shares.iter().flat_map(|(_, share)| share.by_product()).collect()
    }
}

/// Returns the documents in the order of their days. `is_included` picks the documents to look at.
pub fn counted_documents<'a>(
    journal: &'a Journal,
    is_included: impl Fn(&PostingOrigin) -> bool,
) -> (Vec<CountedDocument<'a>>, Vec<ExcludedTotal>) {
    let (mut documents, mut left_out) = (BTreeMap::new(), BTreeMap::<_, Money>::new());
    for posting in journal.postings_of(PostingEvent::Document) {
        let Some((origin, share)) = posting.share().filter(|(origin, _)| is_included(origin)) else { continue };
        if origin.flow.counts(posting.account.class) {
            let empty = || CountedDocument { day: posting.day, origin, shares: Vec::new() };
            let counted = documents.entry((posting.day, origin.document.key())).or_insert_with(empty);
            counted.shares.push((&posting.account, share));
        } else {
            *left_out.entry(posting.account.class).or_default() += share.sums.gross;
        }
    }
    (
        documents.into_values().collect(),
        left_out.into_iter().map(|(class, gross)| ExcludedTotal { class, gross }).collect(),
    )
}
