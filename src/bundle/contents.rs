//! A bundle's files and manifest, held in memory.

use std::collections::BTreeSet;

use serde_json::Value;

use super::bad_archive::BadArchive;
use super::executable::Executable;
use super::layout::MANIFEST_PATH;
use super::platform::Platform;
use super::trailer::SplitBundle;
use super::unpack::{self, UnpackedFiles};

const MAX_MANIFEST_BYTES: usize = 1 << 20;

pub struct BundleContents {
    pub(super) files: UnpackedFiles,
    pub(super) manifest: Value,
}

impl BundleContents {
    /// Unpacks a bundle without checking its signature.
    pub fn open(file: &[u8]) -> Result<Self, BadArchive> {
        let files = unpack::unpack(&SplitBundle::split(file)?)?;
        let manifest = files
            .get(MANIFEST_PATH)
            .filter(|manifest| manifest.content.len() <= MAX_MANIFEST_BYTES)
            .and_then(|manifest| serde_json::from_slice(&manifest.content).ok())
            .filter(Value::is_object)
            .ok_or(BadArchive::NoManifest)?;
        Ok(Self { files, manifest })
    }

    pub(super) fn file(&self, path: &str) -> Option<&[u8]> {
        self.files.get(path).map(|file| file.content.as_slice())
    }

    /// The platforms on which the manifest allows installing. A manifest without a list allows all.
    pub(super) fn platforms(&self) -> BTreeSet<Platform> {
        let listed = self.manifest["compatibility"]["platforms"].as_array();
        let is_listed = |platform: &Platform| listed.is_none_or(|keys| keys.iter().any(|key| key == platform.key()));
        Platform::ALL.into_iter().filter(is_listed).collect()
    }

    /// The executables that lie where their system and processor would look for them.
    pub(super) fn executables(&self) -> impl Iterator<Item = Executable> {
        self.files.iter().filter_map(|(path, file)| {
            Executable::identify(file.content.clone()).ok().filter(|executable| executable.path() == *path)
        })
    }
}
