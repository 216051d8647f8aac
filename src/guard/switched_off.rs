//! The refusals for a tier or a toolset that the settings have switched off.

use crate::error::Error;
use crate::settings::{Settings, Toolset};
use crate::tier::Tier;

/// `what` is the subject of the sentence, such as a tool's name.
pub fn tier_off_error(settings: &Settings, tier: Tier, what: &str) -> Error {
    let switch = settings.name_of_tier_setting(tier);
    Error::forbidden(format!(
        "{what} needs the tier `{tier}`, which is off. Only the user can change that, with {switch}. Do not work \
         around it."
    ))
}

/// `what` is the subject of the sentence, such as a tool's name.
pub fn toolset_off_error(settings: &Settings, toolset: Toolset, what: &str) -> Error {
    let (name, switch) = (toolset.name(), settings.name_of_toolset_setting(toolset));
    Error::forbidden(format!(
        "{what} is in the toolset `{name}`, which is off. Only the user can change that, with {switch}. Do not work \
         around it."
    ))
}
