//! Classifies a booking account by its number in SKR03 and SKR04, the two standard German charts of accounts.
//!
//! The booking account decides whether an amount is income, a cost or neither. The tax rule cannot decide that, because
//! rules 16 and 22 carry real costs and income as well as private money.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::{Company, PostedAccount};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Chart {
    Skr03,
    Skr04,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AccountClass {
    Revenue,
    /// Income that is no turnover, such as interest and compensation.
    OtherIncome,
    Cost,
    /// VAT that is charged on sales.
    OutputVat,
    /// VAT that is paid on purchases and imports.
    InputVat,
    /// VAT that is paid to the tax office, or refunded by it.
    VatPayments,
    FixedAssets,
    Private,
    /// Income, corporation and trade tax, which are no business expense.
    IncomeTaxes,
    PassThrough,
    Loans,
    DepositsAndEquity,
    Transfers,
    Unclassified,
    // No chart has accounts of the classes below. They hold the other side of the journal's postings.
    Unassigned,
    /// A payment and its transaction bear different days, or the transaction is on no euro account.
    BookedOnAnotherDay,
    /// The amount by which a booked transaction differs from the sum of its payments.
    PaymentDifferences,
    Bank,
    Counterpart,
}

/// What the tax law says about an account beyond its class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TaxTreatment {
    AssetSale,
    Depreciation,
    /// Business meals (Bewirtung), of which 70 % are deductible.
    Entertainment,
    /// The 30 % of business meals that are not deductible, where they were booked on an account of their own.
    EntertainmentNotDeductible,
    ImportVat,
    /// A cost that the chart marks as not deductible, or a donation.
    NotDeductible,
    /// Goods and services that the owner took for themselves.
    PrivateUse,
    /// An amount that falls due regularly, so that the ten-day rule of §11 EStG applies around New Year.
    Recurring,
    /// Goods or services whose buyer owes 7 %, which sevDesk's positions cannot show.
    ReducedRate,
}

/// A booking account, with what its number says about it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChartAccount {
    /// The number in the chart that the company uses.
    pub number: Option<u32>,
    pub name: String,
    pub class: AccountClass,
    pub treatment: Option<TaxTreatment>,
    /// True if sevDesk names no account for the posting, so that we chose the usual one.
    pub derived: bool,
}

/// The numbers of one account in both charts, as far as they are known.
#[derive(Debug, Clone, Copy, Default)]
pub struct AccountNumbers {
    pub skr03: Option<u32>,
    pub skr04: Option<u32>,
}

type Ranges = &'static [RangeInclusive<u32>];

/// Each row holds a class, its ranges in SKR03 and its ranges in SKR04. The first row that holds a number decides, so
/// narrow ranges come first.
#[rustfmt::skip]
const CLASSES: [(AccountClass, Ranges, Ranges); 14] = {
    use AccountClass::*;
    [
        (Transfers, &[1360..=1360], &[1460..=1460]),
        (PassThrough, &[1590..=1591], &[1370..=1371]),
        (InputVat, &[1588..=1588], &[1433..=1433]),
        (VatPayments, &[1545..=1545, 1780..=1781, 1789..=1791], &[1420..=1425, 3820..=3820, 3830..=3830, 3840..=3845]),
        (Loans, &[630..=699, 1550..=1550, 1705..=1705], &[1360..=1360, 3150..=3249, 3560..=3560]),
        (DepositsAndEquity, &[800..=869, 1525..=1527, 9000..=9009], &[1350..=1355, 2900..=2979, 9000..=9009]),
        (IncomeTaxes, &[2200..=2284, 4320..=4320], &[7600..=7649]),
        // These are wage liabilities. We count money when it moves, so wage tax and social insurance are costs when
        // they are paid.
        (Cost, &[1740..=1742, 1755..=1755, 1759..=1759], &[3720..=3759, 3790..=3790]),
        // Proceeds from an asset that is sold at a loss stand among the costs in SKR04.
        (Revenue, &[], &[6884..=6889]),
        (OtherIncome, &[2600..=2659, 2670..=2699, 2742..=2749], &[4970..=4981, 7000..=7199, 7400..=7499]),
        (FixedAssets, &[10..=599], &[100..=999]),
        (Private, &[1800..=1999], &[2100..=2399, 2500..=2799]),
        (Revenue, &[2500..=2799, 8000..=8999], &[4000..=4999]),
        (Cost, &[2000..=2499, 3000..=3969, 4000..=4999], &[5000..=6999, 7200..=7399, 7500..=7599, 7650..=7699]),
    ]
};

#[rustfmt::skip]
const TREATMENTS: [(TaxTreatment, Ranges, Ranges); 9] = {
    use TaxTreatment::*;
    [
        (AssetSale, &[8800..=8829], &[4844..=4849, 6884..=6889]),
        // Low-value assets on 4855 and 6260 are bought and depreciated in one step, so they are plain costs.
        (Depreciation, &[4820..=4854, 4860..=4865], &[6200..=6259, 6262..=6266]),
        (Entertainment, &[4650..=4650], &[6640..=6640]),
        (EntertainmentNotDeductible, &[4654..=4654], &[6644..=6644]),
        (ImportVat, &[1588..=1588], &[1433..=1433]),
        (
            NotDeductible,
            &[
                2102..=2102, 2104..=2105, 2108..=2108, 2113..=2113, 2308..=2308, 2380..=2390, 4289..=4289, 4397..=4397,
                4635..=4637, 4652..=4652, 4655..=4655, 4672..=4672, 4679..=4679,
            ],
            &[
                6349..=6349, 6390..=6398, 6437..=6437, 6620..=6622, 6642..=6642, 6645..=6645, 6672..=6672, 6689..=6689,
                6968..=6968, 7302..=7302, 7304..=7304, 7306..=7306, 7308..=7308, 7313..=7313,
            ],
        ),
        (PrivateUse, &[8900..=8949], &[4600..=4689]),
        // These are wages, rent and leasing, insurance, interest, and advance payments of VAT.
        (
            Recurring,
            &[
                1780..=1780, 2100..=2100, 2110..=2129, 2650..=2650, 2750..=2752, 4100..=4199, 4210..=4228, 4360..=4370,
                4520..=4520, 4550..=4550, 4570..=4570, 4960..=4961, 4965..=4965,
            ],
            &[
                3820..=3820, 4860..=4862, 6000..=6199, 6310..=6318, 6400..=6405, 6520..=6520, 6550..=6560, 6835..=6836,
                6840..=6840, 7100..=7100, 7300..=7300, 7310..=7329,
            ],
        ),
        (ReducedRate, &[3110..=3115, 3420..=3424, 3430..=3430], &[5910..=5915, 5420..=5424, 5430..=5430]),
    ]
};

impl Company {
    pub fn chart(&self) -> Chart {
        let is_skr03 = self.chart_of_accounts.as_deref().is_some_and(|name| name.eq_ignore_ascii_case("skr03"));
        if is_skr03 { Chart::Skr03 } else { Chart::Skr04 }
    }
}

impl AccountNumbers {
    pub fn of(chart: Chart, number: u32) -> Self {
        Self { skr03: (chart == Chart::Skr03).then_some(number), skr04: (chart == Chart::Skr04).then_some(number) }
    }

    pub fn in_chart(self, chart: Chart) -> Option<u32> {
        match chart {
            Chart::Skr03 => self.skr03,
            Chart::Skr04 => self.skr04,
        }
    }

    /// SKR04 goes first, because far more of its numbers have been seen in sevDesk.
    fn look_up<Found: Copy>(self, table: &[(Found, Ranges, Ranges)]) -> Option<Found> {
        let holds = |ranges: Ranges, number: u32| ranges.iter().any(|range| range.contains(&number));
        let row = match (self.skr04, self.skr03) {
            (Some(number), _) => table.iter().find(|(_, _, ranges)| holds(ranges, number)),
            (None, Some(number)) => table.iter().find(|(_, ranges, _)| holds(ranges, number)),
            (None, None) => None,
        };
        row.map(|(found, ..)| *found)
    }

    pub fn class(self) -> AccountClass {
        self.look_up(&CLASSES).unwrap_or(AccountClass::Unclassified)
    }
}

impl PostedAccount {
    pub fn in_chart(&self, chart: Chart) -> ChartAccount {
        let numbers = self.number.parse().map(|number| AccountNumbers::of(chart, number)).unwrap_or_default();
        ChartAccount::from_numbers(numbers, chart, self.name.clone())
    }
}

impl ChartAccount {
    pub fn from_numbers(numbers: AccountNumbers, chart: Chart, name: String) -> Self {
        let (class, treatment) = (numbers.class(), numbers.look_up(&TREATMENTS));
        Self { number: numbers.in_chart(chart), name, class, treatment, derived: false }
    }

    /// Reports group accounts by this key. It is the number where there is one, because one number can have several
    /// names over the years, and an account that we derive may also be used by vouchers.
    pub fn key(&self) -> String {
        self.number.map_or_else(|| self.name.clone(), |number| number.to_string())
    }

    /// Appends `mark` in brackets to the name of a derived account that has a number.
    pub fn name_with_derived_mark(&self, mark: &str) -> String {
        if self.derived && self.number.is_some() { format!("{} ({mark})", self.name) } else { self.name.clone() }
    }

    pub fn has_treatment(&self, treatment: TaxTreatment) -> bool {
        self.treatment == Some(treatment)
    }
}

impl AccountClass {
    #[rustfmt::skip]
    pub const ALL: [Self; 19] = [
        Self::Revenue, Self::OtherIncome, Self::Cost, Self::OutputVat, Self::InputVat, Self::VatPayments,
        Self::FixedAssets, Self::Private, Self::IncomeTaxes, Self::PassThrough, Self::Loans, Self::DepositsAndEquity,
        Self::Transfers, Self::Unclassified, Self::Unassigned, Self::BookedOnAnotherDay, Self::PaymentDifferences,
        Self::Bank, Self::Counterpart,
    ];

    pub fn is_income(self) -> bool {
        matches!(self, Self::Revenue | Self::OtherIncome)
    }

    pub fn is_in_profit(self) -> bool {
        self.is_income() || self == Self::Cost
    }
}

#[cfg(test)]
mod tests {
    use AccountClass::*;

    use super::*;

    fn in_both_charts(skr03: u32, skr04: u32) -> [ChartAccount; 2] {
        [(Some(skr03), None, Chart::Skr03), (None, Some(skr04), Chart::Skr04)].map(|(skr03, skr04, chart)| {
            ChartAccount::from_numbers(AccountNumbers { skr03, skr04 }, chart, String::new())
        })
    }

    #[test]
    fn either_chart_gives_an_account_its_class() {
        for (skr03, skr04, class, treatment) in [
            (8400, 4400, Revenue, None),
            (8801, 6885, Revenue, Some(TaxTreatment::AssetSale)),
            (2650, 7100, OtherIncome, Some(TaxTreatment::Recurring)),
            (2742, 4970, OtherIncome, None),
            (4930, 6815, Cost, None),
            (4194, 6036, Cost, Some(TaxTreatment::Recurring)),
            (1741, 3730, Cost, None),
            (4510, 7685, Cost, None),
            (4650, 6640, Cost, Some(TaxTreatment::Entertainment)),
            (4655, 6645, Cost, Some(TaxTreatment::NotDeductible)),
            (2381, 6391, Cost, Some(TaxTreatment::NotDeductible)),
            (8921, 4645, Revenue, Some(TaxTreatment::PrivateUse)),
            (4300, 6860, Cost, None),
            (4830, 6220, Cost, Some(TaxTreatment::Depreciation)),
            (4855, 6260, Cost, None),
            (3420, 5420, Cost, Some(TaxTreatment::ReducedRate)),
            (1588, 1433, InputVat, Some(TaxTreatment::ImportVat)),
            (1780, 3820, VatPayments, Some(TaxTreatment::Recurring)),
            (1781, 3830, VatPayments, None),
            (27, 135, FixedAssets, None),
            (480, 670, FixedAssets, None),
            (1800, 2100, Private, None),
            (1810, 2150, Private, None),
            (4320, 7610, IncomeTaxes, None),
            (2200, 7600, IncomeTaxes, None),
            (1590, 1370, PassThrough, None),
            (630, 3150, Loans, None),
            (1550, 1360, Loans, None),
            (1360, 1460, Transfers, None),
            (1525, 1350, DepositsAndEquity, None),
            (800, 2900, DepositsAndEquity, None),
            (9008, 9008, DepositsAndEquity, None),
            (1500, 1300, Unclassified, None),
        ] {
            for account in in_both_charts(skr03, skr04) {
                assert_eq!((account.class, account.treatment), (class, treatment), "{skr03} or {skr04}");
            }
        }
    }

    #[test]
    fn every_account_seen_in_sevdesk_has_a_class_and_the_charts_agree() {
        let Some(path) = crate::test_data::shared("sevdesk/accounts.csv") else { return };
        let rows: Vec<_> = csv::Reader::from_path(path).expect("the accounts").into_records().flatten().collect();
        assert!(rows.len() > 200);
        for row in rows {
            let (skr04, skr03, name) = (row[1].parse().ok(), row[2].parse().ok(), row[3].to_lowercase());
            let account = ChartAccount::from_numbers(AccountNumbers { skr03, skr04 }, Chart::Skr04, String::new());
            assert_ne!(account.class, Unclassified, "{name}");
            if let Some((skr03, skr04)) = skr03.zip(skr04) {
                let [one, other] = in_both_charts(skr03, skr04);
                assert_eq!((one.class, one.treatment), (other.class, other.treatment), "{name}");
            }
            // Input VAT that cannot be deducted from the VAT is a cost like any other.
            let is_marked =
                ["nicht abz", "spenden"].iter().any(|words| name.contains(words)) && !name.contains("vorsteuer");
            let is_excluded = account.has_treatment(TaxTreatment::NotDeductible)
                || account.has_treatment(TaxTreatment::EntertainmentNotDeductible);
            assert_eq!(is_excluded, is_marked, "{name}");
        }
    }
}
