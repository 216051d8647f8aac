//! The preview of one change, which its tool writes.

use super::document::{DocumentPreview, Fact, WarningAboutOther};
use crate::books::{Money, RecordRef, text};
use crate::guard::unhashed::Unhashed;
use crate::personal::PersonalText;

const MAX_NAME_LENGTH: usize = 120;

/// The description of a change. Its sentences hold no text from outside except a short document number.
#[derive(Clone, Hash)]
pub struct Preview {
    /// A name that all steps of one kind share, such as "Finalize invoice". A batch shows one total for each topic.
    pub topic: String,
    pub action: String,
    /// The customers or suppliers concerned.
    pub parties: Vec<PersonalText>,
    pub amount: Option<Money>,
    /// The bank account that money moves on.
    pub bank_account: Option<String>,
    /// Everybody who gets an e-mail. The guard takes them from the footprint.
    pub recipients: Vec<String>,
    pub(super) parts: Vec<Part>,
    pub warnings: Vec<String>,
    pub warnings_about_others: Unhashed<Vec<WarningAboutOther>>,
    pub irreversible: bool,
    /// What follows for this particular record.
    own_consequences: Vec<String>,
    /// What will no longer be possible, in sentences that name no record, so that a batch can say each of them once.
    pub(super) general_consequences: Vec<String>,
}

#[derive(Clone, Hash)]
pub(super) enum Part {
    Fact(Fact),
    Document(Box<DocumentPreview>),
}

#[derive(PartialEq)]
pub struct Warning<'a> {
    /// The name of the document that it is about, if it is about one.
    pub document: Option<String>,
    pub text: &'a str,
}

impl std::fmt::Display for Warning<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.document {
            Some(document) => write!(formatter, "{document}: {}", self.text),
            None => formatter.write_str(self.text),
        }
    }
}

impl Preview {
    pub fn new(topic: String, action: String, consequence: String) -> Self {
        Self {
            topic,
            action,
            parties: Vec::new(),
            amount: None,
            bank_account: None,
            recipients: Vec::new(),
            parts: Vec::new(),
            warnings: Vec::new(),
            warnings_about_others: Unhashed::default(),
            irreversible: false,
            own_consequences: Vec::new(),
            general_consequences: vec![consequence],
        }
    }

    pub fn with_consequence(mut self, sentence: String) -> Self {
        self.general_consequences.push(sentence);
        self
    }

    /// Adds a sentence about this particular record, which stands before the general consequences.
    pub fn add_own_consequence(&mut self, sentence: String) {
        self.own_consequences.push(sentence);
    }

    pub fn set_parties_and_amount(
        &mut self,
        parties: impl IntoIterator<Item: Into<PersonalText>>,
        amount: Option<Money>,
    ) {
        let names = parties.into_iter().map(|name| name.into().map(|name| text::one_line(name, MAX_NAME_LENGTH)));
        self.parties = distinct(names);
        self.amount = amount;
    }

    /// The parties as the owner sees them.
    pub fn party_names(&self) -> Vec<&str> {
        self.parties.iter().map(PersonalText::reveal).collect()
    }

    pub fn set_bank_account(&mut self, label: &str, name: &str) {
        self.fact(label, name);
        self.bank_account = Some(text::one_line(name, MAX_NAME_LENGTH));
    }

    pub fn fact(&mut self, label: impl Into<String>, value: impl Into<PersonalText>) {
        self.parts.push(Part::Fact(Fact::new(label, value)));
    }

    pub fn optional_fact(&mut self, label: impl Into<String>, value: Option<impl Into<PersonalText>>) {
        if let Some(value) = value {
            self.fact(label, value);
        }
    }

    pub fn add_document(&mut self, document: DocumentPreview) {
        self.parts.push(Part::Document(Box::new(document)));
    }

    /// The facts that belong to none of its documents.
    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.parts.iter().filter_map(|part| if let Part::Fact(fact) = part { Some(fact) } else { None })
    }

    pub fn documents(&self) -> impl Iterator<Item = &DocumentPreview> {
        self.parts.iter().filter_map(|part| if let Part::Document(document) = part { Some(&**document) } else { None })
    }

    /// Returns the name of each document. Equal names get a number, so that a warning names only one of them.
    pub fn document_names(&self) -> Vec<String> {
        let is_unique = |name: &str| self.documents().filter(|other| other.name == name).count() == 1;
        let numbered = (1..).zip(self.documents());
        numbered
            .map(
                |(number, DocumentPreview { name, .. })| {
                    if is_unique(name) { name.clone() } else { format!("{name} ({number})") }
                },
            )
            .collect()
    }

    /// The booking accounts of its positions or, if they have none, the bank account.
    pub fn accounts(&self) -> Vec<&str> {
        let positions = self.documents().flat_map(|document| &document.positions);
        let booking_accounts = distinct(positions.filter_map(|position| position.account.as_deref()));
        if booking_accounts.is_empty() { Vec::from_iter(self.bank_account.as_deref()) } else { booking_accounts }
    }

    /// Returns the warnings of its documents and its own. In a step with one document, all are about that document.
    pub fn all_warnings(&self) -> Vec<Warning<'_>> {
        let names = self.document_names();
        let of_documents = self.documents().zip(&names).flat_map(|(document, name)| {
            let texts =
                document.warnings.iter().chain(document.warnings_about_others.0.iter().map(|other| &other.text));
            texts.map(|text| Warning { document: Some(name.clone()), text })
        });
        let only_name = if let [only] = &names[..] { Some(only) } else { None };
        let own = self.warnings.iter().chain(self.warnings_about_others.0.iter().map(|other| &other.text));
        of_documents.chain(own.map(|text| Warning { document: only_name.cloned(), text })).collect()
    }

    /// Whether its warnings are not those of the `approved` preview. `changed_by_batch` holds the records that earlier
    /// steps have changed. Once there are some, only a new warning about any other record counts.
    pub(in crate::guard) fn warns_otherwise_than(&self, approved: &Self, changed_by_batch: &[&RecordRef]) -> bool {
        let shown = approved.all_warnings();
        if changed_by_batch.is_empty() {
            return self.all_warnings() != shown;
        }
        let of_documents = self.documents().flat_map(|document| &document.warnings_about_others.0);
        of_documents.chain(&self.warnings_about_others.0).any(|WarningAboutOther { text, record }| {
            record.as_ref().is_some_and(|record| !changed_by_batch.contains(&record))
                && shown.iter().all(|warning| warning.text != text)
        })
    }

    /// Returns each warning as a text, which names its document only if the step has several.
    pub(in crate::guard) fn warning_texts(&self) -> Vec<String> {
        let has_several = self.documents().count() > 1;
        let as_text = |warning: &Warning| if has_several { warning.to_string() } else { warning.text.to_owned() };
        self.all_warnings().iter().map(as_text).collect()
    }

    pub fn own_consequences(&self) -> String {
        self.own_consequences.join(" ")
    }

    pub fn consequences(&self) -> String {
        [&self.own_consequences[..], &self.general_consequences].concat().join(" ")
    }
}

/// Keeps the first of each group of equal items.
pub(super) fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}
