//! A question as a flat list of facts, which is its form in results and in the audit log.

use serde::Serialize;

use super::document::Fact;
use super::question::Question;
use super::step::{Part, Preview};
use crate::language::{Language, say};
use crate::personal::PersonalText;

/// Programs read these fields, so their names must not change.
#[derive(Serialize)]
pub struct FlatPreview {
    action: String,
    facts: Vec<Fact>,
    warnings: Vec<String>,
    irreversible: bool,
    /// The consequences, above all what will no longer be possible afterwards.
    forecloses: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    steps: Vec<Self>,
}

impl Preview {
    /// Returns its own facts and those of its documents as one list.
    pub fn flat_facts(&self, language: Language) -> Vec<Fact> {
        let (mut facts, mut number) = (Vec::new(), 0);
        for part in &self.parts {
            match part {
                Part::Fact(fact) => facts.push(fact.clone()),
                Part::Document(document) => {
                    number += 1;
                    if self.documents().count() > 1 {
                        facts.push(Fact::new(say!(language, "Document {number}", "Dokument {number}"), &document.name));
                    }
                    facts.extend(document.as_facts());
                }
            }
        }
        facts
    }
}

impl Question {
    /// Has the whole preview of each step of a batch.
    pub(in crate::guard) fn for_log(&self) -> FlatPreview {
        match self.only_step() {
            Some(step) => self.flat_step(step),
            None => {
                let steps = self.steps.iter().map(|step| self.flat_step(step)).collect();
                FlatPreview { steps, ..self.flat_batch() }
            }
        }
    }

    /// Has one line for each step of a batch.
    pub(in crate::guard) fn for_model(&self) -> FlatPreview {
        if let Some(step) = self.only_step() {
            return self.flat_step(step);
        }
        let (mut flat, language) = (self.flat_batch(), self.language);
        for (number, step) in (1..).zip(&self.steps) {
            let amount = step.amount.map(|amount| language.money(amount));
            let pieces = [(&step.action).into()].into_iter().chain(step.parties.clone()).chain(amount.map(Into::into));
            let line = PersonalText::join(pieces, " · ");
            flat.facts.push(Fact::new(say!(language, "Step {number}", "Schritt {number}"), line));
        }
        flat
    }

    fn flat_step(&self, step: &Preview) -> FlatPreview {
        FlatPreview {
            action: step.action.clone(),
            facts: [vec![self.books.clone()], step.flat_facts(self.language)].concat(),
            warnings: step.warning_texts(),
            irreversible: step.irreversible,
            forecloses: step.consequences(),
            steps: Vec::new(),
        }
    }

    fn flat_batch(&self) -> FlatPreview {
        let warnings = (1..).zip(&self.steps).flat_map(|(number, step): (usize, _)| {
            let texts = step.warning_texts().into_iter();
            texts.map(move |warning| say!(self.language, "Step {number}: {warning}", "Schritt {number}: {warning}"))
        });
        FlatPreview {
            action: self.action(),
            facts: [vec![self.books.clone()], self.totals(|_| true)].concat(),
            warnings: warnings.collect(),
            irreversible: self.is_irreversible(),
            forecloses: self.consequences(),
            steps: Vec::new(),
        }
    }
}
