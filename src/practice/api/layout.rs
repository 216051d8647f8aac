//! Rendering a document, and choosing its language.

use serde_json::{Value, json};

use super::body::{Fields, invalid_value};
use super::reply::Reply;
use crate::practice::database::Database;
use crate::practice::database::document::Document;
use crate::practice::database::kind::Kind;
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::print::letter;
use crate::practice::reference::LANGUAGES;
use crate::practice::wire::base64;

pub fn render(database: &Database, kind: Kind, id: Id) -> Result<Reply> {
    let document = database.document(kind, id)?;
    if document.is_draft() && document.head.is_e_invoice {
        return Err(Refusal::e_invoice_not_generated());
    }
    Ok(Reply::created(rendering(database, document)))
}

pub fn change_parameter(database: &mut Database, kind: Kind, id: Id, body: Fields) -> Result<Reply> {
    if body.require_text("key")? != "language" {
        return Err(invalid_value("key"));
    }
    database.set_language(kind, id, &body.require_text("value")?)?;
    Ok(Reply::objects(json!({ "result": "1", "metaData": rendering(database, database.document(kind, id)?) })))
}

fn rendering(database: &Database, document: &Document) -> Value {
    let language = match (document.kind, document.head.language.unwrap_or("de_DE")) {
        (Kind::Invoice, "de_DE") => "de",
        (Kind::Invoice, "en_US") => "en",
        (_, locale) => locale,
    };
    let choices: Vec<_> = LANGUAGES.iter().map(|(locale, name)| json!({ "name": name, "value": locale })).collect();
    json!({
        "docId": format!("{:032x}", document.id),
        "pdf": base64(&letter::sales_document(database, document)),
        "parameters": [
            { "key": "payPal", "name": "PayPal", "value": "A", "values": [] },
            { "key": "language", "name": "Sprache", "value": language, "values": choices },
        ],
    })
}
