//! The kinds of data that can be withheld, and sets of them.

use std::fmt;
use std::ops::{BitAnd, BitOr};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PersonalKind {
    BankDetails,
    ContactDetails,
    PrivateTransactions,
    Pictures,
}

impl PersonalKind {
    const ALL: [Self; 4] = [Self::BankDetails, Self::ContactDetails, Self::PrivateTransactions, Self::Pictures];

    fn name(self) -> &'static str {
        match self {
            Self::BankDetails => "bank_details",
            Self::ContactDetails => "contact_details",
            Self::PrivateTransactions => "private_transactions",
            Self::Pictures => "pictures",
        }
    }

    /// What a result shows in place of data of this kind.
    pub(super) fn placeholder(self) -> String {
        format!("[withheld: {}]", self.name())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<PersonalKind>", into = "Vec<PersonalKind>")]
pub struct PersonalKinds(u8);

impl PersonalKinds {
    pub fn all() -> Self {
        PersonalKind::ALL.into_iter().collect()
    }

    /// The kinds whose placeholders occur in this text.
    pub fn with_placeholder_in(text: &str) -> Self {
        PersonalKind::ALL.into_iter().filter(|kind| text.contains(&kind.placeholder())).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, kind: PersonalKind) -> bool {
        !(self & kind).is_empty()
    }

    pub fn without(self, kind: PersonalKind) -> Self {
        self.iter().filter(|other| *other != kind).collect()
    }

    pub(super) fn iter(self) -> impl DoubleEndedIterator<Item = PersonalKind> {
        PersonalKind::ALL.into_iter().filter(move |kind| self.contains(*kind))
    }

    /// Adds what must be withheld along with these. A picture of an invoice shows an address and an IBAN, and nothing
    /// can be blacked out in it.
    pub fn with_implied(self) -> Self {
        let is_in_pictures = self.contains(PersonalKind::BankDetails) || self.contains(PersonalKind::ContactDetails);
        if is_in_pictures { self | PersonalKind::Pictures } else { self }
    }
}

impl From<PersonalKind> for PersonalKinds {
    fn from(kind: PersonalKind) -> Self {
        Self(1 << kind as u8)
    }
}

impl<K: Into<Self>> FromIterator<K> for PersonalKinds {
    fn from_iter<I: IntoIterator<Item = K>>(kinds: I) -> Self {
        kinds.into_iter().fold(Self::default(), Self::bitor)
    }
}

impl From<Vec<PersonalKind>> for PersonalKinds {
    fn from(kinds: Vec<PersonalKind>) -> Self {
        kinds.into_iter().collect()
    }
}

impl From<PersonalKinds> for Vec<PersonalKind> {
    fn from(kinds: PersonalKinds) -> Self {
        kinds.iter().collect()
    }
}

impl<K: Into<Self>> BitOr<K> for PersonalKinds {
    type Output = Self;

    fn bitor(self, other: K) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<K: Into<Self>> BitAnd<K> for PersonalKinds {
    type Output = Self;

    fn bitand(self, other: K) -> Self {
        Self(self.0 & other.into().0)
    }
}

impl fmt::Display for PersonalKinds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.iter().map(PersonalKind::name).collect::<Vec<_>>().join(", "))
    }
}
