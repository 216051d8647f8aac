//! Personal data, and keeping it from the model.
//!
//! A field that holds such data is a [`PersonalText`], which keeps its label all the way into a result. There the
//! [`Filter`] replaces what is withheld. Every other text is searched for the `patterns` of such data.

mod filter;
mod kinds;
mod patterns;
mod text;

pub use filter::Filter;
pub use kinds::{PersonalKind, PersonalKinds};
pub use patterns::has_iban_check_digits;
pub use text::PersonalText;
