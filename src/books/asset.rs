//! A fixed asset in sevDesk's asset register, and its depreciation.

use rust_decimal::Decimal;

use super::chart::AccountClass;
use super::{Day, Money, RecordRef, ReferenceId};

#[derive(Debug, Clone)]
pub struct Asset {
    pub id: ReferenceId,
    pub name: Option<String>,
    pub number: Option<String>,
    pub acquired: Day,
    pub net_price: Money,
    pub tax_rate: Decimal,
    /// An asset with 0 useful years is depreciated in full on the day of its purchase.
    pub useful_years: u8,
    pub sold: Option<Day>,
    /// The class of the booking account that it was bought on.
    pub account_class: Option<AccountClass>,
}

/// The value that an asset loses, with the days on which it does.
#[derive(Debug, Default, PartialEq)]
pub struct DepreciationSchedule {
    pub depreciation: Vec<(Day, Money)>,
    /// The value that is left when the asset is sold, with the day of the sale.
    pub book_value: Option<(Day, Money)>,
}

impl Asset {
    pub fn reference(&self) -> RecordRef {
        RecordRef::new("Asset", self.id)
    }

    /// A low-value asset that was bought on a cost account already lowers the profit through its voucher.
    pub fn is_booked_as_cost(&self) -> bool {
        self.useful_years == 0 && self.account_class == Some(AccountClass::Cost)
    }

    /// A small business gets no VAT back, so the VAT is part of what the asset cost.
    pub fn cost(&self, small_business: bool) -> Money {
        if small_business { self.net_price + self.net_price.percent(self.tax_rate) } else { self.net_price }
    }

    /// Depreciation is linear and monthly, from the month of purchase up to the month before a sale. The first amount
    /// is dated on the day of purchase and each later one at the start of its month. They are rounded so that all of
    /// them add up to `cost`.
    pub fn depreciation_schedule(&self, cost: Money) -> DepreciationSchedule {
        let months = u32::from(self.useful_years) * 12;
        if months == 0 {
            return DepreciationSchedule { depreciation: vec![(self.acquired, cost)], book_value: None };
        }
        let (mut schedule, mut day, mut so_far) = (DepreciationSchedule::default(), self.acquired, Money::ZERO);
        for month in 1..=months {
            if let Some(sold) = self.sold
                && sold.month() <= day.month()
            {
                schedule.book_value = Some((sold, cost - so_far));
                break;
            }
            let total = Money::round(cost.decimal() * Decimal::from(month) / Decimal::from(months));
            schedule.depreciation.push((day, total - so_far));
            (day, so_far) = (day.month().last_day().plus_days(1), total);
        }
        schedule
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_asset_is_written_off_by_month_until_it_is_used_up_or_sold() {
        // The day of purchase, the price in cents, the years and the day of a sale; then each year's depreciation from
        // 2026 on, and the book value at the sale.
        let cases = [
            ("2026-03-31", 360_000, 3, None, ["1000.00", "1200.00", "1200.00", "200.00"], None),
            ("2026-12-01", 100_000, 3, None, ["27.78", "333.33", "333.33", "305.56"], None),
            ("2026-07-15", 79_900, 0, Some("2027-01-10"), ["799.00", "0.00", "0.00", "0.00"], None),
            ("2026-01-10", 360_000, 3, Some("2027-04-20"), ["1200.00", "300.00", "0.00", "0.00"], Some("2100.00")),
            ("2026-01-10", 120_000, 1, Some("2027-04-20"), ["1200.00", "0.00", "0.00", "0.00"], None),
        ];
        for (acquired, cents, useful_years, sold, by_year, book_value) in cases {
            let day = |text: &str| text.parse::<Day>().expect("a day");
            let asset = Asset {
                id: ReferenceId(1),
                name: None,
                number: None,
                acquired: day(acquired),
                net_price: Money::cents(cents),
                tax_rate: 19.into(),
                useful_years,
                sold: sold.map(day),
                account_class: None,
            };
            let schedule = asset.depreciation_schedule(asset.cost(false));
            let of_year = |year: i16| {
                let in_year = schedule.depreciation.iter().filter(|(day, _)| day.date().year() == year);
                in_year.map(|(_, amount)| *amount).sum::<Money>().to_string()
            };
            assert_eq!([2026, 2027, 2028, 2029].map(of_year), by_year, "{acquired}");
            assert_eq!(schedule.book_value.map(|(_, value)| value.to_string()).as_deref(), book_value);
        }
    }
}
