//! Compares a document that was read back after a write with its preview.

use crate::books::Document;

/// Warns if the totals that were read back are not the approved ones.
pub fn about_changed_totals(approved: &Document, now: &Document) -> Option<String> {
    let (before, after) = if approved.awaits_conversion() || approved.currency() != now.currency() {
        (approved.sums_in_own_currency(), now.sums_in_own_currency())
    } else {
        (approved.sums, now.sums)
    };
    (before != after).then(|| {
        format!(
            "sevDesk's totals (net {}, gross {}) differ from the preview's (net {}, gross {}). Tell the user.",
            after.net,
            after.gross.with_code(),
            before.net,
            before.gross.with_code()
        )
    })
}
