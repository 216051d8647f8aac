//! Tags, which exist only while some document has them.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::kind::Kind;
use super::{Database, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::moment::Moment;

#[derive(Hash)]
pub struct TagRelation {
    pub created: Moment,
    pub tag: Id,
    pub document: (Kind, Id),
}

/// Case and accents do not count, and ß is ss.
pub fn is_same_tag_name(one: &str, other: &str) -> bool {
    let bare = |name: &str| name.nfd().filter(|mark| !is_combining_mark(*mark)).collect::<String>().to_uppercase();
    bare(one) == bare(other)
}

impl Database {
    /// Returns the id of the relation. A tag of this name is used again, and keeps its spelling.
    pub fn add_tag(&mut self, document: (Kind, Id), name: &str) -> Result<Id> {
        self.document(document.0, document.1)?;
        let known = self.tags.iter().find(|(_, tag)| is_same_tag_name(tag, name)).map(|(id, _)| *id);
        let is_this = |relation: &TagRelation| Some(relation.tag) == known && relation.document == document;
        if let Some((id, _)) = self.tag_relations.iter().find(|(_, relation)| is_this(relation)) {
            return Ok(*id);
        }
        let tag = known.unwrap_or_else(|| self.new_id());
        self.tags.entry(tag).or_insert_with(|| name.into());
        let id = self.new_id();
        self.tag_relations.insert(id, TagRelation { created: self.now(), tag, document });
        Ok(id)
    }

    pub fn remove_tag_relation(&mut self, id: Id) -> Result<(Kind, Id)> {
        let removed = self.tag_relations.remove(&id).ok_or_else(|| Refusal::not_found("TagRelation", id))?;
        self.drop_unused_tags();
        Ok(removed.document)
    }

    pub fn delete_tag(&mut self, id: Id) -> Result<()> {
        find(&self.tags, "Tag", id)?;
        self.tag_relations.retain(|_, relation| relation.tag != id);
        self.drop_unused_tags();
        Ok(())
    }

    /// Call this when a tag was added to the document, or taken off it.
    pub fn note_tagging(&mut self, (kind, id): (Kind, Id)) {
        let now = self.now();
        if let Some(document) = self.documents[kind as usize].get_mut(&id).filter(|_| self.guesses.tagging_moves_update)
        {
            document.updated = now;
        }
    }

    pub(super) fn untag_deleted(&mut self, document: (Kind, Id)) {
        if !self.guesses.deleted_draft_keeps_tags {
            self.tag_relations.retain(|_, relation| relation.document != document);
            self.drop_unused_tags();
        }
    }

    fn drop_unused_tags(&mut self) {
        self.tags.retain(|id, _| self.tag_relations.values().any(|relation| relation.tag == *id));
    }
}
