//! Tags, of which a document can carry any number, and when two names are one tag.

use std::collections::HashMap;

use serde::Serialize;

use super::names::{self, Likeness, Name};
use super::{DocumentId, DocumentKind, ReferenceId};

/// A shorter name is part of many others by chance.
const MIN_CONTAINED_LENGTH: usize = 4;
/// A name may have one typing mistake for this many of its letters, and still look like another.
const LETTERS_PER_MISTAKE: usize = 4;
const MAX_MISTAKES: usize = 2;

#[derive(Debug, Clone, PartialEq, Hash, Serialize)]
pub struct Tag {
    pub id: ReferenceId,
    pub name: String,
}

/// One use of a tag.
#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub struct TagUse {
    pub id: ReferenceId,
    pub tag: ReferenceId,
    /// It is `None` for any other record, such as a contact.
    pub document: Option<(DocumentKind, DocumentId)>,
}

/// sevDesk compares names regardless of case, accents and ß. So `Büro` is `BURO`, but it is not `Buero`.
fn name_key(name: &str) -> String {
    names::without_accents(&name.trim().to_lowercase()).replace('ß', "ss")
}

pub fn is_same_name(one: &str, other: &str) -> bool {
    name_key(one) == name_key(other)
}

/// Whether somebody who typed one of these names may have meant the other.
pub fn look_alike(one: &str, other: &str) -> bool {
    let (a, b) = (name_key(one), name_key(other));
    let shorter = a.chars().count().min(b.chars().count());
    Name::of(one).likeness(&Name::of(other)) != Likeness::Different
        || (shorter >= MIN_CONTAINED_LENGTH && (a.contains(&b) || b.contains(&a)))
        || strsim::osa_distance(&a, &b) <= (shorter / LETTERS_PER_MISTAKE).min(MAX_MISTAKES)
}

/// Renaming a tag can give it the name of another, so a name may stand for several.
pub fn named<'a>(all: &'a [Tag], name: &str) -> Vec<&'a Tag> {
    all.iter().filter(|tag| is_same_name(&tag.name, name)).collect()
}

/// Maps the id of each tag to the first tag of its name. Nobody can tell tags of one name apart, so they count as one.
pub fn first_of_each_name(all: &[Tag]) -> HashMap<ReferenceId, &Tag> {
    let mut first = HashMap::new();
    all.iter().map(|tag| (tag.id, *first.entry(name_key(&tag.name)).or_insert(tag))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_one_tag_by_sevdesks_rule_and_alike_by_ours() {
        for (one, other, is_same, is_alike) in [
            ("Büro", "BURO", true, true),
            ("Straße", "STRASSE", true, true),
            ("Café", "cafe\u{301}", true, true),
            ("Büro", "Buero", false, true),
            ("Messe", "Mese", false, true),
            ("Messe", "Herbstmesse", false, true),
            ("Messe 2026", "Messe 2027", false, true),
            ("Messe", "Miete", false, false),
            ("IT", "PR", false, false),
        ] {
            assert_eq!((is_same_name(one, other), look_alike(one, other)), (is_same, is_alike), "{one}, {other}");
        }
    }
}
