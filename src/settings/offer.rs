//! What a client is offered, and how its user is asked. The two are one decision.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Confirm, Settings};
use crate::tier::Tier;

/// Its fields are private, so that no code can widen the tiers and leave out the asking.
#[derive(Debug, Clone)]
pub struct Offer {
    tiers: BTreeSet<Tier>,
    drafts_ask: bool,
    way: Way,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Elicit,
    Browser,
    Off,
    /// The settings demand a dialog that this client cannot show.
    #[serde(rename = "elicit")]
    Impossible,
}

impl Settings {
    pub fn offer(&self, client_can_elicit: bool) -> Offer {
        self.offer_by(match (self.confirm, client_can_elicit) {
            (Confirm::Off, _) => Way::Off,
            (Confirm::Elicit | Confirm::Auto, true) => Way::Elicit,
            (Confirm::Elicit, false) => Way::Impossible,
            (Confirm::Auto | Confirm::Browser, _) => Way::Browser,
        })
    }

    /// A terminal has no dialog, so it always uses the page.
    pub fn offer_to_terminal(&self) -> Offer {
        self.offer_by(if self.confirm == Confirm::Off { Way::Off } else { Way::Browser })
    }

    fn offer_by(&self, way: Way) -> Offer {
        let (mut tiers, drafts_ask) = match &self.allow {
            _ if self.read_only || !self.problems.is_empty() => (BTreeSet::new(), true),
            Some(typed) => (typed.clone(), self.confirm_writes),
            None if way == Way::Elicit => (Tier::ALL.into(), true),
            None if self.practice => (Tier::ALL.into(), self.confirm_writes),
            None => (BTreeSet::new(), true),
        };
        tiers.insert(Tier::Read);
        Offer { tiers, drafts_ask, way }
    }
}

impl Offer {
    pub fn includes(&self, tier: Tier) -> bool {
        self.tiers.contains(&tier)
    }

    pub fn has_writes(&self) -> bool {
        self.tiers.len() > 1
    }

    pub fn asks_for(&self, tier: Tier) -> bool {
        tier.is_binding() || (tier == Tier::Write && self.drafts_ask)
    }

    pub fn way(&self) -> Way {
        self.way
    }

    pub fn can_ask(&self) -> bool {
        matches!(self.way, Way::Elicit | Way::Browser)
    }
}
