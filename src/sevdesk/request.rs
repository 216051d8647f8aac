//! One request to sevDesk, before it is checked and sent.

use std::fmt::Display;

use reqwest::Method;
use serde_json::Value;

use crate::books::TypedFile;

#[derive(Debug, Clone)]
pub struct Request {
    pub method: Method,
    pub path: String,
    pub query: Vec<(String, String)>,
    pub body: Option<Value>,
    /// A file with its name, sent as a form in place of `body`.
    pub upload: Option<(String, TypedFile)>,
    /// Is true if the reply may be a file's raw bytes, in place of the JSON that was asked for.
    pub for_file: bool,
    /// Is true for one of many pages of a list, which let other requests go between them.
    pub is_long_page: bool,
}

impl Request {
    pub fn new(method: Method, path: impl Into<String>) -> Self {
        Self {
            method,
            path: path.into(),
            query: Vec::new(),
            body: None,
            upload: None,
            for_file: false,
            is_long_page: false,
        }
    }

    pub fn get(path: impl Into<String>) -> Self {
        Self::new(Method::GET, path)
    }

    pub fn param(mut self, name: &str, value: impl Display) -> Self {
        self.query.push((name.to_owned(), value.to_string()));
        self
    }

    pub fn optional_param(self, name: &str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.param(name, value),
            None => self,
        }
    }

    /// Filters by a referenced record. sevDesk ignores such a filter unless it has both the id and the object name.
    pub fn reference(self, name: &str, object_name: &str, id: Option<impl Display>) -> Self {
        match id {
            Some(id) => self.param(&format!("{name}[id]"), id).param(&format!("{name}[objectName]"), object_name),
            None => self,
        }
    }

    pub fn body(mut self, body: Value) -> Self {
        self.body = Some(body);
        self
    }

    pub fn for_file(self) -> Self {
        Self { for_file: true, ..self }
    }

    pub fn long_page(self) -> Self {
        Self { is_long_page: true, ..self }
    }

    /// Only lists are asked for in compressed form, because sevDesk has sent files with a wrong `Content-Encoding`.
    pub fn is_for_list(&self) -> bool {
        self.query.iter().any(|(name, _)| name == "limit")
    }

    pub fn target(&self) -> String {
        if self.query.is_empty() {
            return self.path.clone();
        }
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.query).finish();
        format!("{}?{query}", self.path)
    }
}
