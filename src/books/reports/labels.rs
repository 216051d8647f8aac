//! Which tags and which cost centre a document counts under, and the groups that follow from that.
//!
//! A cancellation or a credit note takes back revenue of its invoice, so it counts where that invoice does. Payments
//! and adjustments count where their document does. What has no document, such as depreciation from the asset
//! register, has no tag and no cost centre.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::AddAssign;

use serde::Serialize;

use super::journal::Journal;
use super::summary::{Group, GroupLabel, group_rows};
use super::{DocumentKey, Ledger, Remarks};
use crate::books::tags::{self, Tag, TagUse};
use crate::books::{CostCentre, Document, DocumentKind, DocumentType, Money, ReferenceId, text};

const MAX_NAME_LENGTH: usize = 80;

/// A commission is an expense of its own, even if it names an invoice.
fn corrected_invoice(document: &Document) -> Option<DocumentKey> {
    let is_correction = matches!(document.r#type, DocumentType::Cancellation | DocumentType::CreditNote);
    document.origin.filter(|(kind, _)| is_correction && *kind == DocumentKind::Invoice)
}

/// The documents whose tags this one counts under.
fn tag_sources(document: &Document) -> impl Iterator<Item = DocumentKey> {
    [document.key()].into_iter().chain(corrected_invoice(document))
}

/// A credit note may name a cost centre of its own. A cancellation must undo its invoice exactly, so it may not.
fn cost_centre_of(document: &Document, ledger: &Ledger, remarks: &mut Remarks) -> Option<ReferenceId> {
    let own = document.cost_centre_id();
    let follows_invoice = own.is_none() || document.r#type == DocumentType::Cancellation;
    let Some(key) = corrected_invoice(document).filter(|_| follows_invoice) else { return own };
    let Some(invoice) = ledger.get(key) else {
        remarks.add_gap(document, "The invoice that it corrects could not be read, so its cost centre is in doubt.");
        return own;
    };
    invoice.cost_centre_id()
}

/// Narrows a list or a report to one tag, to one cost centre, or to what has both.
#[derive(Default)]
pub struct LabelFilter {
    /// The documents that carry the tag.
    pub tagged: Option<HashSet<DocumentKey>>,
    pub cost_centre: Option<ReferenceId>,
}

impl LabelFilter {
    pub fn is_set(&self) -> bool {
        self.tagged.is_some() || self.cost_centre.is_some()
    }

    /// Whether the document itself carries what is asked for, as sevDesk's own lists see it.
    pub fn is_carried_by(&self, document: &Document) -> bool {
        self.tagged.as_ref().is_none_or(|tagged| tagged.contains(&document.key()))
            && (self.cost_centre.is_none() || document.cost_centre_id() == self.cost_centre)
    }

    /// Keeps the postings of the documents that count under what is asked for.
    pub fn narrow(&self, journal: &mut Journal, ledger: &Ledger, remarks: &mut Remarks) {
        if !self.is_set() {
            return;
        }
        journal.retain_documents(|document| {
            self.tagged.as_ref().is_none_or(|tagged| tag_sources(document).any(|key| tagged.contains(&key)))
                && (self.cost_centre.is_none() || cost_centre_of(document, ledger, remarks) == self.cost_centre)
        });
        remarks.add_general_note(
            "Only documents with that tag or cost centre count, with their cancellations and credit notes. Money \
             without a document, and depreciation from the asset register, have neither.",
        );
    }
}

/// What a report is grouped by.
pub enum Labels {
    /// The names of each document's tags, by the id of their group.
    Tags(HashMap<DocumentKey, BTreeMap<ReferenceId, String>>),
    CostCentres(Vec<CostCentre>),
}

/// By how much the groups together exceed the total.
#[derive(Debug, Default, Serialize)]
pub struct Overlap<Figures> {
    /// How many documents are in more than one group.
    pub count: usize,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Debug, Serialize)]
pub struct LabelGroups<Figures> {
    pub groups: Vec<Group<Figures>>,
    pub overlap: Option<Overlap<Figures>>,
}

impl Labels {
    pub fn of_tags(all: &[Tag], uses: &[TagUse], remarks: &mut Remarks) -> Self {
        let (tags, mut by_document) = (tags::first_of_each_name(all), HashMap::<_, BTreeMap<_, _>>::new());
        for TagUse { tag: id, document, .. } in uses {
            let Some(document) = document else { continue };
            let (id, name) = tags.get(id).map_or((*id, "unknown"), |tag| (tag.id, &tag.name));
            if !tags.contains_key(&id) {
                remarks.gaps.push(format!("Tag {id} is in use, but is not in sevDesk's list of tags."));
            }
            by_document.entry(*document).or_default().insert(id, text::one_line(name, MAX_NAME_LENGTH));
        }
        Self::Tags(by_document)
    }

    /// Returns at least one group. A key is an id, so that no name can pass for the group of the rest.
    fn groups_of(&self, document: &Document, ledger: &Ledger, remarks: &mut Remarks) -> Vec<GroupLabel> {
        let (named, rest): (BTreeMap<ReferenceId, Option<String>>, _) = match self {
            Self::Tags(by_document) => {
                let tags = tag_sources(document).filter_map(|key| by_document.get(&key)).flatten();
                (tags.map(|(id, name)| (*id, Some(name.clone()))).collect(), "Without a tag")
            }
            Self::CostCentres(all) => {
                let label = |id| (id, all.iter().find(|centre| centre.id == id).map(CostCentre::label));
                (cost_centre_of(document, ledger, remarks).map(label).into_iter().collect(), "Without a cost centre")
            }
        };
        if named.is_empty() {
            return vec![("none".to_owned(), Some(rest.to_owned()))];
        }
        named.into_iter().map(|(id, name)| (id.to_string(), name)).collect()
    }

    /// `rows` has each document once. It counts in full in each of its groups, and the largest `weight` comes first.
    pub fn group<'a, Figures: Copy + Default + AddAssign>(
        &self,
        rows: impl IntoIterator<Item = (&'a Document, Figures)>,
        weight: fn(&Figures) -> Money,
        ledger: &Ledger,
        remarks: &mut Remarks,
    ) -> LabelGroups<Figures> {
        let (mut labelled, mut overlap) = (Vec::new(), Overlap::<Figures>::default());
        for (document, figures) in rows {
            let labels = self.groups_of(document, ledger, remarks);
            overlap.count += usize::from(labels.len() > 1);
            for _ in 1..labels.len() {
                overlap.figures += figures;
            }
            labelled.extend(labels.into_iter().map(|label| (label, figures)));
        }
        remarks.add_general_note("A cancellation or a credit note counts in the groups of its invoice.");
        if overlap.count > 0 {
            remarks.add_general_note(
                "The groups overlap, because some documents have several tags. Do not add them up: together they \
                 exceed the total by `overlap`. The total counts each document once.",
            );
        }
        LabelGroups { groups: group_rows(labelled, Some(weight)), overlap: (overlap.count > 0).then_some(overlap) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::{Day, DocumentId};

    #[test]
    fn a_correction_counts_under_the_cost_centre_of_its_invoice() {
        use DocumentType::{Cancellation, Commission, CreditNote, Invoice};
        let document = |r#type, id, centre: Option<u64>| Document {
            id: DocumentId(id),
            cost_centre: centre.map(CostCentre::with_id),
            ..Document::blank(DocumentKind::Invoice, r#type, Day::EARLIEST)
        };
        let ledger = Ledger::new(vec![document(Invoice, 1, Some(10)), document(Invoice, 2, None)], &[]);
        // The type, its own cost centre and its invoice; then where it counts, and whether that is in doubt.
        for (r#type, own, invoice, expected, is_in_doubt) in [
            (Cancellation, None, 1, Some(10), false),
            (Cancellation, Some(20), 1, Some(10), false),
            (Cancellation, Some(20), 2, None, false),
            (CreditNote, None, 1, Some(10), false),
            (CreditNote, Some(20), 1, Some(20), false),
            (CreditNote, None, 3, None, true),
            (Commission, None, 1, None, false),
        ] {
            let origin = Some((DocumentKind::Invoice, DocumentId(invoice)));
            let mut remarks = Remarks::default();
            let centre = cost_centre_of(&Document { origin, ..document(r#type, 9, own) }, &ledger, &mut remarks);
            assert_eq!((centre, !remarks.gaps.is_empty()), (expected.map(ReferenceId), is_in_doubt), "{type:?}");
        }
    }
}
