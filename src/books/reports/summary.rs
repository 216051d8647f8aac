//! Sums the rows of a report in groups.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::Serialize;

use crate::books::{Day, Money};

/// More groups would not fit into a result.
const MAX_GROUPS: usize = 120;

#[derive(Debug, Serialize)]
pub struct Group<Figures> {
    pub key: String,
    pub name: Option<String>,
    pub count: usize,
    #[serde(flatten)]
    pub figures: Figures,
}

/// A group's key, and its name where the key is an id.
pub type GroupLabel = (String, Option<String>);

pub fn month(day: Day) -> GroupLabel {
    (day.month().to_string(), None)
}

pub fn quarter(day: Day) -> GroupLabel {
    (format!("{}-Q{}", day.date().year(), (day.date().month() + 2) / 3), None)
}

pub fn year(day: Day) -> GroupLabel {
    (day.date().year().to_string(), None)
}

/// The groups are sorted by key, or with a `weight` the largest comes first. Those beyond the limit are merged into a
/// last group, `other`.
pub fn group_rows<Figures: Default + AddAssign>(
    rows: impl IntoIterator<Item = (GroupLabel, Figures)>,
    weight: Option<fn(&Figures) -> Money>,
) -> Vec<Group<Figures>> {
    let empty = |(key, name): GroupLabel| Group { key, name, count: 0, figures: Figures::default() };
    let mut by_key = BTreeMap::new();
    for (label, figures) in rows {
        let group = by_key.entry(label.0.clone()).or_insert_with(|| empty(label));
        group.count += 1;
        group.figures += figures;
    }
    let mut groups: Vec<_> = by_key.into_values().collect();
    if let Some(weight) = weight {
        groups.sort_by_key(|group| Reverse(weight(&group.figures).abs()));
    }
    if groups.len() > MAX_GROUPS {
        let rest = groups.split_off(MAX_GROUPS - 1);
        let mut other = empty(("other".to_owned(), Some(format!("{} more groups", rest.len()))));
        for group in rest {
            other.count += group.count;
            other.figures += group.figures;
        }
        groups.push(other);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_beyond_the_limit_stay_in_the_total() {
        let rows = (1..=300).map(|cents| ((cents.to_string(), None), Money::cents(cents)));
        let groups = group_rows(rows, Some(|amount: &Money| *amount));
        assert_eq!((groups.len(), groups[0].key.as_str()), (MAX_GROUPS, "300"));
        assert_eq!(groups.iter().map(|group| group.figures).sum::<Money>(), Money::cents(45_150));
        assert_eq!(groups.iter().map(|group| group.count).sum::<usize>(), 300);
    }
}
