//! Reads tags, their uses and cost centres.
//!
//! Tagging may leave a document's time stamp as it is, so tags are never kept with a document. They are no reference
//! data either, because one step of a batch can create or delete the tag of the next.

use super::reference::NamedList;
use crate::books::tags::{Tag, TagUse};
use crate::books::{CostCentre, Document, DocumentId, DocumentKind, RecordRef, ReferenceId};
use crate::error::Result;
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::Listing;
use crate::sevdesk::reply::unless_failed;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{NamedRow, TagRelationRow, TagRow};

const TAGS_SUFFIX: &str = "Tags";

/// Names the tags of a document as if they were a record, for `Reader::state_hash`.
pub fn tags_record(document: &Document) -> RecordRef {
    RecordRef::new(&format!("{}{TAGS_SUFFIX}", document.kind.object_name()), document.id)
}

pub(super) fn kind_of_tags_record(record: &RecordRef) -> Option<DocumentKind> {
    DocumentKind::of_record(&RecordRef::new(record.object_name.strip_suffix(TAGS_SUFFIX)?, &record.id))
}

impl Reader {
    pub async fn tags(&self) -> Result<Listing<Tag>> {
        self.list::<TagRow>(Request::get("/Tag")).await
    }

    /// The uses of one tag, or of all.
    pub async fn tag_uses(&self, tag: Option<ReferenceId>) -> Result<Listing<TagUse>> {
        let uses = self.list::<TagRelationRow>(Request::get("/TagRelation").reference("tag", "Tag", tag)).await?;
        Ok(uses.retain(|found| tag.is_none_or(|tag| found.tag == tag)))
    }

    pub async fn tag_uses_on(&self, (kind, id): (DocumentKind, DocumentId)) -> Result<Listing<TagUse>> {
        let request = Request::get("/TagRelation").reference("object", kind.object_name(), Some(id));
        Ok(self.list::<TagRelationRow>(request).await?.retain(|found| found.document == Some((kind, id))))
    }

    /// The tags that a document carries, each with the id of its use. It fails unless all of them can be read.
    pub async fn tags_on(&self, document: (DocumentKind, DocumentId)) -> Result<Vec<(ReferenceId, Tag)>> {
        let uses = self.tag_uses_on(document).await?.require_complete()?;
        if uses.is_empty() {
            return Ok(Vec::new());
        }
        let (all, mut carried) = (self.tags().await?.rows, Listing { rows: Vec::new(), gaps: Vec::new() });
        for found in uses {
            match all.iter().find(|tag| tag.id == found.tag) {
                Some(tag) => carried.rows.push((found.id, tag.clone())),
                None => carried.gaps.push(format!("Tag {} is in use, but could not be read.", found.tag)),
            }
        }
        carried.require_complete()
    }

    pub async fn cost_centres(&self) -> Result<Listing<CostCentre>> {
        let centre = |NamedRow { id, name, code, .. }| CostCentre {
            id,
            name: Some(name).filter(|name| !name.is_empty()),
            number: code,
        };
        Ok(self.named_list(NamedList::CostCentres).await?.map(centre))
    }

    /// Adds the name and the number to a document's cost centre. If they cannot be read, its id stands for it, since
    /// no figure depends on them.
    pub async fn named_cost_centre(&self, document: &Document) -> Result<Option<CostCentre>> {
        let Some(own) = &document.cost_centre else { return Ok(None) };
        let all = unless_failed(self.cost_centres().await)?.map(|all| all.rows).unwrap_or_default();
        Ok(Some(all.into_iter().find(|centre| centre.id == own.id).unwrap_or_else(|| own.clone())))
    }
}
