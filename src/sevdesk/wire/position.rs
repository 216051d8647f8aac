//! Positions and discounts of any kind of document.

use serde::Deserialize;

use super::account::AccountRow;
use super::document_codes::document_of;
use super::row::{Reference, Row, Unreadable, field, id_of};
use super::scalar::Scalar;
use crate::books::chart::{Chart, ChartAccount};
use crate::books::{Currency, Discount, DocumentId, PartId, Position, ReferenceId, Sums};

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
    /// System 1.0 has this in place of `account_datev`.
    accounting_type: Option<AccountRow>,
    optional: Scalar,
    is_asset: Scalar,
    /// Marks a low-value asset (geringwertiges Wirtschaftsgut), which is written off at once.
    is_gwg: Scalar,
}

pub struct PositionInDocument {
    pub document: Option<DocumentId>,
    pub position_number: Option<u64>,
    pub position: Position,
    account_datev: Option<AccountRow>,
    pub accounting_type: Option<AccountRow>,
}

impl PositionInDocument {
    /// Returns the booking account, or `None` if sevDesk names none or gives only its id.
    pub fn account(&self, chart: Chart) -> Option<ChartAccount> {
        [&self.account_datev, &self.accounting_type].into_iter().flatten().find_map(|row| row.account(chart))
    }
}

impl Row for PositionRow {
    type Read = PositionInDocument;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<PositionInDocument, Unreadable> {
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
            discount_percent: if is_amount { None } else { discount },
            discount_amount: if is_amount { discount } else { None },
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
            }
            .in_currency(Currency::UNNAMED),
            part_id: id_of(&self.part).map(PartId),
            account: self
                .account_datev
                .as_ref()
                .and_then(|account| account.posted(self.is_asset.flag(), self.is_gwg.flag())),
            is_asset: self.is_asset.flag() && !self.is_gwg.flag(),
            optional: self.optional.flag(),
        };
        Ok(PositionInDocument {
            document: document_of(self.parent).map(|(_, id)| id),
            position_number: self.position_number.id(),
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
