//! The file itself: JSON Lines, each of which carries the hash of the line before.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};

use crate::digest::sha256_hex;
use crate::private_file;

const BEFORE_FIRST_LINE: &str = "0000000000000000000000000000000000000000000000000000000000000000";
const LOCK_PATIENCE: Duration = Duration::from_secs(5);

pub(super) fn wait_for_lock(try_lock: impl Fn() -> Result<(), TryLockError>) -> io::Result<()> {
    let started = Instant::now();
    loop {
        match try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_PATIENCE => {
                std::thread::sleep(Duration::from_millis(2))
            }
            Err(TryLockError::WouldBlock) => return Err(io::Error::other("another program keeps it locked")),
            result => return Ok(result?),
        }
    }
}

pub(super) fn open_locked(path: &Path) -> io::Result<File> {
    let file = private_file::open(path, OpenOptions::new().read(true).append(true).create(true))?;
    wait_for_lock(|| file.try_lock())?;
    Ok(file)
}

/// Returns once the line is on disk.
pub(super) fn append(path: &Path, mut line: Map<String, Value>) -> io::Result<()> {
    let mut file = open_locked(path)?;
    let last = last_line(&mut file)?;
    let (previous, opening) = match last.strip_suffix(b"\n") {
        Some(whole) => (sha256_hex(whole), ""),
        None if last.is_empty() => (BEFORE_FIRST_LINE.to_owned(), ""),
        // A crash tore it. It stays as it is, and the chain goes on from it.
        None => (sha256_hex(&last), "\n"),
    };
    line.insert("prev".to_owned(), previous.into());
    file.write_all(format!("{opening}{}\n", Value::Object(line)).as_bytes())?;
    file.sync_data()
}

/// With its line break, if it has one.
fn last_line(file: &mut File) -> io::Result<Vec<u8>> {
    let length = file.seek(SeekFrom::End(0))?;
    let mut reach = 8192;
    loop {
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(reach)))?;
        file.read_to_end(&mut tail)?;
        match tail[..tail.len().saturating_sub(1)].iter().rposition(|byte| *byte == b'\n') {
            Some(end_of_earlier) => return Ok(tail.split_off(end_of_earlier + 1)),
            None if reach >= length => return Ok(tail),
            None => reach *= 4,
        }
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct ChainReport {
    pub lines: usize,
    /// The first line that does not follow from the one before it.
    pub first_break: Option<usize>,
    /// Lines that a crash cut short.
    pub truncated_lines: Vec<usize>,
}

pub fn verify(path: &Path) -> io::Result<ChainReport> {
    let mut verdict = ChainReport::default();
    let mut expected = BEFORE_FIRST_LINE.to_owned();
    super::for_each_line(path, |number, line| {
        let follows = match serde_json::from_slice::<Value>(line) {
            Ok(fields) => fields["prev"] == expected.as_str(),
            // A torn line is the start of one of ours, and nothing else.
            Err(error) if error.is_eof() && line.starts_with(b"{") => {
                verdict.truncated_lines.push(number);
                true
            }
            Err(_) => false,
        };
        if !follows {
            verdict.first_break.get_or_insert(number);
        }
        verdict.lines = number;
        expected = sha256_hex(line);
    })?;
    Ok(verdict)
}
