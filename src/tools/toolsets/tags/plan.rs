//! The requests that change a document's tags, and how far they have got.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use crate::books::ReferenceId;
use crate::books::reports::DocumentKey;
use crate::books::tags::{self, Tag};
use crate::error::{Error, Result};
use crate::guard::{RemainingWork, Unhashed};
use crate::sevdesk::Writer;
use crate::tools::framework::values::SingleLine;
use crate::tools::toolsets::documents::labels::{quoted, tag_choices};

/// The tags that a document carries, each with the id of its use.
pub type Carried = [(ReferenceId, Tag)];

#[derive(Hash)]
pub enum Step {
    /// An earlier step of a batch may create the tag, so the approval is not bound to whether it exists.
    Add {
        name: String,
        existing: Unhashed<Option<Tag>>,
    },
    Remove {
        tag_use: ReferenceId,
        tag: Tag,
    },
}

impl Step {
    pub fn added(&self) -> Option<&str> {
        if let Self::Add { name, .. } = self { Some(name) } else { None }
    }

    pub fn removed(&self) -> Option<&str> {
        if let Self::Remove { tag, .. } = self { Some(&tag.name) } else { None }
    }

    pub fn shows_in(&self, carried: &Carried) -> bool {
        match self {
            Self::Add { name, .. } => carried.iter().any(|(_, tag)| tags::is_same_name(&tag.name, name)),
            Self::Remove { tag_use, .. } => carried.iter().all(|(other, _)| other != tag_use),
        }
    }
}

#[derive(Hash)]
pub struct TagPlan {
    pub document: DocumentKey,
    /// Adding comes first, so that a write which stops half-way has taken nothing away without its replacement.
    pub steps: Vec<Step>,
    /// How many steps sevDesk has confirmed.
    confirmed: Unhashed<AtomicUsize>,
}

pub fn check_names(add: &[SingleLine], remove: &[SingleLine]) -> Result<()> {
    let is_removed = |name: &&SingleLine| remove.iter().any(|other| tags::is_same_name(&name.0, &other.0));
    let problem = match add.iter().find(is_removed) {
        _ if add.is_empty() && remove.is_empty() => "Give the names of tags in `add` or `remove`.".to_owned(),
        _ if add.iter().chain(remove).any(|name| name.0.is_empty()) => "A tag's name cannot be empty.".to_owned(),
        Some(name) => format!(
            "{} is in both `add` and `remove`. Names that differ only in case, accents or ß are one tag.",
            quoted(&name.0)
        ),
        None => return Ok(()),
    };
    Err(Error::validation(problem))
}

impl TagPlan {
    pub fn new(
        document: DocumentKey,
        carried: &Carried,
        all: &[Tag],
        add: &[SingleLine],
        remove: &[SingleLine],
    ) -> Result<Self> {
        let own: Vec<Tag> = carried.iter().map(|(_, tag)| tag.clone()).collect();
        if let Some(SingleLine(name)) = remove.iter().find(|name| tags::named(&own, &name.0).is_empty()) {
            let (name, choices) = (quoted(name), tag_choices(&own, name));
            return Err(Error::validation(format!("`remove`: The document has no tag {name}. It has {choices}.")));
        }
        let mut steps: Vec<Step> = Vec::new();
        for SingleLine(name) in add {
            let is_planned = steps.iter().filter_map(Step::added).any(|other| tags::is_same_name(other, name));
            if !is_planned && tags::named(&own, name).is_empty() {
                let existing = Unhashed(tags::named(all, name).first().copied().cloned());
                steps.push(Step::Add { name: name.clone(), existing });
            }
        }
        let removed =
            carried.iter().filter(|(_, tag)| remove.iter().any(|name| tags::is_same_name(&name.0, &tag.name)));
        steps.extend(removed.map(|(tag_use, tag)| Step::Remove { tag_use: *tag_use, tag: tag.clone() }));
        if steps.is_empty() {
            return Err(Error::validation("The document has these tags already, so there is nothing to do."));
        }
        Ok(Self { document, steps, confirmed: Unhashed::default() })
    }

    pub async fn execute(&self, sevdesk: &Writer) -> Result<()> {
        for step in &self.steps {
            match step {
                // The stored spelling finds the tag even where sevDesk compares names more strictly than we do.
                Step::Add { name, existing: Unhashed(existing) } => {
                    sevdesk.add_tag(self.document, existing.as_ref().map_or(name, |tag| &tag.name)).await?;
                }
                Step::Remove { tag_use, .. } => sevdesk.remove_tag_use(self.document, *tag_use).await?,
            }
            self.confirmed.0.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    }

    /// `now` is `None` if the document's tags could not be read back.
    pub fn remaining_work(&self, now: Option<&Carried>, is_in_doubt: bool) -> Option<RemainingWork> {
        let confirmed = self.confirmed.0.load(Ordering::Relaxed);
        let shows = |step: &Step| now.is_some_and(|now| step.shows_in(now));
        let last_request_was_applied = is_in_doubt && self.steps.get(confirmed).is_some_and(shows);
        if confirmed == 0 && !last_request_was_applied {
            return None;
        }
        let unproven = if now.is_some() { &self.steps[..] } else { &self.steps[confirmed..] };
        let left = || unproven.iter().filter(|step| !shows(step));
        let (add, remove): (Vec<_>, Vec<_>) =
            (left().filter_map(Step::added).collect(), left().filter_map(Step::removed).collect());
        if add.is_empty() && remove.is_empty() {
            let advice = "Its tags are as planned by now, so nothing is left to do.".to_owned();
            return Some(RemainingWork { advice, last_request_was_applied: false });
        }
        let (kind, id) = self.document;
        let arguments = json!({"kind": kind, "id": id, "add": add, "remove": remove});
        let advice = format!("To finish, call sevdesk_document_tag with {arguments}.");
        Some(RemainingWork { advice, last_request_was_applied })
    }
}
