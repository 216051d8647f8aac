//! The `.mcpb` file that Claude Desktop installs: a zip of a manifest, icons and executables.
//!
//! Everything but the executables is built in, so packing needs no checkout.

mod archive;
mod checksums;
mod contents;
mod customize;
mod defaults;
mod descriptions;
mod edition;
mod envelope;
mod executable;
mod icons;
mod launch;
mod manifest;
mod oddities;
mod plain_text;
mod platform;
mod report;
pub mod signing;
mod unpack;

use std::collections::BTreeSet;

use archive::Archive;
pub use contents::Contents;
pub use customize::{Changes, customize};
use edition::Edition;
pub use executable::Executable;
pub use oddities::oddities;
pub use platform::Platform;
pub use report::report;

const LAUNCHER_PATH: &str = "server/launch.sh";
const LICENSE_PATH: &str = "LICENSE";
const NOTICES_PATH: &str = "THIRD-PARTY-NOTICES.txt";
const LAUNCHER: &[u8] = include_bytes!("launch.sh");
const LICENSE: &[u8] = include_bytes!("../../LICENSE");

#[derive(Debug, thiserror::Error)]
pub enum PackError {
    #[error("a bundle needs at least one executable")]
    NoExecutable,
    #[error("two of the executables would both be {0}; leave one out")]
    SamePath(String),
    #[error("{0} is larger than the 512 MiB that Claude Desktop installs; use a release build")]
    TooLarge(String),
    #[error("could not build the archive")]
    Zip(#[from] zip::result::ZipError),
}

/// The same executables, in any order, give the same bytes.
pub fn pack(executables: &[Executable], notices: Option<&[u8]>) -> Result<Vec<u8>, PackError> {
    let platforms: BTreeSet<Platform> = executables.iter().map(Executable::platform).collect();
    if platforms.is_empty() {
        return Err(PackError::NoExecutable);
    }
    let manifest = manifest::files(&platforms, &Edition::default());
    let checksums = checksums::render(executables.iter().map(|executable| (executable.path(), executable.content())));

    let mut archive = Archive::default();
    for (path, content) in &manifest {
        archive.add_file(path, content.as_bytes())?;
    }
    archive.add_file(LICENSE_PATH, LICENSE)?;
    archive.add_file(checksums::PATH, checksums.as_bytes())?;
    if let Some(notices) = notices {
        archive.add_file(NOTICES_PATH, notices)?;
    }
    for icon in icons::ALL {
        archive.add_file(&icon.path(), icon.png)?;
    }
    if platforms.iter().any(|platform| platform.uses_launcher()) {
        archive.add_program(LAUNCHER_PATH, LAUNCHER)?;
    }
    for executable in executables {
        archive.add_program(&executable.path(), executable.content())?;
    }
    Ok(archive.into_zip()?)
}

#[cfg(test)]
mod tests;
