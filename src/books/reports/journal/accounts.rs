//! The accounts that the journal posts to where sevDesk names none.

use std::collections::HashSet;
use std::sync::Arc;

use rust_decimal::Decimal;

use crate::books::chart::{AccountClass, AccountNumbers, Chart, ChartAccount};
use crate::books::reports::{DocumentShare, Flow, LedgerEntry};
use crate::books::{Company, DocumentKind, TaxRule};

/// An account's numbers in SKR03 and SKR04, and its name.
pub type StandardAccount = (u32, u32, &'static str);

pub const DEPRECIATION: StandardAccount = (4830, 6220, "Abschreibungen auf Sachanlagen");
pub const LOW_VALUE_ASSETS: StandardAccount = (4855, 6260, "Sofortabschreibung GWG");
pub const BOOK_VALUE: StandardAccount = (2310, 6895, "Anlagenabgänge (Restbuchwert)");
const COMMISSIONS: StandardAccount = (4760, 6770, "Verkaufsprovisionen");
const OTHER_SALES: StandardAccount = (8200, 4200, "Erlöse");

/// Hands out one copy of each account, for all its postings to share.
pub struct Accounts {
    chart: Chart,
    small_business: bool,
    known: HashSet<Arc<ChartAccount>>,
}

impl Accounts {
    pub fn of(company: &Company) -> Self {
        Self { chart: company.chart(), small_business: company.small_business, known: HashSet::new() }
    }

    fn shared(&mut self, account: ChartAccount) -> Arc<ChartAccount> {
        if let Some(known) = self.known.get(&account) {
            return Arc::clone(known);
        }
        let account = Arc::new(account);
        self.known.insert(Arc::clone(&account));
        account
    }

    pub fn standard(&mut self, standard: StandardAccount) -> Arc<ChartAccount> {
        self.shared(self.derived(standard))
    }

    fn derived(&self, (skr03, skr04, name): StandardAccount) -> ChartAccount {
        let numbers = AccountNumbers { skr03: Some(skr03), skr04: Some(skr04) };
        ChartAccount { derived: true, ..ChartAccount::from_numbers(numbers, self.chart, name.to_owned()) }
    }

    pub fn unnumbered(&mut self, class: AccountClass, name: &str) -> Arc<ChartAccount> {
        self.shared(ChartAccount { number: None, name: name.to_owned(), class, treatment: None, derived: true })
    }

    /// The account for a document's VAT. It is `None` where the tax is part of the amount, because the company cannot
    /// pass it on or get it back.
    pub fn for_tax(&mut self, entry: &LedgerEntry) -> Option<Arc<ChartAccount>> {
        let (class, standard) = match entry.flow {
            _ if self.small_business => return None,
            Flow::Expense if entry.rule.is_some_and(|rule| rule != TaxRule::INPUT_VAT) => return None,
            Flow::Expense => (AccountClass::InputVat, (1570, 1400, "Abziehbare Vorsteuer")),
            Flow::Revenue => (AccountClass::OutputVat, (1770, 3800, "Umsatzsteuer")),
        };
        Some(self.shared(ChartAccount { class, ..self.derived(standard) }))
    }

    pub fn for_share(&mut self, entry: &LedgerEntry, share: &DocumentShare) -> Arc<ChartAccount> {
        let Some(account) = &share.account else {
            return match (entry.source.kind, entry.flow) {
                (DocumentKind::Voucher, flow) => {
                    let class = match flow {
                        _ if share.is_asset => AccountClass::FixedAssets,
                        _ if !entry.is_taxable() => AccountClass::Unclassified,
                        Flow::Revenue => AccountClass::Revenue,
                        Flow::Expense => AccountClass::Cost,
                    };
                    self.unnumbered(class, "Vouchers without a known booking account")
                }
                (_, Flow::Expense) => self.standard(COMMISSIONS),
                (_, Flow::Revenue) => self.standard(for_sales(entry.rule, share.rate)),
            };
        };
        let class = match account.class {
            AccountClass::Cost | AccountClass::Unclassified if share.is_asset => AccountClass::FixedAssets,
            // A small business deducts no VAT, so what it pays for imports and under §13b UStG is a cost.
            AccountClass::InputVat | AccountClass::VatPayments if self.small_business => AccountClass::Cost,
            _ => return Arc::clone(account),
        };
        self.shared(ChartAccount { class, ..ChartAccount::clone(account) })
    }
}

fn for_sales(rule: Option<TaxRule>, rate: Option<Decimal>) -> StandardAccount {
    match rule.map(|rule| rule.0) {
        Some(1) if rate == Some(19.into()) => (8400, 4400, "Erlöse 19 % USt"),
        Some(1) if rate == Some(7.into()) => (8300, 4300, "Erlöse 7 % USt"),
        Some(2) => (8120, 4120, "Steuerfreie Erlöse Drittland"),
        Some(3) => (8125, 4125, "Steuerfreie EU-Erlöse"),
        Some(4) => (8100, 4100, "Steuerfreie Umsätze § 4 Nr. 8 ff. UStG"),
        Some(5) => (8337, 4337, "Erlöse aus Leistungen nach § 13b UStG"),
        Some(11) => (8195, 4185, "Erlöse Kleinunternehmer § 19 UStG"),
        Some(17) => (8338, 4338, "Nicht steuerbare Umsätze Drittland"),
        Some(18..=20) => (8320, 4320, "Im anderen EU-Land steuerpflichtige Erlöse (One Stop Shop)"),
        Some(21) => (8336, 4336, "Erlöse aus Leistungen an Unternehmer in der EU"),
        _ => OTHER_SALES,
    }
}
