//! Appends to the log file and verifies it. It holds JSON Lines, each with the hash of the line before.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};

use crate::digest::sha256_hex;
use crate::private_file;

const HASH_BEFORE_FIRST_LINE: &str = "0000000000000000000000000000000000000000000000000000000000000000";
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);

fn wait_for_lock(try_lock: impl Fn() -> Result<(), TryLockError>) -> io::Result<()> {
    let started = Instant::now();
    loop {
        match try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_TIMEOUT => {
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

/// Appends a line, and returns once it is on disk.
pub(super) fn append(path: &Path, mut line: Map<String, Value>) -> io::Result<()> {
    let mut file = open_locked(path)?;
    let last = last_line(&mut file)?;
    let (previous, line_break) = match last.strip_suffix(b"\n") {
        Some(whole) => (sha256_hex(whole), ""),
        None if last.is_empty() => (HASH_BEFORE_FIRST_LINE.to_owned(), ""),
        // A crash cut the last line short. It stays as it is, and the chain continues from it.
        None => (sha256_hex(&last), "\n"),
    };
    line.insert("prev".to_owned(), previous.into());
    file.write_all(format!("{line_break}{}\n", Value::Object(line)).as_bytes())?;
    file.sync_data()
}

/// Returns the last line, with its line break if it has one.
fn last_line(file: &mut File) -> io::Result<Vec<u8>> {
    let length = file.seek(SeekFrom::End(0))?;
    let mut tail_bytes = 8192;
    loop {
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(tail_bytes)))?;
        file.read_to_end(&mut tail)?;
        match tail[..tail.len().saturating_sub(1)].iter().rposition(|byte| *byte == b'\n') {
            Some(end_of_earlier) => return Ok(tail.split_off(end_of_earlier + 1)),
            None if tail_bytes >= length => return Ok(tail),
            None => tail_bytes *= 4,
        }
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct ChainReport {
    pub lines: usize,
    /// The first line that does not hold the hash of the line before it.
    pub first_break: Option<usize>,
    /// Lines that a crash cut short.
    pub truncated_lines: Vec<usize>,
}

pub fn verify(path: &Path) -> io::Result<ChainReport> {
    let mut report = ChainReport::default();
    let mut expected = HASH_BEFORE_FIRST_LINE.to_owned();
    for_each_line(path, |number, line| {
        let follows = match serde_json::from_slice::<Value>(line) {
            Ok(fields) => fields["prev"] == expected.as_str(),
            // A line counts as truncated only if it is the start of a JSON object. Anything else breaks the chain.
            Err(error) if error.is_eof() && line.starts_with(b"{") => {
                report.truncated_lines.push(number);
                true
            }
            Err(_) => false,
        };
        if !follows {
            report.first_break.get_or_insert(number);
        }
        report.lines = number;
        expected = sha256_hex(line);
    })?;
    Ok(report)
}

/// Calls `each` with every line and its number. Lines are bytes, because a truncated one may not be valid UTF-8.
pub(super) fn for_each_line(path: &Path, mut each: impl FnMut(usize, &[u8])) -> io::Result<()> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let file = File::open(path)?;
    // On systems with mandatory locks, a writer would otherwise make this read fail half-way.
    wait_for_lock(|| file.try_lock_shared())?;
    for (index, line) in io::BufReader::new(&file).split(b'\n').enumerate() {
        each(index + 1, &line?);
    }
    Ok(())
}
