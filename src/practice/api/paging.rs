//! `limit`, `offset` and `countAll`, with sevDesk's unstable order among equal rows.

use axum::http::StatusCode;
use serde_json::{Value, json};

use super::query::Query;
use super::reply::Reply;
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;

const DEFAULT_LIMIT: usize = 100;
const MAX_LIMIT: usize = 1000;

pub fn check_limit(query: &Query) -> Result<()> {
    match query.parsed::<usize>("limit") {
        Some(limit) if limit > MAX_LIMIT => Err(Refusal::new(400, "The limit must be between 1 and 1000")),
        _ => Ok(()),
    }
}

pub struct Paging {
    offset: usize,
    limit: usize,
    count_all: bool,
}

impl Paging {
    pub fn new(query: &Query) -> Self {
        let limit = query.parsed("limit").filter(|limit| *limit > 0);
        Self {
            offset: query.parsed("offset").unwrap_or(0),
            limit: limit.unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT),
            count_all: query.flag("countAll"),
        }
    }

    /// Orders rows whose sort keys are equal, differently for every offset. Equal rows that span two pages are
    /// therefore partly lost and partly repeated, in the same way every time.
    pub fn tie_breaker(&self, id: Id) -> u64 {
        if self.offset == 0 {
            return id;
        }
        const ODD_MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = (id ^ (self.offset as u64).wrapping_mul(ODD_MIXER)).wrapping_mul(ODD_MIXER);
        (mixed ^ (mixed >> 32)).wrapping_mul(ODD_MIXER)
    }

    /// Sorts and renders only the page.
    pub fn sorted<K: Ord, T>(
        &self,
        rows: impl Iterator<Item = T>,
        key: impl Fn(&T) -> K,
        render: impl Fn(T) -> Value,
    ) -> Reply {
        let mut rows: Vec<_> = rows.map(|row| (key(&row), row)).collect();
        let total = rows.len();
        let end = self.offset.saturating_add(self.limit);
        if end < total {
            rows.select_nth_unstable_by(end, |left, right| left.0.cmp(&right.0));
            rows.truncate(end);
        }
        if self.offset < rows.len() {
            rows.select_nth_unstable_by(self.offset, |left, right| left.0.cmp(&right.0));
        }
        let mut rows = rows.split_off(self.offset.min(rows.len()));
        rows.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        let objects: Value = rows.into_iter().map(|(_, row)| render(row)).collect();
        let mut body = if self.count_all { json!({ "total": total }) } else { json!({}) };
        body["objects"] = objects;
        Reply::Json(StatusCode::OK, body)
    }

    pub fn in_order<T>(&self, rows: impl IntoIterator<Item = T>, render: impl Fn(T) -> Value) -> Reply {
        self.sorted(rows.into_iter().enumerate(), |(index, _)| *index, |(_, row)| render(row))
    }
}
