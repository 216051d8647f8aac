//! A text that knows which of its parts are personal data.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::kinds::{PersonalKind, PersonalKinds};

/// The only key of the JSON object that a text with labels becomes. Its value lists the pieces with their kinds.
const TAG: &str = "$personal";

/// A shorter line, such as a house number, would be found inside other words and numbers.
const MIN_REPEATED_BYTES: usize = 5;
/// It bounds the work that a hostile file can cause.
const MAX_REPEATED_LINES: usize = 8;

/// It has no `Display` and no `Deref`, so that it cannot lose its labels unnoticed.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "String")]
pub struct PersonalText {
    text: String,
    /// The labelled parts, in order and without overlaps.
    labels: Vec<(Range<usize>, PersonalKinds)>,
}

impl PersonalText {
    /// An IBAN, an account number or a BIC.
    pub fn bank_detail(text: impl Into<String>) -> Self {
        Self::from(text.into()).labelled(PersonalKind::BankDetails)
    }

    /// A street, an e-mail address, a phone number or a tax number.
    pub fn contact_detail(text: impl Into<String>) -> Self {
        Self::from(text.into()).labelled(PersonalKind::ContactDetails)
    }

    /// Text from outside that may quote any record, such as sevDesk's reason for a refusal. Only bank details could be
    /// found in it for certain.
    pub fn quoting_any_record(text: impl Into<String>) -> Self {
        Self::from(text.into()).labelled(PersonalKind::ContactDetails).labelled(PersonalKind::PrivateTransactions)
    }

    /// Adds a kind to the whole text.
    pub fn labelled(self, kind: PersonalKind) -> Self {
        self.pieces().map(|(piece, kinds)| (piece, kinds | kind)).collect()
    }

    /// Labels each place where this text repeats a line of `other`, as that is labelled.
    pub fn with_labels_from(self, other: &Self) -> Self {
        let lines = other.pieces().flat_map(|(piece, kinds)| piece.lines().map(move |line| (line.trim(), kinds)));
        let repeatable = lines.filter(|(line, kinds)| line.len() >= MIN_REPEATED_BYTES && !kinds.is_empty());
        repeatable.take(MAX_REPEATED_LINES).fold(self, |text, (line, label)| {
            let split = text.pieces().flat_map(|(piece, kinds)| {
                piece.split(line).flat_map(move |between| [(line, kinds | label), (between, kinds)]).skip(1)
            });
            split.collect()
        })
    }

    /// The whole text, for sevDesk, for matching and for the owner's eyes. It must not be put into a result.
    pub fn reveal(&self) -> &str {
        &self.text
    }

    pub fn join(texts: impl IntoIterator<Item = impl Into<Self>>, separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, text) in texts.into_iter().enumerate() {
            joined.text += if index == 0 { "" } else { separator };
            text.into().pieces().for_each(|(piece, kinds)| joined.push(piece, kinds));
        }
        joined
    }

    /// Edits each piece on its own, and keeps its label.
    pub fn map(&self, edit: impl Fn(&str) -> String) -> Self {
        self.pieces().map(|(piece, kinds)| (edit(piece), kinds)).collect()
    }

    /// Returns the text in pieces, none of them empty, each with the kinds of data that it is.
    pub(super) fn pieces(&self) -> impl Iterator<Item = (&str, PersonalKinds)> {
        let end = (self.text.len()..self.text.len(), PersonalKinds::default());
        let mut done = 0;
        let with_gaps = self.labels.iter().cloned().chain([end]).flat_map(move |(range, kinds)| {
            let gap = std::mem::replace(&mut done, range.end)..range.start;
            [(&self.text[gap], PersonalKinds::default()), (&self.text[range], kinds)]
        });
        with_gaps.filter(|(piece, _)| !piece.is_empty())
    }

    fn push(&mut self, piece: &str, kinds: PersonalKinds) {
        if !kinds.is_empty() {
            self.labels.push((self.text.len()..self.text.len() + piece.len(), kinds));
        }
        self.text += piece;
    }

    /// Reads back what `serialize` made of a text with labels.
    pub(super) fn from_tagged(value: &Value) -> Option<Self> {
        let pieces = Vec::<(String, PersonalKinds)>::deserialize(value.get(TAG)?).ok()?;
        Some(pieces.into_iter().collect())
    }
}

impl<S: AsRef<str>> FromIterator<(S, PersonalKinds)> for PersonalText {
    fn from_iter<I: IntoIterator<Item = (S, PersonalKinds)>>(pieces: I) -> Self {
        let mut text = Self::default();
        pieces.into_iter().for_each(|(piece, kinds)| text.push(piece.as_ref(), kinds));
        text
    }
}

impl From<String> for PersonalText {
    fn from(text: String) -> Self {
        Self { text, labels: Vec::new() }
    }
}

impl From<&str> for PersonalText {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for PersonalText {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<&Self> for PersonalText {
    fn from(text: &Self) -> Self {
        text.clone()
    }
}

// Labels count in no comparison and in no hash, so the hashes in the journal are those of the plain text.
impl PartialEq for PersonalText {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Hash for PersonalText {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

/// A text with labels becomes an object, which only a `Filter` turns into a string.
impl Serialize for PersonalText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.labels.is_empty() {
            return serializer.serialize_str(&self.text);
        }
        let mut tagged = serializer.serialize_map(Some(1))?;
        tagged.serialize_entry(TAG, &self.pieces().collect::<Vec<_>>())?;
        tagged.end()
    }
}
