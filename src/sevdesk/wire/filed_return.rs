//! A VAT return that sevDesk sent to ELSTER, the tax office's portal.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::row::{Row, Unreadable};
use super::scalar::Scalar;
use crate::books::reports::vat::{Basis, FiledReturn};
use crate::books::{Money, ReferenceId};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FiledReturnRow {
    id: Scalar,
    reporting_year: Scalar,
    reporting_period_code: Scalar,
    reporting_period: Scalar,
    report_date: Scalar,
    /// The figures of the return, as JSON inside a string.
    reporting_values: Scalar,
    test_case: Scalar,
    actual_taxation: Scalar,
}

impl FiledReturnRow {
    fn period_name(&self) -> Option<String> {
        let (year, month_or_quarter) = (self.reporting_year.id()?, self.reporting_period.id()?);
        match self.reporting_period_code.as_str()? {
            "monthly" => Some(format!("{year}-{month_or_quarter:02}")),
            "quarterly" => Some(format!("{year}-Q{month_or_quarter}")),
            _ => None,
        }
    }

    /// Returns the amount of each line of the form. Keys that are not line numbers are skipped.
    fn values(&self) -> Option<BTreeMap<String, Money>> {
        let all: BTreeMap<String, Scalar> = serde_json::from_str(self.reporting_values.as_str()?).ok()?;
        let mut values = BTreeMap::new();
        for (line, value) in all {
            if let Ok(line) = line.parse::<u16>() {
                values.insert(line.to_string(), value.optional_money().ok()?.unwrap_or_default());
            }
        }
        (!values.is_empty()).then_some(values)
    }
}

impl Row for FiledReturnRow {
    /// A test filing is read as `None`.
    type Read = Option<FiledReturn>;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<Option<FiledReturn>, Unreadable> {
        if self.test_case.flag() {
            return Ok(None);
        }
        let named = self.period_name().and_then(|name| Some((name.parse().ok()?, name)));
        let (period, period_name) = named.ok_or("`reportingPeriod` is not a month or a quarter")?;
        let basis = match self.actual_taxation.as_str() {
            Some("1") => Basis::Cash,
            Some("0") => Basis::Accrual,
            _ => return Err("`actualTaxation` is not 0 or 1".to_owned()),
        };
        let (sent_at, values) = (self.report_date.instant(), self.values());
        Ok(Some(FiledReturn { id: ReferenceId(id), period, period_name, sent_at, basis, values }))
    }
}
