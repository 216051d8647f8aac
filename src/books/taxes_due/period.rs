//! The month or the quarter that a VAT return is for.

use serde::{Serialize, Serializer};

use crate::books::reports::summary;
use crate::books::{Day, Period};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct VatPeriod {
    pub first_day: Day,
    pub is_quarter: bool,
}

impl VatPeriod {
    pub fn around(day: Day, is_quarter: bool) -> Self {
        let month = day.date().month();
        let first_month = if is_quarter { month - (month - 1) % 3 } else { month };
        Self { first_day: Day::fixed(day.year(), first_month, 1), is_quarter }
    }

    /// Returns `None` for any other run of days, such as a whole year.
    pub fn of(period: Period) -> Option<Self> {
        let from = period.from?;
        [false, true].map(|is_quarter| Self::around(from, is_quarter)).into_iter().find(|own| own.days() == period)
    }

    pub fn plus(self, periods: i32) -> Self {
        Self { first_day: self.first_day.plus_months(periods * if self.is_quarter { 3 } else { 1 }), ..self }
    }

    pub fn last_day(self) -> Day {
        self.plus(1).first_day.plus_days(-1)
    }

    pub fn days(self) -> Period {
        Period::between(self.first_day, self.last_day())
    }

    /// The day with this number in the month that comes `months` after the period.
    pub fn day_after(self, months: i32, number: i32) -> Day {
        self.plus(1).first_day.plus_months(months - 1).plus_days(number - 1)
    }
}

impl Serialize for VatPeriod {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (name, _) = if self.is_quarter { summary::quarter(self.first_day) } else { summary::month(self.first_day) };
        serializer.serialize_str(&name)
    }
}
