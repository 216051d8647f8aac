//! Puts a tag on a document, and takes it off.

use reqwest::Method;
use serde_json::json;

use super::json::reference;
use crate::books::{DocumentId, DocumentKind, ReferenceId};
use crate::error::Result;
use crate::sevdesk::client::Writer;
use crate::sevdesk::request::Request;

impl Writer {
    /// sevDesk takes a tag only by its name, and creates it if there is none of that name.
    pub async fn add_tag(&self, (kind, id): (DocumentKind, DocumentId), name: &str) -> Result<()> {
        let body = json!({"name": name, "object": reference(kind.object_name(), id)});
        self.send(&Request::new(Method::POST, "/Tag/Factory/create").body(body)).await?;
        self.mark_affected(kind.reference(id));
        Ok(())
    }

    /// Removing the last use of a tag deletes the tag.
    pub async fn remove_tag_use(&self, (kind, id): (DocumentKind, DocumentId), tag_use: ReferenceId) -> Result<()> {
        self.send(&Request::new(Method::DELETE, format!("/TagRelation/{tag_use}"))).await?;
        self.mark_affected(kind.reference(id));
        Ok(())
    }
}
