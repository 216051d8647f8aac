//! What a person reads before saying yes. The server writes it, never the model.

use std::fmt::Write;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde::Serialize;

use crate::books::{Money, TypedFile, text};
use crate::error::Result;
use crate::language::{Language, say};

/// The description of a change. Its sentences hold no text from outside except a short document number. All other
/// such text is the value of a fact, so that it cannot pass for our words.
#[derive(Clone, Hash, Serialize)]
pub struct Preview {
    pub action: String,
    pub facts: Vec<Fact>,
    pub warnings: Vec<String>,
    pub irreversible: bool,
    /// The consequences, above all what will no longer be possible afterwards. Results and the log use this name.
    pub forecloses: String,
    #[serde(skip)]
    pub headline: Headline,
    #[serde(skip)]
    pub receipts: Vec<ReceiptLoader>,
    /// The full preview of each step of a batch.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Preview>,
}

#[derive(Debug, Clone, Hash, Serialize)]
pub struct Fact {
    pub label: String,
    pub value: String,
}

/// What a page shows large, and a batch shows in its table.
#[derive(Debug, Clone, Default, Hash)]
pub struct Headline {
    /// A name that all steps of one kind share, such as "Finalize invoice". A batch shows one total for each topic.
    pub topic: String,
    pub party: Option<String>,
    pub amount: Option<Money>,
    /// The sentences of `forecloses` that name no record, so that a batch can say each of them once.
    general_consequences: Vec<String>,
}

/// Loads a receipt that a page shows beside the figures. The file is fetched only when somebody looks at the page.
#[derive(Clone)]
pub struct ReceiptLoader(Arc<dyn Fn() -> BoxFuture<'static, Result<TypedFile>> + Send + Sync>);

impl ReceiptLoader {
    pub fn new<Work: Future<Output = Result<TypedFile>> + Send + 'static>(
        fetch: impl Fn() -> Work + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(move || Box::pin(fetch())))
    }

    pub async fn file(&self) -> Result<TypedFile> {
        self.0().await
    }
}

/// A receipt adds nothing to the preview's hash, because the hash of the plan already covers the file.
impl Hash for ReceiptLoader {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Preview {
    pub fn new(topic: String, action: String, forecloses: String) -> Self {
        let headline = Headline { topic, general_consequences: vec![forecloses.clone()], ..Headline::default() };
        Self {
            action,
            facts: Vec::new(),
            warnings: Vec::new(),
            irreversible: false,
            forecloses,
            headline,
            receipts: Vec::new(),
            steps: Vec::new(),
        }
    }

    pub fn with_consequence(mut self, sentence: String) -> Self {
        self.forecloses = format!("{} {sentence}", self.forecloses);
        self.headline.general_consequences.push(sentence);
        self
    }

    /// Puts a sentence about this particular record before the general consequences.
    pub fn prepend_consequence(&mut self, sentence: &str) {
        self.forecloses = format!("{sentence} {}", self.forecloses);
    }

    pub fn set_party_and_amount(&mut self, party: Option<&str>, amount: Option<Money>) {
        self.headline.party = party.map(|name| text::one_line(name, 120));
        self.headline.amount = amount;
    }

    pub fn fact(&mut self, label: impl Into<String>, value: impl AsRef<str>) {
        self.facts.push(Fact { label: label.into(), value: text::strip_hidden(value.as_ref()) });
    }

    pub fn optional_fact(&mut self, label: impl Into<String>, value: Option<impl AsRef<str>>) {
        if let Some(value) = value {
            self.fact(label, value);
        }
    }

    pub(super) fn of_batch(language: Language, steps: Vec<Self>) -> Self {
        let count = steps.len();
        let general = distinct(steps.iter().flat_map(|step| &step.headline.general_consequences));
        let topics = distinct(steps.iter().map(|step| &step.headline.topic));
        let action = match count {
            1 => say!(language, "Carry out 1 step.", "1 Schritt ausführen."),
            _ => say!(language, "Carry out {count} steps.", "{count} Schritte ausführen."),
        };
        let mut batch = Self::new(say!(language, "Several steps", "Mehrere Schritte"), action, general.join(" "));
        batch.facts.extend(steps.first().and_then(|step| step.facts.first()).cloned());
        for topic in topics {
            let of_topic: Vec<&Self> = steps.iter().filter(|step| step.headline.topic == topic).collect();
            let total = of_topic.iter().filter_map(|step| step.headline.amount).reduce(|sum, amount| sum + amount);
            batch.fact(
                format!("{} × {topic}", of_topic.len()),
                total.map_or_else(|| "–".to_owned(), |total| language.euros(total)),
            );
        }
        for (number, step) in (1..).zip(&steps) {
            batch.warnings.extend(
                step.warnings
                    .iter()
                    .map(|warning| say!(language, "Step {number}: {warning}", "Schritt {number}: {warning}")),
            );
        }
        batch.irreversible = steps.iter().any(|step| step.irreversible);
        Self { steps, ..batch }
    }

    /// Returns the copy that the model receives, in which each step of a batch is one line.
    pub(super) fn summary(&self, language: Language) -> Self {
        let mut summary = Self { steps: Vec::new(), ..self.clone() };
        for (number, step) in (1..).zip(&self.steps) {
            let pieces = [
                Some(step.action.clone()),
                step.headline.party.clone(),
                step.headline.amount.map(|amount| language.euros(amount)),
            ];
            summary.fact(
                say!(language, "Step {number}", "Schritt {number}"),
                pieces.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            );
        }
        summary
    }

    /// Renders the preview for a client's dialog. Every line of a value starts with a bar, so that a line break in a
    /// name cannot pass for a fact of ours.
    pub fn as_text(&self, language: Language) -> String {
        let mut text = format!("{}\n\n", self.action);
        for Fact { label, value } in &self.facts {
            let _ = writeln!(text, "{label}:\n  │ {}", value.replace('\n', "\n  │ "));
        }
        for warning in &self.warnings {
            let _ = write!(text, "\n{}: {warning}", language.pick("Warning", "Achtung"));
        }
        if self.irreversible {
            text += language.pick("\nThis cannot be undone.", "\nDas lässt sich nicht rückgängig machen.");
        }
        let _ = write!(text, "\n{}: {}", language.pick("Afterwards", "Danach"), self.forecloses);
        for (number, step) in (1..).zip(&self.steps) {
            let _ = write!(text, "\n\n── {} {number} ──\n{}", language.pick("Step", "Schritt"), step.as_text(language));
        }
        text
    }
}

fn distinct<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    texts.map(String::as_str).filter(|text| seen.insert(*text)).collect()
}
