//! The schedule in the row of a recurring invoice.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::scalar::Scalar;
use crate::books::Interval;

/// sevDesk gives the switches of a recurring invoice only if they are asked for by these names.
pub const SWITCHES: &str = "propertyAutoGenerateRecurringInvoice,autoSendConfiguration,propertyIsDeferred";

/// One of those switches. It is `None` if the row lacks its key.
#[derive(Default, Clone, Copy)]
pub struct Switch(pub Option<bool>);

/// No recorded reply shows automatic sending, so whatever is not plainly empty counts as on.
impl<'de> Deserialize<'de> for Switch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_on = match Value::deserialize(deserializer)? {
            Value::Null => false,
            Value::Bool(is_on) => is_on,
            Value::String(text) => !matches!(text.as_str(), "" | "0" | "false"),
            Value::Array(items) => !items.is_empty(),
            other => other != 0,
        };
        Ok(Self(Some(is_on)))
    }
}

/// Reads an ISO 8601 duration. sevDesk has `P1M`, `P0Y1M` and `P0Y1M0W` for a month.
pub fn interval(code: &Scalar) -> Option<Interval> {
    let span: jiff::Span = code.as_str()?.trim().parse().ok()?;
    let months = 12 * i32::from(span.get_years()) + span.get_months();
    match (u8::try_from(months).ok()?, 7 * span.get_weeks() + span.get_days()) {
        (0, days) if days > 0 && days % 7 == 0 => u8::try_from(days / 7).ok().map(Interval::Weeks),
        (months @ 1.., 0) => Some(Interval::Months(months)),
        _ => None,
    }
}

pub fn interval_code(interval: Interval) -> String {
    match interval {
        Interval::Weeks(weeks) => format!("P0Y0M{weeks}W"),
        Interval::Months(months) => format!("P{}Y{}M0W", months / 12, months % 12),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::Interval::{Months, Weeks};

    #[test]
    fn each_spelling_of_an_interval_is_read_and_nonsense_is_not() {
        let read = |code: &str| interval(&serde_json::from_value(code.into()).expect("a scalar"));
        let codes = ["P1M", "P0Y1M", "P0Y3M0W", "P1Y0M0W", "P0Y0M1W", "P14D", "P1M1W", "P0Y0M0W", "-P1M", "monthly"];
        let known = [Months(1), Months(1), Months(3), Months(12), Weeks(1), Weeks(2)].map(Some);
        assert_eq!(codes.map(read)[..], [&known[..], &[None; 4]].concat());
        assert_eq!([Months(6), Months(12), Weeks(1)].map(interval_code), ["P0Y6M0W", "P1Y0M0W", "P0Y0M1W"]);
    }
}
