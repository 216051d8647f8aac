//! Keeps a value out of the hash that an approval is bound to.

use std::hash::{Hash, Hasher};

/// A value that is left out of a hash, so it may change without a new approval. In a plan, it is for what only
/// `read_back` needs, and for the progress that `execute` records.
#[derive(Clone, Default)]
pub struct Unhashed<T>(pub T);

impl<T> Hash for Unhashed<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
