//! Appends to the log file and verifies it. It holds JSON Lines, each with the hash of the line before.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde_json::{Map, Value};

use super::lines::{Backwards, Snapshot, wait_for_lock};
use crate::digest::sha256_hex;
use crate::private_file;

const HASH_BEFORE_FIRST_LINE: &str = "0000000000000000000000000000000000000000000000000000000000000000";

pub(super) fn open_locked(path: &Path) -> io::Result<File> {
    let file = private_file::open(path, OpenOptions::new().read(true).append(true).create(true))?;
    wait_for_lock(|| file.try_lock())?;
    Ok(file)
}

/// Appends a line, and returns once it is on disk.
pub(super) fn append(path: &Path, mut line: Map<String, Value>) -> io::Result<()> {
    let mut file = open_locked(path)?;
    let length = file.seek(SeekFrom::End(0))?;
    let previous = Backwards::new(&file, length).next().transpose()?;
    line.insert("prev".to_owned(), previous.map_or_else(|| HASH_BEFORE_FIRST_LINE.to_owned(), sha256_hex).into());
    // If a crash cut the last line short, it stays as it is, and the chain continues from it.
    let mut last_byte = *b"\n";
    if length > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last_byte)?;
    }
    let line_break = if last_byte == *b"\n" { "" } else { "\n" };
    file.write_all(format!("{line_break}{}\n", Value::Object(line)).as_bytes())?;
    file.sync_data()
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct ChainReport {
    pub lines: usize,
    /// The first line that does not hold the hash of the line before it.
    pub first_break: Option<usize>,
    /// Lines that a crash or a power cut left incomplete.
    pub truncated_lines: Vec<usize>,
}

pub fn verify(path: &Path) -> io::Result<ChainReport> {
    let mut report = ChainReport::default();
    let mut expected = HASH_BEFORE_FIRST_LINE.to_owned();
    for (number, line) in (1..).zip(Snapshot::open(path)?.oldest_first()) {
        let line = line?;
        let written = without_zero_bytes(&line);
        let (follows, is_torn) = match serde_json::from_slice::<Value>(written) {
            Ok(fields) => (fields["prev"] == expected.as_str(), written.len() < line.len()),
            // A torn line is the start of a JSON object, or has zero bytes where its start should be.
            Err(error) => {
                let is_torn = (error.is_eof() && written.starts_with(b"{")) || line.starts_with(b"\0");
                (is_torn, is_torn)
            }
        };
        if is_torn {
            report.truncated_lines.push(number);
        }
        if !follows {
            report.first_break.get_or_insert(number);
        }
        report.lines = number;
        expected = sha256_hex(line);
    }
    Ok(report)
}

/// After a power cut a file may have its new length but not its new content, which then reads as zero bytes.
pub(super) fn without_zero_bytes(line: &[u8]) -> &[u8] {
    &line[..line.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1)]
}
