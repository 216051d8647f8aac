//! Positions and discounts of any kind of document.

use serde::Deserialize;

use super::document::document_of;
use super::{AccountRow, Reference, Row, Scalar, Unreadable, field, id_of};
use crate::books::chart::{Chart, ChartAccount};
use crate::books::{Discount, DocumentId, PartId, Position, ReferenceId, Sums};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PositionRow {
    id: Scalar,
    #[serde(alias = "invoice", alias = "creditNote", alias = "order", alias = "voucher")]
    parent: Option<Reference>,
    position_number: Scalar,
    name: Scalar,
    /// A voucher position's name.
    comment: Scalar,
    text: Scalar,
    quantity: Scalar,
    unity: Option<Reference>,
    price: Scalar,
    discount: Scalar,
    is_percentage: Scalar,
    tax_rate: Scalar,
    sum_net: Scalar,
    sum_tax: Scalar,
    sum_gross: Scalar,
    sum_net_foreign_currency: Scalar,
    sum_tax_foreign_currency: Scalar,
    sum_gross_foreign_currency: Scalar,
    part: Option<Reference>,
    account_datev: Option<AccountRow>,
    /// In its place on system 1.0.
    accounting_type: Option<AccountRow>,
    optional: Scalar,
    is_asset: Scalar,
    /// A minor asset, written off at once.
    is_gwg: Scalar,
}

pub struct PlacedPosition {
    pub document: Option<DocumentId>,
    pub place: Option<u64>,
    pub position: Position,
    account_datev: Option<AccountRow>,
    pub accounting_type: Option<AccountRow>,
}

impl PlacedPosition {
    /// `None` where sevDesk names none, or only an id.
    pub fn account(&self, chart: Chart) -> Option<ChartAccount> {
        [&self.account_datev, &self.accounting_type].into_iter().flatten().find_map(|row| row.account(chart))
    }
}

impl Row for PositionRow {
    type Read = PlacedPosition;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<PlacedPosition, Unreadable> {
        let foreign = |name, sum: &Scalar| field(name, sum.optional_money()).map(Option::unwrap_or_default);

        let discount = field("discount", self.discount.decimal())?.filter(|discount| !discount.is_zero());
        let is_amount = self.is_percentage.is_set() && !self.is_percentage.flag();
        let position = Position {
            id: Some(ReferenceId(id)),
            name: self.name.text().or(self.comment.text()),
            text: self.text.text(),
            quantity: field("quantity", self.quantity.decimal())?,
            unit_id: id_of(&self.unity).map(ReferenceId),
            price: field("price", self.price.decimal())?,
            discount_percent: discount.filter(|_| !is_amount),
            discount_amount: discount.filter(|_| is_amount),
            tax_rate: field("taxRate", self.tax_rate.decimal())?.unwrap_or_default(),
            sums: Sums {
                net: field("sumNet", self.sum_net.money())?,
                tax: field("sumTax", self.sum_tax.money())?,
                gross: field("sumGross", self.sum_gross.money())?,
            },
            foreign_sums: Sums {
                net: foreign("sumNetForeignCurrency", &self.sum_net_foreign_currency)?,
                tax: foreign("sumTaxForeignCurrency", &self.sum_tax_foreign_currency)?,
                gross: foreign("sumGrossForeignCurrency", &self.sum_gross_foreign_currency)?,
            },
            part_id: id_of(&self.part).map(PartId),
            account: self
                .account_datev
                .as_ref()
                .and_then(|account| account.posted(self.is_asset.flag(), self.is_gwg.flag())),
            is_asset: self.is_asset.flag() && !self.is_gwg.flag(),
            optional: self.optional.flag(),
        };
        Ok(PlacedPosition {
            document: document_of(self.parent).map(|(_, id)| id),
            place: self.position_number.id(),
            position,
            account_datev: self.account_datev,
            accounting_type: self.accounting_type,
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DiscountRow {
    id: Scalar,
    text: Scalar,
    value: Scalar,
    percentage: Scalar,
    discount: Scalar,
}

impl Row for DiscountRow {
    type Read = Discount;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<Discount, Unreadable> {
        Ok(Discount {
            id: Some(ReferenceId(id)),
            value: field("value", self.value.decimal())?.unwrap_or_default(),
            is_percentage: self.percentage.flag(),
            is_surcharge: self.discount.is_set() && !self.discount.flag(),
            text: self.text.text(),
        })
    }
}
