//! The one folder that tools save in. Existing files are never overwritten or deleted.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

use async_trait::async_trait;

use super::{OutputDestination, SavedFile};
use crate::error::{Error, Result};
use crate::private_file;

const PRACTICE_PREFIX: &str = "PRACTICE-";
/// This leaves room for the folder within the 260 characters of a Windows path.
const MAX_STEM_BYTES: usize = 80;
const MAX_COPIES: u32 = 1000;

#[derive(Clone)]
pub struct OutputFolder {
    pub path: PathBuf,
    /// Files of the practice company get a prefix, so that invented documents cannot pass for real ones.
    pub is_practice: bool,
}

pub fn file_stem(title: &str, is_practice: bool) -> String {
    format!("{}{}", if is_practice { PRACTICE_PREFIX } else { "" }, safe_stem(title))
}

#[async_trait]
impl OutputDestination for OutputFolder {
    async fn save(&self, title: &str, extension: &'static str, content: Vec<u8>) -> Result<SavedFile> {
        let bytes = content.len();
        let (folder, stem) = (self.clone(), file_stem(title, self.is_practice));
        let saved = tokio::task::spawn_blocking(move || folder.write_new(&stem, extension, &content)).await;
        let path = saved.map_err(io::Error::other).flatten().map_err(|cause| {
            Error::internal(
                "The file could not be saved. The user can check that the output folder exists, may be written to and \
                 has room.",
            )
            .with_detail(cause.to_string())
        })?;
        Ok(SavedFile::InFolder { path: path.display().to_string(), bytes })
    }
}

impl OutputFolder {
    fn write_new(&self, stem: &str, extension: &str, content: &[u8]) -> io::Result<PathBuf> {
        // A folder on a drive that is gone must not be made anew somewhere else.
        if !self.path.is_dir() {
            return Err(io::Error::other("the folder is gone"));
        }
        for copy in 1..=MAX_COPIES {
            let count = if copy == 1 { String::new() } else { format!(" ({copy})") };
            let path = self.path.join(format!("{stem}{count}.{extension}"));
            let mut target = match private_file::open(&path, OpenOptions::new().write(true).create_new(true)) {
                Ok(target) => target,
                Err(_) if path.symlink_metadata().is_ok() => continue,
                Err(cause) => return Err(cause),
            };
            let written = target.write_all(content).and_then(|()| target.sync_all());
            drop(target);
            if written.is_err() {
                let _ = fs::remove_file(&path);
            }
            return written.map(|()| path);
        }
        Err(io::Error::other(format!("it already holds {MAX_COPIES} files of this name")))
    }
}

/// Keeps only letters and digits, joined by hyphens, so that no path separator, dot, stream name or leading dash is
/// left.
fn safe_stem(title: &str) -> String {
    let visible = crate::books::text::strip_hidden(title);
    let words: Vec<&str> = visible.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let joined = words.join("-");
    match joined[..joined.floor_char_boundary(MAX_STEM_BYTES)].trim_end_matches('-') {
        "" => "document".to_owned(),
        stem if is_windows_device(stem) => format!("document-{stem}"),
        stem => stem.to_owned(),
    }
}

/// Windows opens the device whatever the extension, and counts `¹` as a digit.
fn is_windows_device(stem: &str) -> bool {
    let stem = stem.to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL")
        || port.is_some_and(|port| port.chars().count() == 1 && port.chars().all(char::is_numeric))
}
