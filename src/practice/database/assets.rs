//! The register of fixed assets, which follows the finished vouchers.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::Database;
use super::kind::Kind;
use crate::practice::error::Result;
use crate::practice::id::Id;
use crate::practice::moment::Moment;
use crate::practice::reference::accounts::{self, AssetCategory};
use crate::practice::reference::chart;

/// A fixed asset, as somebody enters it in sevDesk.
#[derive(Clone, Debug, Hash)]
pub struct Asset {
    pub name: String,
    pub acquired: Date,
    pub net_price: Decimal,
    /// The useful life in years. With zero, the asset is written off at once.
    pub useful_life: u16,
    pub sold: Option<Date>,
}

#[derive(Hash)]
pub struct RegisteredAsset {
    pub created: Moment,
    pub asset: Asset,
    pub number: usize,
    pub account: Option<Id>,
    pub source: Option<Purchase>,
}

#[derive(Clone, Copy, Hash)]
pub struct Purchase {
    pub voucher: Id,
    pub position: Id,
    pub tax_rate: Decimal,
}

impl RegisteredAsset {
    /// The month of the purchase is the first one of the useful life.
    pub fn is_written_off(&self, today: Date) -> bool {
        let months = |day: Date| i32::from(day.year()) * 12 + i32::from(day.month());
        months(today) - months(self.asset.acquired) >= i32::from(self.asset.useful_life) * 12
    }

    fn came_from(&self, voucher: Id) -> bool {
        self.source.is_some_and(|source| source.voucher == voucher)
    }
}

impl Database {
    pub fn register_asset(&mut self, asset: Asset) -> Id {
        let account = if asset.useful_life == 0 { accounts::MINOR_ASSETS } else { accounts::EQUIPMENT };
        self.store_asset(asset, Some(account), None)
    }

    /// Registers each position that is marked as an asset or lies on an asset account.
    pub(super) fn register_purchases(&mut self, id: Id) -> Result<()> {
        let voucher = self.document(Kind::Voucher, id)?;
        let head = &voucher.head;
        if head.is_template() || head.voucher.is_revenue {
            return Ok(());
        }
        let mut bought = Vec::new();
        for position in &voucher.positions {
            let line = &position.line;
            let account = line.account.map(chart::find).transpose()?;
            let category = account.and_then(|account| account.asset_category());
            if line.is_asset || category.is_some() {
                let asset = Asset {
                    name: line.name.clone().unwrap_or_else(|| head.numbered_title()),
                    acquired: head.date.day(),
                    net_price: head.in_euros(position.sums.net),
                    useful_life: usual_life(category),
                    sold: None,
                };
                let source = Purchase { voucher: id, position: position.id, tax_rate: line.tax_rate };
                bought.push((asset, line.account, source));
            }
        }
        for (asset, account, source) in bought {
            self.store_asset(asset, account, Some(source));
        }
        Ok(())
    }

    pub(super) fn unregister_purchases(&mut self, voucher: Id) {
        self.assets.retain(|_, entry| !entry.came_from(voucher));
    }

    /// Sets the useful life of the assets that came from the voucher, and returns whether there were any.
    pub fn set_useful_life(&mut self, voucher: Id, years: u16) -> bool {
        let mut found = false;
        for entry in self.assets.values_mut().filter(|entry| entry.came_from(voucher)) {
            entry.asset.useful_life = years;
            found = true;
        }
        found
    }

    fn store_asset(&mut self, asset: Asset, account: Option<Id>, source: Option<Purchase>) -> Id {
        let id = self.new_id();
        let number = self.assets.values().next_back().map_or(1, |newest| newest.number + 1);
        self.assets.insert(id, RegisteredAsset { created: self.now(), asset, number, account, source });
        id
    }
}

/// The web app asks for the useful life, but the API has no field for it.
fn usual_life(category: Option<AssetCategory>) -> u16 {
    match category {
        Some(AssetCategory::Minor) => 0,
        Some(AssetCategory::Intangible) => 3,
        Some(AssetCategory::Tangible) | None => 5,
        Some(AssetCategory::Vehicle) => 6,
        Some(AssetCategory::Building) => 33,
    }
}
