//! Booking accounts as positions and assets name them, and the tax sets of bookkeeping system 1.0.

use serde::Deserialize;

use super::row::{Row, Unreadable};
use super::scalar::Scalar;
use crate::books::chart::{AccountNumbers, Chart, ChartAccount};
use crate::books::system_one::TaxSet;
use crate::books::{PostedAccount, ReferenceId};

/// An `AccountDatev`, or an `AccountingType` of system 1.0. A bare reference has only its id.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AccountRow {
    id: Scalar,
    /// The account's number in the standard chart SKR04, whichever chart the company uses.
    #[serde(alias = "skr04")]
    number: Scalar,
    #[serde(alias = "skr03")]
    number03: Scalar,
    name: Scalar,
    /// This number and the name below it are those of the company's own chart.
    translated_number: Scalar,
    translated_name: Scalar,
    asset_account: Scalar,
}

fn account_number(number: &Scalar) -> Option<u32> {
    number.id()?.try_into().ok()
}

impl AccountRow {
    pub fn reference_id(&self) -> Option<ReferenceId> {
        self.id.id().map(ReferenceId)
    }

    fn name(&self) -> String {
        self.translated_name.as_str().or(self.name.as_str()).unwrap_or_default().to_owned()
    }

    /// Returns `None` if the row has no account number at all.
    pub fn account(&self, chart: Chart) -> Option<ChartAccount> {
        let in_own_chart = account_number(&self.translated_number);
        let (skr03, skr04) = (account_number(&self.number03), account_number(&self.number));
        let numbers = match chart {
            Chart::Skr03 => AccountNumbers { skr03: skr03.or(in_own_chart), skr04 },
            Chart::Skr04 => AccountNumbers { skr03, skr04: skr04.or(in_own_chart) },
        };
        let number = in_own_chart.or(numbers.in_chart(chart)).or(skr04).or(skr03)?;
        Some(ChartAccount { number: Some(number), ..ChartAccount::from_numbers(numbers, chart, self.name()) })
    }

    pub(super) fn posted(&self, is_asset: bool, is_minor: bool) -> Option<PostedAccount> {
        Some(PostedAccount {
            id: self.reference_id()?,
            skr04: account_number(&self.number),
            is_asset: (is_asset || self.asset_account.flag()) && !is_minor,
            number: self.translated_number.as_str().or(self.number.as_str()).unwrap_or_default().to_owned(),
            name: self.name(),
        })
    }
}

impl Row for AccountRow {
    type Read = Self;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, _: u64) -> Result<Self, Unreadable> {
        Ok(self)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TaxSetRow {
    id: Scalar,
    vat_report_field_net: Scalar,
    vat_report_field_tax: Scalar,
}

impl Row for TaxSetRow {
    type Read = TaxSet;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<TaxSet, Unreadable> {
        let lines = |name: &str, list: &Scalar| {
            let numbers = list.as_str().into_iter().flat_map(|list| list.split(',')).map(|line| line.trim().parse());
            numbers.collect::<Result<_, _>>().map_err(|_| format!("`{name}` is not a list of numbers"))
        };
        Ok(TaxSet {
            id: ReferenceId(id),
            base_lines: lines("vatReportFieldNet", &self.vat_report_field_net)?,
            tax_lines: lines("vatReportFieldTax", &self.vat_report_field_tax)?,
        })
    }
}
