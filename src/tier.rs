//! The tiers: the kinds of access that an owner can switch on.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    Read,
    Write,
    Commit,
    External,
}

impl Tier {
    pub const ALL: [Self; 4] = [Self::Read, Self::Write, Self::Commit, Self::External];

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Commit => "commit",
            Self::External => "external",
        }
    }

    /// Whether a change of this tier is binding: it finalizes, books or deletes something, or reaches a third party.
    pub fn is_binding(self) -> bool {
        matches!(self, Self::Commit | Self::External)
    }

    /// Whether a client limited to this tier may send a request that needs `needed`.
    pub fn covers(self, needed: Self) -> bool {
        needed == self || needed == Self::Read || (self, needed) == (Self::Commit, Self::Write)
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
