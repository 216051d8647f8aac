//! The booking accounts that rules refer to by what they are for, with their numbers in both charts.

use std::ops::RangeInclusive;

use super::chart::Chart;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StandardAccount {
    skr03: u32,
    skr04: u32,
}

pub const BANK_CHARGES: StandardAccount = StandardAccount { skr03: 4970, skr04: 6855 };
pub const INTEREST_PAID: StandardAccount = StandardAccount { skr03: 2100, skr04: 7300 };
pub const MINI_JOB_WAGES: StandardAccount = StandardAccount { skr03: 4195, skr04: 6035 };
pub const OTHER_EXPENSES: StandardAccount = StandardAccount { skr03: 4900, skr04: 6300 };
pub const PASS_THROUGH: StandardAccount = StandardAccount { skr03: 1590, skr04: 1370 };
pub const SALARIES: StandardAccount = StandardAccount { skr03: 4120, skr04: 6020 };
pub const SOCIAL_INSURANCE: StandardAccount = StandardAccount { skr03: 4130, skr04: 6110 };
pub const TRADE_TAX: StandardAccount = StandardAccount { skr03: 4320, skr04: 7610 };
pub const VAT_PREPAYMENTS: StandardAccount = StandardAccount { skr03: 1780, skr04: 3820 };
pub const WAGES: StandardAccount = StandardAccount { skr03: 4110, skr04: 6010 };
pub const WAGES_AND_SALARIES: StandardAccount = StandardAccount { skr03: 4100, skr04: 6000 };

impl StandardAccount {
    pub fn number(self, chart: Chart) -> u32 {
        if chart == Chart::Skr03 { self.skr03 } else { self.skr04 }
    }
}

pub struct AccountGroup {
    skr03: &'static [RangeInclusive<u32>],
    skr04: &'static [RangeInclusive<u32>],
}

/// Low-value assets (GWG), which may cost up to 800 € net.
pub const LOW_VALUE_ASSETS: AccountGroup =
    AccountGroup { skr03: &[480..=480, 4855..=4855], skr04: &[670..=670, 6260..=6260] };
/// Other expenses, office supplies, tools and other supplies. These are the costs on which things are bought.
pub const SUPPLIES: AccountGroup =
    AccountGroup { skr03: &[4900..=4901, 4930..=4930, 4980..=4985], skr04: &[6300..=6301, 6815..=6815, 6845..=6851] };
/// Materials, goods for resale and outside services, which go into what the firm sells.
pub const COST_OF_SALES: AccountGroup = AccountGroup { skr03: &[3000..=3969], skr04: &[5000..=5999] };
pub const STAFF_COSTS: AccountGroup = AccountGroup { skr03: &[4100..=4199], skr04: &[6000..=6199] };
/// Meals, hotels and fares, which are taxed where they are had.
pub const TRAVEL: AccountGroup = AccountGroup { skr03: &[4650..=4680], skr04: &[6640..=6680] };
/// Bank charges, insurance and interest, which bear no VAT wherever the supplier sits (§4 Nr. 8 and 10 UStG).
pub const EXEMPT_SERVICES: AccountGroup = AccountGroup {
    skr03: &[2100..=2149, 4360..=4370, 4520..=4520, 4970..=4970],
    skr04: &[6400..=6405, 6520..=6520, 6855..=6855, 7300..=7399],
};

impl AccountGroup {
    pub fn holds(&self, chart: Chart, number: u32) -> bool {
        let ranges = if chart == Chart::Skr03 { self.skr03 } else { self.skr04 };
        ranges.iter().any(|range| range.contains(&number))
    }
}
