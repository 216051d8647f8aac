//! All that one approval covers: a single change, or the steps of a batch.

use super::differences::Difference;
use super::document::Fact;
use super::step::{Preview, distinct};
use crate::language::{Language, say};

pub struct Question {
    pub language: Language,
    /// Says whose books these are.
    pub books: Fact,
    pub steps: Vec<Preview>,
    pub is_batch: bool,
    /// What has changed, if this is asked in place of an earlier question.
    pub differences: Vec<Difference>,
}

/// What all the steps of one topic have in common, so that a batch can say it once.
pub struct SharedPart<'a> {
    pub topic: &'a str,
    pub step_count: usize,
    pub facts: Vec<&'a Fact>,
    pub warnings: Vec<&'a str>,
}

impl Question {
    pub fn action(&self) -> String {
        match self.steps.len() {
            1 if !self.is_batch => self.steps[0].action.clone(),
            1 => say!(self.language, "Carry out 1 step.", "1 Schritt ausführen."),
            count => say!(self.language, "Carry out {count} steps.", "{count} Schritte ausführen."),
        }
    }

    /// The preview of a request that is not a batch.
    pub fn only_step(&self) -> Option<&Preview> {
        if self.is_batch { None } else { self.steps.first() }
    }

    pub fn is_irreversible(&self) -> bool {
        self.steps.iter().any(|step| step.irreversible)
    }

    pub fn consequences(&self) -> String {
        let general = self.steps.iter().flat_map(|step| &step.general_consequences).map(String::as_str);
        self.only_step().map_or_else(|| distinct(general).join(" "), Preview::consequences)
    }

    pub fn recipients(&self) -> Vec<&str> {
        distinct(self.steps.iter().flat_map(|step| &step.recipients).map(String::as_str))
    }

    pub fn warning_count(&self) -> usize {
        self.steps.iter().map(|step| step.all_warnings().len()).sum()
    }

    fn topics(&self) -> Vec<&str> {
        distinct(self.steps.iter().map(|step| step.topic.as_str()))
    }

    /// Returns a count and a total for each topic. `counts` says by its index whether a step is included.
    pub fn totals(&self, counts: impl Fn(usize) -> bool) -> Vec<Fact> {
        let total_of = |topic: &str| {
            let included = self.steps.iter().enumerate().filter(|(index, step)| step.topic == topic && counts(*index));
            let amounts: Vec<_> = included.map(|(_, step)| step.amount).collect();
            let total = amounts.iter().flatten().copied().reduce(|sum, amount| sum + amount);
            Fact::new(
                format!("{} × {topic}", amounts.len()),
                total.map_or_else(|| "–".to_owned(), |total| self.language.money(total)),
            )
        };
        self.topics().into_iter().map(total_of).collect()
    }

    /// Has an entry for each topic with several steps. A document's head and positions are never shared, because they
    /// must stand beside its receipt.
    pub fn shared_parts(&self) -> Vec<SharedPart<'_>> {
        let shared_by = |topic| {
            let steps: Vec<&Preview> = self.steps.iter().filter(|step| step.topic == topic).collect();
            let facts = in_every(steps.iter().map(|step| shareable_facts(step)));
            let warnings = in_every(steps.iter().map(|step| shareable_warnings(step)));
            (steps.len() > 1).then_some(SharedPart { topic, step_count: steps.len(), facts, warnings })
        };
        self.topics().into_iter().filter_map(shared_by).collect()
    }
}

/// In a step with several documents, a term or a warning needs its document to be understood.
fn shareable_facts(step: &Preview) -> Vec<&Fact> {
    let documents: Vec<_> = step.documents().collect();
    let terms = if let [only] = documents[..] { &only.terms.0[..] } else { &[] };
    step.facts().chain(terms).collect()
}

fn shareable_warnings(step: &Preview) -> Vec<&str> {
    if step.documents().count() > 1 {
        return Vec::new();
    }
    step.all_warnings().into_iter().map(|warning| warning.text).collect()
}

/// Returns the items that every list holds exactly once.
fn in_every<T: PartialEq + Copy>(lists: impl Iterator<Item = Vec<T>>) -> Vec<T> {
    let lists: Vec<Vec<T>> = lists.collect();
    let is_shared = |item: &T| lists.iter().all(|list| list.iter().filter(|other| *other == item).count() == 1);
    lists.iter().take(1).flatten().copied().filter(is_shared).collect()
}

impl SharedPart<'_> {
    pub fn has_fact(parts: &[Self], step: &Preview, fact: &Fact) -> bool {
        parts.iter().any(|part| part.topic == step.topic && part.facts.contains(&fact))
    }

    pub fn has_warning(parts: &[Self], step: &Preview, text: &str) -> bool {
        parts.iter().any(|part| part.topic == step.topic && part.warnings.contains(&text))
    }
}
