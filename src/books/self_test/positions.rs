//! Whether positions can be listed without their document, and whether their accounts fit a class.

use std::collections::BTreeMap;

use super::check_result::CheckResult;
use super::{Evidence, PositionListResult, PositionWithAccount, ReadResult, UnreadReason};
use crate::books::DocumentKind;
use crate::books::chart::AccountClass;
use crate::books::reports::{DocumentShare, merge_shares};

pub fn shares_of(positions: &[PositionWithAccount]) -> Vec<DocumentShare> {
    merge_shares(positions.iter().map(|read| DocumentShare::of(read.position.clone(), read.account.clone())))
}

/// The order of the positions does not matter.
pub fn are_same_positions(one: &[PositionWithAccount], other: &[PositionWithAccount]) -> bool {
    let by_id = |positions: &[PositionWithAccount]| {
        let entries = positions.iter().cloned().map(|read| (read.position.id, (read.position, read.account)));
        entries.collect::<BTreeMap<_, _>>()
    };
    by_id(one) == by_id(other)
}

/// If sevDesk has no such lists, the reports are slower but still right. A list that differs from a document's own
/// would make them wrong.
pub fn position_lists(evidence: &Evidence) -> ReadResult<CheckResult> {
    let mut observations = evidence.observations_for(&[DocumentKind::Invoice, DocumentKind::Voucher]);
    for (kind, list) in &evidence.position_lists {
        let name = format!("{}Pos", kind.object_name());
        match *list {
            Ok(PositionListResult::Compared { agrees: true, .. }) => {
                observations.add_passed(&format!("{name} is listed without a parent"))
            }
            Ok(PositionListResult::Compared { document: (kind, id), .. }) => {
                observations.add_fault(
                    &format!("{name} without a parent differs from a document's own list"),
                    kind.reference(id),
                );
            }
            Ok(PositionListResult::Useless) => {
                observations.add_passed(&format!(
                    "{name} without a parent holds no recent document, so each is read on its own"
                ));
            }
            Err(UnreadReason::Refused) => {
                observations
                    .add_passed(&format!("{name} is refused without a parent, so each document is read on its own"));
            }
            Err(unread) => observations.add_unread(&name, unread),
        }
    }
    Ok(observations.into_result("No finished invoice or voucher was read."))
}

pub fn account_classes(evidence: &Evidence) -> ReadResult<CheckResult> {
    let mut observations = evidence.observations_for(&[DocumentKind::Voucher]);
    for voucher in evidence.finished_documents().filter(|document| document.kind == DocumentKind::Voucher) {
        for read in evidence.positions.get(&voucher.key()).into_iter().flatten() {
            let Some(account) = &read.account else { continue };
            if account.class != AccountClass::Unclassified || read.position.is_asset {
                observations.add_passed("voucher positions on an account of a known class");
            } else {
                let number = account.number.unwrap_or_default();
                observations.add_fault(&format!("account {number} fits no class"), voucher.reference());
            }
        }
    }
    Ok(observations.into_result(&evidence.why_no_positions("No voucher position with a booking account was read")))
}

impl Evidence {
    pub(super) fn why_no_positions(&self, nothing_read: &str) -> String {
        self.positions_unread.map_or_else(|| format!("{nothing_read}."), |unread| format!("{nothing_read}: {unread}."))
    }
}
