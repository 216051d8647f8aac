//! Money received less money paid, in the style of an EÜR.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::{Flow, Key, Ledger, Portion, Positions, Remarks, Share};
use crate::books::{DocumentKind, Money, TaxRule};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Statement {
    pub income: Money,
    pub expenses: Money,
    pub profit: Money,
    pub accounts: Vec<Line>,
    pub vat: VatFlows,
    pub fixed_assets: Vec<Line>,
    /// Tax payments and refunds, and other money under the rules 15, 16 and 22.
    pub not_taxable: Vec<Line>,
}

#[derive(Debug, Serialize)]
pub struct Line {
    side: &'static str,
    number: Option<String>,
    name: String,
    amount: Money,
}

#[derive(Debug, Default, Serialize)]
pub struct VatFlows {
    received: Money,
    paid: Money,
}

#[derive(Default)]
struct Section(BTreeMap<(Flow, Option<String>, String), Money>);

/// Only vouchers have booking accounts.
pub fn wanted_positions(portions: &[Portion]) -> Vec<Key> {
    portions
        .iter()
        .map(|portion| portion.entry.source.key())
        .filter(|(kind, _)| *kind == DocumentKind::Voucher)
        .collect()
}

pub(super) fn by_account(
    portion: &Portion,
    ledger: &Ledger,
    positions: &Positions,
    remarks: &mut Remarks,
) -> Vec<Share> {
    portion.entry.name_doubt(remarks);
    match portion.entry.source.kind {
        DocumentKind::Voucher => portion.shares(ledger, positions, remarks),
        _ => portion.head_shares(),
    }
}

impl Share {
    pub(super) fn is_fixed_asset(&self) -> bool {
        let is_sale_of_one = |number| matches!(number, 4844..=4849 | 6884..=6889);
        self.is_asset
            || self
                .account
                .as_ref()
                .is_some_and(|account| account.is_asset || account.skr04.is_some_and(is_sale_of_one))
    }
}

pub fn statement(
    ledger: &Ledger,
    portions: &[Portion],
    positions: &Positions,
    small_business: bool,
    remarks: &mut Remarks,
) -> Statement {
    let [mut accounts, mut fixed_assets, mut not_taxable] = <[Section; 3]>::default();
    let mut vat = VatFlows::default();
    for portion in portions {
        let entry = &portion.entry;
        for share in by_account(portion, ledger, positions, remarks) {
            if entry.source.kind == DocumentKind::Voucher && share.account.is_none() {
                remarks.in_general("Some vouchers have no known booking account, as in bookkeeping system 1.0. Tax payments and private items among them cannot be told apart, and are in the profit.");
            }
            if small_business && entry.flow == Flow::Revenue && !share.sums.tax.is_zero() {
                remarks.in_general("The account is a small business now, so amounts are gross, but some sales here charge VAT. If it was none then, this profit includes VAT.");
            }
            if !entry.is_business() {
                not_taxable.add(portion, &share, share.sums.gross);
                continue;
            }
            let deductible = entry.rule == Some(TaxRule::INPUT_VAT);
            let tax = match share.import_vat().filter(|_| deductible) {
                _ if small_business => Money::ZERO,
                Some(import_vat) => import_vat,
                None => share.sums.tax,
            };
            *if entry.flow == Flow::Revenue { &mut vat.received } else { &mut vat.paid } += tax;
            let section = if share.is_fixed_asset() { &mut fixed_assets } else { &mut accounts };
            section.add(portion, &share, share.sums.gross - tax);
        }
    }
    let (income, expenses) = (accounts.total(Flow::Revenue), accounts.total(Flow::Expense));
    Statement {
        income,
        expenses,
        profit: income - expenses,
        accounts: accounts.lines(),
        vat,
        fixed_assets: fixed_assets.lines(),
        not_taxable: not_taxable.lines(),
    }
}

impl Section {
    fn add(&mut self, portion: &Portion, share: &Share, amount: Money) {
        let entry = &portion.entry;
        let (number, name) = match (&share.account, entry.source.kind, entry.flow) {
            (Some(account), ..) => (Some(account.number.clone()), account.name.clone()),
            (None, DocumentKind::Voucher, _) => (None, "Vouchers without a known booking account".to_owned()),
            (None, _, Flow::Expense) => (None, "Commission and royalty credit notes".to_owned()),
            (None, _, Flow::Revenue) => {
                (None, format!("Sales: {}", entry.rule.map_or("no tax rule", TaxRule::english)))
            }
        };
        *self.0.entry((entry.flow, number, name)).or_default() += amount;
    }

    fn total(&self, flow: Flow) -> Money {
        self.0.iter().filter(|((own, ..), _)| *own == flow).map(|(_, amount)| *amount).sum()
    }

    fn lines(self) -> Vec<Line> {
        let mut rows: Vec<_> = self.0.into_iter().filter(|(_, amount)| !amount.is_zero()).collect();
        rows.sort_by_key(|((flow, ..), amount)| (*flow, Reverse(*amount)));
        let side = |flow| if flow == Flow::Revenue { "income" } else { "expense" };
        rows.into_iter().map(|((flow, number, name), amount)| Line { side: side(flow), number, name, amount }).collect()
    }
}
