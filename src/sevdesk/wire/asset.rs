//! A row of the register of fixed assets.

use serde::Deserialize;

use super::account::AccountRow;
use super::row::{Row, Unreadable, field};
use super::scalar::Scalar;
use crate::books::chart::Chart;
use crate::books::{Asset, ReferenceId};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AssetRow {
    id: Scalar,
    name: Scalar,
    asset_number: Scalar,
    acquisition_date: Scalar,
    purchase_price: Scalar,
    tax_rate: Scalar,
    useful_life: Scalar,
    sale_date: Scalar,
    account_datev: Option<AccountRow>,
    accounting_type: Option<AccountRow>,
}

impl Row for AssetRow {
    type Read = Asset;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<Asset, Unreadable> {
        let years = self.useful_life.id().and_then(|years| years.try_into().ok());
        // The class is the same in either chart.
        let account = self.account_datev.or(self.accounting_type).and_then(|row| row.account(Chart::Skr04));
        Ok(Asset {
            id: ReferenceId(id),
            acquired: field("acquisitionDate", self.acquisition_date.day().and_then(|day| day.ok_or("a date")))?,
            net_price: field("purchasePrice", self.purchase_price.money())?,
            tax_rate: field("taxRate", self.tax_rate.decimal())?.unwrap_or_default(),
            useful_years: field("usefulLife", years.ok_or("a whole number of years"))?,
            sold: field("saleDate", self.sale_date.day())?,
            account_class: account.map(|account| account.class),
            name: self.name.text(),
            number: self.asset_number.text(),
        })
    }
}
