//! A bundle's files and manifest, held in memory.

use std::collections::BTreeSet;

use serde_json::Value;

use super::envelope::Envelope;
use super::unpack::{self, BadArchive, Files};
use super::{Executable, Platform, manifest};

const LARGEST_MANIFEST: usize = 1 << 20;

pub struct Contents {
    pub(super) files: Files,
    pub(super) manifest: Value,
}

impl Contents {
    /// Says nothing about the signature.
    pub fn open(file: &[u8]) -> Result<Self, BadArchive> {
        let files = unpack::unpack(&Envelope::split(file)?)?;
        let manifest = files
            .get(manifest::PATH)
            .filter(|manifest| manifest.content.len() <= LARGEST_MANIFEST)
            .and_then(|manifest| serde_json::from_slice(&manifest.content).ok())
            .filter(Value::is_object)
            .ok_or(BadArchive::NoManifest)?;
        Ok(Self { files, manifest })
    }

    pub(super) fn file(&self, path: &str) -> Option<&[u8]> {
        self.files.get(path).map(|file| file.content.as_slice())
    }

    /// Those that the manifest lets install it: all, unless it has a list.
    pub(super) fn platforms(&self) -> BTreeSet<Platform> {
        let listed = self.manifest["compatibility"]["platforms"].as_array();
        let is_listed = |platform: &Platform| listed.is_none_or(|keys| keys.iter().any(|key| key == platform.key()));
        Platform::ALL.into_iter().filter(is_listed).collect()
    }

    /// The executables that lie where their system and processor would look for them.
    pub(super) fn programs(&self) -> impl Iterator<Item = Executable> {
        self.files.iter().filter_map(|(path, file)| {
            Executable::identify(file.content.clone()).ok().filter(|program| program.path() == *path)
        })
    }
}
