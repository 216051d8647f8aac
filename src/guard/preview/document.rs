//! One document of a step, with its positions and its receipt.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde::Serialize;

use crate::books::{RecordRef, TypedFile, text};
use crate::error::Result;
use crate::guard::unhashed::Unhashed;
use crate::personal::PersonalText;

/// A value with our own label. Text from outside is only ever a value, so that it cannot pass for our words.
#[derive(Debug, Clone, PartialEq, Hash, Serialize)]
pub struct Fact {
    pub label: String,
    pub value: PersonalText,
}

impl Fact {
    pub fn new(label: impl Into<String>, value: impl Into<PersonalText>) -> Self {
        Self { label: label.into(), value: value.into().map(text::strip_hidden) }
    }
}

#[derive(Clone, Default, Hash)]
pub struct Facts(pub Vec<Fact>);

impl Facts {
    pub fn add(&mut self, label: impl Into<String>, value: impl Into<PersonalText>) {
        self.0.push(Fact::new(label, value));
    }

    pub fn add_optional(&mut self, label: impl Into<String>, value: Option<impl Into<PersonalText>>) {
        if let Some(value) = value {
            self.add(label, value);
        }
    }
}

#[derive(Clone, Default, Hash)]
pub struct DocumentPreview {
    /// What our sentences call it, such as "invoice RE-1042".
    pub name: String,
    /// What stands above the positions.
    pub head: Facts,
    pub positions: Vec<PositionPreview>,
    /// What stands below the positions, such as the due date and the printed texts.
    pub terms: Facts,
    pub receipt: Option<ReceiptPreview>,
    pub warnings: Vec<String>,
    pub warnings_about_others: Unhashed<Vec<WarningAboutOther>>,
}

/// A warning that rests on another record, such as a similar voucher. An earlier step of the same batch may create or
/// change that record, so the warning is compared apart from the hash.
#[derive(Clone)]
pub struct WarningAboutOther {
    pub text: String,
    /// It is `None` if the warning rests on no single record.
    pub record: Option<RecordRef>,
}

impl WarningAboutOther {
    pub fn new(text: String, record: Option<RecordRef>) -> Self {
        Self { text, record }
    }
}

#[derive(Clone, Hash)]
pub struct PositionPreview {
    pub name: String,
    pub text: Option<String>,
    /// Such as "8 hours × 95.00 €".
    pub calculation: Option<String>,
    /// Such as "760.00 € net".
    pub sum: String,
    /// Such as "19 % VAT".
    pub vat: String,
    /// The booking account, with its number and name.
    pub account: Option<String>,
}

#[derive(Clone, Hash)]
pub struct ReceiptPreview {
    /// The hash of the file, which binds the approval to it. It is `None` if the file could not be loaded.
    pub sha256: Option<String>,
    pub content: Unhashed<ReceiptContent>,
}

#[derive(Clone)]
pub enum ReceiptContent {
    /// A PDF or a photo.
    Pages {
        count: usize,
        loader: ReceiptLoader,
    },
    /// What an XML e-invoice says.
    Sheet(Box<DocumentPreview>),
    Unreadable,
}

/// Fetches a receipt again when a page draws it, so that a batch of scans is not held in memory. It must fail if the
/// file is no longer the one that was hashed.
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

impl DocumentPreview {
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    /// Returns the head, the positions and the terms as one list.
    pub fn as_facts(&self) -> Vec<Fact> {
        let positions = (1..).zip(&self.positions).map(|(number, position)| position.as_fact(number));
        self.head.0.iter().cloned().chain(positions).chain(self.terms.0.iter().cloned()).collect()
    }
}

impl PositionPreview {
    fn as_fact(&self, number: usize) -> Fact {
        let calculation = self.calculation.as_ref().map(|calculation| format!("{calculation} = ")).unwrap_or_default();
        // The figures are always the second line, so that no name or text can pass for them.
        let figures = format!("{calculation}{}, {}", self.sum, self.vat);
        let lines = [Some(self.name.as_str()), Some(&figures), self.text.as_deref(), self.account.as_deref()];
        Fact::new(format!("Position {number}"), lines.into_iter().flatten().collect::<Vec<_>>().join("\n"))
    }
}
