//! Saving vouchers: from a request body to a stored one.

use rust_decimal::Decimal;

use super::body::{Fields, invalid_value, overwrite};
use super::drafts::{head_fields, index_of, position_fields, remove};
use super::heads;
use super::reply::Reply;
use crate::practice::database::Database;
use crate::practice::database::document::{Head, Line};
use crate::practice::database::kind::Kind;
use crate::practice::database::revise::Revision;
use crate::practice::database::vouchers::VoucherSave;
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::wire::{documents, positions};

const KIND: Kind = Kind::Voucher;
const POSITION: &str = "VoucherPos";

/// Saves a voucher. An id in the head makes it an update.
pub fn save(database: &mut Database, body: Fields) -> Result<Reply> {
    let fields = head_fields(KIND, body)?;
    let id = fields.id("id")?;
    let mut revision = match id {
        Some(id) => database.voucher_draft(id)?.to_revision(),
        None => {
            fields.require_all(&["status", "creditDebit"])?;
            Revision { head: heads::new(KIND, fields)?, ..Revision::default() }
        }
    };
    let opens = match fields.count("status")? {
        Some(status) if status == KIND.spec().open => true,
        Some(status) if status != KIND.spec().draft => {
            return Err(Refusal::invalid("A voucher can only be saved as a draft or open"));
        }
        _ => false,
    };
    patch_head(&mut revision.head, fields)?;
    if database.api.stores_voucher_iban {
        fields.patch_texts([("iban", &mut revision.head.voucher.iban)]);
    }
    let resent = patch_positions(&mut revision, body)?;
    // sevDesk looks for `filename` only at the top of the body, and ignores it inside the head.
    if let Some(filename) = body.text("filename").filter(|name| !name.is_empty()) {
        revision.head.voucher.receipt = Some(database.upload_named(&filename)?);
    }
    let id = database.save_voucher(VoucherSave { id, revision, resent, opens })?;
    Ok(Reply::created(positions::saved_voucher(database.document(KIND, id)?)))
}

pub fn put(database: &mut Database, id: Id, fields: Fields) -> Result<Reply> {
    let mut revision = database.voucher_draft(id)?.to_revision();
    if fields.text("status").is_some() {
        return Err(Refusal::new(400, "The status cannot be changed with this request"));
    }
    patch_head(&mut revision.head, fields)?;
    database.save_voucher(VoucherSave { id: Some(id), revision, resent: Vec::new(), opens: false })?;
    Ok(Reply::objects(documents::document(database.document(KIND, id)?)))
}

fn patch_head(head: &mut Head, fields: Fields) -> Result<()> {
    heads::patch_common(head, KIND, fields)?;
    match fields.text("creditDebit").as_deref() {
        Some(side @ ("C" | "D")) => head.voucher.is_revenue = side == "D",
        Some(_) => return Err(invalid_value("creditDebit")),
        None => {}
    }
    fields.patch_texts([("supplierName", &mut head.voucher.supplier_name)]);
    fields.patch_reference("supplier", "Contact", &mut head.contact)?;
    fields.patch("paymentDeadline", &mut head.voucher.payment_deadline, Fields::moment)
}

/// Returns the ids of the stored positions that the request names again.
fn patch_positions(revision: &mut Revision, body: Fields) -> Result<Vec<Id>> {
    let Revision { head, lines, .. } = revision;
    remove(lines, POSITION, body.references("voucherPosDelete", POSITION)?)?;
    let mut resent = Vec::new();
    for fields in position_fields(KIND, body)? {
        if let Some(id) = fields.id("id")? {
            // A stored position keeps its sum, and the reply does not say that the new one was ignored.
            let index = index_of(lines, POSITION, id)?;
            patch_line(&mut lines[index].1, fields)?;
            resent.push(id);
            continue;
        }
        let gross = !fields.flag("net").unwrap_or(false);
        if !lines.is_empty() && gross != head.has_gross_prices {
            return Err(Refusal::invalid("A voucher cannot mix net and gross positions"));
        }
        head.has_gross_prices = gross;
        fields.require_all(&["taxRate", "accountDatev"])?;
        let price = fields.require(if gross { "sumGross" } else { "sumNet" }, Fields::decimal)?;
        let mut line = Line { quantity: Decimal::ONE, price, ..Line::default() };
        patch_line(&mut line, fields)?;
        lines.push((None, line));
    }
    Ok(resent)
}

fn patch_line(line: &mut Line, fields: Fields) -> Result<()> {
    fields.patch_texts([("comment", &mut line.name)]);
    overwrite(&mut line.tax_rate, fields.percent("taxRate")?);
    overwrite(&mut line.account, fields.reference("accountDatev", "AccountDatev")?.map(Some));
    overwrite(&mut line.is_asset, fields.flag("isAsset"));
    Ok(())
}
