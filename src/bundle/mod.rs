//! The bundle, which is the `.mcpb` file that Claude Desktop installs: a zip of a manifest, icons and executables.
//!
//! Everything but the executables is built in, so packing needs no checkout. In this module "the host" is Claude
//! Desktop, and an "edition" is a bundle that a company has customized for its staff.

mod archive;
mod bad_archive;
mod checksums;
mod contents;
mod customize;
mod defaults;
mod descriptions;
mod deviations;
mod edition;
mod executable;
mod icons;
mod inspect;
mod launch_command;
mod layout;
mod manifest;
mod pack;
mod plain_text;
mod platform;
mod privacy_policy;
pub mod signing;
#[cfg(test)]
mod tests;
mod trailer;
mod unpack;

pub use contents::BundleContents;
pub use customize::{EditionChanges, customize};
pub use deviations::deviations;
pub use executable::Executable;
pub use inspect::inspect;
pub use pack::pack;
pub use platform::Platform;
