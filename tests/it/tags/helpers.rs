//! Sets and reads tags and cost centres in sevDesk itself, past the product.

use serde_json::{Value, json};

use crate::support::Sevdesk;
use crate::support::json::{reference, text};
use crate::support::records::create_voucher;
use crate::support::rows::{id_where, row_by_id, rows};

pub const TOOL: &str = "document_tag";

/// Returns the relation.
pub fn put_tag(sevdesk: &Sevdesk, model: &str, id: &Value, name: &str) -> Value {
    sevdesk.direct("POST", "/Tag/Factory/create", &json!({"name": name, "object": reference(model, id.clone())}))
}

/// Creates an open voucher of June 2026 over 100 euros net.
pub fn voucher_with_tags(sevdesk: &Sevdesk, names: &[&str]) -> Value {
    let id = create_voucher(sevdesk, &json!({"voucherDate": "03.06.2026"}), "100", 19);
    for name in names {
        put_tag(sevdesk, "Voucher", &id, name);
    }
    id
}

pub fn stored_tags(sevdesk: &Sevdesk, id: &Value) -> Vec<String> {
    let relations = rows(sevdesk, "/TagRelation").into_iter().filter(|relation| relation["object"]["id"] == *id);
    relations.map(|relation| text(&row_by_id(sevdesk, "Tag", &relation["tag"]["id"])["name"]).to_owned()).collect()
}

pub fn cost_centre(sevdesk: &Sevdesk, name: &str) -> Value {
    reference("CostCentre", id_where(sevdesk, "/CostCentre", "name", name))
}

pub fn change(id: &Value, add: &[&str], remove: &[&str]) -> Value {
    json!({"kind": "voucher", "id": id, "add": add, "remove": remove})
}
