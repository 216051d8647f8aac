//! Reads query parameters, and filters rows by them. Unknown parameters are ignored, as sevDesk ignores them.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::moment::Moment;

pub struct Query(BTreeMap<String, String>);

impl Query {
    pub fn parse(query: &str) -> Self {
        Self(form_urlencoded::parse(query.as_bytes()).into_owned().collect())
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str).filter(|text| !text.is_empty())
    }

    pub fn parsed<T: FromStr>(&self, key: &str) -> Option<T> {
        self.text(key)?.parse().ok()
    }

    /// A flag can only be on: `false` filters nothing.
    pub fn flag(&self, key: &str) -> bool {
        matches!(self.text(key), Some("true" | "1"))
    }

    /// Reads one of the few switches that are on unless the caller turns them off.
    pub fn is_off(&self, key: &str) -> bool {
        matches!(self.text(key), Some("false" | "0"))
    }

    /// A reference counts only with both its id and its `objectName`.
    pub fn reference(&self, key: &str, model: &str) -> Result<Option<Id>> {
        match (self.text(&format!("{key}[id]")), self.text(&format!("{key}[objectName]"))) {
            (Some(id), Some(name)) if name == model => Ok(Some(id.parse().unwrap_or(0))),
            (Some(_), Some(name)) => Err(Refusal::unknown_class(name)),
            _ => Ok(None),
        }
    }
}

type Condition<'a, T> = Box<dyn Fn(&T) -> bool + 'a>;

/// The conditions that a query puts on rows, read once before the rows are scanned.
pub struct Filter<'a, T> {
    query: &'a Query,
    conditions: Vec<Condition<'a, T>>,
}

impl<'a, T> Filter<'a, T> {
    pub fn new(query: &'a Query) -> Self {
        Self { query, conditions: Vec::new() }
    }

    pub fn is_set(&self) -> bool {
        !self.conditions.is_empty()
    }

    pub fn matches(&self, row: &T) -> bool {
        self.conditions.iter().all(|condition| condition(row))
    }

    pub fn only_if(mut self, wanted: bool, condition: impl Fn(&T) -> bool + 'a) -> Self {
        if wanted {
            self.conditions.push(Box::new(condition));
        }
        self
    }

    pub fn if_given<V: 'a>(self, value: Option<V>, condition: impl Fn(&T, &V) -> bool + 'a) -> Self {
        match value {
            Some(value) => self.only_if(true, move |row| condition(row, &value)),
            None => self,
        }
    }

    pub fn flag(self, key: &str, condition: impl Fn(&T) -> bool + 'a) -> Self {
        let wanted = self.query.flag(key);
        self.only_if(wanted, condition)
    }

    pub fn value<V: FromStr + 'a>(self, key: &str, condition: impl Fn(&T, &V) -> bool + 'a) -> Self {
        let value = self.query.parsed(key);
        self.if_given(value, condition)
    }

    pub fn equals(self, key: &str, field: impl Fn(&T) -> Option<&str> + 'a) -> Self {
        self.value(key, move |row, wanted: &String| field(row) == Some(wanted))
    }

    /// Matches a substring, ignoring case.
    pub fn contains(self, key: &str, field: impl Fn(&T) -> Option<&str> + 'a) -> Self {
        self.lowercase(key, move |row, wanted| has_substring(field(row), wanted))
    }

    pub fn lowercase(self, key: &str, condition: impl Fn(&T, &str) -> bool + 'a) -> Self {
        let wanted = self.query.text(key).map(str::to_lowercase);
        self.if_given(wanted, move |row, wanted| condition(row, wanted))
    }

    pub fn refers_to(self, key: &str, model: &str, field: impl Fn(&T) -> Option<Id> + 'a) -> Result<Self> {
        let wanted = self.query.reference(key, model)?;
        Ok(self.if_given(wanted, move |row, id| field(row) == Some(*id)))
    }

    /// The parameter is in Unix seconds. Milliseconds match nothing, and a written date such as `01.03.2026` is
    /// ignored.
    pub fn instant(self, key: &str, condition: impl Fn(&T, Moment) -> bool + 'a) -> Self {
        let bound = self.query.parsed(key).map(Moment::from_seconds);
        self.if_given(bound, move |row, bound| bound.is_some_and(|bound| condition(row, bound)))
    }

    /// Like `instant`, but this also takes a written date, which stands for the start of that day.
    pub fn instant_or_day(self, key: &str, condition: impl Fn(&T, Moment) -> bool + 'a) -> Self {
        let bound = self.query.text(key).map(Moment::parse);
        self.if_given(bound, move |row, bound| bound.is_some_and(|bound| condition(row, bound)))
    }
}

pub fn has_substring(text: Option<&str>, lowercase: &str) -> bool {
    text.is_some_and(|text| text.to_lowercase().contains(lowercase))
}
