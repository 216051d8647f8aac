//! Decides which tiers a client is offered and how its user is asked for approval.
//!
//! The two are decided together, because a client that can ask its user is offered more.

use std::collections::BTreeSet;

use serde::Serialize;

use super::confirm_mode::ConfirmMode;
use super::definitions::{CONFIRM_WRITES, READ_ONLY};
use super::resolved::Settings;
use crate::tier::Tier;

/// The tiers that one client gets, and how its user is asked.
///
/// The fields are private, so that no code can add a tier without the approval that goes with it.
#[derive(Debug, Clone)]
pub struct Permissions {
    tiers: BTreeSet<Tier>,
    asks_for_drafts: bool,
    approval_method: ApprovalMethod,
}

/// How this client's user is asked for approval.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ApprovalMethod {
    Elicit,
    Browser,
    Off,
    /// The settings demand a dialog that this client cannot show.
    #[serde(rename = "elicit")]
    Impossible,
}

impl Settings {
    pub fn permissions(&self, client_can_elicit: bool) -> Permissions {
        self.permissions_with(match (self.confirm, client_can_elicit) {
            (ConfirmMode::Off, _) => ApprovalMethod::Off,
            (ConfirmMode::Elicit | ConfirmMode::Auto, true) => ApprovalMethod::Elicit,
            (ConfirmMode::Elicit, false) => ApprovalMethod::Impossible,
            (ConfirmMode::Auto | ConfirmMode::Browser, _) => ApprovalMethod::Browser,
        })
    }

    /// A terminal has no dialog, so it always uses the page.
    pub fn permissions_in_terminal(&self) -> Permissions {
        self.permissions_with(if self.confirm == ConfirmMode::Off {
            ApprovalMethod::Off
        } else {
            ApprovalMethod::Browser
        })
    }

    fn permissions_with(&self, approval_method: ApprovalMethod) -> Permissions {
        let (mut tiers, asks_for_drafts) = match &self.allowed_tiers {
            _ if self.is_on(&READ_ONLY) || !self.problems.is_empty() => (BTreeSet::new(), true),
            Some(named) => (named.clone(), self.is_on(&CONFIRM_WRITES)),
            // If the user named no tiers, a client with a dialog gets all of them, and every write needs approval.
            None if approval_method == ApprovalMethod::Elicit => (Tier::ALL.into(), true),
            None if self.practice => (Tier::ALL.into(), self.is_on(&CONFIRM_WRITES)),
            None => (BTreeSet::new(), true),
        };
        tiers.insert(Tier::Read);
        Permissions { tiers, asks_for_drafts, approval_method }
    }
}

impl Permissions {
    /// Takes away every tier for writing that is not among `tiers`.
    pub fn limited_to(mut self, tiers: &BTreeSet<Tier>) -> Self {
        self.tiers.retain(|tier| *tier == Tier::Read || tiers.contains(tier));
        self
    }

    pub fn includes(&self, tier: Tier) -> bool {
        self.tiers.contains(&tier)
    }

    /// The tier `read` is always included, so any further tier is one that writes.
    pub fn has_writes(&self) -> bool {
        self.tiers.len() > 1
    }

    pub fn asks_for(&self, tier: Tier) -> bool {
        tier.is_binding() || (tier == Tier::Write && self.asks_for_drafts)
    }

    pub fn approval_method(&self) -> ApprovalMethod {
        self.approval_method
    }

    pub fn can_ask(&self) -> bool {
        matches!(self.approval_method, ApprovalMethod::Elicit | ApprovalMethod::Browser)
    }
}
