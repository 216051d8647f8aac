//! The requests that change tags and cost centres.

use axum::http::Method;
use serde_json::Value;

use super::body::{Fields, invalid_value};
use super::records;
use super::reply::Reply;
use super::request::parse_id;
use crate::practice::database::kind::Kind;
use crate::practice::database::{Database, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;

const MAX_NUMBER_LENGTH: usize = 8;

/// Returns `None` for an unknown route.
pub fn write(database: &mut Database, method: &Method, path: &[&str], body: Fields) -> Result<Option<Reply>> {
    match (method.as_str(), path) {
        ("POST", ["Tag", "Factory", "create"]) => {
            let relation = tag_document(database, body)?;
            return Ok(records::by_id(database, "TagRelation", relation)?.map(Reply::objects));
        }
        // The name may be that of another tag.
        ("PUT", ["Tag", id]) => {
            let id = parse_id("Tag", id)?;
            find(&database.tags, "Tag", id)?;
            database.tags.insert(id, body.require_text("name")?);
            return Ok(records::by_id(database, "Tag", id)?.map(Reply::objects));
        }
        ("POST", ["CostCentre"]) => {
            let number = body.text("number").unwrap_or_default();
            if number.len() > MAX_NUMBER_LENGTH || !number.chars().all(|c| c.is_ascii_alphanumeric() || c == ' ') {
                return Err(invalid_value("number"));
            }
            let id = database.add_cost_centre(&number, &body.require_text("name")?);
            return Ok(records::by_id(database, "CostCentre", id)?.map(Reply::created));
        }
        ("DELETE", ["TagRelation", id]) => {
            let document = database.remove_tag_relation(parse_id("TagRelation", id)?)?;
            database.note_tagging(document);
        }
        ("DELETE", ["Tag", id]) => database.delete_tag(parse_id("Tag", id)?)?,
        ("DELETE", ["CostCentre", id]) => database.delete_cost_centre(parse_id("CostCentre", id)?)?,
        _ => return Ok(None),
    }
    Ok(Some(Reply::objects(vec![Value::Null])))
}

/// A tag can be given only by its name.
fn tag_document(database: &mut Database, body: Fields) -> Result<Id> {
    let name = body.require_text("name").map_err(|refusal| refusal.as_bad_request())?;
    let model = body.object("object")?.require_text("objectName")?;
    let kind = Kind::of_model(&model).ok_or_else(|| Refusal::unknown_class(&model))?;
    let (document, count) = ((kind, body.require_reference("object", &model)?), database.tag_relations.len());
    let relation = database.add_tag(document, &name)?;
    if database.tag_relations.len() > count {
        database.note_tagging(document);
    }
    Ok(relation)
}
