//! The `.mcpb` file that Claude Desktop installs: a zip of a manifest, icons and executables.
//!
//! Everything but the executables is built in, so packing needs no checkout.

mod archive;
mod checksums;
mod executable;
mod icons;
mod manifest;
mod platform;

use std::collections::BTreeSet;

use archive::Archive;
pub use executable::Executable;
pub use platform::Platform;

const LAUNCHER_PATH: &str = "server/launch.sh";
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
    let manifest = manifest::render(&platforms);
    let checksums = checksums::render(executables.iter().map(|executable| (executable.path(), executable.content())));

    let mut archive = Archive::default();
    archive.add_file("manifest.json", manifest.as_bytes())?;
    archive.add_file("LICENSE", LICENSE)?;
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
