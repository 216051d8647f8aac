//! The rows of a tag, and of its use on a record.

use serde::Deserialize;

use super::document_codes::kind_named;
use super::row::{Reference, Row, Unreadable, id_of};
use super::scalar::Scalar;
use crate::books::tags::{Tag, TagUse};
use crate::books::{DocumentId, ReferenceId};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TagRow {
    id: Scalar,
    name: Scalar,
}

impl Row for TagRow {
    type Read = Tag;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<Tag, Unreadable> {
        Ok(Tag { id: ReferenceId(id), name: self.name.text().ok_or("it has no name")? })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TagRelationRow {
    id: Scalar,
    tag: Option<Reference>,
    object: Option<Reference>,
}

impl Row for TagRelationRow {
    type Read = TagUse;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<TagUse, Unreadable> {
        let object = self.object.filter(|object| object.object_name.is_set()).ok_or("it names no record")?;
        let record = DocumentId(object.id.id().ok_or("it names no record")?);
        Ok(TagUse {
            id: ReferenceId(id),
            tag: ReferenceId(id_of(&self.tag).ok_or("it names no tag")?),
            document: kind_named(&object.object_name).map(|kind| (kind, record)),
        })
    }
}
