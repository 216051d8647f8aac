//! The settings, which are read once at start-up from the environment and from the extension's panel.
//!
//! Start at `definitions`, which defines every setting. `resolve` reads them into a [`Settings`].

mod confirm_mode;
pub mod definitions;
#[cfg(test)]
mod docs_tables;
mod locations;
pub mod panel;
mod parse;
mod permissions;
pub mod remote;
mod resolve;
mod resolved;
mod setting;
#[cfg(test)]
mod tests;
mod toolset;

pub use locations::{
    FOLDER_PLACEHOLDERS, data_dir, default_audit_log, machine_restrictions_files, user_restrictions_file,
};
pub use parse::{DEFAULT_KEYCHAIN_LABEL, keychain_label as parse_keychain_label, on_or_off as parse_on_or_off};
pub use permissions::{ApprovalMethod, Permissions};
pub use resolve::{LaunchOptions, PanelValues};
pub use resolved::{Settings, TokenSource};
pub use setting::Setting;
pub use toolset::Toolset;
