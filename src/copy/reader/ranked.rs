//! The first few of many matching rows, so that a page costs no more memory than it shows.

use crate::sevdesk::Listing;

/// The matching rows with the lowest ranks, in that order. Those of equal rank are in the order of their ids.
pub struct Ranked<T> {
    pub rows: Vec<T>,
    /// How many rows match in all.
    pub total: usize,
    pub gaps: Vec<String>,
}

impl<T> From<Listing<T>> for Ranked<T> {
    fn from(Listing { rows, gaps }: Listing<T>) -> Self {
        Self { total: rows.len(), rows, gaps }
    }
}

/// Returns the ids of the `wanted` first rows, and how many there are in all.
pub(super) fn first_ids<Rank: Ord>(mut ranked: Vec<(Rank, u64)>, wanted: usize) -> (Vec<u64>, usize) {
    ranked.sort_unstable();
    (ranked.iter().take(wanted).map(|(_, id)| *id).collect(), ranked.len())
}
