//! Rows for the self-test, which needs sevDesk's raw codes and also the rows that could not be read.

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::row::{Parsed, Reference, Row, Unreadable};
use super::scalar::Scalar;
use crate::books::Day;
use crate::books::self_test::{FieldCode, FixedIdEntry, RowCodes};

/// Wraps a row of the type `W`. If `W` cannot read the row, the cause is kept and the row stays in its list.
pub struct InspectedRow<W: Row> {
    id: Scalar,
    parsed: Parsed<W::Read>,
    codes: CodesRow,
}

pub struct Inspected<T> {
    pub id: u64,
    pub read: Result<T, Unreadable>,
    pub codes: RowCodes,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CodesRow {
    status: Scalar,
    r#type: Scalar,
    invoice_type: Scalar,
    order_type: Scalar,
    credit_debit: Scalar,
    booking_category: Scalar,
    einvoice_reference: Scalar,
    ref_src_invoice: serde_json::Value,
}

impl<'de, W: Row> Deserialize<'de> for InspectedRow<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = Box::<RawValue>::deserialize(deserializer)?;
        Ok(Self {
            id: serde_json::from_str::<Reference>(raw.get()).unwrap_or_default().id,
            parsed: Parsed::of::<W>(&raw),
            codes: serde_json::from_str(raw.get()).unwrap_or_default(),
        })
    }
}

impl<W: Row> Row for InspectedRow<W> {
    type Read = Inspected<W::Read>;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn day(&self) -> Option<Day> {
        self.parsed.day
    }

    fn read(self, id: u64) -> Result<Self::Read, Unreadable> {
        let row = self.codes;
        let types = [row.invoice_type, row.order_type, row.credit_debit, row.r#type];
        let codes = RowCodes {
            status: FieldCode(row.status.text()),
            r#type: FieldCode(types.into_iter().find_map(Scalar::text)),
            booking_category: FieldCode(row.booking_category.text()),
            einvoice_reference: FieldCode(row.einvoice_reference.text()),
            has_ref_src_invoice: !row.ref_src_invoice.is_null(),
        };
        Ok(Inspected { id, read: self.parsed.read, codes })
    }
}

/// A country, unit or tax rule.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FixedIdRow {
    id: Scalar,
    code: Scalar,
    unece_trade_unit_code: Scalar,
    name: Scalar,
}

impl Row for FixedIdRow {
    type Read = FixedIdEntry;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<FixedIdEntry, Unreadable> {
        Ok(FixedIdEntry {
            id,
            code: FieldCode(self.unece_trade_unit_code.text().or(self.code.text())),
            name: self.name.text(),
        })
    }
}
