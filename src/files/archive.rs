//! Packs files into a ZIP archive in memory.

use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub struct Archive(ZipWriter<Cursor<Vec<u8>>>);

impl Archive {
    pub fn empty() -> Self {
        Self(ZipWriter::new(Cursor::new(Vec::new())))
    }

    /// PDFs and photos are compressed already, so they are stored as they are.
    pub fn add(&mut self, path: &str, content: &[u8]) -> io::Result<()> {
        self.0.start_file(path, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        self.0.write_all(content)
    }

    pub fn into_bytes(self) -> io::Result<Vec<u8>> {
        Ok(self.0.finish()?.into_inner())
    }
}
