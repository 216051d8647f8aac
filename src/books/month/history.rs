//! How the books have treated each payee so far.

use std::collections::{BTreeSet, HashMap};

use rust_decimal::Decimal;

use crate::books::chart::{AccountClass, ChartAccount, TaxTreatment};
use crate::books::names::{Likeness, Name};
use crate::books::reports::{DocumentKey, DocumentShare, SharesByDocument};
use crate::books::voucher::own_number;
use crate::books::{Document, DocumentId, DocumentKind, DocumentType, Status, TaxRule, TransactionId};

const VOUCHERS_FOR_A_HABIT: usize = 3;
/// For a monthly payment, this is a year.
const VOUCHERS_CHECKED_FOR_VAT: usize = 12;
/// With monthly VAT and quarterly trade tax, this is more than a year.
const TAX_PAYMENTS_SEARCHED: usize = 24;

pub struct History<'a> {
    /// They are sorted with the newest first, and so are those of each name.
    vouchers: Vec<&'a Document>,
    by_name: HashMap<Name, Vec<&'a Document>>,
    /// The positions of the vouchers that `wanted_positions` names.
    pub positions: SharesByDocument,
}

/// How a payee's latest expenses were booked.
pub struct Habit<'a> {
    pub latest: &'a Document,
    shares: &'a [DocumentShare],
    pub times: usize,
    /// All of them have the same tax rule, accounts and rates, and the name is not merely a part of the payee's.
    pub is_steady: bool,
}

impl<'a> History<'a> {
    pub fn of(documents: &'a [Document]) -> Self {
        let is_voucher = |document: &&Document| document.kind == DocumentKind::Voucher && document.is_claim();
        let mut vouchers: Vec<&Document> = documents.iter().filter(is_voucher).collect();
        vouchers.sort_by_key(|voucher| voucher.newest_first());
        let mut by_spelling = HashMap::<_, Vec<&Document>>::new();
        for voucher in &vouchers {
            by_spelling.entry(voucher.party.name.as_deref().unwrap_or_default()).or_default().push(voucher);
        }
        let mut by_name = HashMap::<_, Vec<&Document>>::new();
        for (spelling, of_spelling) in by_spelling {
            by_name.entry(Name::of(spelling)).or_default().extend(of_spelling);
        }
        by_name.values_mut().for_each(|of_name| of_name.sort_by_key(|voucher| voucher.newest_first()));
        Self { vouchers, by_name, positions: SharesByDocument::new() }
    }

    /// The vouchers whose positions tell how these payees, and taxes, are booked.
    pub fn wanted_positions<'p>(&self, payees: impl Iterator<Item = &'p str>) -> Vec<DocumentKey> {
        let of_payees = payees.collect::<BTreeSet<_>>().into_iter().flat_map(|payee| self.latest_expenses(payee));
        of_payees.chain(self.tax_payments()).map(Document::key).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The vouchers of each name that may be this payee's, since banks shorten names.
    fn of_similar_names(&self, payee: &str) -> impl Iterator<Item = (Likeness, &[&'a Document])> {
        let payee = Name::of(payee);
        let with_likeness = self.by_name.iter().map(move |(name, vouchers)| (name.likeness(&payee), &vouchers[..]));
        with_likeness.filter(|(likeness, _)| *likeness != Likeness::Different)
    }

    /// The newest voucher that fits, among those that may be this payee's.
    pub(super) fn find(&self, payee: &str, fits: impl Fn(&Document) -> bool) -> Option<&'a Document> {
        let vouchers = self.of_similar_names(payee).flat_map(|(_, vouchers)| vouchers).copied();
        vouchers.filter(|voucher| fits(voucher)).min_by_key(|voucher| voucher.newest_first())
    }

    /// The newest voucher of any supplier that fits.
    pub(super) fn find_any(&self, fits: impl Fn(&Document) -> bool) -> Option<&'a Document> {
        self.vouchers.iter().copied().find(|voucher| fits(voucher))
    }

    pub(super) fn had_vat(&self, payee: &str) -> bool {
        let mut latest = self.of_similar_names(payee).flat_map(|(_, all)| all.iter().take(VOUCHERS_CHECKED_FOR_VAT));
        latest.any(|voucher| voucher.r#type == DocumentType::Expense && voucher.has_vat_or_reverse_charge())
    }

    /// They are empty if the name may mean several suppliers.
    fn latest_expenses(&self, payee: &str) -> Vec<&'a Document> {
        let mut names: Vec<_> = self.of_similar_names(payee).collect();
        let best = names.iter().map(|(likeness, _)| *likeness).max();
        names.retain(|(likeness, _)| Some(*likeness) == best);
        let [(_, vouchers)] = names[..] else { return Vec::new() };
        let is_expense = |voucher: &&Document| voucher.status != Status::Draft && !voucher.brings_money_in();
        vouchers.iter().copied().filter(is_expense).take(VOUCHERS_FOR_A_HABIT).collect()
    }

    fn shares(&self, voucher: &Document) -> Option<&[DocumentShare]> {
        self.positions.get(&voucher.key())?.as_deref()
    }

    pub fn habit(&self, payee: &str) -> Option<Habit<'_>> {
        let vouchers = self.latest_expenses(payee);
        let latest = *vouchers.first()?;
        let manner = |voucher: &Document| {
            let place = |share: &DocumentShare| (share.rate, share.account.as_ref().map(|account| account.number));
            Some((voucher.tax_rule, self.shares(voucher)?.iter().map(place).collect::<BTreeSet<_>>()))
        };
        let known_name = Name::of(latest.party.name.as_deref().unwrap_or_default());
        let is_steady = vouchers.iter().all(|voucher| manner(voucher) == manner(latest))
            && Name::of(payee).key().len() <= known_name.key().len();
        Some(Habit { latest, shares: self.shares(latest)?, times: vouchers.len(), is_steady })
    }

    fn tax_payments(&self) -> impl Iterator<Item = &'a Document> {
        let is_tax_payment =
            |voucher: &&Document| voucher.tax_rule == Some(TaxRule::TAX_PAYMENT) && voucher.status != Status::Draft;
        self.vouchers.iter().copied().filter(is_tax_payment).take(TAX_PAYMENTS_SEARCHED)
    }

    /// The latest tax payment on this account. For money received, a refund is taken if there is one.
    pub(super) fn tax_payment_on(&self, account: u32, is_received: bool) -> Option<&'a Document> {
        let is_on_it = |voucher: &&Document| {
            let mut shares = self.shares(voucher).into_iter().flatten();
            shares.any(|share| share.account.as_ref().is_some_and(|used| used.number == Some(account)))
        };
        let of_type = |r#type| self.tax_payments().filter(is_on_it).find(|voucher| voucher.r#type == r#type);
        of_type(DocumentType::Revenue).filter(|_| is_received).or_else(|| of_type(DocumentType::Expense))
    }

    pub(super) fn with_id(&self, id: DocumentId) -> Option<&'a Document> {
        self.find_any(|voucher| voucher.id == id)
    }

    pub(super) fn made_for(&self, transaction: TransactionId) -> impl Iterator<Item = &'a Document> {
        self.vouchers.iter().copied().filter(move |voucher| own_number::transaction_of(voucher) == Some(transaction))
    }
}

impl Habit<'_> {
    /// The account of the largest share.
    pub fn account(&self) -> Option<&ChartAccount> {
        self.shares.iter().max_by_key(|share| share.sums.gross)?.account.as_deref()
    }

    pub(super) fn account_at(&self, rate: Decimal) -> Option<&ChartAccount> {
        let at_rate = self.shares.iter().filter(|share| share.rate == Some(rate));
        at_rate.max_by_key(|share| share.sums.gross).map_or_else(|| self.account(), |share| share.account.as_deref())
    }

    pub(super) fn rates(&self) -> BTreeSet<Decimal> {
        self.shares.iter().filter_map(|share| share.rate).collect()
    }

    pub fn only_rate(&self) -> Option<Decimal> {
        let rate = self.shares.first()?.rate;
        rate.filter(|_| self.shares.iter().all(|share| share.rate == rate))
    }

    pub(super) fn is_a_meal(&self) -> bool {
        let mut accounts = self.shares.iter().filter_map(|share| share.account.as_deref());
        accounts.any(|account| account.has_treatment(TaxTreatment::Entertainment))
    }

    /// One asset, private bill or outlay says little about the next payment.
    pub(super) fn is_a_steady_cost(&self) -> bool {
        let is_cost = |share: &DocumentShare| {
            !share.is_asset && share.account.as_ref().is_some_and(|account| account.class == AccountClass::Cost)
        };
        self.is_steady && !self.is_a_meal() && self.shares.iter().all(is_cost)
    }
}
