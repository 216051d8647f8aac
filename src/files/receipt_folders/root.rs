//! A receipt folder that exists right now.

use std::path::{Path, PathBuf};

pub struct Root {
    /// The folder's path as it stands in the settings.
    pub configured: PathBuf,
    /// The folder's path with all links resolved.
    pub real: PathBuf,
    /// No other receipt folder is configured, whether it exists right now or not.
    is_only_folder: bool,
}

impl Root {
    /// Returns those of the configured folders that can be reached.
    pub fn all_reachable(folders: &[PathBuf]) -> Vec<Self> {
        let is_only_folder = folders.len() == 1;
        let root = |folder: &PathBuf| {
            Some(Self { configured: folder.clone(), real: folder.canonicalize().ok()?, is_only_folder })
        };
        folders.iter().filter_map(root).collect()
    }

    /// The path by which results name a file. Among several folders, only a full path is sure to name one file.
    pub fn display_path(&self, inside: &Path) -> String {
        let path = if self.is_only_folder { inside.to_owned() } else { self.configured.join(inside) };
        path.to_string_lossy().into_owned()
    }
}
