//! Packs executables into a new bundle.

use std::collections::BTreeSet;

use super::archive::{Archive, PackError};
use super::edition::Edition;
use super::executable::Executable;
use super::layout::{LAUNCHER, LAUNCHER_PATH, LICENSE, LICENSE_PATH, NOTICES_PATH};
use super::platform::Platform;
use super::{checksums, icons, manifest};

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
        archive.add_executable(LAUNCHER_PATH, LAUNCHER)?;
    }
    for executable in executables {
        archive.add_executable(&executable.path(), executable.content())?;
    }
    Ok(archive.into_zip()?)
}
