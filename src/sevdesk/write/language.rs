//! Sets the language in which a document is printed.

use reqwest::Method;
use serde_json::json;

use crate::books::{DocumentId, DocumentKind, PrintLanguage};
use crate::error::{Error, Outcome, Result};
use crate::sevdesk::client::Writer;
use crate::sevdesk::request::Request;

impl Writer {
    pub async fn set_language(&self, (kind, id): (DocumentKind, DocumentId), language: PrintLanguage) -> Result<()> {
        let path = |action| format!("/{}/{id}/{action}", kind.object_name());
        // Orders and credit notes refuse the change until they have been rendered once.
        if kind != DocumentKind::Invoice {
            let pdf = Request::get(path("getPdf")).param("preventSendBy", true).for_file();
            self.get(&pdf).await.map_err(|error| not_set(error.with_outcome(Outcome::NotApplied)))?;
        }
        let body = json!({"key": "language", "value": language.locale()});
        self.send(&Request::new(Method::PUT, path("changeParameter")).body(body)).await.map_err(not_set)?;
        self.mark_affected(kind.reference(id));
        Ok(())
    }
}

fn not_set(error: Error) -> Error {
    Error { message: format!("Setting the draft's language failed. {error}"), ..error }
}
