//! Says how a preview differs from the one that was approved.

use serde::Serialize;

use super::document::Fact;
use super::step::Preview;
use crate::language::{Language, say};
use crate::personal::PersonalText;

#[derive(Debug, Clone, Serialize)]
pub struct Difference {
    pub label: String,
    /// It is `None` for something that is new.
    pub before: Option<PersonalText>,
    /// It is `None` for something that is gone.
    pub now: Option<PersonalText>,
}

impl Preview {
    /// Never returns an empty list: if the two look the same, it says that something else has changed.
    pub(in crate::guard) fn differences_from(&self, approved: &Self, language: Language) -> Vec<Difference> {
        let mut differences = differing_facts(approved.comparable_facts(language), self.comparable_facts(language));
        for ((before, now), name) in approved.documents().zip(self.documents()).zip(self.document_names()) {
            let [before, now] = [before, now].map(|document| document.receipt.as_ref().map(|receipt| &receipt.sha256));
            let change = match (before, now) {
                _ if before == now => continue,
                (None, _) => say!(language, "A file was attached.", "Eine Datei wurde angehängt."),
                (_, None) => say!(language, "The file was removed.", "Die Datei wurde entfernt."),
                (Some(None), _) => say!(language, "The file can be loaded now.", "Die Datei lässt sich jetzt laden."),
                (_, Some(None)) => say!(language, "The file cannot be loaded.", "Die Datei lässt sich nicht laden."),
                _ => say!(language, "The file was replaced.", "Die Datei wurde ersetzt."),
            };
            let label = say!(language, "Receipt of {name}", "Belegdatei zu {name}");
            differences.push(Difference { label, before: None, now: Some(change.into()) });
        }
        if differences.is_empty() {
            differences.push(Difference {
                label: say!(language, "The record", "Der Datensatz"),
                before: None,
                now: Some(
                    say!(
                        language,
                        "Something changed that is not shown here, such as its status or a payment.",
                        "Etwas hat sich geändert, das hier nicht steht, etwa der Status oder eine Zahlung."
                    )
                    .into(),
                ),
            });
        }
        differences
    }

    fn comparable_facts(&self, language: Language) -> Vec<Fact> {
        let mut facts = vec![Fact::new(language.pick("Action", "Aktion"), &self.action)];
        facts.extend(self.flat_facts(language));
        facts.extend(self.warning_texts().iter().map(|text| Fact::new(language.pick("Warning", "Hinweis"), text)));
        facts.push(Fact::new(language.pick("Afterwards", "Danach"), self.consequences()));
        facts
    }
}

/// Drops the facts that both lists hold, and pairs the others by their labels.
fn differing_facts(mut before: Vec<Fact>, mut now: Vec<Fact>) -> Vec<Difference> {
    now.retain(|fact| take_first(&mut before, |old| old == fact).is_none());
    let mut differences: Vec<Difference> = now
        .into_iter()
        .map(|Fact { label, value }| {
            let before = take_first(&mut before, |old| old.label == label).map(|old| old.value);
            Difference { label, before, now: Some(value) }
        })
        .collect();
    differences.extend(before.into_iter().map(|old| Difference {
        label: old.label,
        before: Some(old.value),
        now: None,
    }));
    differences
}

fn take_first(facts: &mut Vec<Fact>, matches: impl Fn(&Fact) -> bool) -> Option<Fact> {
    facts.iter().position(matches).map(|index| facts.remove(index))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_differs_is_listed_even_if_labels_repeat() {
        let facts = |pairs: &[(&str, &str)]| pairs.iter().map(|(label, value)| Fact::new(*label, *value)).collect();
        let found = differing_facts(
            facts(&[("Total", "1"), ("Total", "2"), ("Note", "a")]),
            facts(&[("Total", "3"), ("Total", "2"), ("Due", "b")]),
        );
        let found: Vec<_> = found
            .iter()
            .map(|one| {
                (&*one.label, one.before.as_ref().map(PersonalText::reveal), one.now.as_ref().map(PersonalText::reveal))
            })
            .collect();
        assert_eq!(found, [("Total", Some("1"), Some("3")), ("Due", None, Some("b")), ("Note", Some("a"), None)]);
    }
}
