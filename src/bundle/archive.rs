//! Writes a zip whose bytes depend only on its files, and not on their order, the clock or the system that packs it.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

const MAX_ENTRY_BYTES: usize = 512 << 20;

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

/// The archive holds no folder entries, because `mcpb unpack` fails on them.
#[derive(Default)]
pub(super) struct Archive<'a> {
    entries: BTreeMap<String, ArchiveEntry<'a>>,
}

struct ArchiveEntry<'a> {
    content: &'a [u8],
    mode: u32,
}

impl<'a> Archive<'a> {
    pub fn add_file(&mut self, path: &str, content: &'a [u8]) -> Result<(), PackError> {
        self.add(path, ArchiveEntry { content, mode: 0o644 })
    }

    pub fn add_executable(&mut self, path: &str, content: &'a [u8]) -> Result<(), PackError> {
        self.add(path, ArchiveEntry { content, mode: 0o755 })
    }

    fn add(&mut self, path: &str, entry: ArchiveEntry<'a>) -> Result<(), PackError> {
        if entry.content.len() > MAX_ENTRY_BYTES {
            return Err(PackError::TooLarge(path.to_owned()));
        }
        match self.entries.insert(path.to_owned(), entry) {
            Some(_) => Err(PackError::SamePath(path.to_owned())),
            None => Ok(()),
        }
    }

    pub fn into_zip(self) -> ZipResult<Vec<u8>> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::DEFAULT)
            // Readers take the modes only from entries marked as Unix, even if Windows packed them.
            .system(System::Unix);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, entry) in self.entries {
            zip.start_file(path, options.unix_permissions(entry.mode))?;
            zip.write_all(entry.content)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}
